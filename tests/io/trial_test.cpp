// Trials, projects, batch files, and the writing of files.

#include <fmt/core.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>

#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/io/project/batch_file.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_edits.h"
#include "tests/io/examples.h"

namespace bonetrack::test {

namespace fs = std::filesystem;

Trial small_trial() {
  Trial trial;
  for (const double pitch : {0.0, 70.0}) {
    trial.views.push_back(
        {{16, 12, from_rows({90, 0, 7.5}, {0, 90, 5.5}, {0, 0, 1}), pose_from_six({0, 0, 900, 0, pitch, 0})},
         video_in_memory({patterned_frame(0), patterned_frame(1), patterned_frame(2)})});
  }
  Volume volume{.size = {4, 3, 2}, .bone_from_voxel = tiff_bone_from_voxel(3, {0.5, 1, 2})};
  for (int index = 0; index < 24; ++index) volume.voxels.push_back(1000 * index);
  trial.bones.push_back(make_bone("fémur", volume));
  return trial;
}

namespace {

class TrialFiles : public testing::Test {
 protected:
  TrialFiles() { write_cfg_trial(cfg, small_trial(), {}); }

  Project project() { return read_project(cfg, warnings.job); }
  std::string cause_of_loading() {
    return refusal([&] { load_trial(cfg, {}); });
  }
  void edit(const std::string& name, std::string_view old_part, std::string_view new_part) {
    folder.write(name, replaced(file_content(folder / name), old_part, new_part));
  }

