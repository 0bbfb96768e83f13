#include <fmt/format.h>

#include <QListWidget>
#include <QScrollArea>
#include <QStackedWidget>

#include "libtracker/base/error.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/bone_succession.h"
#include "libtracker/workflows/create.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/project_store.h"
#include "ui/model/camera_titles.h"
#include "ui/widgets/bone_picker.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/rate_field.h"
#include "ui/widgets/segment_dialog.h"
#include "ui/widgets/source_cards.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

/// What a corrected label map does to the bones, other than keep them.
std::string account_of(const std::vector<BoneSource>& old, const Successors& successors) {
  std::map<std::string, std::vector<std::string>> names;
  for (std::size_t index = 0; index < successors.bones.size(); ++index) {
    const std::string& name = successors.bones[index].name;
    const std::optional<int> origin = successors.origins[index];
    if (!origin) names["New"].push_back(name);
    if (origin && old[*origin].name != name) names["Renamed"].push_back(old[*origin].name + " to " + name);
  }
  for (const int gone : successors.gone) names["Not in this map"].push_back(old[gone].name);
  std::string text;
  for (const auto& [heading, some] : names) text += fmt::format("{}: {}. ", heading, fmt::join(some, ", "));
  return text;
}

class TrialDialog final : public FormDialog {
 public:
  /// Without `on_made` it changes the document.
  TrialDialog(QWidget* parent, Session& session, const Project& project, const QString& title,
              std::function<void(const Loaded&)> on_made)
      : FormDialog(parent, "trial_dialog", title, on_made ? "Create" : "Apply"),
        session_(&session),
        project_(project),
        on_made_(std::move(on_made)),
        lookup_(session),
        pairing_lookup_(session),
        succession_lookup_(session) {
    list_->setObjectName("sources");
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    side_ = column({list_,
                    row({button("add_camera", "+ Camera", [this] { show_card(add_camera({})); }),
                         button("add_bone", "+ Bone", [this] { show_card(add_bone(like_last_bone())); })}),
                    with_tip(button("segment_ct", "+ Segment a CT…", [this] { segment(); }),
                             "Split a CT into its bones, or correct its label map"),
                    with_tip(button("add_ct", "+ CT and Label Map…", [this] { choose_ct(false); }),
                             "Choose bones among the segments of a label map"),
                    with_tip(button("add_masks", "+ CT and Masks…", [this] { choose_ct(true); }),
                             "Choose bones among the masks in a folder"),
                    remove_});
    side_->setFixedWidth(220);
    // The cards give way to a long message, so that the rows below them keep their height.
    auto* scrolled = new QScrollArea;
    scrolled->setWidget(cards_);
    scrolled->setWidgetResizable(true);
    scrolled->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QWidget* body = row({side_, scrolled});
    body->layout()->setSpacing(16);
    add_row({}, body);
    add_row({}, matched_);
    matched_->setObjectName("matched");
    rate_.add_to(*this, "As the videos say");
    auto* pairing = static_cast<QComboBox*>(fields_.add_row(
        *this, "--pairing",
        {"Pair images", {{"auto", "Automatically"}, {"position", "By position"}, {"number", "By number"}}}));
    add_row({}, paired_);
    paired_->setObjectName("paired");
    connect(pairing, &QComboBox::currentIndexChanged, this, [this] { show_pairing(); });
    connect(list_, &QListWidget::currentRowChanged, this, [this] { refresh(); });
    for (const CameraSource& camera :
         project.cameras.empty() && on_made_ ? std::vector<CameraSource>(2) : project.cameras)
      add_camera(camera);
    for (int bone = 0; bone < std::ssize(project.bones); ++bone) add_bone(project.bones[bone], bone);
    if (on_made_ && project.bones.empty()) add_bone(like_last_bone());
    list_->setCurrentRow(0);
    resize(860, 680);
  }

  /// The dialog stays until the whole trial has loaded.
  void accept() override {
    is_accepted_ = !side_->isEnabled();
    if (is_accepted_) return;
    for (QDoubleSpinBox* box : findChildren<QDoubleSpinBox*>()) box->interpretText();
    attempt([this] { load(); });
  }

 private:
  [[nodiscard]] SourceCard* card(int index) const { return static_cast<SourceCard*>(cards_->widget(index)); }

