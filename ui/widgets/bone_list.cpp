#include "ui/widgets/bone_list.h"

#include <QColorDialog>
#include <QHeaderView>
#include <QPainter>
#include <QTreeWidget>

#include "libtracker/base/error.h"
#include "ui/model/bone_groups.h"
#include "ui/widgets/dialog.h"

namespace bonetrack::ui {
namespace {

struct Switch {
  const char* heading;
  const char* tip;
  const char* edit;
  bool BoneSource::* value;
};

constexpr std::array<Switch, 3> kSwitches{{
    {"Show", "Draw it in the views. This has no effect on tracking", "Show or Hide Bone", &BoneSource::shown},
    {"Lock", "Let nothing change its poses", "Lock or Unlock Bone", &BoneSource::locked},
    {"Track", "Include it in Track All", "Choose Tracked Bones", &BoneSource::tracked},
}};

QIcon swatch(const QColor& colour) {
  QPixmap picture(48, 48);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawEllipse(picture.rect());
  painter.end();
  QIcon icon(picture);
  icon.addPixmap(picture, QIcon::Selected);  // Else the selection's tint changes the colour.
  return icon;
}

class BoneList final : public QTreeWidget {
 public:
  explicit BoneList(Session& session) : session_(&session), document_(&session.document) {
    setObjectName("bones");
    setSelectionMode(ExtendedSelection);
    setUniformRowHeights(true);
    setIndentation(10);
    setIconSize({10, 10});
    setExpandsOnDoubleClick(false);
    setTextElideMode(Qt::ElideMiddle);
    setMinimumHeight(70);
    setHeaderLabel("Bone");
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    for (int column = 1; column <= std::ssize(kSwitches); ++column) {
      headerItem()->setText(column, kSwitches[column - 1].heading);
      headerItem()->setToolTip(column, kSwitches[column - 1].tip);
    }
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setResizeContentsPrecision(1);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] { take_selection(); });
    connect(this, &QTreeWidget::itemChanged, this, &BoneList::take_switch);
    connect(this, &QTreeWidget::itemCollapsed, this,
            [this](QTreeWidgetItem* item) { fold_group(*document_, row_of(item).name, true); });
    connect(this, &QTreeWidget::itemExpanded, this,
            [this](QTreeWidgetItem* item) { fold_group(*document_, row_of(item).name, false); });
    connect(this, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item, int column) {
      if (column == 0) (row_of(item).is_group ? name_bone_group : choose_bone_colour)(window(), *session_);
    });
    subscription_ = document_->observe(kSetup | kSelection, [this] {
      show_bones();
      show_selection();
    });
  }

 private:
  [[nodiscard]] BoneRow row_of(const QTreeWidgetItem* item) const {
    return rows_.at(std::ranges::find(items_, item) - items_.begin());
  }

  void take_selection() {
    std::vector<int> bones;
    for (const QTreeWidgetItem* item : selectedItems()) {
      for (const int bone : row_of(item).bones) bones.push_back(bone);
    }
    const bool is_on_bone = currentItem() != nullptr && !row_of(currentItem()).is_group;
    document_->select_bones(bones, is_on_bone ? row_of(currentItem()).bones.front() : -1);
    show_selection();
  }

  /// The box of one of several selected bones stands for them all.
  void take_switch(const QTreeWidgetItem* item, int column) {
    const Switch& flipped = kSwitches.at(column - 1);
    const BoneRow row = row_of(item);
    const bool is_of_selection = !row.is_group && document_->is_selected(row.bones.front());
    set_switch(*document_, is_of_selection ? document_->selected_bones() : row.bones, flipped.value,
               item->checkState(column) == Qt::Checked, flipped.edit);
  }

  void make_items() {
    clear();
    items_.clear();
    QTreeWidgetItem* group = nullptr;
    for (const BoneRow& row : rows_) {
      items_.push_back(row.is_member ? new QTreeWidgetItem(group) : new QTreeWidgetItem(this));
      if (row.is_group) group = items_.back();
    }
    setRootIsDecorated(group != nullptr);
  }

  void show_bones() {
    const QSignalBlocker quiet(this);
    const std::vector<BoneRow> before = std::exchange(rows_, bone_rows(*document_));
    const auto shape = [](const BoneRow& row) { return std::pair(row.is_group, row.is_member); };
    if (!std::ranges::equal(before, rows_, {}, shape, shape)) make_items();
    for (std::size_t index = 0; index < rows_.size(); ++index) show_row(rows_[index], *items_[index]);
  }

  void show_row(const BoneRow& row, QTreeWidgetItem& item) {
    item.setText(0, qt(row.name));
    for (int column = 1; column <= std::ssize(kSwitches); ++column) {
      const auto on = std::ranges::count_if(
          row.bones, [&](int bone) { return document_->source(bone).*kSwitches[column - 1].value; });
      item.setCheckState(column, on == 0
                                     ? Qt::Unchecked
                                     : (on == std::ssize(row.bones) ? Qt::Checked : Qt::PartiallyChecked));
    }
    if (row.is_group) {
      QFont bold = font();
      bold.setBold(true);
      item.setFont(0, bold);
      item.setToolTip(
          0, plain_tip(qt(row.name) + "\nClick to select its bones, and double-click to rename it."));
      return;
    }
    const int bone = row.bones.front();
    item.setToolTip(0, plain_tip(qt(row.name) + "\n" + qt(document_->source(bone).file) +
                                 "\nDouble-click to choose its colour."));
    const QColor colour = qt(document_->colour(bone));
    if (item.data(0, Qt::UserRole) == colour) return;
    item.setData(0, Qt::UserRole, colour);
    item.setIcon(0, swatch(colour));
  }

  /// An open group's heading is never left selected, or no bone could be taken out of the selection.
  void show_selection() {
    const QSignalBlocker quiet(this);
    QItemSelection selection;
    QModelIndex current;
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const BoneRow& row = rows_[index];
      if (row.is_group) items_[index]->setExpanded(!row.is_folded);
      if (row.is_group != row.is_folded || !document_->is_selected(row.bones.front())) continue;
      const QModelIndex place = indexFromItem(items_[index]);
      selection.select(place, place);
      if (std::ranges::count(row.bones, document_->bone()) > 0) current = place;
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    // A heading that was reached with the arrows keeps the cursor, or they could not pass it.
    const bool is_on_heading = currentItem() != nullptr && row_of(currentItem()).is_group &&
                               row_of(currentItem()).bones == document_->selected_bones();
    if (!is_on_heading && currentIndex().siblingAtColumn(0) != current)
      selectionModel()->setCurrentIndex(current, QItemSelectionModel::NoUpdate);
  }

  Session* session_;
  Document* document_;
  std::vector<BoneRow> rows_;
  std::vector<QTreeWidgetItem*> items_;  ///< For each of `rows_`.
  Subscription subscription_;
};