  TemporaryFolder folder;
  fs::path cfg = folder / "trial.cfg";
  Warnings warnings;
};

TEST_F(TrialFiles, AWrittenTrialLoadsAsItWas) {
  const Trial wanted = small_trial();
  const Trial trial = load_trial(cfg, warnings.job);
  ASSERT_EQ(trial.frame_count(), 3);
  EXPECT_EQ(trial.views[1].camera.camera_from_world, wanted.views[1].camera.camera_from_world);
  EXPECT_EQ(trial.views[1].video->read(2)->bytes, patterned_frame(2).bytes);
  EXPECT_EQ(trial.bones[0].name, "fémur");
  EXPECT_EQ(trial.bones[0].volume->voxels, wanted.bones[0].volume->voxels);
  EXPECT_EQ((trial.bones[0].volume->bone_from_voxel * Vec3{1, 0, 1}), (Vec3{0.75, 2.5, -3}));
  EXPECT_THAT(warnings.all, IsEmpty());
}

TEST_F(TrialFiles, AFlipReversesItsAxis) {
  for (const auto& [flip, first] : {std::pair("1 0 0", 3000), {"0 1 0", 8000}, {"0 0 1", 12000}}) {
    const fs::path flipped =
        folder.write("flipped.cfg", replaced(file_content(cfg), "Flip 0 0 0", fmt::format("Flip {}", flip)));
    EXPECT_EQ(load_trial(flipped, {}).bones[0].volume->voxels.front(), first);
  }
}

TEST_F(TrialFiles, ACfgFromWindowsFindsItsFilesByTheirTrailingPath) {
  const fs::path windows =
      folder.write("WINDOWS.CFG",
                   "mayaCam_csv E:\\My Study\\Calibration\\CAM1.TXT\r\nMAYACAM_CSV\t\"E:\\My "
                   "Study\\calibration\\cam2.txt\"\r\n\r\n"
                   "CameraRootDir E:\\My Study\\cam1\\\r\nCameraRootDir .\\Cam2\r\n# Windows-1252:\r\n"
                   "VolumeFile \\\\server\\share\\volumes\\f\xE9mur.tif\r\nVoxelSize 0,5 1 2,0");
  const Trial trial = load_trial(windows, warnings.job);
  EXPECT_EQ(trial.views[1].camera.camera_from_world, small_trial().views[1].camera.camera_from_world);
  EXPECT_EQ(trial.bones[0].centre, small_trial().bones[0].centre);
  ASSERT_EQ(warnings.all.size(), 4U);
  const std::string& warning = warnings.all[0];
  EXPECT_THAT(warning, HasSubstr("E:\\My Study\\Calibration\\CAM1.TXT"));
  EXPECT_TRUE(is_same_file(warning.substr(warning.find("using ") + 6), folder / "calibration/cam1.txt"))
      << warning;
}

TEST_F(TrialFiles, AnAccentStoredAsMacOsDoesIsFound) {
  fs::rename(folder / "volumes/fémur.tif", folder / "volumes/fe\xCC\x81mur.tif");
  EXPECT_EQ(load_trial(cfg, {}).bones[0].centre, small_trial().bones[0].centre);
}

TEST_F(TrialFiles, ACalibrationInCentimetresIsNamedAndCanBeStated) {
  for (const char* name : {"calibration/cam1.txt", "calibration/cam2.txt"}) edit(name, "\n900\n", "\n90\n");
  Project in_cm = project();
  load_trial(in_cm, warnings.job);
  ASSERT_EQ(warnings.all.size(), 2U);
  EXPECT_THAT(warnings.all[0],
              AllOf(HasSubstr("cam1.txt"), HasSubstr("90 mm"), HasSubstr("--calibration-unit cm")));
  for (CameraSource& camera : in_cm.cameras) camera.calibration_unit = LengthUnit::kCentimetre;
  EXPECT_EQ(load_trial(in_cm, warnings.job).views[0].camera.camera_from_world.translation.z, 900);
  EXPECT_EQ(warnings.all.size(), 2U);
}

TEST_F(TrialFiles, ImagesOfAnotherSizeThanTheCalibrationAreRefusedWithBoth) {
  edit("calibration/cam2.txt", "16,12", "32,24");
  EXPECT_THAT(cause_of_loading(), AllOf(HasSubstr("16 x 12"), HasSubstr("32 x 24"), HasSubstr("cam2.txt")));
}

TEST_F(TrialFiles, FaultsOfACfgAreNamed) {
  const std::string good = file_content(cfg);
  for (const auto& [old_part, new_part, cause] : std::vector<std::array<const char*, 3>>{
           {"CameraRootDir cam2\n", "", "2 mayaCam_csv and 1 CameraRootDir"},
           {"VoxelSize 0.5 1 2", "VoxelSize 0.5 1", "line 8: VoxelSize needs 3 numbers"},
           {"VoxelSize 0.5 1 2", "VoxelSize 0.5 0 2", "line 8: VoxelSize is 0"},
           {"VoxelSize 0.5 1 2", "", "needs its voxel size"},
           {"512 512", "512 5120000", "line 9: RenderResolution"},
           {"Version 1.1", "Version 2.0", "line 1: this version"},
           {"fémur.tif", "tibia.tif", "tibia.tif"}}) {
    folder.write("trial.cfg", replaced(good, old_part, new_part));
    EXPECT_THAT(cause_of_loading(), HasSubstr(cause));
  }
}

TEST_F(TrialFiles, ATruncatedVolumeIsRefusedAtEveryLength) {
  const std::string whole = file_content(folder / "volumes/fémur.tif");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    folder.write("volumes/fémur.tif", whole.substr(0, length));
    EXPECT_THAT(cause_of_loading(), HasSubstr("fémur.tif: ")) << length;
  }
}

TEST_F(TrialFiles, VideosOfDifferentLengthsGetAWarning) {
  write_frame(folder / "cam2/000003.tif", patterned_frame(3));
  EXPECT_EQ(load_trial(cfg, warnings.job).frame_count(), 3);
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("3, 4 frames")));
}

TEST_F(TrialFiles, MirrorAndOffsetAreAppliedOnLoad) {
  Project changed = project();
  changed.cameras[1].mirror = true;
  changed.cameras[1].frame_offset = 1;
  const Trial trial = load_trial(changed, {});
  EXPECT_EQ(trial.frame_count(), 2);
  EXPECT_EQ(trial.views[1].video->read(0)->at(2, 5), patterned_frame(1).at(13, 5));
  EXPECT_EQ(trial.views[0].video->read(0)->bytes, patterned_frame(0).bytes);
  changed.cameras[1].frame_offset = 3;
  EXPECT_THAT(refusal([&] { load_trial(changed, {}); }), HasSubstr("frame offset is 3"));
}

TEST_F(TrialFiles, LensCoefficientsAreAppliedOnLoad) {
  // Each pixel holds 1000 times its column, so the result shows where it was taken from.
  Frame ramp = blank_frame(16, 12, 65535);
  for (int at = 0; at < 16 * 12; ++at) set_sample(ramp, at, 1000 * (at % 16));
  write_frame(folder / "cam1/000000.tif", ramp);
  edit("calibration/cam1.txt", "\n900\n", "\n900\n\nundistortion\n-20\n0\n0.1\n0.2\n0\n4\n0\n0\n");
  Project with_lens = project();
  // Pixel (12, 10) is at x = y = 0.05, so r^2 = 0.005.
  const double column =
      7.5 + 90 * (0.05 * (1 - 20 * 0.005) / (1 + 4 * 0.005) + 2 * 0.1 * 0.0025 + 0.2 * 0.01);
  EXPECT_NEAR(load_trial(with_lens, {}).views[0].video->read(0)->at(12, 10), 1000 * column, 0.51);
  with_lens.cameras[0].apply_lens = false;
  EXPECT_EQ(load_trial(with_lens, {}).views[0].video->read(0)->bytes, ramp.bytes);
}

