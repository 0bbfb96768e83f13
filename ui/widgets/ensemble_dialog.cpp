#include <QHeaderView>
#include <QListWidget>
#include <QTableWidget>

#include "libtracker/base/error.h"
#include "libtracker/workflows/ensemble.h"
#include "libtracker/workflows/signals.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/measure_dialog.h"

namespace bonetrack::ui {
namespace {

class EnsembleDialog final : public MeasureDialog {
 public:
  EnsembleDialog(QWidget* parent, Session& session, const std::filesystem::path& subject)
      : MeasureDialog(parent, session, "ensemble_dialog", "Ensemble", "_ensemble") {
    for (QComboBox* box : {start_, end_}) {
      box->setEditable(true);
      box->setMinimumWidth(260);
    }
    start_->lineEdit()->setPlaceholderText("Each trial is one cycle");
    end_->lineEdit()->setPlaceholderText("The next start");
    add_row("A cycle runs from",
            row({fields_.adopt("--start", start_), label("to"), fields_.adopt("--end", end_), nullptr}));
    const Wording levels{"Show",
                         {{"", "Mean and spread"},
                          {"cycle", "Each cycle"},
                          {"trial", "Each trial"},
                          {"subject", "Each subject"},
                          {"group", "Each group"}}};
    add_row("Show",
            row({fields_.make("--level", levels), fields_.make("--include-suspect", {"Count suspect poses"}),
                 label("Longest gap (%)"), fields_.make("--max-gap", {"Longest gap"}), label("Length ratio"),
                 fields_.make("--max-length-ratio", {"Length ratio"})}));
    table_->setObjectName("trial_table");
    table_->setHorizontalHeaderLabels({"Trial", "Subject", "Group"});
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    signals_->setObjectName("signal_list");
    QWidget* side = column(
        {with_tip(table_, "Double-click a subject or a group to change it, in all selected rows"),
         row({button("add_trials", "Add…", [this] { choose(); }),
              button("remove_trials", "Remove", [this] { remove(); }), nullptr}),
         with_tip(signals_, "With none ticked: the stored joints' angles and the ligaments' lengths")});
    side->setFixedWidth(330);
    add_row({}, row({side, plot()}));
    connect(table_, &QTableWidget::itemChanged, this,
            [this](const QTableWidgetItem* item) { take_cell(*item); });
    connect(signals_, &QListWidget::itemChanged, this, [this] { recompute(); });
    resize(1120, 660);
    const bool is_listed = !subject.empty() && attempt([&] { add(subject); });
    if (!is_listed && document().is_open()) {
      trials_.push_back({.file = document().file(), .name = document().file().empty() ? "untitled" : ""});
      list_trials();
    }
    watch([this] { compute(); });
  }

 private:
  void choose() {
    ask_path(this,
             {PathQuestion::Kind::kOpen, "Add Trials",
              "Subjects, projects, lists and tables (*.subject *.bonetrack *.csv);;All files (*)"},
             [this](const std::filesystem::path& file) {
               if (attempt([&] { add(file); })) recompute();
             });
  }

  void add(const std::filesystem::path& file) {
    RunFiles files;
    for (const EnsembleTrial& trial : trials_in({file}, files, {})) {
      std::erase_if(trials_, [&](const EnsembleTrial& old) { return is_same_file(old.file, trial.file); });
      trials_.push_back(trial);
    }
    added_.push_back(file);
    list_trials();
  }

  void remove() {
    for (int index = table_->rowCount() - 1; index >= 0; --index) {
      if (table_->item(index, 0)->isSelected()) trials_.erase(trials_.begin() + index);
    }
    list_trials();
    recompute();
  }

  void list_trials() {
    const QSignalBlocker quiet(table_);
    table_->setRowCount(static_cast<int>(trials_.size()));
    for (int index = 0; index < table_->rowCount(); ++index) {
      const EnsembleTrial& trial = trials_[index];
      auto* name = new QTableWidgetItem(trial.name.empty() ? qt(trial.file.stem()) : qt(trial.name));
      name->setFlags(name->flags() & ~Qt::ItemIsEditable);
      name->setToolTip(plain_tip(qt(trial.file)));
      table_->setItem(index, 0, name);
      table_->setItem(index, 1, new QTableWidgetItem(qt(trial.subject)));
      table_->setItem(index, 2, new QTableWidgetItem(qt(trial.group)));
    }
  }

