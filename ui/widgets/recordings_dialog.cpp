#include "ui/widgets/recordings_dialog.h"

#include <QHeaderView>
#include <QTimer>
#include <QTreeWidget>
#include <map>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/camera_order.h"
#include "libtracker/workflows/recording_folder.h"
#include "libtracker/workflows/view_loader.h"
#include "ui/model/lookup.h"
#include "ui/widgets/dialog.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

constexpr int kTypingPauseMs = 400;

/// What a trial's recordings hold.
struct RecordingFacts {
  QString frames{};
  QString problem{};
  bool can_be_opened = true;
};

RecordingFacts facts_of_recordings(const std::vector<fs::path>& videos) {
  QStringList counts;
  const std::string failure = failure_of([&] {
    for (const fs::path& video : videos)
      counts << QString::number(open_recording(video, {}).video->frame_count());
  });
  if (!failure.empty()) return {"unreadable", qt(failure), false};
  if (counts.count(counts.front()) == counts.size()) return {counts.front()};
  return {counts.join(" / "), "The recordings differ in length; check that they are of one trial."};
}

class RecordingsDialog final : public FormDialog {
 public:
  RecordingsDialog(QWidget* parent, Session& session, Subject subject, fs::path folder,
                   std::function<void(const ChosenRecordings&)> then)
      : FormDialog(parent, "recordings_dialog", subject.file.empty() ? "New Subject" : "Add Recordings",
                   subject.file.empty() ? "Create" : "Add"),
        session_(&session),
        subject_(std::move(subject)),
        folder_(std::move(folder)),
        then_(std::move(then)),
        lookup_(session) {
    heading_->setObjectName("pairing");
    add_row({}, heading_);
    notes_->setObjectName("pairing_notes");
    notes_->setStyleSheet("color: " + theme().caution.name());
    add_row({}, notes_);
    add_table();
    add_fields();
    suggestion_->hide();
    resize(820, 600);
    table_->setFocus();
    pair();
  }

 private:
  using Setup = ChosenRecordings::Setup;
  using Recordings = std::set<fs::path>;

  void add_table() {
    table_->setObjectName("paired_trials");
    table_->setRootIsDecorated(false);
    table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    table_->setTextElideMode(Qt::ElideMiddle);
    table_->header()->setStretchLastSection(false);
    table_->header()->setSectionsMovable(false);
    QSizePolicy growing(QSizePolicy::Expanding, QSizePolicy::Expanding);
    growing.setVerticalStretch(1);
    table_->setSizePolicy(growing);
    add_row({}, table_);
    swap_->setEnabled(false);
    connect(table_, &QTreeWidget::itemSelectionChanged, this,
            [this] { swap_->setEnabled(!table_->selectedItems().isEmpty()); });
    add_row({}, row({with_tip(button("swap_all", "Swap All", [this] { swap(true); }),
                              "Exchange the cameras in every trial"),
                     with_tip(swap_, "Exchange the cameras in the selected trials"), nullptr, suggestion_}));
  }

  void add_fields() {
    words_->setObjectName("camera_words");
    words_->setPlaceholderText("As the names say: cam1, C001H001, A…");
    add_row("Camera words", words_,
            "What names each camera in the recordings' paths, in order, such as ap,lat");
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, [this] { pair(); });
    connect(words_, &QLineEdit::textChanged, this, [this] {
      is_paired_ = false;
      swapped_.clear();
      lookup_.cancel();
      pause_.start(kTypingPauseMs);
    });

    const auto offer = [this](const QString& text, Setup setup) {
      setup_->addItem(text, static_cast<int>(setup));
    };
    for (const SubjectRig& rig : subject_.rigs) {
      QStringList files;
      for (const CameraSource& camera : rig.cameras) files << qt(camera.calibration.filename());
      offer(QString("The rig %1: %2").arg(qt(rig.name), files.join(", ")), Setup::kRig);
    }
    if (is_new() && session_->document.has_media() && session_->document.bone_count() > 0 &&
        subject_.bones.empty())
      offer("Those of the open trial, which joins the subject", Setup::kOpenTrial);
    offer(is_new() ? "Choose them next" : "Other calibrations, chosen next", Setup::kChosenNext);
    setup_->setCurrentIndex(std::max(static_cast<int>(subject_.rigs.size()) - 1, 0));
    add_row(is_new() ? "Bones and calibrations" : "Calibrations", setup_);
    add_row("Cameras", count_);
    connect(setup_, &QComboBox::currentIndexChanged, this, [this] { pair(); });
    connect(count_, &QDoubleSpinBox::valueChanged, this, [this] { pair(); });
    if (!is_new()) return;

