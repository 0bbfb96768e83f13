#include "ui/widgets/messages.h"

#include <QProgressBar>
#include <QTimer>

#include "ui/model/key_edits.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/controls.h"

namespace bonetrack::ui {
namespace {

constexpr std::size_t kMostBars = 3;
constexpr int kLongestNotice = 900;
constexpr int kPassingMs = 8000;
constexpr int kProgressSteps = 1000;

}  // namespace

NoticeArea::NoticeArea() {
  lay_out(this, QBoxLayout::TopToBottom, {})->setSpacing(0);
}

void NoticeArea::add(const Notice& notice) {
  const QString text = qt(notice.text);
  if (const qsizetype same = texts().indexOf(text); same >= 0) remove(bars_[same]);
  if (bars_.size() == kMostBars) remove(bars_.front());
  auto* bar = new QFrame;
  bar->setProperty("text", text);
  bar->setProperty("role",
                   std::array{"advice", "advice", "warning", "error"}.at(static_cast<int>(notice.level)));
  const auto answer = [this, bar](const std::function<void()>& then) {
    return [this, bar, then] {
      remove(bar);
      if (then) then();
    };
  };
  Widgets parts{paragraph(text.size() > kLongestNotice ? text.left(kLongestNotice) + "…" : text)};
  if (text.size() > kLongestNotice) with_tip(parts.front(), text);
  if (notice.accept) {
    parts.push_back(button("accept_notice", qt(notice.offer), answer(notice.accept)));
    parts.back()->setProperty("role", "primary");
  }
  if (notice.discard) parts.push_back(button("discard_notice", "Discard", answer(notice.discard)));
  parts.push_back(icon_button("close_notice", "close", "Close this message", answer({})));
  QBoxLayout* row = lay_out(bar, QBoxLayout::LeftToRight, parts);
  row->setContentsMargins(12, 5, 6, 5);
  row->setStretch(0, 1);
  if (notice.level == Notice::Level::kAdvice && !notice.accept)
    QTimer::singleShot(kPassingMs, bar, answer({}));
  bars_.push_back(bar);
  layout()->addWidget(bar);
}

void NoticeArea::remove(QWidget* bar) {
  std::erase(bars_, bar);
  bar->hide();
  bar->deleteLater();
}

void NoticeArea::remove_all() {
  while (!bars_.empty()) remove(bars_.back());
}

QStringList NoticeArea::texts() const {
  QStringList all;
  for (const QWidget* bar : bars_) all << bar->property("text").toString();
  return all;
}

StatusLine::StatusLine(Session& session, const Commands& commands)
    : session_(&session),
      hint_(label()),
      task_(label()),
      progress_(new QProgressBar),
      running_(row({task_, progress_, action_button(commands["cancel"], true)})),
      port_(label({}, "faint")),
      suspects_(icon_button("suspects", "suspect", commands["next_suspect"]->toolTip(),
                            [action = commands["next_suspect"]] { action->trigger(); })),
      device_(icon_button("device", "device", commands["settings"]->toolTip(),
                          [action = commands["settings"]] { action->trigger(); })),
      hint_end_(new QTimer(this)),
      ticker_(new QTimer(this)),
      subscription_(session.document.observe(kStatus, [this] { refresh(); })) {
  hint_->setObjectName("hint");
  hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  progress_->setTextVisible(false);
  progress_->setFixedWidth(160);
  suspects_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  suspects_->setIcon(icon_named("suspect", axis_colour(0)));
  device_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  QBoxLayout* layout = lay_out(this, QBoxLayout::LeftToRight, {hint_, running_, port_, suspects_, device_});
  layout->setContentsMargins(8, 0, 0, 0);
  layout->setStretch(0, 1);
  hint_end_->setSingleShot(true);
  connect(hint_end_, &QTimer::timeout, hint_, &QLabel::clear);
  connect(ticker_, &QTimer::timeout, this, &StatusLine::refresh);
  refresh();
}

void StatusLine::show_hint(const QString& text) {
  hint_->setText(text);
  hint_end_->start(2 * kPassingMs);
}

void StatusLine::show_device(const QString& title) {
  device_->setText(fontMetrics().elidedText(title, Qt::ElideRight, 280).replace("&", "&&"));
}

void StatusLine::show_port(std::optional<int> port) {
  port_->setText(port ? QString("Serving scripts on port %1").arg(*port) : "");
}

void StatusLine::refresh() {
  const bool is_busy = session_->is_busy();
  if (is_busy && !ticker_->isActive()) hint_->clear();
  if (is_busy != ticker_->isActive()) is_busy ? ticker_->start(100) : ticker_->stop();
  running_->setVisible(is_busy);
  task_->setText(session_->is_cancelling() ? "Stopping…" : qt(session_->activity()) + "…");
  // With no range the bar only shows that work goes on, as while bones are searched for.
  progress_->setMaximum(session_->progress() > 0 ? kProgressSteps : 0);
  progress_->setValue(qRound(kProgressSteps * session_->progress()));
  const int suspects = suspect_count(session_->document);
  suspects_->setVisible(suspects > 0);
  suspects_->setText(QString("%1 suspect").arg(suspects));
}

}  // namespace bonetrack::ui
