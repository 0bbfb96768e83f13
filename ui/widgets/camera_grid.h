#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

#include "ui/model/placement.h"
#include "ui/widgets/gl_thread.h"

namespace bonetrack::ui {

class CameraView;
using Thumbnails = std::vector<std::shared_ptr<const Image>>;

/// A view for each camera, kept up to date by a thread that draws one set of pictures at a time.
class CameraGrid : public QWidget {
 public:
  CameraGrid(Session& session, Placement& placement);
  ~CameraGrid() override;

  /// Called with each set of pictures.
  std::function<void(const Thumbnails&, const QString& device)> on_drawn;

  [[nodiscard]] const std::vector<CameraView*>& views() const { return views_; }
  [[nodiscard]] bool is_drawing() const { return is_drawing_; }
  /// The views show the document as it is, at full quality.
  [[nodiscard]] bool is_settled() const { return !is_drawing_ && !next_.isActive(); }
  void abandon_drag();
  /// Zooms each view to the selected bones.
  void frame_bone();
  /// Pans the views in which the current bone is out of sight.
  void reveal_bone() { centre_on_bone(true); }

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct Studio;
  struct Drawn;

  void make_views();
  void arrange();
  void follow_bone();
  void centre_on_bone(bool only_if_unseen);
  void invalidate();
  void draw();
  void deliver(const Drawn& drawn);

  Session* session_;
  Placement* placement_;
  std::vector<CameraView*> views_;
  int trial_number_ = 0;
  bool is_drawing_ = false;
  bool is_stale_ = false;
  bool is_hurried_ = false;
  bool flicker_phase_ = false;
  bool has_told_of_opengl_ = false;
  QElapsedTimer since_change_;
  QTimer next_;
  QTimer flicker_;
  std::vector<Subscription> subscriptions_;
  std::shared_ptr<Studio> studio_;  ///< Only the thread touches what is in it.
  GlThread thread_;
};

}  // namespace bonetrack::ui
