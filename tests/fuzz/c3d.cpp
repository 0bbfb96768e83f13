// C3D files: their markers, force plates, events and poses.

#include "libtracker/io/c3d/c3d_capture.h"
#include "libtracker/io/c3d/c3d_poses.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  const auto c3d = accepted([&] { return parse_c3d("input.c3d", bytes); });
  if (!c3d) return 0;
  accepted([&] { return motion_capture_of(*c3d, {.unit = "mm"}, 100, {}); });
  accepted([&] { return poses_in(*c3d, 1); });
  if (const auto written = accepted([&] { return format_c3d(*c3d); }))
    accepted([&] { return parse_c3d("written.c3d", *written); });
  return 0;
}
