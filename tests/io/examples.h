#pragma once

#include <gmock/gmock.h>

#include <string>

#include "libtracker/base/job.h"
#include "libtracker/base/random.h"
#include "libtracker/io/images/samples.h"
#include "libtracker/scene/trial.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Warnings {
  std::vector<std::string> all;
  Job job{.on_warning = [this](const std::string& message) { all.push_back(message); }};
};

inline std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  for (auto at = text.find(old_part); at != std::string::npos;
       at = text.find(old_part, at + new_part.size())) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

inline Pose random_pose(Random& random) {
  return {rotation_from_vector({random.normal(), random.normal(), random.normal()}),
          {random.uniform(-2000, 2000), random.uniform(-2000, 2000), random.uniform(-1, 1)}};
}

/// The greatest difference between the rows of two matrices, or their translations.
inline double difference(const Pose& a, const Pose& b) {
  double greatest = norm(a.translation - b.translation);
  for (int row = 0; row < 3; ++row) greatest = std::max(greatest, norm(a.rotation[row] - b.rotation[row]));
  return greatest;
}

/// Every pixel differs from its neighbours, and every frame from the next.
inline Frame patterned_frame(int index, int white = 255, int width = 16, int height = 12) {
  Frame frame = blank_frame(width, height, white);
  for (int at = 0; at < width * height; ++at) set_sample(frame, at, (7 * index + 37 * at) % (white + 1));
  return frame;
}

/// Two cameras of 16 x 12 pixels, 900 mm from the origin, with three frames and one bone.
Trial small_trial();

}  // namespace bonetrack::test