/// For a dialog's answer, before which a script may have opened another trial.
void edit_bone(Document& document, int bone, const std::string& edit,
               const std::function<void(BoneSource&)>& change) {
  if (bone < document.bone_count())
    document.edit(edit, kSetup, [&](Content& content) { change(content.project.bones[bone]); });
}

}  // namespace

QWidget* make_bone_list(Session& session) {
  return new BoneList(session);
}

void choose_bone_colour(QWidget* parent, Session& session) {
  const int bone = session.document.bone();
  auto* dialog = new QColorDialog(qt(session.document.colour(bone)), parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QColorDialog::colorSelected, parent, [&session, bone](const QColor& colour) {
    edit_bone(session.document, bone, "Colour Bone",
              [&](BoneSource& source) { source.colour = {colour.redF(), colour.greenF(), colour.blueF()}; });
  });
  dialog->open();
}

void rename_bone(QWidget* parent, Session& session) {
  Document& document = session.document;
  ask_text(parent, "Rename Bone", qt(document.source(document.bone()).name),
           [&document, bone = document.bone()](const QString& name) {
             if (name.isEmpty()) throw InputError("Type a name.");
             for (int other = 0; other < document.bone_count(); ++other) {
               if (other != bone && qt(document.source(other).name) == name)
                 throw InputError("Another bone has that name.");
             }
             edit_bone(document, bone, "Rename Bone",
                       [&](BoneSource& source) { source.name = name.toStdString(); });
           });
}

void name_bone_group(QWidget* parent, Session& session) {
  Document& document = session.document;
  ask_text(parent, "Name the Group", qt(document.source(document.bone()).group),
           [&document](const QString& name) {
             if (name.isEmpty()) throw InputError("Type a name. That of another group adds the bones to it.");
             group_selected(document, name.simplified().toStdString());
           });
}

}  // namespace bonetrack::ui
