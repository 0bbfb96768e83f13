#pragma once

#include <QRectF>

#include "ui/model/bone_groups.h"
#include "ui/model/pose_marks.h"
#include "ui/widgets/plot_axes.h"

namespace bonetrack::ui {

/// The timeline's rows: a name, and a colour for each frame, of each bone and group. Where there are many, a
/// row for all of them stays on top while the others scroll. Heights count from the top of the first row.
class StripList {
 public:
  static constexpr int kRowHeight = 14;
  /// A click further left than this on a group's name folds or opens it.
  static constexpr int kArrowWidth = 20;

  struct Strip {
    BoneRow row{};
    QColor colour{};
    bool is_selected = false;
    std::vector<PoseMark> marks{};
    /// A row of no bone has one of these: a height in 0..1 for each frame, or the frames of an event.
    std::vector<double> levels{};
    std::vector<double> moments{};
  };

  void read(const Document& document);
  [[nodiscard]] int count() const { return static_cast<int>(strips_.size()); }
  [[nodiscard]] int pinned() const { return pinned_; }
  /// `rows` are in sight, and `skipped` are scrolled out above them.
  void set_window(int rows, int skipped);
  [[nodiscard]] int height() const { return rows_ * kRowHeight; }

  /// Of the bone's own row, or else of its folded group's; 0 if it has neither.
  [[nodiscard]] int index_of(int bone) const;
  [[nodiscard]] int top_of(int index) const {
    return (index < pinned_ ? index : index - skipped_) * kRowHeight;
  }
  /// Null outside the rows in sight.
  [[nodiscard]] const Strip* strip_at(double y) const;

  /// The strips fill the width of `frames`, whose top is that of the first row, and the names lie left of it.
  void paint(QPainter& painter, const PlotAxes& frames) const;

 private:
  std::vector<Strip> strips_;
  int pinned_ = 0;
  int rows_ = 0;
  int skipped_ = 0;
};

}  // namespace bonetrack::ui
