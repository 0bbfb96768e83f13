#include "ui/widgets/trials_panel.h"

#include <QHeaderView>
#include <QProgressBar>
#include <QScrollArea>
#include <QTimer>
#include <QTreeWidget>

#include "ui/model/key_edits.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/controls.h"

namespace bonetrack::ui {
namespace {

constexpr int kQueueSteps = 1000;
constexpr int kQueueTickMs = 200;

struct StateLook {
  QString text{};
  QColor colour = theme().faint;
};

StateLook look_of_trial(const OpenSubject& subject, const SubjectTrial& trial, const Document& document) {
  const OpenSubject::Row row = subject.row(trial.name);
  if (trial.name == subject.running_trial()) return {"Tracking…", theme().text};
  if (subject.is_queued(trial.name)) return {"Queued"};
  if (!row.status) return {"…"};
  if (!row.failure.empty() || row.status->state == TrialState::kFailed) return {"Failed", theme().bad};
  if (row.status->state == TrialState::kOutdated) return {"Outdated", theme().caution};
  if (row.status->state == TrialState::kWaiting)
    return {row.status->poses > 0 ? "Partly tracked" : "Not tracked"};
  // The open trial counts with its unsaved edits.
  const bool is_edited = subject.open_trial() == &trial && document.has_edits() &&
                         document.content().track().name == result_track_of(document.content().project);
  const int suspects = is_edited ? suspect_count(document) : row.status->suspect_poses;
  return suspects > 0 ? StateLook{QString("%1 suspect").arg(suspects), theme().caution}
                      : StateLook{"Done", theme().good};
}

QString details_of_trial(const OpenSubject::Row& row) {
  if (!row.status) return {};
  QStringList lines{qt(row.failure.empty() ? as_sentence(row.status->message) : row.failure),
                    qt(row.warnings)};
  if (!row.status->chosen_track.empty())
    lines << "Its result is the track '" + qt(row.status->chosen_track) + "'.";
  QStringList own;
  for (const std::string& part : row.status->own_settings) own << qt(part);
  if (!own.isEmpty())
    lines << "It differs from the subject in " + own.join(", ") +
                 ". The Subject menu gives that to all trials, or resets this one.";
  lines.removeAll({});
  return lines.join("\n");
}

QPushButton* button_for(QAction* action, const QString& text) {
  QPushButton* made = button("panel_" + action->objectName(), text, [action] { action->trigger(); });
  made->setToolTip(action->toolTip());
  made->setFocusPolicy(Qt::NoFocus);
  made->setEnabled(action->isEnabled());
  QObject::connect(action, &QAction::enabledChanged, made, &QWidget::setEnabled);
  return made;
}

}  // namespace

TrialsPanel::TrialsPanel(Session& session, const OpenSubject& subject, const Commands& commands)
    : session_(&session),
      subject_(&subject),
      list_(new QTreeWidget),
      details_(paragraph({}, "faint")),
      start_(button_for(commands["track_trials"], "Track All Trials")),
      activity_(label()),
      progress_(new QProgressBar),
      running_(column({row({activity_, button_for(commands["cancel_queue"], "Cancel")}), progress_})),
      ticker_(new QTimer(this)) {
  list_->setObjectName("trials");
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  // The keys stay with the views.
  list_->setFocusPolicy(Qt::NoFocus);
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setHeaderLabels({"Trial", "State"});
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionsMovable(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  connect(list_, &QTreeWidget::currentItemChanged, this, &TrialsPanel::show_details);
  connect(list_, &QTreeWidget::itemClicked, this, [this] { on_chosen(selected_trial()); });

  details_->setObjectName("trial_details");
  details_->setAlignment(Qt::AlignTop);
  // A long path must not widen the panel.
  details_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* scrolled = new QScrollArea;
  scrolled->setWidget(details_);
  scrolled->setWidgetResizable(true);
  scrolled->setFocusPolicy(Qt::NoFocus);
  scrolled->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  activity_->setObjectName("queue_activity");
  activity_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  static_cast<QBoxLayout*>(activity_->parentWidget()->layout())->setStretch(0, 1);
  progress_->setTextVisible(false);
  start_->setProperty("role", "primary");
  QBoxLayout* layout = lay_out(
      this, QBoxLayout::TopToBottom,
      {start_, running_, list_, scrolled, button_for(commands["add_recordings"], "+ Recordings…")}, 8);
  layout->setStretch(2, 3);
  layout->setStretch(3, 1);
  connect(ticker_, &QTimer::timeout, this, &TrialsPanel::show_progress);
}

std::string TrialsPanel::selected_trial() const {
  return list_->currentItem() == nullptr ? "" : list_->currentItem()->text(0).toStdString();
}

void TrialsPanel::select(const std::string& trial) {
  list_->setCurrentItem(list_->findItems(qt(trial), Qt::MatchExactly).value(0));
}

void TrialsPanel::refresh() {
  const std::vector<SubjectTrial>& trials = subject_->subject().trials;
  const std::string selected = selected_trial();
  while (list_->topLevelItemCount() > std::ssize(trials)) delete list_->topLevelItem(0);
  while (list_->topLevelItemCount() < std::ssize(trials)) list_->addTopLevelItem(new QTreeWidgetItem);
  const SubjectTrial* open = subject_->open_trial();
  for (int index = 0; const SubjectTrial& trial : trials) {
    QTreeWidgetItem* item = list_->topLevelItem(index++);
    const StateLook look = look_of_trial(*subject_, trial, session_->document);
    const QString details = details_of_trial(subject_->row(trial.name));
    QFont font = list_->font();
    font.setBold(&trial == open);
    item->setText(0, qt(trial.name));
    item->setFont(0, font);
    item->setToolTip(0, plain_tip(qt(trial.name)));
    item->setText(1, look.text);
    item->setForeground(1, look.colour);
    // It marks a trial that has something to say, whatever its state.
    if (item->icon(1).isNull() != details.isEmpty())
      item->setIcon(1, details.isEmpty() ? QIcon() : icon_named("suspect", theme().caution));
    item->setToolTip(1, details.isEmpty() ? details : plain_tip(details));
  }
  if (selected != selected_trial()) select(selected);
  const bool is_running = subject_->is_queue_running();
  start_->setVisible(!is_running);
  running_->setVisible(is_running);
  if (is_running != ticker_->isActive()) is_running ? ticker_->start(kQueueTickMs) : ticker_->stop();
  show_progress();
  show_details();
}

void TrialsPanel::show_progress() {
  const auto left = std::ranges::count_if(subject_->subject().trials, [this](const SubjectTrial& trial) {
    return subject_->is_queued(trial.name);
  });
  activity_->setText(subject_->is_queue_stopping() ? "Stopping…"
                                                   : QString("%1 to go").arg(std::max<qsizetype>(left, 1)));
  // With no range the bar only shows that work goes on, as while bones are searched for.
  progress_->setMaximum(subject_->progress() > 0 ? kQueueSteps : 0);
  progress_->setValue(qRound(kQueueSteps * subject_->progress()));
}

void TrialsPanel::show_details() {
  QString text = subject_->subject().trials.empty()
                     ? "Drop a folder of recordings on the window to add its trials."
                     : details_of_trial(subject_->row(selected_trial()));
  // A path may then be broken at its folders.
  details_->setText(text.replace("/", "/\u200B"));
  details_->parentWidget()->parentWidget()->setVisible(!text.isEmpty());
}

}  // namespace bonetrack::ui
