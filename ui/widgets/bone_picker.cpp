#include "ui/widgets/bone_picker.h"

#include <QListWidget>

#include "libtracker/base/error.h"
#include "ui/model/label_names.h"
#include "ui/widgets/dialog.h"

namespace bonetrack::ui {
namespace {

constexpr std::size_t kMostUnaskedSegments = 6;

class BonePicker final : public FormDialog {
 public:
  BonePicker(QWidget* parent, std::vector<BoneSource> segments,
             std::function<void(const std::vector<BoneSource>&)> then)
      : FormDialog(parent, "bone_picker", "Choose the Bones", "Add"),
        segments_(std::move(segments)),
        likely_(likely_bones(segments_)),
        then_(std::move(then)) {
    filter_->setObjectName("segment_filter");
    filter_->setPlaceholderText("Filter by name, as in: rib left");
    filter_->setClearButtonEnabled(true);
    list_->setObjectName("segments");
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setUniformItemSizes(true);
    for (const BoneSource& segment : segments_) list_->addItem(qt(segment.name));
    count_->setObjectName("picked");
    add_row({}, paragraph("Tick the bones that the X-rays show. Select several with Shift or Ctrl, and tick "
                          "them at once.",
                          "faint"));
    add_row({}, filter_);
    add_row({}, list_);
    const auto ticker = [this](const char* name, const char* text, const std::function<bool(int)>& wanted) {
      return with_tip(button(name, text, [this, wanted] { tick_listed(wanted); }),
                      "Of the segments that the filter leaves");
    };
    const auto is_likely = [this](int index) -> bool { return likely_[index]; };
    add_row({}, row({label("Tick"), ticker("pick_all", "All", [](int) { return true; }),
                     ticker("pick_bones", "Bones", is_likely),
                     ticker("pick_none", "None", [](int) { return false; }), nullptr, count_}));
    tick_listed(is_likely);
    connect(filter_, &QLineEdit::textChanged, this, [this] { apply_filter(); });
    connect(list_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) { spread_tick(*item); });
    filter_->setFocus();
    resize(480, 560);
  }

 private:
  void apply_filter() {
    const QStringList words = filter_->text().split(' ', Qt::SkipEmptyParts);
    for (int index = 0; index < list_->count(); ++index) {
      QListWidgetItem* item = list_->item(index);
      item->setHidden(!std::ranges::all_of(
          words, [&](const QString& word) { return item->text().contains(word, Qt::CaseInsensitive); }));
    }
  }

  void tick_listed(const std::function<bool(int index)>& wanted) {
    const QSignalBlocker quiet(list_);
    for (int index = 0; index < list_->count(); ++index) {
      if (!list_->isRowHidden(index))
        list_->item(index)->setCheckState(wanted(index) ? Qt::Checked : Qt::Unchecked);
    }
    count_->setText(QString("%1 of %2 ticked").arg(picked().size()).arg(segments_.size()));
    show_problem({});
  }

  void spread_tick(const QListWidgetItem& changed) {
    tick_listed([&](int index) {
      const QListWidgetItem& own = *list_->item(index);
      return (changed.isSelected() && own.isSelected() ? changed : own).checkState() == Qt::Checked;
    });
  }

  [[nodiscard]] std::vector<BoneSource> picked() const {
    std::vector<BoneSource> bones;
    for (int index = 0; index < list_->count(); ++index) {
      if (list_->item(index)->checkState() == Qt::Checked) bones.push_back(segments_[index]);
    }
    return bones;
  }

  void carry_out() override {
    const std::vector<BoneSource> bones = picked();
    if (bones.empty()) throw InputError("Tick at least one bone.");
    then_(bones);
  }

  std::vector<BoneSource> segments_;
  std::vector<bool> likely_;
  std::function<void(const std::vector<BoneSource>&)> then_;
  QLineEdit* filter_ = new QLineEdit;
  QListWidget* list_ = new QListWidget;
  QLabel* count_ = label({}, "faint");
};

}  // namespace

void pick_bones(QWidget* parent, const std::vector<BoneSource>& segments,
                const std::function<void(const std::vector<BoneSource>&)>& then) {
  if (segments.size() <= kMostUnaskedSegments &&
      std::ranges::all_of(likely_bones(segments), std::identity())) {
    then(segments);
  } else {
    (new BonePicker(parent, segments, then))->open();
  }
}

}  // namespace bonetrack::ui
