// Undistortion is applied once, and in XMALab's order.

#include <fmt/core.h>

#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/workflows/view_loader.h"
#include "tests/io/examples.h"

namespace bonetrack::test {
namespace {

class Undistortion : public testing::Test {
 protected:
  /// Each pixel holds 1000 times its column, so a result shows where it was taken from.
  CameraSource source(const std::string& folder_name, const std::string& image_name) {
    for (int at = 0; at < 16 * 12; ++at) set_sample(ramp, at, 1000 * (at % 16));
    std::filesystem::create_directories(folder / folder_name);
    for (const char* number : {".0001.tif", ".0002.tif"})
      write_frame(folder / folder_name / (image_name + number), ramp);
    const std::string calibration = format_calibration(small_trial().views[0].camera);
    return {.calibration = folder.write("cam.txt", calibration + "\nundistortion\n-20\n0\n0\n0\n"),
            .video = folder / folder_name};
  }

  /// It takes column x from 0.5 x + 1.
  std::filesystem::path lookup_table() {
    std::string table;
    for (int row = 0; row < 24; ++row) {
      for (int column = 0; column < 16; ++column)
        table += fmt::format("{},", row < 12 ? 0.5 * column + 1 : row - 12);
      table += '\n';
    }
    return folder.write("cam_LUT.csv", table);
  }

  double column_shown(const CameraSource& camera) {
    return load_view(camera, std::nullopt, warnings.job).video->read(0)->at(12, 10) / 1000.0;
  }

  /// Pixel (12, 10) is at x = y = 0.05, so r^2 = 0.005.
  static constexpr double kByLens = 7.5 + 90 * 0.05 * (1 - 20 * 0.005);
  Frame ramp = blank_frame(16, 12, 65535);
  TemporaryFolder folder;
  Warnings warnings;
};

TEST_F(Undistortion, ImagesThatXmalabUndistortedAreLeftAsTheyAre) {
  for (const auto& [folder_name, image_name] :
       {std::pair("a", "run_UND"), {"b", "run_UND_cam1"}, {"c_UND/", "run"}, {"d", "run_Undistorted"}}) {
    CameraSource camera = source(folder_name, image_name);
    EXPECT_EQ(column_shown(camera), 12) << image_name;
    camera.lookup_table = lookup_table();
    EXPECT_EQ(column_shown(camera), 12) << image_name;
  }
  EXPECT_THAT(warnings.all, AllOf(testing::SizeIs(8), testing::Each(HasSubstr("taken as undistorted"))));
}

TEST_F(Undistortion, OtherImagesGetTheLensModel) {
  EXPECT_NEAR(column_shown(source("a", "run_under_load")), kByLens, 1e-3);
  EXPECT_NEAR(column_shown(source("Radius_und_Ulna", "links_und_rechts")), kByLens, 1e-3);
  EXPECT_THAT(warnings.all, IsEmpty());
}

TEST_F(Undistortion, TheLookupTableComesBeforeTheLensModel) {
  CameraSource camera = source("a", "run");
  camera.lookup_table = lookup_table();
  EXPECT_NEAR(column_shown(camera), 0.5 * kByLens + 1, 1e-3);
  EXPECT_EQ(load_view(camera, std::nullopt, {}).video->decisions().undistortion,
            "the lookup table, then the lens model");
  camera.apply_lens = false;
  EXPECT_EQ(column_shown(camera), 7);
}

TEST(PixelMaps, APixelWithNoSourceIsNotBlendedIntoItsNeighbours) {
  const PixelMap table{3, 1, {-1, 1, 2}, {-1, 0, 0}};
  const PixelMap both = chained(table, {3, 1, {0.5F, 1.5F, 9}, {0, 0, 0}});
  EXPECT_THAT(remapped({.width = 3, .height = 1, .bytes = {10, 20, 30}}, both).bytes, ElementsAre(0, 25, 0));
}

}  // namespace
}  // namespace bonetrack::test