  void add(SourceCard* added, int index) {
    added->on_change = [this] {
      if (std::exchange(was_not_ready_, false)) show_problem({});
      refresh();
      show_pairing();
    };
    cards_->insertWidget(index, added);
    list_->insertItem(index, QString());
  }

  /// Null shows nothing new.
  void show_card(SourceCard* shown) {
    if (shown != nullptr) list_->setCurrentRow(cards_->indexOf(shown));
    refresh();
  }

  /// This and `add_bone` return null where a trial can hold no more.
  SourceCard* add_camera(const CameraSource& source) {
    if (std::ssize(cameras_) == kMaxCameras) return nullptr;
    cameras_.push_back(new CameraCard(*session_, source));
    add(cameras_.back(), static_cast<int>(cameras_.size()) - 1);
    return cameras_.back();
  }

  SourceCard* add_bone(const BoneSource& source, std::optional<int> origin = {}) {
    if (std::ssize(bones_) == kMaxBones) return nullptr;
    bones_.push_back(new BoneCard(*session_, source));
    origins_.push_back(origin);
    add(bones_.back(), list_->count());
    return bones_.back();
  }

  /// Bones mostly come from one scan.
  [[nodiscard]] BoneSource like_last_bone() const {
    const BoneSource last = bones_.empty() ? BoneSource{} : bones_.back()->source();
    return {.voxel_size = last.voxel_size, .flip = last.flip, .material = Material::kAuto};
  }

  void remove(int index) {
    SourceCard* removed = card(index);
    if (index >= std::ssize(cameras_)) origins_.erase(origins_.begin() + (index - std::ssize(cameras_)));
    std::erase(cameras_, removed);
    std::erase(bones_, removed);
    delete removed;
    const QSignalBlocker quiet(list_);
    delete list_->item(index);
    refresh();
    show_pairing();
  }

  void choose_ct(bool with_masks) {
    ask_path(this, {PathQuestion::Kind::kOpen, "Choose the CT (of a DICOM series, any file)", kScanFilter},
             [this, with_masks](const fs::path& ct) {
               ask_path(this,
                        with_masks ? PathQuestion{PathQuestion::Kind::kFolder,
                                                  "Choose the Folder of Its Masks",
                                                  {},
                                                  ct.parent_path()}
                                   : PathQuestion{PathQuestion::Kind::kOpen, "Choose Its Label Map",
                                                  kScanFilter, ct},
                        [this, ct](const fs::path& labels) { add_segments(ct, labels); });
             });
  }

  /// It starts from the label map that the bones have, if they have one.
  void segment() {
    SegmentSettings settings;
    for (const BoneCard* card : bones_) {
      const BoneSource bone = card->source();
      if (!bone.label || (!settings.named.empty() && bone.file != settings.ct.file)) continue;
      settings.ct = {
          .file = bone.file, .voxel_size = bone.voxel_size, .flip = bone.flip, .series = bone.series};
      settings.named.push_back(bone);
    }
    if (!settings.named.empty()) settings.labels = label_map_of(settings.named);
    show_segment_dialog(this, *session_, settings, project_.file.parent_path(),
                        [this](const std::vector<BoneSource>& picked) {
                          take_segments(picked, picked.front().label->file, true);
                        });
  }

  void add_segments(const fs::path& ct, const fs::path& labels) {
    lookup_.start([this, ct, labels](const Job&) {
      std::vector<BoneSource> found;
      const std::string failure = failure_of([&] { found = bones_from_labels({.file = ct}, labels); });
      return [this, found, labels, failure] {
        show_problem(qt(failure));
        if (!found.empty())
          pick_bones(this, found,
                     [this, labels](const auto& picked) { take_segments(picked, labels, false); });
      };
    });
  }