TEST_F(TrialFiles, ALookupTableIsAppliedOnLoad) {
  std::string table;
  for (int row = 0; row < 24; ++row) {
    for (int column = 0; column < 16; ++column) table += fmt::format("{},", row < 12 ? column + 2 : row - 13);
    table += "\r\n";
  }
  Project changed = project();
  changed.cameras[0].lookup_table = folder.write("cam1_LUT.csv", table);
  const auto frame = load_trial(changed, {}).views[0].video->read(1);
  EXPECT_EQ(frame->at(3, 4), patterned_frame(1).at(5, 3));
  EXPECT_EQ(frame->at(15, 4), 0);
  folder.write("cam1_LUT.csv", "0,1\n0,0\n");
  EXPECT_THAT(refusal([&] { load_trial(changed, {}); }), AllOf(HasSubstr("2 x 1"), HasSubstr("16 x 12")));
}

TEST_F(TrialFiles, AMissingFrameRateIsAskedFor) {
  Project timed = project();
  EXPECT_THAT(refusal([&] { std::ignore = (Loaded{timed, load_trial(timed, {})}.required_frame_rate()); }),
              HasSubstr("--frame-rate"));
  timed.frame_rate = 250;
  EXPECT_EQ((Loaded{timed, load_trial(timed, {})}.required_frame_rate()), 250);
}

TEST_F(TrialFiles, SlicersFiltersAndTracksAreFoundBesideACfg) {
  fs::rename(folder / "volumes/fémur.tif", folder / "volumes/rad_dcm_cropped.tif");
  edit("trial.cfg", "fémur", "rad_dcm_cropped");
  folder.write("xParameters/control_settings.vie", "DrrRenderer_begin\nCutoff 0.5\nDrrRenderer_end\n");
  folder.write("Tracking/trial_rad.tra", "1,2,3,0,0,0\n");
  Project loaded = project();
  load_slicer_files(loaded, {});
  EXPECT_EQ(loaded.cameras[1].filters.ray_caster.cutoff, 0.5);
  EXPECT_EQ(find_track(loaded, "").poses(), (Tracks{{Pose{.translation = {1, 2, 3}}}}));
}

TEST_F(TrialFiles, AProjectWhoseVideosAreMissingKeepsItsTracksAndIsRelinked) {
  Project saved = project();
  store_track(saved, "mine", {NamedTrack::of_poses("", {{Pose{}}})});
  save_project(folder / "p.bonetrack", saved, nullptr, {}, {});
  fs::create_directory(folder / "archive");
  for (const std::string name : {"cam1", "cam2"}) fs::rename(folder / name, folder / ("archive/" + name));

  Project opened = read_project(folder / "p.bonetrack", {});
  EXPECT_EQ(opened.tracks, saved.tracks);
  EXPECT_THAT(missing_files(opened), ElementsAre(folder / "cam1", folder / "cam2"));
  EXPECT_THAT(refusal([&] { load_trial(opened, {}); }), AllOf(HasSubstr("cam2"), HasSubstr("--relink")));
  relink(opened, folder / "archive", warnings.job);
  EXPECT_EQ(load_trial(opened, {}).frame_count(), 3);
  EXPECT_EQ(warnings.all.size(), 2U);
}

TEST_F(TrialFiles, AProjectMovesWithItsFolder) {
  fs::create_directory(folder / "projects");
  save_project(folder / "projects/p.bonetrack", project(), nullptr, {}, {});
  const TemporaryFolder elsewhere;
  fs::rename(folder.path(), elsewhere / "moved");
  EXPECT_EQ(load_trial(elsewhere / "moved/projects/p.bonetrack", warnings.job).frame_count(), 3);
  EXPECT_THAT(warnings.all, IsEmpty());
}

