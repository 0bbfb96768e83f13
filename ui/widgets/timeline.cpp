#include "ui/widgets/timeline.h"

#include "libtracker/io/input/limits.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/curve_editor.h"

namespace bonetrack::ui {

Timeline::Timeline(Session& session, const Commands& commands, const std::function<bool()>& is_view_behind)
    : document_(&session.document),
      play_(commands["play"]),
      editor_(new CurveEditor(session)),
      frame_(number_box("frame", {0, kMaxFrames}, 0)),
      length_(label({}, "faint")),
      speed_(number_box("speed", {1, 120, 0, " fps"}, 25)),
      tracks_(choice_box("tracks", {})),
      compared_(label({}, "faint")) {
  const auto buttons = [&](std::initializer_list<const char*> names) {
    Widgets all;
    for (const char* name : names) all.push_back(action_button(commands[name]));
    QWidget* group = row(all);
    group->layout()->setSpacing(0);
    return group;
  };
  frame_->setFixedWidth(frame_->fontMetrics().horizontalAdvance("00000000"));
  speed_->setPrefix("Play at ");
  speed_->setFixedWidth(speed_->fontMetrics().horizontalAdvance("Play at 0000 fps "));
  tracks_->setMinimumContentsLength(10);
  tracks_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  tracks_->setFocusPolicy(Qt::TabFocus);
  compared_->setObjectName("compared");
  compared_->setMinimumWidth(1);
  QWidget* bar = row({buttons({"first_frame", "previous_frame", "play", "next_frame", "last_frame"}),
                      with_tip(frame_, "The current frame, counted from 0"), length_,
                      with_tip(speed_, "The speed of playback"), nullptr,
                      buttons({"insert_key", "delete_keys", "lock_keys", "smooth_keys"}), nullptr,
                      label("Track", "faint"), with_tip(tracks_, "The named track that is shown and edited"),
                      compared_, buttons({"switch_track", "plot_difference", "show_curves"})});
  bar->layout()->setContentsMargins(6, 3, 6, 3);
  lay_out(this, QBoxLayout::TopToBottom, {bar, editor_})->setSpacing(0);
  editor_->setContextMenuPolicy(Qt::ActionsContextMenu);
  for (const char* name : {"insert_key", "cut", "copy", "paste", "delete_keys", "lock_keys", "smooth_keys",
                           "accept", "accept_stretch"})
    editor_->addAction(commands[name]);

  connect(frame_, &QDoubleSpinBox::valueChanged, this, [this] { document_->set_frame(whole(frame_)); });
  connect(speed_, &QDoubleSpinBox::valueChanged, this, [this] { set_playing(is_playing()); });
  connect(tracks_, &QComboBox::activated, this, [this](int index) {
    document_->switch_track(index);
    show_tracks();
  });
  player_.setTimerType(Qt::PreciseTimer);
  connect(&player_, &QTimer::timeout, this, [this, is_view_behind] {
    if (!is_view_behind()) document_->set_frame((document_->frame() + 1) % document_->frame_count());
  });
  subscriptions_ = {
      document_->observe(kLoaded,
                         [this] {
                           set_playing(false);
                           const QSignalBlocker quiet(frame_);
                           frame_->setMaximum(document_->frame_count() - 1);
                           length_->setText(QString("of %1 frames").arg(document_->frame_count()));
                         }),
      document_->observe(kFrame, [this] { show_value(frame_, document_->frame()); }),
      document_->observe(kPoses, [this] { show_tracks(); })};
}

void Timeline::set_playing(bool on) {
  on ? player_.start(qRound(1000 / speed_->value())) : player_.stop();
  play_->setIcon(icon_named(on ? "pause" : "play"));
}

void Timeline::show_tracks() {
  const Content& content = document_->content();
  while (tracks_->count() > std::ssize(content.project.tracks)) tracks_->removeItem(0);
  for (int index = 0; index < std::ssize(content.project.tracks); ++index) {
    const QString name = qt(content.project.tracks[index].name);
    if (index == tracks_->count()) tracks_->addItem(name);
    if (tracks_->itemText(index) != name) tracks_->setItemText(index, name);
  }
  tracks_->setCurrentIndex(content.current());
  compared_->setText(content.compared < 0 ? ""
                                          : "against " + qt(content.project.tracks[content.compared].name));
  compared_->setToolTip(plain_tip(compared_->text()));
  // A small screen has no room for both.
  length_->setVisible(content.compared < 0);
  if (content.compared < 0 && editor_->shows_difference()) editor_->show_difference(false);
}

}  // namespace bonetrack::ui