  void take_cell(const QTableWidgetItem& changed) {
    const QSignalBlocker quiet(table_);
    const QString text = changed.text().trimmed();
    for (int index = 0; index < table_->rowCount(); ++index) {
      QTableWidgetItem* cell = table_->item(index, changed.column());
      if (cell != &changed && !cell->isSelected()) continue;
      cell->setText(text);
      (changed.column() == 1 ? trials_[index].subject : trials_[index].group) = text.toStdString();
    }
    recompute();
  }

  /// Those of the first trial.
  void offer(const TrialCurves& first) {
    const QSignalBlocker quiet(signals_);
    for (const std::string& name : first.offered) {
      if (!signals_->findItems(qt(name), Qt::MatchExactly).isEmpty()) continue;
      (new QListWidgetItem(qt(name), signals_))->setCheckState(Qt::Unchecked);
    }
    for (QComboBox* box : {start_, end_}) {
      const QSignalBlocker quiet_box(box);
      const QSignalBlocker quiet_line(box->lineEdit());
      const QString typed = box->currentText();
      if (box->count() == 0) box->addItem("");
      for (const auto& event : first.events) {
        if (box->findText(qt(event.first)) < 0) box->addItem(qt(event.first));
      }
      if (box->currentText() != typed) box->setEditText(typed);
    }
  }

  void recompute() {
    attempt([this] { compute(); });
  }

  void compute() {
    forget();
    if (trials_.empty()) return plot()->set_figure({.title = "Add subjects, projects, or a list of them."});
    auto settings = fields_.read<EnsembleSettings>();
    for (const auto& [box, event] : {std::pair(start_, &settings.start), {end_, &settings.end}}) {
      if (!box->currentText().trimmed().isEmpty()) *event = box->currentText().trimmed().toStdString();
    }
    for (int index = 0; index < signals_->count(); ++index) {
      if (signals_->item(index)->checkState() == Qt::Checked)
        settings.signals.push_back(signals_->item(index)->text().toStdString());
    }
    std::vector<EnsembleTrial> trials = trials_;
    for (EnsembleTrial& trial : trials) {
      // It counts as it is now, saved or not.
      if (document().is_open() &&
          (trial.file == document().file() || is_same_file(trial.file, document().file())))
        trial.held = std::make_shared<const Loaded>(document().loaded());
    }
    start([this, trials, settings, inputs = added_](const Loaded&, const NamedTrack&, RunFiles& files,
                                                    const Job& job) {
      for (const std::filesystem::path& file : inputs) files.add_input(file, "an input");
      Measured result{
          .then = [this, first = read_trial_curves(trials.front(), {""}, "", 0, {})] { offer(first); }};
      // The lists are filled in any case, since they may hold the remedy.
      const std::string failure = failure_of([&] {
        const Ensemble ensemble = ensemble_of(trials, settings, files, job);
        result.figure = figure_of(ensemble);
        result.format = [ensemble](const std::filesystem::path& file, const FigureSettings& look,
                                   const Job&) { return format_ensemble(file, ensemble, look); };
      });
      if (!failure.empty()) job.warn(failure);
      return result;
    });
  }

  OptionFields fields_{EnsembleSettings{}};
  QComboBox* start_ = choice_box("start", {});
  QComboBox* end_ = choice_box("end", {});
  QTableWidget* table_ = new QTableWidget(0, 3);
  QListWidget* signals_ = new QListWidget;
  std::vector<EnsembleTrial> trials_;
  std::vector<std::filesystem::path> added_;
};

}  // namespace

void show_ensemble_dialog(QWidget* parent, Session& session, const std::filesystem::path& subject) {
  (new EnsembleDialog(parent, session, subject))->open();
}

}  // namespace bonetrack::ui