  /// `picked` are of the map `labels`. A bone that has become one of them gets its label, and so keeps its
  /// tracks. If the user has just `segmented`, it gets its name in any case, and one that is gone is removed.
  void take_segments(const std::vector<BoneSource>& picked, const fs::path& labels, bool segmented) {
    std::vector<BoneSource> old;
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < bones_.size(); ++index) {
      const BoneSource bone = bones_[index]->source();
      if (!bone.label || !is_same_file(bone.file, picked.front().file)) continue;
      old.push_back(bone);
      places.push_back(index);
    }
    if (old.empty()) return add_bones(picked);
    side_->setEnabled(false);
    succession_lookup_.start([this, picked, labels, segmented, old, places](const Job&) {
      Successors successors;
      Warnings warnings;
      const std::string failure = failure_of(
          [&] { successors = follow_into_picked(old, labels, picked, segmented, warnings.job()); });
      for (std::size_t index = 0; segmented && index < successors.bones.size(); ++index) {
        if (successors.origins[index]) successors.bones[index] = picked[index];
      }
      return [=, this, problem = failure.empty() ? warnings.text() : failure] {
        side_->setEnabled(true);
        matched_->setText(qt(account_of(old, successors)));
        take_successors(successors, places, labels, segmented);
        show_problem(qt(problem));
        if (std::exchange(is_accepted_, false) && problem.empty()) accept();
      };
    });
  }

  /// `places` are those of the old bones among the cards.
  void take_successors(const Successors& successors, const std::vector<std::size_t>& places,
                       const fs::path& labels, bool segmented) {
    std::vector<BoneSource> added;
    for (std::size_t index = 0; index < successors.bones.size(); ++index) {
      if (const std::optional<int> origin = successors.origins[index])
        relabel(places[*origin], successors.bones[index]);
      else
        added.push_back(successors.bones[index]);
    }
    for (auto gone = successors.gone.rbegin(); gone != successors.gone.rend(); ++gone) {
      // Where its map was written over, its value now stands for other voxels.
      if (segmented || is_same_file(bones_[places[*gone]]->source().label->file, labels))
        remove(static_cast<int>(cameras_.size() + places[*gone]));
    }
    add_bones(added);
  }

  void relabel(std::size_t place, const BoneSource& segment) {
    BoneCard*& card = bones_[place];
    BoneSource bone = card->source();
    bone.name = segment.name;
    bone.label = segment.label;
    const int index = cards_->indexOf(card);
    delete std::exchange(card, new BoneCard(*session_, bone));
    const QSignalBlocker quiet(list_);
    delete list_->item(index);
    add(card, index);
  }

  /// They take the place of a card that is still blank.
  void add_bones(const std::vector<BoneSource>& sources) {
    if (!bones_.empty() && bones_.back()->source().file.empty()) remove(list_->count() - 1);
    const int first = list_->count();
    for (const BoneSource& source : sources) add_bone(source);
    show_card(card(first));
  }

  void show_pairing() {
    std::vector<CameraSource> sources;
    for (const CameraCard* camera : cameras_) {
      if (camera->is_checked() && camera->problem().isEmpty()) sources.push_back(camera->source());
    }
    if (sources.size() != cameras_.size()) sources.clear();
    const auto pairing = pairing_named(fields_.read<TrialSettings>().pairing);
    if (std::exchange(shown_pairing_, {sources, pairing}) == std::pair(sources, pairing)) return;
    pairing_lookup_.start([this, sources, pairing](const Job&) {
      return
          [this, text = sources.empty() ? "" : pairing_of(sources, pairing)] { paired_->setText(qt(text)); };
    });
  }

  void refresh() {
    const int cameras = static_cast<int>(cameras_.size());
    std::vector<CameraSource> sources;
    for (const CameraCard* camera : cameras_) sources.push_back(camera->source());
    const std::vector<std::string> titles = camera_titles(sources);
    for (int index = 0; index < list_->count(); ++index) {
      const QString name = qt(index < cameras ? titles[index] : bones_[index - cameras]->source().name);
      list_->item(index)->setText(name.isEmpty() ? "Bone" : name);
      const QColor tick = card(index)->is_checked() ? theme().good : theme().disabled;
      list_->item(index)->setIcon(card(index)->problem().isEmpty() ? icon_named("accept", tick)
                                                                   : icon_named("suspect", theme().caution));
    }
    const int current = list_->currentRow();
    cards_->setCurrentIndex(current);
    remove_->setEnabled(current < cameras ? current >= 0 : on_made_ || bones_.size() > 1);
  }

  [[nodiscard]] Project project() const {
    Project project = reordered(on_made_ ? project_ : session_->document.project(), origins_,
                                std::vector<BoneSource>(origins_.size()));
    project.cameras.clear();
    project.bones.clear();
    for (const CameraCard* camera : cameras_) project.cameras.push_back(camera->source());
    for (const BoneCard* card : bones_) {
      const BoneSource bone = card->source();
      if (std::ranges::count(project.bones, bone.name, &BoneSource::name) > 0)
        throw InputError("Two bones are called " + bone.name + "; rename one.");
      project.bones.push_back(bone);
    }
    if (project.cameras.empty() && project.bones.empty()) throw InputError("Add a camera or a bone.");
    project.frame_rate = rate_.value();
    project.pairing = pairing_named(fields_.read<TrialSettings>().pairing);
    return project;
  }

  [[nodiscard]] std::vector<std::string> removed_with_poses() const {
    std::vector<std::string> names;
    for (int bone = 0; bone < std::ssize(project_.bones); ++bone) {
      const auto has_poses = [bone](const NamedTrack& track) { return track.bone(bone).has_keys(); };
      if (std::ranges::count(origins_, bone) == 0 && std::ranges::any_of(project_.tracks, has_poses))
        names.push_back(project_.bones[bone].name);
    }
    return names;
  }

  void load() {
    for (int index = 0; index < list_->count(); ++index) {
      if (!card(index)->is_checked() || card(index)->problem().isEmpty()) continue;
      list_->setCurrentRow(index);
      was_not_ready_ = true;
      throw InputError((list_->item(index)->text() + " is not ready yet.").toStdString());
    }
    const Project before = on_made_ ? Project{} : session_->document.project();
    lookup_.start([this, chosen = project(), before, lost = removed_with_poses(),
                   warned_of = warned_of_](const Job&) {
      Loaded loaded{chosen};
      Warnings warnings;
      const bool keeps_copy = !lost.empty() && is_project_name(before.file);
      if (!lost.empty())
        warnings.job().warn(fmt::format("The trial loses {}. {}", fmt::join(lost, ", "),
                                        keeps_copy ? "The poses are kept in a copy of the project, beside it."
                                                   : "Only Undo brings the poses back."));
      const std::string failure = failure_of([&] {
        loaded.trial = load_changed(loaded.project, warnings.job());
        if (keeps_copy && warnings.text() == warned_of) keep_copy(before, lost, {});
      });
      return [this, loaded, text = warnings.text(), failure] { finish(loaded, text, failure); };
    });
  }

  /// A warning holds the dialog open once.
  void finish(const Loaded& loaded, const std::string& warnings, const std::string& failure) {
    if (!failure.empty() || (!warnings.empty() && std::exchange(warned_of_, warnings) != warnings)) {
      show_problem(
          qt(failure.empty() ? warnings + "\nPress the button again to go on all the same." : failure));
      return;
    }
    if (!attempt([this] { session_->require_idle(); })) return;
    Session* session = session_;
    const std::function<void(const Loaded&)> on_made = on_made_;
    QDialog::accept();
    on_made ? on_made(loaded) : session->document.change_trial("Edit Trial", loaded);
  }

  Session* session_;
  Project project_;
  std::function<void(const Loaded&)> on_made_;
  QListWidget* list_ = new QListWidget;
  QStackedWidget* cards_ = new QStackedWidget;
  QPushButton* remove_ = button("remove", "Remove", [this] { remove(list_->currentRow()); });
  RateField rate_{project_.frame_rate};
  OptionFields fields_{
      TrialSettings{.pairing = kPairingNames.at(static_cast<std::size_t>(project_.pairing))}};
  QLabel* matched_ = paragraph({}, "faint");
  QLabel* paired_ = paragraph({}, "faint");
  std::pair<std::vector<CameraSource>, Pairing> shown_pairing_;
  std::vector<CameraCard*> cameras_;
  std::vector<BoneCard*> bones_;
  BoneOrigins origins_;  ///< Of those, in the project.
  std::string warned_of_;
  bool was_not_ready_ = false;
  QWidget* side_ = nullptr;  ///< Disabled while new labels are matched to the bones, so that none is removed.
  bool is_accepted_ = false;
  Lookup lookup_;
  Lookup pairing_lookup_;
  Lookup succession_lookup_;
};

}  // namespace

void show_edit_trial_dialog(QWidget* parent, Session& session) {
  (new TrialDialog(parent, session, session.document.project(), "Edit Trial", {}))->open();
}

void show_trial_dialog(QWidget* parent, Session& session, const Project& project) {
  show_trial_dialog(parent, session, project, "New Trial",
                    [&session](const Loaded& loaded) { session.document.open(loaded, false); });
}

void show_trial_dialog(QWidget* parent, Session& session, const Project& start, const QString& title,
                       const std::function<void(const Loaded&)>& then) {
  (new TrialDialog(parent, session, start, title, then))->open();
}

}  // namespace bonetrack::ui
