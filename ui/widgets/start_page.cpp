#include "ui/widgets/start_page.h"

#include <QFileInfo>

#include "ui/widgets/commands.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/trial_files.h"

namespace bonetrack::ui {
namespace {

constexpr int kListWidth = 420;
constexpr int kMostRows = 7;

QWidget* card(QAction* action, const QString& text) {
  QPushButton* made = button("start_" + action->objectName(), "  " + text, [action] { action->trigger(); });
  made->setIcon(action->icon());
  made->setIconSize({20, 20});
  made->setToolTip(action->toolTip());
  made->setProperty("role", "card");
  made->setMinimumWidth(230);
  return made;
}

QPushButton* entry(const QString& name, const QString& title, const QString& detail,
                   const std::function<void()>& click) {
  QPushButton* made = button(name, {}, click);
  made->setAccessibleName(title);
  made->setProperty("role", "card");
  made->setFixedHeight(2 * made->fontMetrics().lineSpacing() + 18);
  const auto cut = [&](const QString& text) {
    return made->fontMetrics().elidedText(text, Qt::ElideMiddle, kListWidth - 70);
  };
  QBoxLayout* lines =
      lay_out(made, QBoxLayout::TopToBottom, {label(cut(title), "heading"), label(cut(detail), "faint")});
  lines->setContentsMargins(14, 7, 8, 7);
  lines->setSpacing(0);
  return made;
}

}  // namespace

StartPage::StartPage(Session& session, const Commands& commands, TrialFiles& files)
    : session_(&session), files_(&files), lists_(column({})) {
  QLabel* logo = label();
  logo->setPixmap(QIcon(":/icons/bonetrack.svg").pixmap(QSize(64, 64), devicePixelRatio()));
  QWidget* name = column({nullptr, label("Bonetrack", "title"),
                          label("The 3D pose of bones in biplanar X-ray video", "faint"), nullptr});
  name->layout()->setSpacing(0);
  QWidget* head = row({logo, name, nullptr});
  head->layout()->setSpacing(16);
  lists_->setFixedWidth(kListWidth);
  QWidget* body =
      row({column({label("Start", "heading"), card(commands["open"], "Open a trial or a subject…"),
                   card(commands["new"], "New trial…"), card(commands["new_subject"], "New subject…"),
                   card(commands["segment"], "Segment a CT…"), card(commands["demo"], "Try the demo"),
                   paragraph(
                       "Or drop a CT or a folder of recordings here, or a .subject, .bonetrack or .cfg file.",
                       "faint"),
                   nullptr}),
           lists_});
  body->layout()->setSpacing(40);
  QWidget* middle = column({nullptr, head, body, nullptr});
  middle->layout()->setSpacing(28);
  lay_out(this, QBoxLayout::LeftToRight, {nullptr, middle, nullptr}, 12);
}

void StartPage::refresh() {
  QLayout* rows = lists_->layout();
  clear(rows);
  int count = 0;
  for (const Leftover& left : Autosave::leftovers()) {
    if (count == 0) rows->addWidget(label("Unsaved work", "heading"));
    if (++count > kMostRows) break;
    rows->addWidget(row(
        {entry("recover", "Recover " + trial_title(path_of(left.original)),
               QLocale().toString(left.time, QLocale::ShortFormat),
               [this, left] { session_->attempt([&] { files_->recover(left); }); }),
         icon_button("discard", "delete", "Discard this work", [this, left] { files_->discard(left); })}));
  }
  rows->addWidget(label("Recent", "heading"));
  if (TrialFiles::recent().isEmpty())
    rows->addWidget(label("Trials that you open will be listed here.", "faint"));
  for (const QString& file : TrialFiles::recent()) {
    if (++count > kMostRows) break;
    const QFileInfo info(file);
    rows->addWidget(with_tip(entry("recent", info.fileName(), info.path(),
                                   [this, file] { session_->attempt([&] { files_->open(path_of(file)); }); }),
                             file));
  }
  static_cast<QBoxLayout*>(rows)->addStretch();
}

}  // namespace bonetrack::ui
