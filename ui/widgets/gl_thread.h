#pragma once

#include <memory>
#include <string>

#include "ui/model/worker.h"

class QOffscreenSurface;
class QOpenGLContext;

namespace bonetrack::ui {

/// A thread with an OpenGL context of its own. The views draw there and hand finished pictures to the window,
/// which therefore never waits for a driver.
class GlThread {
 public:
  GlThread();
  GlThread(const GlThread&) = delete;
  GlThread& operator=(const GlThread&) = delete;
  /// Finishes what it was given.
  ~GlThread();

  /// The work must not throw.
  void submit(std::function<void()> work) { worker_->submit(std::move(work)); }
  /// For that work to call first. Throws std::runtime_error, naming the remedy, if there is no usable OpenGL.
  void make_current();

 private:
  std::unique_ptr<QOffscreenSurface> surface_;
  std::unique_ptr<QOpenGLContext> context_;
  std::unique_ptr<Worker> worker_ = std::make_unique<Worker>();
};

/// Throws as `GlThread::make_current` would.
void require_opengl();

inline constexpr const char* kOpenGlRemedy =
#ifdef _WIN32
    "Install the graphics card's driver from its maker. Over Remote Desktop, start Bonetrack before you "
    "connect.";
#else
    "Install the graphics card's driver, or Mesa's software renderer (Debian: libgl1-mesa-dri), and start "
    "with LIBGL_ALWAYS_SOFTWARE=1. On another computer, use a remote desktop rather than ssh -X.";
#endif

}  // namespace bonetrack::ui
