// Landmarks in every form, and ITK's text transforms.

#include "libtracker/io/landmarks/landmark_file.h"
#include "libtracker/io/volumes/crop_transform.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<Text> text = text_of(data, size);
  if (!text) return 0;
  accepted([&] { return states_landmarks(*text); });
  if (const auto landmarks = accepted([&] { return parse_landmarks(*text); })) {
    for (const Vec3& point : landmarks->points) require(std::isfinite(norm(point)));
  }
  if (const auto transform = accepted([&] { return parse_itk_transform(*text); }))
    require(std::isfinite(norm(transform->offset)));
  return 0;
}
