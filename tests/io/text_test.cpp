// Tracks, calibrations and filters, however they were saved.

#include <fmt/format.h>

#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/project/file_kind.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "tests/io/examples.h"

namespace bonetrack::test {
namespace {

Text text(const std::string& bytes) {
  return decode_text("file", bytes);
}

Tracks random_tracks(std::uint64_t seed, int bones) {
  Random random(seed);
  Tracks tracks(bones, Track(5));
  for (Track& track : tracks) {
    for (auto& pose : track)
      pose = random.uniform() < 0.3 ? std::nullopt : std::optional(random_pose(random));
  }
  tracks[0][2] = pose_from_six({1, 2, 3, 40, seed % 2 == 0 ? 90.0 : -89.99999, 50});
  return tracks;
}

void expect_same(const Tracks& found, const Tracks& wanted, double tolerance = 1e-9) {
  ASSERT_EQ(found.size(), wanted.size());
  for (std::size_t bone = 0; bone < wanted.size(); ++bone) {
    ASSERT_EQ(found[bone].size(), wanted[bone].size());
    for (std::size_t frame = 0; frame < wanted[bone].size(); ++frame) {
      ASSERT_EQ(found[bone][frame].has_value(), wanted[bone][frame].has_value());
      if (!wanted[bone][frame]) continue;
      EXPECT_LT(difference(*found[bone][frame], *wanted[bone][frame]), tolerance);
    }
  }
}

/// The ways in which people's programs save a table that was written with commas and decimal points.
std::vector<std::string> saved_forms(const std::string& clean) {
  const std::string european = replaced(replaced(clean, ",", ";"), ".", ",");
  std::string little_endian = "\xFF\xFE";
  std::string big_endian;
  for (const char letter : replaced(clean, "\n", "\r\n")) {
    little_endian += {letter, '\0'};
    big_endian += {'\0', letter};
  }
  return {replaced(clean, "\n", "\r\n"),
          replaced(clean, "\n", "\r"),
          "\xEF\xBB\xBF" + clean,
          little_endian,
          big_endian,
          clean.substr(0, clean.size() - 1),
          replaced(clean, ",", "\t"),
          replaced(clean, ",", "   "),
          replaced(clean, ",", " , "),
          replaced(clean, ",", ",\t"),
          replaced(clean, "\n", ",\n"),
          replaced(clean, "\n", "\n\n"),
          replaced(clean, "\n", ",,,\n") + ",,,,,\n,,,,,\n",
          "," + replaced(clean, "\n", "\n,"),
          "# saved by hand\n" + clean,
          "Pr\xE9paration 3\n\n" + clean,
          replaced(clean, ",-", ",\xE2\x88\x92"),
          european,
          replaced(european, "\n", ";;\r\n"),
          replaced(european, ";", "\t"),
          replaced(european, ";", " "),
          replaced("\"" + replaced(replaced(european, ";", "\",\""), "\n", "\"\n\"") + "\"", "\"\"", "")};
}

TEST(Tracks, EveryLayoutIsDetectedAndReadsBack) {
  for (int seed = 0; seed < 8 * 32; ++seed) {
    const auto bit = [&](int index) { return (seed >> index) % 2 == 1; };
    const TrackLayout layout{bit(0), bit(1) || !bit(0), bit(2),
                             bit(3) ? LengthUnit::kCentimetre : LengthUnit::kMillimetre, bit(4)};
    // Three matrices and eight poses of six numbers are both 48 values.
    const Tracks tracks = random_tracks(seed, 1 + seed / 32);
    const TrackFile read =
        parse_track_file(text(format_tracks(tracks, layout)), {layout.unit, layout.radians});
    SCOPED_TRACE(seed);
    EXPECT_EQ(read.layout, layout);
    expect_same(read.tracks, tracks);
  }
}

TEST(Tracks, ReadsKnownValuesInEachLayout) {
  const Tracks wanted{{Pose{from_rows({0, -1, 0}, {1, 0, 0}, {0, 0, 1}), {10, 20, 30}}}};
  expect_same(parse_track_file(text("0,-1,0,10,1,0,0,20,0,0,1,30,0,0,0,1")).tracks, wanted);
  expect_same(parse_track_file(text("0 1 0 0 -1 0 0 0 0 0 1 0 10 20 30 1")).tracks, wanted);
  expect_same(parse_track_file(text("10,20,30,90,0,0")).tracks, wanted);
  expect_same(parse_track_file(text("1,2,3,1.5707963267949,0,0"), {LengthUnit::kCentimetre, true}).tracks,
              wanted);
}

TEST(Tracks, FiveDigitsByColumnsWithATrailingCommaGiveARigidPose) {
  Random random(3);
  const Pose pose = random_pose(random);
  const TrackFile read =
      parse_track_file(text(fmt::format("{:.5f},\n", fmt::join(matrix_from_pose(pose, false), ","))));
  EXPECT_FALSE(read.layout.by_rows);
  expect_same(read.tracks, {{pose}}, 2e-5);
  EXPECT_LT(difference(*read.tracks[0][0] * inverse(*read.tracks[0][0]), Pose{}), 1e-9);
}

TEST(Tracks, ReadAlikeHoweverTheyWereSaved) {
  const Tracks tracks = random_tracks(1, 2);
  for (const std::string& clean : {format_tracks(tracks), format_tracks(tracks, {.matrix = false}),
                                   format_xmalab_tracks(tracks, {}, LengthUnit::kMillimetre)}) {
    std::vector<std::string> forms = saved_forms(clean);
    for (const char* missing : {"nan", "NA", "#N/A", "-nan(ind)"})
      forms.push_back(replaced(clean, "NaN", missing));
    for (const std::string& form : forms) {
      SCOPED_TRACE(form.substr(0, 200));
      expect_same(parse_track_file(text(form)).tracks, tracks);
    }
  }
}

TEST(Tracks, FaultsNameTheLineAndTheCause) {
  const auto cause = [](const std::string& bytes) { return refusal([&] { parse_track_file(text(bytes)); }); };
  const std::string good = "1,2,3,4,5,6\n";
  EXPECT_THAT(cause(good + "\n1,2,3"), AllOf(HasSubstr("line 3"), HasSubstr("cut short")));
  EXPECT_THAT(cause("1,2,3x,4,5,6\n" + good), HasSubstr("line 1: '3x' is not a number"));
  EXPECT_THAT(cause(good + "1,inf,3,4,5,6"), HasSubstr("line 2: 'inf'"));
  EXPECT_THAT(cause(good + "1,NaN,3,4,5,6"), HasSubstr("line 2: the pose of bone 0 lacks 1"));
  EXPECT_THAT(cause(good + ",,,,,\n" + good),
              AllOf(HasSubstr("line 2"), HasSubstr("fill it with NaN or delete it")));
  EXPECT_THAT(cause("1.5;1,234;3;4;5;6"), HasSubstr("decimals or thousands"));
  EXPECT_THAT(cause("2,0,0,1,0,2,0,1,0,0,2,1,0,0,0,1"), HasSubstr("not a rotation"));
  EXPECT_THAT(cause("1,2,3,4,5"), HasSubstr("a pose is 16 or 6 values"));
  EXPECT_THAT(cause("2,1,2,3,4,5,6\n1,1,2,3,4,5,6"), HasSubstr("frame number"));
  EXPECT_THAT(cause("2000000000,1,2,3,4,5,6"), HasSubstr("at most 1000000"));
  EXPECT_THAT(cause("only words\n"), HasSubstr("no poses"));
  EXPECT_THAT(cause(std::string("\x89PNG\0\0\0\1", 8)), HasSubstr("not a text file"));
}

TEST(Tracks, XmalabFramesCountFromOneAndMayStartLater) {
  std::string header = "Frame";
  for (const char* column : {"R11", "R12", "R13", "01", "R21", "R22", "R23", "02", "R31", "R32", "R33", "03",
                             "TX", "TY", "TZ", "1"}) {
    header += fmt::format(",left femur_{}_30Hz", column);
  }
  const TrackFile read =
      parse_track_file(text(header + "\n3,0,1,0,0,-1,0,0,0,0,0,1,0,1,2,3,1\n"), {LengthUnit::kCentimetre});
  EXPECT_THAT(read.names, ElementsAre("left femur"));
  expect_same(read.tracks, {{std::nullopt, std::nullopt, pose_from_six({10, 20, 30, 90, 0, 0})}});
}

TEST(Tracks, XmalabColumnsAreFoundByName) {
  const Tracks tracks{{pose_from_six({1, 2, 3, 40, 50, 60})}};
  const std::string csv = format_xmalab_tracks(tracks, {"rib_R11"}, LengthUnit::kMillimetre);
  const std::string moved =
      replaced(replaced(replaced(csv, "Frame,", "note,"), "_1\n1,", "_1,FRAME\nchecked,"), ",1\n", ",1,1\n");
  const TrackFile read = parse_track_file(text(moved));
  EXPECT_THAT(read.names, ElementsAre("rib_R11"));
  expect_same(read.tracks, tracks);
  EXPECT_THAT(refusal([&] { parse_track_file(text(replaced(csv, "_TY", "_"))); }),
              HasSubstr("line 1: the column 'rib_R11_TY' is missing"));
}

TEST(Tracks, BoneNamesStayTextInACsv) {
  const std::vector<std::string> names{"=1+1", "a,\"b\"", "fémur; left"};
  const std::string csv = format_xmalab_tracks(random_tracks(2, 3), names, LengthUnit::kMillimetre);
  EXPECT_TRUE(csv.starts_with("Frame,'=1+1_R11,"));
  EXPECT_EQ(parse_track_file(text(csv)).names, names);
}

TEST(Tracks, BonesAreMatchedByNameOrElseByOrder) {
  const Tracks two = random_tracks(4, 2);
  const std::vector<std::string> names{"a", "b", "c"};
  EXPECT_EQ(match_bones("f", {two, {"C", "a"}}, names), (Tracks{two[1], {}, two[0]}));
  EXPECT_EQ(match_bones("f", {two}, names, std::vector{1, 2}), (Tracks{{}, two[0], two[1]}));
  EXPECT_THAT(refusal([&] { match_bones("f", {two}, names); }), HasSubstr("2 bones, and the trial has 3"));
  EXPECT_THAT(refusal([&] { fit_to_trial("f", {{Track(4, Pose{})}}, small_trial()); }),
              HasSubstr("4 frames, and the trial has 3"));
  EXPECT_EQ(fit_to_trial("f", {{Track(1, Pose{})}}, small_trial()), (Tracks{{Pose{}, {}, {}}}));
}

TEST(Numbers, BothMarksTogetherAreUnambiguous) {
  EXPECT_EQ(parse_number("1,234.5"), 1234.5);
  EXPECT_EQ(parse_number("-1.234.567,5"), -1234567.5);
  EXPECT_EQ(parse_number("+1,5E+01"), 15);
  EXPECT_FALSE(parse_number("1,23.5"));
  EXPECT_FALSE(parse_number("1e400"));
}

Camera tilted_camera() {
  return {640, 480, from_rows({2000.5, 0, 100.25}, {0, 2100.75, 400.5}, {0, 0, 1}),
          pose_from_six({-12.5, 30.25, 900.5, 20, 30, 40})};
}

TEST(Calibration, MayaCam2ReadsAlikeHoweverItWasSaved) {
  const Camera camera = tilted_camera();
  std::vector<std::string> forms = saved_forms(format_calibration(camera));
  forms.push_back(replaced(format_calibration(camera), "camera matrix", "Camera Matrix:"));
  for (const std::string& form : forms) {
    SCOPED_TRACE(form);
    const Camera read = parse_calibration(text(form)).camera;
    EXPECT_EQ(std::pair(read.width, read.height), std::pair(640, 480));
    EXPECT_EQ(read.intrinsics, camera.intrinsics);
    EXPECT_EQ(read.camera_from_world, camera.camera_from_world);
  }
}

void expect_pixel(const Camera& camera, const Vec3& point, double x, double y) {
  EXPECT_NEAR(project(camera, point).x, x, 1e-7);
  EXPECT_NEAR(project(camera, point).y, y, 1e-7);
}

TEST(Calibration, MayaCam1LooksDownItsOwnMinusZ) {
  // Turned by 90 degrees about y, it looks along -x from (90, 0, 0) cm, with -z to its right.
  const Camera camera =
      parse_calibration(text("90,0,0\n0,90,0\n0,0,0\n301,200,-1800\n0.1,800,0\n"), LengthUnit::kCentimetre)
          .camera;
  EXPECT_EQ(std::pair(camera.width, camera.height), std::pair(800, 1024));
  expect_pixel(camera, {0, 0, 0}, 300, 824);
  expect_pixel(camera, {0, 10, -5}, 310, 804);
}

TEST(Calibration, VtkCamSpansItsViewAngleOnBothAxes) {
  const Camera camera =
      parse_calibration(
          text(R"({"camera-position": [0, 0, 500], "focal-point": [0, 0, 0], "view-up": [0, 2, 1],
      "view-angle": 90, "image-width": 200, "Image-Height": 100, "clipping-range": [1, 2]})"))
          .camera;
  expect_pixel(camera, {0, 0, 0}, 99.5, 49.5);
  expect_pixel(camera, {500, 500, 0}, 199.5, -0.5);
}

TEST(Calibration, DetectorCornersProjectToTheImagesCorners) {
  const Pose room = pose_from_six({100, -50, 20, 30, -20, 70});
  std::array<Vec3, 4> corners{room * Vec3{-50, -120, 1000}, room * Vec3{350, -120, 1000},
                              room * Vec3{-50, 130, 1000}, room * Vec3{350, 130, 1000}};
  const auto file = [&] {
    const auto line = [](const char* title, const Vec3& v) {
      return fmt::format("{},{},{},{}\n", title, v.x, v.y, v.z);
    };
    return text("image size,800,600\n" + line("source", room.translation) + line("top left", corners[0]) +
                line("top_right", corners[1]) + line("Bottom Left", corners[2]) +
                line("bottom-right", corners[3]));
  };
  const Camera camera = parse_calibration(file()).camera;
  for (int index = 0; index < 4; ++index)
    expect_pixel(camera, corners[index], index % 2 == 0 ? -0.5 : 799.5, index < 2 ? -0.5 : 599.5);
  std::swap(corners[0], corners[1]);
  EXPECT_THAT(refusal([&] { parse_calibration(file()); }), HasSubstr("do not form a rectangle"));
  std::swap(corners[2], corners[3]);
  EXPECT_THAT(refusal([&] { parse_calibration(file()); }), HasSubstr("mirrored"));
}

TEST(Calibration, FaultsNameTheCause) {
  const std::string good = format_calibration(tilted_camera());
  const auto cause = [](const std::string& bytes) {
    return refusal([&] { parse_calibration(text(bytes)); });
  };
  EXPECT_THAT(cause(good.substr(0, good.find("translation"))), HasSubstr("'translation' is missing"));
  EXPECT_THAT(cause(replaced(good, "900.5\n", "")),
              HasSubstr("line 14: 'translation' needs 3 numbers and has 2"));
  EXPECT_THAT(cause(replaced(good, "2000.5", "2000.S")), HasSubstr("line 5: '2000.S'"));
  EXPECT_THAT(cause(replaced(good, "2000.5", "0")), HasSubstr("focal lengths"));
  EXPECT_THAT(cause(replaced(good, "640,", "640000,")), HasSubstr("limit"));
  EXPECT_THAT(cause("{\"view-angle\": 3,\n"), HasSubstr("cut short"));
  EXPECT_THAT(cause("1,2,3\n4,5,6\n"), HasSubstr("not a whole calibration"));
  EXPECT_THAT(refusal([] { parse_calibration({"a.JSON", "// left\n{}"}); }), HasSubstr("not valid JSON"));
}

TEST(Filters, TheFileSwapsSobelsNamesAndAnAbsentBlockChangesNothing) {
  const FilterSettings base{.ray_caster = {.cutoff = 0.5}, .drr_filters = {GaussianFilter{2}}};
  const FilterSettings read =
      parse_filters(text("radfilters_begin;;\r\n  "
                         "SobelFilter_begin\r\nSCALE\t0,25\r\nBlend;3;\r\nSobelFilter_end\r\n\r\nSobelFilter_"
                         "begin\nSobelFilter_end\nRadFilters_end"),
                    base);
  EXPECT_EQ(read,
            (FilterSettings{{SobelFilter{.scale = 3, .blend = 0.25}, SobelFilter{.scale = 1, .blend = 0.5}},
                            base.ray_caster,
                            base.drr_filters}));
  const RayCaster caster =
      parse_filters(text("DrrRenderer_begin\nSampleDistance 0.62\nRayIntensity 0.49\nDrrRenderer_end"))
          .ray_caster;
  EXPECT_NEAR(caster.step_mm, 0.51685, 1e-5);
  EXPECT_NEAR(caster.intensity, 10.4856, 1e-4);
}

TEST(Filters, RandomSettingsReadBack) {
  for (int seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const auto any = [&] { return random.uniform(0.01, 1); };
    const FilterSettings settings{{SharpenFilter{any(), any()}, SobelFilter{any(), any()}},
                                  {any(), 50 * any(), any()},
                                  {ContrastFilter{any(), any()}, GaussianFilter{any()}}};
    const FilterSettings read = parse_filters(text(format_filters(settings)));
    EXPECT_EQ(read.radiograph_filters, settings.radiograph_filters);
    EXPECT_EQ(read.drr_filters, settings.drr_filters);
    EXPECT_NEAR(read.ray_caster.step_mm, settings.ray_caster.step_mm, 1e-9);
    EXPECT_NEAR(read.ray_caster.intensity, settings.ray_caster.intensity, 1e-9);
    EXPECT_EQ(read.ray_caster.cutoff, settings.ray_caster.cutoff);
  }
}

TEST(Filters, FaultsNameTheLine) {
  const auto cause = [](const std::string& bytes) { return refusal([&] { parse_filters(text(bytes)); }); };
  EXPECT_THAT(cause("RadFilters_begin\nSobelFilter_begin\nScale 0.1\n"),
              HasSubstr("ends before SobelFilter_end"));
  EXPECT_THAT(cause("RadFilters_begin\nMedianFilter_begin\n"), HasSubstr("line 2: 'MedianFilter_begin'"));
  EXPECT_THAT(cause("DrrFilters_begin\nGaussianFilter_begin\nRadius 1e9\n"),
              HasSubstr("line 3: Radius is 1000000000"));
}

TEST(LabFiles, TracksHoldOneBoneWithRepeatedPoses) {
  SKIP_WITHOUT_REAL_DATA();
  for (const auto& [bone, x] :
       {std::pair("cal", -148.8415985107422), {"tal", -182.417724609375}, {"tib", -164.9794006347656}}) {
    const TrackFile read = read_track_file(real_data(fmt::format("lab-files/SQ07_Run_03_{}.tra", bone)));
    EXPECT_EQ(read.layout, TrackLayout{});
    ASSERT_EQ(read.tracks.size(), 1U);
    ASSERT_EQ(std::ranges::count_if(read.tracks[0], [](const auto& pose) { return pose.has_value(); }), 262);
    EXPECT_NEAR(read.tracks[0][0]->translation.x, x, 1e-9);
    EXPECT_EQ(read.tracks[0][0], read.tracks[0][1]);
  }
}

TEST(LabFiles, CalibrationsKeepTheirOwnFocalLengthsAndCentres) {
  SKIP_WITHOUT_REAL_DATA();
  const std::array<std::pair<const char*, std::array<double, 5>>, 4> files{
      {{"left_knee_cam01", {1760, 8673.952, 8724.064, 794.139, 1368.547}},
       {"left_knee_cam02", {1760, 8712.532, 8723.619, 911.626, 1477.348}},
       {"right_ankle_cam01", {2048, 6892.545, 6869.184, 976.523, 778.988}},
       {"right_ankle_cam02", {2048, 8959.885, 8593.638, 588.490, 1225.099}}}};
  for (const auto& [name, wanted] : files) {
    const auto file = real_data(fmt::format("lab-files/xr_calib_{}.txt", name));
    EXPECT_EQ(kind_of_file(file), FileKind::kCalibration);
    const Camera camera = read_calibration(file).camera;
    const std::array<double, 5> found{1.0 * camera.width, camera.intrinsics[0].x, camera.intrinsics[1].y,
                                      camera.intrinsics[0].z, depth_of(camera, {})};
    for (std::size_t index = 0; index < found.size(); ++index)
      EXPECT_NEAR(found[index], wanted[index], 1e-3) << name;
  }
}

}  // namespace
}  // namespace bonetrack::test
