#include "ui/widgets/segment_dialog.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QKeyEvent>
#include <QScreen>
#include <QStandardPaths>

#include "libtracker/base/error.h"
#include "ui/widgets/bone_picker.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

struct ToolWords {
  const char* name;
  const char* key;
  const char* advice;
  const char* second_advice = "";
};
constexpr std::array<ToolWords, 5> kToolWords{
    {{"Select", "Ctrl+1",
      "Click a bone to select it. The wheel steps through the slices, and zooms with Ctrl."},
     {"Seed", "Ctrl+2", "Type a name, and click inside that bone. A right click removes a seed."},
     {"Split", "Ctrl+3", "Click in the middle of one of the bones that are joined.",
      "Now click in the middle of the other."},
     {"Merge", "Ctrl+4", "Click the bone whose name is to stay.", "Now click the part that belongs to it."},
     {"Drop", "Ctrl+5", "Click what is no bone."}}};

fs::path seed_file_of(const SegmentSettings& settings) {
  const QString source = QFileInfo(qt(settings.ct.file)).canonicalFilePath() + '\n' + qt(settings.ct.series) +
                         '\n' + QFileInfo(qt(settings.labels)).canonicalFilePath();
  return path_of(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/seeds/" +
                 QCryptographicHash::hash(source.toUtf8(), QCryptographicHash::Sha1).toHex() + ".json");
}

QIcon swatch_of(const QColor& colour) {
  QPixmap swatch(12, 12);
  swatch.fill(colour);
  return swatch;
}

const std::string& name_of_label(const Label* label) {
  if (label == nullptr) throw InputError("There is no bone at that place.");
  return label->name;
}

}  // namespace

SegmentDialog::SegmentDialog(QWidget* parent, Session& session, const SegmentSettings& settings,
                             const fs::path& folder, TakeBones then)
    : FormDialog(parent, "segment_dialog", "Segment " + qt(settings.ct.file.filename()), "Save and Go On"),
      segmenting_(session, settings, seed_file_of(settings)),
      then_(std::move(then)),
      options_(segmenting_.settings()) {
  scene_.segmenting = &segmenting_;
  scene_.on_click = [this](const Vec3& point) { click(point); };
  scene_.on_cursor = [this](const Vec3& point) { show_point(point); };
  scene_.on_seed_removed = [this](const Seed& seed) {
    segmenting_.edit([seed](Seeds& seeds, const Segmentation&) { std::erase(seeds, seed); });
  };
  setWindowFlag(Qt::WindowMaximizeButtonHint);
  add_row({}, make_tools());
  QWidget* body = row({make_side(), make_views()});
  body->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  add_row({}, body);
  add_row({}, warnings_);
  add_row("Label map", file_, "3D Slicer opens it too");
  findChild<QPushButton*>("cancel")->setToolTip("The seeds are kept for the next time that you open this CT");
  // Beside the buttons, a message does not move the views under the pointer.
  auto* buttons = static_cast<QBoxLayout*>(findChild<QPushButton*>("cancel")->parentWidget()->layout());
  buttons->insertWidget(0, findChild<QLabel*>("problem"), 100);
  for (QLabel* line : {advice_, warnings_}) line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  warnings_->setObjectName("segment_warnings");

  const fs::path place = folder.empty() ? settings.ct.file.parent_path() : folder;
  int count = 1;
  while (is_present(label_file_name(settings.ct.file, place, count))) ++count;
  file_->set_path(label_file_name(settings.ct.file, place, count));
  connect(&ticks_, &QTimer::timeout, this,
          [this] { progress_->setValue(qRound(100 * segmenting_.progress())); });
  ticks_.start(100);
  QWidget* top = parent;
  while (top->parentWidget() != nullptr) top = top->parentWidget();
  resize(top->size().boundedTo(screen()->availableSize()) - QSize(24, 48));
  segmenting_.on_change = [this] { refresh(); };
  segmenting_.open(segmenting_.settings());
  use(Tool::kSelect);
}

