#include "ui/widgets/bones_panel.h"

#include <QGridLayout>

#include "ui/model/key_edits.h"
#include "ui/widgets/bone_list.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/controls.h"

namespace bonetrack::ui {
namespace {

QString quality_text(const BoneTrack& track, int frame, bool has_images) {
  QString text =
      track.has_key(frame) ? "Key" : (track.has_keys() ? "No key: between its neighbours" : "No pose yet");
  if (track.is_locked(frame)) text = "Locked key";
  const PoseQuality note = track.at(frame).quality;
  if (note == PoseQuality{})
    return track.has_key(frame) && has_images
               ? text + ", not checked against the images: use Check Poses (Shift+F5)"
               : text;
  if (!note.flag.empty()) return "Suspect: " + qt(note.flag);
  if (note.accepted && !track.has_key(frame)) return "Accepted as a frame without a pose";
  if (note.accepted) text = track.is_locked(frame) ? "Accepted and locked" : "Accepted";
  if (note.uncertainty)
    text += QString(", ± %1 mm and %2°")
                .arg(note.uncertainty->mm, 0, 'f', 2)
                .arg(note.uncertainty->degrees, 0, 'f', 2);
  return note.cost ? text + QString(", cost %1").arg(*note.cost, 0, 'g', 3) : text;
}

class BonesPanel final : public QWidget {
 public:
  BonesPanel(Session& session, const Commands& commands) : session_(&session), document_(&session.document) {
    QWidget* list = make_bone_list(session);
    list->setContextMenuPolicy(Qt::ActionsContextMenu);
    for (const char* name : {"group_bones", "ungroup_bones", "select_group", "select_all_bones", "show_alone",
                             "hide_bone", "rename_bone", "colour_bone"})
      list->addAction(commands[name]);
    quality_->setObjectName("quality");
    quality_->setAlignment(Qt::AlignTop);
    quality_->setMinimumHeight(2 * quality_->fontMetrics().lineSpacing());
    Widgets buttons{heading_, nullptr};
    for (const char* name : {"place", "landmarks", "track_frame", "accept"})
      buttons.push_back(action_button(commands[name]));
    heading_->setMinimumWidth(40);
    lay_out(this, QBoxLayout::TopToBottom, {list, row(buttons), make_fields(), quality_}, 8)
        ->setStretch(0, 1);
    subscription_ =
        document_->observe(kPoses | kSetup | kFrame | kSelection | kStatus, [this] { show_pose(); });
  }

 private:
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
                               : quality_text(document_->track(bone), frame, document_->has_media()));
    set_role(quality_, bone >= 0 && document_->track(bone).is_suspect(frame) ? "problem" : "faint");
  }

  Session* session_;
  Document* document_;
  QLabel* heading_ = label({}, "heading");
  QLabel* quality_ = paragraph();
  std::array<QDoubleSpinBox*, 6> numbers_{};
  Subscription subscription_;
};

}  // namespace

QWidget* make_bones_panel(Session& session, const Commands& commands) {
  return new BonesPanel(session, commands);
}

}  // namespace bonetrack::ui