TEST_F(TrialFiles, ANewerProjectIsNeitherReadNorReplaced) {
  const std::string newer = R"({"format": "bonetrack-project", "version": 3, "holograms": []})";
  const fs::path file = folder.write("p.bonetrack", newer);
  EXPECT_THAT(refusal([&] { read_project(file, {}); }), HasSubstr("install a newer Bonetrack"));
  EXPECT_THAT(refusal([&] { save_project(file, project(), nullptr, {}, {}); }), HasSubstr("version 3"));
  EXPECT_EQ(file_content(file), newer);
}

TEST(ProjectFile, VersionOneReadsAsItAlwaysHas) {
  const fs::path file = VERSION_1_PROJECT;
  const fs::path home = file.parent_path();
  const Pose turned{from_rows({0, -1, 0}, {1, 0, 0}, {0, 0, 1}), {1, 2, 3}};
  Project wanted{
      .file = file,
      .cameras = {{home / "calibration/cam 1.txt",
                   LengthUnit::kCentimetre,
                   home / "cam1.cine",
                   2,
                   true,
                   home / "cam1_LUT.csv",
                   false,
                   {{SobelFilter{3, 0.25}, ContrastFilter{2, 0.5}},
                    {0.75, 2, 0.125},
                    {GaussianFilter{1.5}, SharpenFilter{2, 4}}}}},
      .bones = {{"fémur",
                 home / "femur.tif",
                 Vec3{0.5, 0.5, 0.625},
                 {false, true, false},
                 {},
                 home / "femur.stl",
                 turned},
                {.name = "tibia", .file = home / "../ct", .label = BoneLabel{home / "bones.seg.nrrd", 2, 1}}},
      .render_size = {256, 128},
      .simplex_offsets = {1, 2, 3, 4, 5, 6},
      .background_threshold = 0.25,
      .frame_rate = 250,
      .tracks = {{"Ann",
                  {BoneTrack({Pose{.translation = {5, 6, 7}}}),
                   BoneTrack({{}, {}, {}, Pose{turned.rotation, {8, 9, 10}}},
                             shared_settings({{"method", "pso"}, {"seed", "7"}}))}},
                 {"beads", {}}},
      .current_track = "Ann"};
  // The volumes are absent, and once they are found they must be read as they were then.
  for (BoneSource& bone : wanted.bones) bone.legacy_placement = true;
  EXPECT_EQ(read_project(file, {}), wanted);
  const Text migrated{file, format_project(wanted, file)};
  EXPECT_THAT(migrated.content, HasSubstr("\"version\": 2"));
  EXPECT_EQ(parse_project(migrated, {}), wanted);
}

TEST(ProjectFile, RandomTracksAndAnyNamesReadBackExactly) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    Project project = read_project(VERSION_1_PROJECT, {});
    project.bones[0].name = fmt::format("\"{}\\\n</b>=ü", seed);
    project.bones[1].pivot = random_pose(random);
    Tracks tracks(2, Track(8));
    for (int run = 0; run < 3; ++run) {
      for (int count = 0; count < 4; ++count)
        tracks[random.bits() % 2][random.bits() % 8] = random_pose(random);
      store_track(project, project.bones[0].name,
                  {NamedTrack::of_poses("", tracks, shared_settings({{"Run", std::to_string(run)}}))});
    }
    EXPECT_EQ(parse_project({project.file, format_project(project, project.file)}, {}), project);
  }
}

TEST(ProjectFile, EachPoseKeepsTheSettingsThatMadeIt) {
  Project project = read_project(VERSION_1_PROJECT, {});
  Tracks tracks = find_track(project, "Ann").poses();
  tracks[1][0] = Pose{};
  store_track(project, "Ann", {NamedTrack::of_poses("", tracks, shared_settings({{"method", "simplex"}}))});
  const BoneTrack& stored = find_track(project, "").bone(1);
  EXPECT_EQ(stored.at(0).settings->at("method"), "simplex");
  EXPECT_EQ(stored.at(3).settings->at("method"), "pso");
}

TEST(ProjectFile, FaultsNameTheField) {
  const std::string good = file_content(VERSION_1_PROJECT);
  for (const auto& [old_part, new_part, cause] : std::vector<std::array<const char*, 3>>{
           {"\"mirror\"", "\"miror\"", "cameras[0] has the unknown field 'miror'"},
           {"\"frame\": 3", "\"frame\": 3000000000", "tracks[0].poses[1].frame is 3000000000"},
           {"\"bone\": 1", "\"bone\": 2", "poses[1].bone is 2"},
           {"\"mirror\": true", "\"mirror\": yes", "line 10: this is not valid JSON"},
           {"\"current_track\": \"Ann\"", "\"current_track\": \"Bo\"", "current_track must be the name"}}) {
    EXPECT_THAT(refusal([&] { parse_project({"p", replaced(good, old_part, new_part)}, {}); }),
                HasSubstr(cause));
  }
}

