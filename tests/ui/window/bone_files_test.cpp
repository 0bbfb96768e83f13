// What the dialog for a new trial asks and shows about a bone's files.

#include "libtracker/io/meshes/stl.h"
#include "tests/support/meshes.h"
#include "tests/ui/window/window_test.h"

namespace bonetrack::ui {
namespace {

/// A slice of 4 x 4 pixels of 1 mm, as DICOM with implicit types.
std::string dicom_slice(const std::string& series, int z_mm) {
  std::string bytes;
  const auto word = [](std::size_t value) {
    return std::string{static_cast<char>(value), static_cast<char>(value >> 8U)};
  };
  const auto add = [&](int group, int element, std::string value) {
    if (value.size() % 2 == 1) value += ' ';
    bytes += word(group) + word(element) + word(value.size()) + word(0) + value;
  };
  add(0x08, 0x05, "ISO_IR 100");
  add(0x08, 0x60, "CT");
  add(0x08, 0x103E, series);
  add(0x20, 0x0E, "1." + std::to_string(10 + series.size()));
  add(0x20, 0x32, "0\\0\\" + std::to_string(z_mm));
  add(0x20, 0x37, R"(1\0\0\0\1\0)");
  add(0x28, 0x10, word(4));
  add(0x28, 0x11, word(4));
  add(0x28, 0x30, "1\\1");
  add(0x28, 0x100, word(16));
  add(0x7FE0, 0x10, std::string(32, '\1'));
  return std::string(128, '\0') + std::string("DICM\2\0\0\0UL\4\0\x1A\0\0\0\2\0\x10\0UI\x12\0", 24) +
         std::string("1.2.840.10008.1.2\0", 18) + bytes;
}

using BoneFiles = WindowTest;

TEST_F(BoneFiles, AUnitAndASeriesAreChosenAndShown) {
  const Driver user;
  const auto shows = [&](const char* text) {
    user.wait_until(text, [&] { return user.text_of("source_status").contains(text); });
  };
  user.click("start_new");
  user.choose("sources", "Bone");
  user.type("bone_file", qt(home.write("box.stl", format_stl(test::box_mesh({}, {1, 2, 3})))));
  shows("Unit: mm, assumed");
  user.choose("mesh_unit", "cm");
  shows("Unit: cm");
  if (BONETRACK_READS_SCANS == 0) return;

  for (int slice = 0; slice < 4; ++slice) {
    home.write("ct/thin" + std::to_string(slice), dicom_slice("thin", slice));
    home.write("ct/thick" + std::to_string(slice), dicom_slice("thick", 5 * slice));
  }
  user.type("bone_file", qt(home / "ct"));
  shows("several series");
  user.choose("series", "thick");
  shows("4 × 4 × 20 mm\nSeries: thick");
  if (const QString folder = qEnvironmentVariable("BONETRACK_SHOTS"); !folder.isEmpty()) {
    EXPECT_TRUE(user.screenshot().save(folder + "/series.png"));
  }
}

}  // namespace
}  // namespace bonetrack::ui
