#include "ui/model/capture_watch.h"

#include <utility>
#include "libtracker/workflows/motion_capture.h"

namespace bonetrack::ui {

CaptureWatch::CaptureWatch(Session& session)
    : session_(&session),
      lookup_(session),
      subscription_(session.document.observe(kSetup, [this] { look(); })) {}

void CaptureWatch::look() {
  Document& document = session_->document;
  const std::optional<CaptureLink> link = document.content().project.motion_capture;
  const std::tuple now(link, document.frame_rate(), document.opening());
  if (std::exchange(seen_, now) == now) return;
  lookup_.cancel();
  is_reading_ = link.has_value();
  if (document.motion_capture()) document.set_motion_capture(nullptr);
  if (!link) return;
  lookup_.start([this,
                 loaded = Loaded{{.frame_rate = document.frame_rate(), .motion_capture = link}}](const Job&) {
    std::shared_ptr<const MotionCapture> capture;
    const std::string failure =
        failure_of([&] { capture = std::make_shared<const MotionCapture>(read_motion_capture(loaded, {})); });
    return [this, capture, failure] {
      is_reading_ = false;
      session_->document.set_motion_capture(capture);
      if (!failure.empty())
        session_->say(
            {Notice::Level::kWarning,
             failure + "\nThe trial is shown without its C3D; Analyse > Motion Capture chooses it again."});
    };
  });
}

}  // namespace bonetrack::ui