TEST(BatchFiles, ReadAndWrittenAlike) {
  const fs::path study = absolute_path("/study");
  const Text text{study / "batch.xml", R"(<?xml version="1.0"?><!DOCTYPE Batch>
    <Batch><GPUDevice Platform="1" Device="2"/><trial> A &amp; B\t.cfg </trial>
      <Pivot id="1">0,1,0,0, -1,0,0,0, 0,0,1,0, 5,6,7,1,</Pivot>
      <TrackingData Matrix="0" Rows="0" Commas="0" CM="1" rad="1" interpolate="1">track_data.cfg</TrackingData>
      <TrackingOptions Start="9" End="2" Guess="2" Iterations="3"/></Batch>)"};
  const BatchFile first = parse_batch(text, {});
  for (const BatchFile& batch : {first, parse_batch({text.file, format_batch(first)}, {})}) {
    EXPECT_EQ(batch.opencl_platform_and_device, (std::array{1, 2}));
    ASSERT_EQ(batch.trials.size(), 1U);
    const BatchTrial& trial = batch.trials[0];
    EXPECT_EQ(trial.trial, study / "A & B/t.cfg");
    EXPECT_EQ((trial.pivots.at(1) * Vec3{5, 7, 7}), (Vec3{1, 0, 0}));
    EXPECT_EQ(trial.layout, (TrackLayout{false, false, false, LengthUnit::kCentimetre, true}));
    EXPECT_TRUE(trial.interpolate);
    EXPECT_EQ(trial.passes, (std::vector<BatchPass>{{9, 2, 2, 3}}));
    EXPECT_EQ(batch_result_file(trial), study / "track_data_tracked.tra");
    EXPECT_EQ(batch_filter_file(batch, "/other/cam1.v2.csv"), study / "cam1.vie");
  }
  const auto cause = [&](const char* old_part, const char* new_part) {
    return refusal([&] { parse_batch({"b", replaced(text.content, old_part, new_part)}, {}); });
  };
  EXPECT_THAT(cause("Guess=\"2\"", "Guess=\"7\""), HasSubstr("line 5: 'TrackingOptions' has Guess '7'"));
  EXPECT_THAT(cause("</Batch>", ""), HasSubstr("not valid XML"));
  EXPECT_THAT(cause("5,6,7,1,", "5,6"), HasSubstr("line 3: 'Pivot'"));
}

#ifndef _WIN32  // It has no limit on the size of files, and only some users may make links.

TEST(OutputFile, AFullDiskLeavesTheOldFileAndNothingElse) {
  TemporaryFolder folder;
  const fs::path file = folder.write("out.tif", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tiny{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  const std::string text_cause = refusal([&] { write_file(file, std::string(1000, 'x')); });
  const std::string image_cause = refusal([&] { write_frame(file, patterned_frame(0)); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(text_cause, HasSubstr("out.tif: cannot be written"));
  EXPECT_THAT(image_cause, HasSubstr("out.tif: cannot be written"));
  EXPECT_EQ(file_content(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(OutputFile, KeepsALinkAndThePermissions) {
  TemporaryFolder folder;
  const fs::path file = folder.write("real", "old");
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file, private_file);
  fs::create_symlink(file, folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(file_content(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), private_file);
  EXPECT_THAT(refusal([&] { check_writable(folder / "absent/out"); }), HasSubstr("folder does not exist"));
  EXPECT_THAT(refusal([&] { check_writable(folder.path()); }), HasSubstr("this is a folder"));
}

#endif

TEST(Wrist, TheRadiusLiesWhereTheConventionsSay) {
  SKIP_WITHOUT_REAL_DATA();
  const Trial trial = load_trial(real_data("wrist/wrist.cfg"), {});
  EXPECT_LT(norm(trial.bones[0].centre - Vec3{10.75, 19.34, -31.48}), 0.01);
  const Vec3 centre = *read_tracks(real_data("wrist/reference.tra"))[0][0] * trial.bones[0].centre;
  for (const auto& [camera, x, y] : {std::tuple(0, 912.4, 1328.6), {1, 588.0, 1332.2}}) {
    EXPECT_NEAR(project(trial.views[camera].camera, centre).x, x, 0.06);
    EXPECT_NEAR(project(trial.views[camera].camera, centre).y, y, 0.06);
  }
}

}  // namespace
}  // namespace bonetrack::test