    file_->setObjectName("subject_file");
    file_->setText(qt(fs::path(folder_) += kSubjectExtension));
    const auto choose = [this] {
      ask_path(
          this,
          {PathQuestion::Kind::kSave, "Save the Subject As", "Subjects (*.subject)", path_of(file_->text())},
          [this](const fs::path& file) { file_->setText(qt(file)); });
    };
    add_row("Save as", row({file_, icon_button("subject_file_open", "open", "Choose the file", choose)}),
            "The trials' projects go into a folder beside it");
  }

  [[nodiscard]] bool is_new() const { return subject_.file.empty(); }
  [[nodiscard]] Setup setup() const { return static_cast<Setup>(setup_->currentData().toInt()); }

  void pair() {
    pause_.stop();
    is_paired_ = false;
    form()->setRowVisible(count_, setup() == Setup::kChosenNext);
    findChild<QPushButton*>("accept")->setText(setup() == Setup::kChosenNext ? "Next"
                                               : is_new()                    ? "Create"
                                                                             : "Add");
    heading_->setText("Looking through " + qt(folder_.filename()) + "…");
    Subject known = subject_;
    rig_ = {.cameras = std::vector<CameraSource>(whole(count_))};
    if (setup() == Setup::kRig) rig_ = subject_.rigs.at(setup_->currentIndex());
    if (setup() == Setup::kOpenTrial) {
      const Project& open = session_->document.content().project;
      rig_.cameras = open.cameras;
      known.bones = open.bones;
      known.trials.emplace_back();
      for (const CameraSource& camera : open.cameras) known.trials.back().videos.push_back(camera.video);
    }
    std::vector<std::string> words;
    for (const QString& word : words_->text().split(',', Qt::SkipEmptyParts))
      words.push_back(word.trimmed().toStdString());
    lookup_.start([this, folder = folder_, known, rig = rig_, words](const Job& job) {
      FolderPairing pairing;
      const std::string failure = failure_of([&] { pairing = pair_folder(folder, known, rig, words, job); });
      return [this, pairing, failure] {
        show_problem(qt(failure));
        show_pairing(pairing);
        open_recordings(0);
      };
    });
  }

  static Recordings recordings_of(const PairedTrial& trial) {
    return {trial.videos.begin(), trial.videos.end()};
  }

  void show_pairing(const FolderPairing& pairing) {
    const int cameras = static_cast<int>(rig_.cameras.size());
    for (int index = 0; const PairedTrial& trial : pairing_.trials)
      ticks_[recordings_of(trial)] = table_->topLevelItem(index++)->checkState(0);
    pairing_ = pairing;
    facts_.clear();
    is_paired_ = true;
    QStringList titles{"Trial"};
    for (int camera = 0; camera < cameras; ++camera) titles << QString("Camera %1").arg(camera);
    table_->clear();
    table_->setColumnCount(cameras + 2);
    table_->setHeaderLabels(titles << "Frames");
    table_->header()->setSectionResizeMode(QHeaderView::Stretch);
    table_->header()->setSectionResizeMode(cameras + 1, QHeaderView::ResizeToContents);
    for (PairedTrial& trial : pairing_.trials) {
      const Recordings key = recordings_of(trial);
      if (swapped_.contains(key)) trial.videos = swapped_.at(key);
      (new QTreeWidgetItem(table_, {qt(trial.name)}))
          ->setCheckState(0, ticks_.contains(key) ? ticks_.at(key) : Qt::Checked);
    }
    show_videos();
    for (const auto& [path, reason] : pairing.unpaired) {
      auto* item = new QTreeWidgetItem(table_, {qt(pairing.short_name(path) + ": " + reason)});
      item->setFirstColumnSpanned(true);
      item->setFlags(Qt::ItemIsEnabled);
      item->setIcon(0, icon_named("suspect", theme().caution));
      item->setToolTip(0, plain_tip(item->text(0)));
    }

    const auto counted = [](std::size_t count, const char* one, const char* several) {
      return QString("%1 %2").arg(count).arg(count == 1 ? one : several);
    };
    QString text = "The folder holds " +
                   counted(pairing.trials.size() - pairing.reordered_trials, "new trial", "new trials") + ".";
    if (pairing.reordered_trials > 0)
      text += " These words exchange the cameras of " + counted(pairing.reordered_trials, "trial", "trials") +
              " that the subject has.";
    if (!pairing.trials.empty())
      text += " Check that each recording is under its camera, and untick the trials to leave out.";
    if (!pairing.unpaired.empty())
      text += " " + counted(pairing.unpaired.size(), "recording is", "recordings are") +
              " in no trial; see the list's end.";
    heading_->setText(text);
    QStringList words;
    for (const std::string& word : pairing.likely_words) words << qt(word);
    suggestion_->setProperty("words", words.join(','));
    suggestion_->setText("The Cameras Are " + words.join(" and ").replace("&", "&&"));
    suggestion_->setVisible(!words.isEmpty());
  }

  void show_videos() {
    QStringList notes;
    for (const std::string& note : pairing_.notes) notes << qt(as_sentence(note));
    std::string crossed;
    for (int index = 0; const PairedTrial& trial : pairing_.trials) {
      if (crossed.empty()) crossed = crossed_names(rig_, trial.videos);
      QTreeWidgetItem* item = table_->topLevelItem(index++);
      for (int column = 1; const fs::path& video : trial.videos) {
        item->setText(column, qt(pairing_.short_name(video)));
        item->setToolTip(column++, plain_tip(qt(video)));
      }
    }
    if (!crossed.empty()) notes << qt(as_sentence(crossed));
    notes_->setText(notes.join('\n'));
    form()->setRowVisible(notes_, !notes.isEmpty());
  }

  /// One trial at a time, so that the list fills while a slow disk is read.
  void open_recordings(int index) {
    if (index == std::ssize(pairing_.trials)) return;
    lookup_.start([this, index, videos = pairing_.trials[index].videos](const Job&) {
      return [this, index, facts = facts_of_recordings(videos)] {
        facts_.push_back(facts);
        QTreeWidgetItem* item = table_->topLevelItem(index);
        const int column = table_->columnCount() - 1;
        item->setText(column, facts.frames);
        if (!facts.problem.isEmpty()) {
          item->setIcon(column, icon_named("suspect", theme().caution));
          item->setToolTip(column, plain_tip(facts.problem));
        }
        open_recordings(index + 1);
      };
    });
  }

  void swap(bool all) {
    for (int index = 0; PairedTrial & trial : pairing_.trials) {
      if (!table_->topLevelItem(index++)->isSelected() && !all) continue;
      std::ranges::rotate(trial.videos, trial.videos.begin() + 1);
      swapped_[recordings_of(trial)] = trial.videos;
    }
    show_videos();
  }

  [[nodiscard]] fs::path new_file() const {
    fs::path file = path_of(file_->text().trimmed());
    if (!file.has_filename()) throw InputError("Name the subject's file.");
    if (!is_subject_name(file)) file += kSubjectExtension;
    if (!file.has_root_directory()) file = folder_.parent_path() / file;
    if (is_present(file))
      throw InputError(file, "it exists; open it and drop the folder on it, or choose another name");
    check_writable(file);
    return file;
  }

  [[nodiscard]] std::string rig_name() const {
    if (setup() == Setup::kRig) return subject_.rigs.at(setup_->currentIndex()).name;
    std::vector<SubjectTrial> taken;
    for (const SubjectRig& rig : subject_.rigs) taken.push_back({rig.name});
    return taken.empty() ? "" : free_trial_name(utf8_from_path(folder_.filename()), taken);
  }

  void carry_out() override {
    if (!is_paired_) throw InputError("The folder is still being read.");
    session_->require_idle();
    ChosenRecordings chosen{.subject = is_new() ? new_file() : subject_.file,
                            .setup = setup(),
                            .rig = rig_name(),
                            .bones = subject_.bones};
    for (int index = 0; index < std::ssize(pairing_.trials); ++index) {
      if (table_->topLevelItem(index)->checkState(0) != Qt::Checked) continue;
      chosen.trials.push_back(pairing_.trials[index]);
      if (chosen.sound_videos.empty() && (index >= std::ssize(facts_) || facts_[index].can_be_opened))
        chosen.sound_videos = pairing_.trials[index].videos;
    }
    if (chosen.trials.empty() && setup() != Setup::kOpenTrial) throw InputError("There is no trial to add.");
    if (chosen.sound_videos.empty() && setup() == Setup::kChosenNext)
      throw InputError("None of these trials can be opened.");
    if (!pairing_.known_trials.empty()) chosen.open_trial_name = pairing_.known_trials.front().name;
    // Once this dialog has gone.
    session_->post([then = then_, chosen] { then(chosen); });
  }

  Session* session_;
  Subject subject_;
  fs::path folder_;
  std::function<void(const ChosenRecordings&)> then_;
  SubjectRig rig_;  ///< That the pairing is for.
  FolderPairing pairing_;
  /// What the user has chosen, which outlasts a new pairing.
  std::map<Recordings, std::vector<fs::path>> swapped_;
  std::map<Recordings, Qt::CheckState> ticks_;
  std::vector<RecordingFacts> facts_;  ///< Of the first trials.
  bool is_paired_ = false;
  QLabel* heading_ = paragraph();
  QLabel* notes_ = paragraph();
  QTreeWidget* table_ = new QTreeWidget;
  QLineEdit* words_ = new QLineEdit;
  QPushButton* swap_ = button("swap", "Swap Selected", [this] { swap(false); });
  QPushButton* suggestion_ =
      button("take_words", {}, [this] { words_->setText(suggestion_->property("words").toString()); });
  QComboBox* setup_ = choice_box("setup", {});
  QDoubleSpinBox* count_ = number_box("camera_count", {1, kMaxCameras}, 2);
  QLineEdit* file_ = is_new() ? new QLineEdit : nullptr;
  QTimer pause_;
  Lookup lookup_;
};

}  // namespace

void show_recordings_dialog(QWidget* parent, Session& session, const Subject& subject, const fs::path& folder,
                            const std::function<void(const ChosenRecordings&)>& then) {
  const fs::path named = folder.has_filename() ? folder : folder.parent_path();
  (new RecordingsDialog(parent, session, subject, absolute_path(named), then))->open();
}

}  // namespace bonetrack::ui