QPushButton* SegmentDialog::keyed_button(const QString& name, const QString& text, const QString& keys,
                                         const QString& tip, const std::function<void()>& click) {
  QPushButton* made = button(name, text, click);
  made->setAutoDefault(false);
  made->setToolTip(keys.isEmpty() ? tip : tip + " (" + keys + ")");
  auto* action = new QAction(this);
  action->setShortcut(QKeySequence(keys));
  connect(action, &QAction::triggered, made, &QPushButton::click);
  addAction(action);
  return made;
}

QWidget* SegmentDialog::make_tools() {
  Widgets parts;
  for (const ToolWords& words : kToolWords) {
    const auto tool = static_cast<Tool>(tools_.size());
    tools_.push_back(keyed_button("tool_" + QString(words.name).toLower(), words.name, words.key,
                                  words.advice, [this, tool] { use(tool); }));
    parts.push_back(tools_.back());
  }
  seed_name_->setObjectName("seed_name");
  seed_name_->setPlaceholderText("The bone's name");
  seed_name_->setFixedWidth(150);
  QCheckBox* shown = check_box("show_labels", "Labels", true);
  connect(shown, &QCheckBox::toggled, this, [this](bool is_on) {
    scene_.shows_labels = is_on;
    show_point(scene_.cursor);
  });
  parts.insert(
      parts.end(),
      {seed_name_, advice_, with_tip(shown, "Untick it to see the CT alone"),
       keyed_button("zoom_views", "Zoom", "Ctrl+=", "Look closer at the cursor",
                    [this] { std::ranges::for_each(slices_, &SliceView::zoom_to_cursor); }),
       keyed_button("fit_views", "Fit", "Ctrl+0", "Show all the bones", [this] { fit(); }),
       keyed_button("undo_seed", "Undo", "Ctrl+Z", "Take back the last edit", [this] { segmenting_.undo(); }),
       keyed_button("redo_seed", "Redo", "Ctrl+Shift+Z", "Do it again", [this] { segmenting_.redo(); })});
  QWidget* tools = row(parts);
  static_cast<QBoxLayout*>(tools->layout())->setStretchFactor(advice_, 1);
  return tools;
}

QWidget* SegmentDialog::make_side() {
  list_->setObjectName("labels");
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(list_, &QListWidget::itemSelectionChanged, this, [this] { follow_list(); });
  connect(list_, &QListWidget::itemDoubleClicked, this, [this] { rename(); });
  state_->setObjectName("segment_state");
  progress_->setObjectName("segment_progress");
  progress_->setTextVisible(false);
  const auto clear_seeds = [this] {
    segmenting_.edit([](Seeds& seeds, const Segmentation&) { seeds.clear(); });
  };
  const auto again = [this] {
    // An empty field changes no setting.
    SegmentSettings automatic = segmenting_.settings();
    automatic.threshold = automatic.detail_mm = std::nullopt;
    attempt([&] { segmenting_.open(options_.read(automatic)); });
  };
  QWidget* side = column(
      {list_, state_,
       row({progress_,
            keyed_button("stop_segmenting", "Cancel", {}, "Stop finding bones",
                         [this] { segmenting_.segmenter() != nullptr ? segmenting_.cancel() : reject(); })}),
       row({keyed_button("rename_label", "Rename…", "F2", "Name the selected bone", [this] { rename(); }),
            keyed_button("drop_labels", "Drop", "Del", "Leave out the selected bones",
                         [this] { drop(scene_.selected); })}),
       keyed_button("clear_seeds", "Clear All Seeds", {}, "Go back to the bones as they were found",
                    clear_seeds),
       row({label("Threshold"), options_.make("--threshold")}),
       row({label("Detail (mm)"), options_.make("--detail")}),
       keyed_button("segment_again", "Find Bones Again", {}, "With this threshold and detail; the seeds stay",
                    again)});
  for (QLineEdit* field : side->findChildren<QLineEdit*>()) {
    field->setPlaceholderText("automatic");
    field->setFixedWidth(120);
    connect(field, &QLineEdit::returnPressed, this, again);
  }
  side->setFixedWidth(220);
  return side;
}

