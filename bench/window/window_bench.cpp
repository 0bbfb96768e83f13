// How well the window answers, with the CPU back end. It ends with 1 if a target is missed.

#include <QApplication>
#include <QTemporaryDir>
#include <cstdio>

#include "bench/window/many_bones.h"
#include "bench/window/measures.h"
#include "bench/window/seeding.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {
namespace {

constexpr int kMostTrackingMs = 20'000;
constexpr double kLeastRedrawsPerSecond = 30;

bool measure_trial(Driver& user, const std::filesystem::path& trial, const std::filesystem::path& poses) {
  bool is_met = measure_stall(user, "Loading", [&] { user.window.files().open(trial, poses); });
  if (user.document.trial().views.size() < 2 || user.document.bone() < 0)
    throw std::runtime_error("a trial with two cameras and a bone is needed. " + user.notices());
  const auto drag = [&](const char* what) {
    is_met &= measure_drag(user, what) >= kLeastRedrawsPerSecond;
    user.press("Ctrl+Z");
  };
  drag("outlines");
  user.press("2");
  drag("composite");
  user.press("1");
  user.press("Z");
  drag("outlines, zoomed to the bone");
  user.press("0");
  QTimer::singleShot(kMostTrackingMs, &user.window, [&] { user.desktop.session.cancel(); });
  is_met &= measure_stall(user, "Tracking", [&] { user.press("F5"); });
  return is_met;
}

}  // namespace
}  // namespace bonetrack::ui

int main(int count, char** words) {
  using namespace bonetrack::ui;
  const bool is_many = count == 4 && std::string_view(words[1]) == "--many-bones";
  const bool is_seeding = count == 6 && std::string_view(words[1]) == "--seeding";
  if (count != 5 && !is_many && !is_seeding) {
    std::fputs(
        "Usage: window_bench TRIAL POSES WIDTH HEIGHT\n       window_bench --many-bones WIDTH HEIGHT\n"
        "       window_bench --seeding CT LABELS WIDTH HEIGHT\n",
        stderr);
    return 2;
  }
  const QSize size(std::atoi(words[count - 2]), std::atoi(words[count - 1]));
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const QApplication application(count, words);
  const QTemporaryDir home;
  use_private_home(path_of(home.path()));
  try {
    Driver user(size);
    user.desktop.session.choose_device({.backend = bonetrack::gpu::Backend::kCpu});
    user.settle();
    if (is_seeding)
      return measure_seeding(user, words[2], words[3], qEnvironmentVariable("BONETRACK_PICTURE")) ? 0 : 1;
    const bool is_met = is_many ? measure_many_bones(user, path_of(home.filePath("paw")))
                                : measure_trial(user, words[1], words[2]);
    return is_met ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "window_bench: %s\n", error.what());
    return 2;
  }
}
