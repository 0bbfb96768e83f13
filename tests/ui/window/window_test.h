#pragma once

#include <gmock/gmock.h>

#include "tests/ui/example.h"
#include "ui/driver/driver.h"
#include "ui/widgets/camera_view.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// Two bones in six frames. Nothing may be written beside it.
inline const test::Example& example() {
  static const test::Example kExample(2, 6, 440);
  return kExample;
}

class WindowTest : public testing::Test {
 protected:
  WindowTest() { use_private_home(home.path()); }

  test::TemporaryFolder home;
};

/// With the example open at its true poses.
class OpenWindow : public WindowTest {
 protected:
  OpenWindow() { user.open(example().cfg, example().poses); }

  Driver user;
  Document& document = user.document;
};

inline PoseError error_of(const Document& document, const Tracks& truth, int bone, int frame) {
  return pose_error(document.pose(bone, frame), *truth[bone][frame], document.trial().bones[bone].centre);
}

/// The values of each series of the dialog's plot, once it has `count` of them.
inline std::vector<std::vector<double>> plotted(const Driver& user, std::size_t count) {
  std::vector<std::vector<double>> values;
  user.wait_until("the curves", [&] {
    values.clear();
    for (const Panel& panel : static_cast<Plot*>(user.find("plot"))->figure().panels) {
      for (const Series& series : panel.series) values.push_back(series.y);
    }
    return values.size() == count;
  });
  return values;
}

/// The share of the pixels that differ visibly.
inline double share_changed(const QImage& first, const QImage& second) {
  int count = 0;
  for (int y = 0; y < first.height(); ++y) {
    for (int x = 0; x < first.width(); ++x)
      count += std::abs(qGray(first.pixel(x, y)) - qGray(second.pixel(x, y))) > 8 ? 1 : 0;
  }
  return 1.0 * count / (first.width() * first.height());
}

/// In the folder that BONETRACK_SHOTS names, if it does.
inline void leave_picture(const Driver& user, const QString& name) {
  const QString folder = qEnvironmentVariable("BONETRACK_SHOTS");
  EXPECT_TRUE(folder.isEmpty() || user.screenshot().save(folder + "/" + name + ".png"));
}

}  // namespace bonetrack::ui