QWidget* SegmentDialog::make_views() {
  auto* views = new QWidget;
  auto* grid = new QGridLayout(views);
  grid->setContentsMargins({});
  grid->setSpacing(2);
  for (const SlicePlane plane : {SlicePlane::kAxial, SlicePlane::kCoronal, SlicePlane::kSagittal})
    slices_.push_back(new SliceView(scene_, plane));
  for (int cell = 0; QWidget * view : Widgets{slices_[0], solids_, slices_[1], slices_[2]}) {
    view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    grid->addWidget(view, cell / 2, cell % 2);
    ++cell;
  }
  return views;
}

void SegmentDialog::keyPressEvent(QKeyEvent* event) {
  // Enter ends a name and Escape a tool; neither ends the dialog by surprise.
  if (event->key() == Qt::Key_Escape && tool_ != Tool::kSelect) return use(Tool::kSelect);
  if (tool_ == Tool::kSeed && event->text().size() == 1 && event->text().front().isLetterOrNumber()) {
    seed_name_->setFocus();
    return seed_name_->setText(event->text());
  }
  if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) FormDialog::keyPressEvent(event);
}

void SegmentDialog::use(Tool tool) {
  tool_ = tool;
  scene_.first_click.reset();
  for (int index = 0; index < std::ssize(tools_); ++index)
    set_role(tools_[index], index == static_cast<int>(tool) ? "primary" : "");
  seed_name_->setVisible(tool == Tool::kSeed);
  seed_name_->selectAll();
  tool == Tool::kSeed ? seed_name_->setFocus() : slices_.front()->setFocus();
  show_point(scene_.cursor);
}

void SegmentDialog::show_point(const Vec3& point) {
  scene_.cursor = point;
  for (SliceView* view : slices_) view->follow_cursor();
  solids_->update();
  refresh_texts();
}

void SegmentDialog::click(const Vec3& point) {
  attempt([&] {
    const Label* label = segmenting_.label_at(point);
    if (tool_ == Tool::kSeed) {
      const std::string name = seed_name_->text().trimmed().toStdString();
      select({name});
      segmenting_.add({name, point});
    } else if (tool_ == Tool::kSelect) {
      select(label != nullptr ? std::vector{label->name} : std::vector<std::string>());
    } else if (tool_ == Tool::kDrop) {
      drop({name_of_label(label)});
    } else if (const std::optional<Vec3> first = std::exchange(scene_.first_click, std::nullopt)) {
      finish_two_clicks(*first, point);
    } else {
      select({name_of_label(label)});
      scene_.first_click = point;
    }
  });
  show_point(point);
}

void SegmentDialog::finish_two_clicks(const Vec3& first, const Vec3& second) {
  segmenting_.edit(
      [this, first, second, splits = tool_ == Tool::kSplit](Seeds& seeds, const Segmentation& made) {
        const std::string one = name_of_label(segmenting_.label_at(first));
        const std::string other = name_of_label(segmenting_.label_at(second));
        if (!splits) return merge_labels(seeds, made, one, other);
        if (one != other) throw InputError("Those are two bones already. To move their border, add seeds.");
        scene_.selected = {split_label(seeds, made, one, first, second)};
      });
}

void SegmentDialog::select(std::vector<std::string> names) {
  scene_.selected = std::move(names);
  if (scene_.selected.size() == 1) seed_name_->setText(qt(scene_.selected.front()));
  refresh_list();
  solids_->redraw();
}

void SegmentDialog::follow_list() {
  scene_.selected.clear();
  const std::vector<Label>& labels = segmenting_.labels();
  for (const QListWidgetItem* item : list_->selectedItems())
    scene_.selected.push_back(labels[list_->row(item)].name);
  solids_->redraw();
  if (scene_.selected.size() != 1) return show_point(scene_.cursor);
  const Label& label = labels[list_->row(list_->selectedItems().front())];
  seed_name_->setText(qt(label.name));
  show_point(segmenting_.segmenter()->ct().patient_from_voxel * inner_voxel(label, labels));
}

void SegmentDialog::rename() {
  if (scene_.selected.size() != 1) return;
  const std::string name = scene_.selected.front();
  ask_text(this, "Rename Bone", qt(name), [this, name](const QString& text) {
    segmenting_.edit([this, name, new_name = text.toStdString()](Seeds& seeds, const Segmentation& made) {
      rename_label(seeds, made, name, new_name);
      scene_.selected = {new_name};
    });
  });
}

