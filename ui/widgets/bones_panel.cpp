#include "ui/widgets/bones_panel.h"

#include <QColorDialog>
#include <QHeaderView>
#include <QPainter>
#include <QTreeWidget>

#include "libtracker/base/error.h"
#include "ui/model/key_edits.h"
#include "ui/widgets/commands.h"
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
  painter.drawEllipse(QRect(8, 8, 32, 32));
  painter.end();
  QIcon icon(picture);
  icon.addPixmap(picture, QIcon::Selected);  // Else the selection's tint changes the colour.
  return icon;
}

QString quality_text(const BoneTrack& track, int frame) {
  QString text =
      track.has_key(frame) ? "Key" : (track.has_keys() ? "No key: between its neighbours" : "No pose yet");
  if (track.is_locked(frame)) text = "Locked key";
  const PoseQuality note = track.at(frame).quality;
  if (note == PoseQuality{})
    return track.has_key(frame) ? text + ", not checked against the images: use Check Poses (Shift+F5)"
                                : text;
  if (!note.flag.empty()) return "Suspect: " + qt(note.flag);
  if (note.uncertainty)
    text += QString(", ± %1 mm and %2°")
                .arg(note.uncertainty->mm, 0, 'f', 2)
                .arg(note.uncertainty->degrees, 0, 'f', 2);
  return note.cost ? text + QString(", cost %1").arg(*note.cost, 0, 'g', 3) : text;
}

class BonesPanel final : public QWidget {
 public:
  BonesPanel(Session& session, const Commands& commands) : session_(&session), document_(&session.document) {
    set_up_list();
    quality_->setObjectName("quality");
    quality_->setAlignment(Qt::AlignTop);
    quality_->setMinimumHeight(2 * quality_->fontMetrics().lineSpacing());
    Widgets buttons{heading_, nullptr};
    for (const char* name : {"place", "landmarks", "track_frame", "accept"})
      buttons.push_back(action_button(commands[name]));
    heading_->setMinimumWidth(40);
    lay_out(this, QBoxLayout::TopToBottom, {list_, row(buttons), make_fields(), quality_}, 8)
        ->setStretch(0, 1);
    subscriptions_ = {
        document_->observe(kSetup | kSelection, [this] { show_bones(); }),
        document_->observe(kPoses | kSetup | kFrame | kSelection | kStatus, [this] { show_pose(); })};
  }

 private:
  void set_up_list() {
    list_->setObjectName("bones");
    list_->setRootIsDecorated(false);
    list_->setMinimumHeight(70);
    list_->setHeaderLabel("Bone");
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionsMovable(false);
    for (int column = 1; column <= std::ssize(kSwitches); ++column) {
      list_->headerItem()->setText(column, kSwitches[column - 1].heading);
      list_->headerItem()->setToolTip(column, kSwitches[column - 1].tip);
    }
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    connect(list_, &QTreeWidget::currentItemChanged, this,
            [this](QTreeWidgetItem* item) { document_->set_bone(list_->indexOfTopLevelItem(item)); });
    connect(list_, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem*, int column) {
      if (column == 0) choose_bone_colour(window(), *session_);
    });
    connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item, int column) {
      const Switch& flipped = kSwitches.at(column - 1);
      document_->edit(flipped.edit, kSetup, [&](Content& content) {
        content.project.bones[list_->indexOfTopLevelItem(item)].*flipped.value =
            item->checkState(column) == Qt::Checked;
      });
    });
  }

  QWidget* make_fields() {
    auto* fields = new QWidget;
    auto* grid = new QGridLayout(fields);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(4);
    constexpr std::array kNames{"X", "Y", "Z", "Yaw", "Pitch", "Roll"};
    for (int index = 0; index < 6; ++index) {
      const int column = index / 3 * 2;
      numbers_[index] =
          number_box(QString("pose_") + kNames[index], {-1e6, 1e6, 2, index < 3 ? " mm" : "°"}, 0);
      with_tip(numbers_[index], index < 3 ? "Where the pivot is in the world"
                                          : "R = Rz(yaw) Ry(pitch) Rx(roll), about the pivot");
      grid->addWidget(label(kNames[index], "faint"), index % 3, column);
      grid->addWidget(numbers_[index], index % 3, column + 1);
      grid->setColumnStretch(column + 1, 1);
      connect(numbers_[index], &QDoubleSpinBox::valueChanged, this, [this, index](double value) {
        SixNumbers six = current_numbers();
        six[index] = value;
        session_->attempt(
            [&] { set_pose(*document_, pose_from_six(six) * inverse(at_pivot()), "Type Pose"); });
        show_pose();
      });
    }
    return fields;
  }

  [[nodiscard]] Pose at_pivot() const {
    return {.translation = document_->pivot(document_->bone()).translation};
  }
  [[nodiscard]] SixNumbers current_numbers() const {
    return six_from_pose(document_->pose(document_->bone(), document_->frame()) * at_pivot());
  }

  void show_bones() {
    const QSignalBlocker quiet(list_);
    while (list_->topLevelItemCount() > document_->bone_count()) delete list_->topLevelItem(0);
    while (list_->topLevelItemCount() < document_->bone_count()) new QTreeWidgetItem(list_);
    for (int bone = 0; bone < document_->bone_count(); ++bone) {
      const BoneSource& source = document_->source(bone);
      QTreeWidgetItem* item = list_->topLevelItem(bone);
      item->setText(0, qt(source.name));
      item->setToolTip(0, plain_tip(qt(source.file) + "\nDouble-click to choose its colour."));
      item->setIcon(0, swatch(qt(document_->colour(bone))));
      for (int column = 1; column <= std::ssize(kSwitches); ++column)
        item->setCheckState(column, source.*kSwitches[column - 1].value ? Qt::Checked : Qt::Unchecked);
    }
    if (list_->currentItem() != list_->topLevelItem(document_->bone()))
      list_->setCurrentItem(list_->topLevelItem(document_->bone()));
  }

  void show_pose() {
    const int bone = document_->bone();
    const int frame = document_->frame();
    const SixNumbers six = bone < 0 ? SixNumbers{} : current_numbers();
    for (int index = 0; index < 6; ++index) {
      numbers_[index]->setEnabled(document_->obstacle(bone).empty());
      show_value(numbers_[index], six[index]);
    }
    heading_->setText(QString("Pose in frame %1").arg(frame));
    quality_->setText(bone < 0 ? "This trial has no bones; add some with File > Edit Trial."
                               : quality_text(document_->track(bone), frame));
    set_role(quality_, bone >= 0 && document_->track(bone).is_suspect(frame) ? "problem" : "faint");
  }

  Session* session_;
  Document* document_;
  QTreeWidget* list_ = new QTreeWidget;
  QLabel* heading_ = label({}, "heading");
  QLabel* quality_ = paragraph();
  std::array<QDoubleSpinBox*, 6> numbers_{};
  std::vector<Subscription> subscriptions_;
};

/// For a dialog's answer, before which a script may have opened another trial.
void edit_bone(Document& document, int bone, const std::string& edit,
               const std::function<void(BoneSource&)>& change) {
  if (bone < document.bone_count())
    document.edit(edit, kSetup, [&](Content& content) { change(content.project.bones[bone]); });
}

}  // namespace

QWidget* make_bones_panel(Session& session, const Commands& commands) {
  return new BonesPanel(session, commands);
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

}  // namespace bonetrack::ui