void SegmentDialog::drop(const std::vector<std::string>& names) {
  segmenting_.edit([names](Seeds& seeds, const Segmentation& made) {
    for (const std::string& name : names) drop_label(seeds, made, name);
  });
}

void SegmentDialog::fit() {
  if (segmenting_.segmenter() == nullptr) return;
  for (SliceView* view : slices_) view->fit();
  solids_->fit();
}

void SegmentDialog::refresh() {
  const Segmenter* segmenter = segmenting_.segmenter();
  if (segmenter != nullptr && !segmenting_.is_busy() && !std::exchange(is_fitted_, true)) {
    const std::vector<Label>& labels = segmenting_.labels();
    const Scan& ct = segmenter->ct();
    scene_.cursor = ct.patient_from_voxel *
                    (labels.empty() ? 0.5 * position(ct.size) : inner_voxel(labels.front(), labels));
    fit();
  }
  refresh_list();
  progress_->parentWidget()->setVisible(segmenting_.is_opening());
  const std::map<QString, bool> enabled{{"undo_seed", segmenting_.can_undo()},
                                        {"redo_seed", segmenting_.can_redo()},
                                        {"clear_seeds", !segmenting_.seeds().empty()},
                                        {"segment_again", segmenter != nullptr},
                                        {"accept", segmenter != nullptr}};
  for (const auto& [name, is_on] : enabled) findChild<QPushButton*>(name)->setEnabled(is_on);
  const QString warnings = qt(Warnings{segmenting_.warnings()}.text());
  warnings_->setText(QString(warnings).replace('\n', "  "));
  warnings_->setToolTip(plain_tip(warnings));
  warnings_->setVisible(!warnings.isEmpty());
  show_problem(qt(segmenting_.problem()));
  solids_->redraw();
  show_point(scene_.cursor);
}

void SegmentDialog::refresh_list() {
  const QSignalBlocker quiet(list_);
  const std::vector<Label>& labels = segmenting_.labels();
  while (list_->count() > std::ssize(labels)) delete list_->item(list_->count() - 1);
  for (int index = 0; index < std::ssize(labels); ++index) {
    QListWidgetItem* item = index < list_->count() ? list_->item(index) : new QListWidgetItem(list_);
    item->setText(qt(labels[index].name));
    item->setIcon(swatch_of(qt(segmenting_.looks()[index].colour)));
    item->setSelected(std::ranges::count(scene_.selected, labels[index].name) > 0);
    if (item->isSelected() && scene_.selected.size() == 1) list_->setCurrentItem(item);
  }
}

void SegmentDialog::refresh_texts() {
  const ToolWords& words = kToolWords[static_cast<int>(tool_)];
  advice_->setText(scene_.first_click ? words.second_advice : words.advice);
  const QString counts =
      QString("Bones: %1   Seeds: %2").arg(segmenting_.labels().size()).arg(segmenting_.seeds().size());
  state_->setText(segmenting_.is_opening() ? "Finding the bones…"
                  : segmenting_.is_busy()  ? "Working…"
                                           : counts);
  findChild<QPushButton*>("rename_label")->setEnabled(list_->selectedItems().size() == 1);
  findChild<QPushButton*>("drop_labels")->setEnabled(!list_->selectedItems().isEmpty());
}

void SegmentDialog::accept() {
  fs::path file = file_->path();
  if (file.empty()) return show_problem("Say where the label map is to be saved.");
  if (extension_of(file) != ".nrrd") file += ".seg.nrrd";
  if (!is_present(file)) return save(file);
  ask(this,
      {"Replace Label Map",
       qt(file.filename()) + " exists. Trials that use it will get these bones, and cannot be opened if one "
                             "of theirs is gone.",
       {{"Replace It", [this, file] { save(file); }}}});
}

void SegmentDialog::save(const fs::path& file) {
  segmenting_.save(file, [this](const std::vector<BoneSource>& bones) {
    QWidget* parent = parentWidget();
    const TakeBones then = then_;
    QDialog::accept();
    pick_bones(parent, bones, then);
  });
}

}  // namespace bonetrack::ui
