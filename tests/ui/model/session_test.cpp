#include "libtracker/base/error.h"
#include "libtracker/io/project/batch_file.h"
#include "tests/ui/faulty_device.h"
#include "tests/ui/model/desk.h"
#include "ui/model/exchange.h"
#include "ui/model/key_edits.h"
#include "ui/model/results.h"
#include "ui/model/tracking.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(Files, AProjectKeepsEverythingAndOpensWithoutItsVideos) {
  const test::Example example(2, 3, 220);
  const fs::path file = example.folder / "work.bonetrack";
  Desk desk;
  Document& document = desk.document;
  desk.open(example.cfg, example.poses);
  document.set_bone(1);
  document.set_frame(2);
  toggle_key_locks(document);
  set_pivot(document, Pose{.translation = {1, 2, 3}});
  document.edit("Set Up", kSetup, [](Content& content) {
    content.project.bones[0].shown = content.project.bones[0].tracked = false;
    content.project.bones[0].colour = {0.25, 0.5, 1};
    content.project.cameras[1].filters.drr_filters = {SobelFilter{2, 0.25}};
    content.own_track(0).set_quality(1, {0.5, PoseError{0.25, 1.5}, "a \"jump\""});
  });
  document.change_view([](ViewState& view) { view.cameras[1].zoom = 3; });
  save_document(desk.session, {file});
  desk.finish();
  EXPECT_FALSE(document.is_modified());
  const Project saved = document.project();

  fs::create_directory(example.folder / "moved");
  fs::rename(example.folder / "cam2", example.folder / "moved/cam2");
  desk.open(file);
  EXPECT_FALSE(document.has_media());
  EXPECT_TRUE(document.track(1).has_key(2));
  relink_trial(desk.session, example.folder / "moved");
  desk.finish();
  ASSERT_TRUE(document.has_media());
  const Project reopened = document.project();
  EXPECT_EQ(reopened.bones, saved.bones);
  EXPECT_EQ(reopened.window, saved.window);
  EXPECT_EQ(reopened.cameras[1].filters, saved.cameras[1].filters);
  EXPECT_EQ(reopened.tracks.at(0), saved.tracks[0]);
  EXPECT_TRUE(pose_error(document.pose(1, 2), *example.truth[1][2], {}).within(1e-6, 1e-4));
}

TEST(Files, AFailedOpenOrSaveSaysWhyAndLosesNothing) {
  test::TemporaryFolder folder;
  Desk desk;
  desk.document.open(trial_in_memory(1, 3));
  insert_key(desk.document);
  desk.open(folder.write("broken.bonetrack", "{\"format\": "));
  EXPECT_THAT(desk.notices.back().text, HasSubstr("broken.bonetrack"));
  save_document(desk.session, {folder / "broken.bonetrack/inside.bonetrack", [] { FAIL(); }});
  desk.finish();
  EXPECT_THAT(desk.notices.back().text, HasSubstr("Not saved"));
  EXPECT_TRUE(desk.document.is_modified());
  EXPECT_TRUE(desk.document.track(0).has_key(0));
}

TEST(Files, EveryExportWritesWhatItPromises) {
  const test::Example example(2, 3, 220);
  const fs::path& folder = example.folder.path();
  Desk desk;
  Session& session = desk.session;
  desk.open(example.cfg, example.poses);
  const auto written = [&](const char* name) {
    desk.finish();
    return test::file_content(folder / name);
  };
  export_tracks(session, folder / "one.tra",
                {.format = {.layout = "six", .unit = "cm"}, .current_bone_only = true});
  desk.finish();
  const Tracks one = read_tracks(folder / "one.tra", {LengthUnit::kCentimetre});
  ASSERT_EQ(one.size(), 1);
  EXPECT_TRUE(pose_error(*one[0][2], *example.truth[0][2], {}).within(1e-6, 1e-4));
  export_costs(session, folder / "costs.csv", Cost::kAuto);
  EXPECT_EQ(std::ranges::count(written("costs.csv"), '\n'), 1 + 3 * 2 * 2);
  export_images(session, folder / "images", {.image = "drr"});
  EXPECT_THAT(written("images/drr_camera1_00002.png"), HasSubstr("PNG"));
  export_images(session, folder / "images", {.image = "overlay"});
  EXPECT_THAT(written("images/overlay_camera0_00001.png"), HasSubstr("PNG"));
  export_batch(session, folder / "batch.xml", {});
  const BatchTrial entry = parse_batch(read_text(folder / "batch.xml"), {}).trials.at(0);
  EXPECT_EQ(load_trial(entry.trial, {}).bones.size(), 2);
  EXPECT_EQ(read_tracks(entry.start).size(), 2);
  EXPECT_NO_THROW(export_batch(session, folder / "again.xml", {}));
  desk.document.edit("Filter", kSetup,
                     [](Content& content) { content.project.cameras[1].filters.ray_caster.cutoff = 0.5; });
  EXPECT_THROW(export_batch(session, folder / "other.xml", {}), InputError) << "cam2.vie would be lost";
  export_report(session, folder / "report.html");
  EXPECT_THAT(written("report.html"), HasSubstr("ulna"));
  set_frame_rate(desk.document, 100);
  export_motion(session, folder / "bones.glb");
  EXPECT_THAT(written("bones.glb"), testing::StartsWith("glTF"));
  export_motion(session, folder / "bones.mot");
  EXPECT_THAT(written("bones.mot"), HasSubstr("endheader"));
}

TEST(Files, NoExportReplacesAnInput) {
  const test::Example example(2, 3, 220);
  Desk desk;
  desk.open(example.cfg, example.poses);
  const CameraSource camera = desk.document.project().cameras[0];
  const std::string calibration = test::file_content(camera.calibration);
  for (const std::function<void()>& attempt : std::vector<std::function<void()>>{
           [&] { export_tracks(desk.session, camera.calibration, {}); },
           [&] { export_tracks(desk.session, example.cfg, {}); },
           [&] { export_costs(desk.session, camera.calibration, Cost::kAuto); },
           [&] { export_report(desk.session, camera.calibration); },
           [&] { export_images(desk.session, camera.video, {}); }}) {
    desk.notices.clear();
    attempt();
    desk.finish();
    ASSERT_EQ(desk.notices.size(), 1);
    EXPECT_THAT(desk.notices[0].text, HasSubstr("name another"));
  }
  EXPECT_EQ(test::file_content(camera.calibration), calibration);
}

TEST(Files, FlagsComeWithAProjectsTrackAndFormatsWithoutThemWarn) {
  const test::Example example(2, 3, 220);
  const fs::path other = example.folder / "other.bonetrack";
  Desk desk;
  desk.open(example.cfg, example.poses);
  desk.document.edit("Flag", kPoses, [](Content& content) {
    content.project.frame_rate = 100;
    content.own_track(1).set_quality(2, {.flag = "poor fit"});
  });
  save_document(desk.session, {other});
  desk.finish();
  desk.open(example.cfg, other);
  EXPECT_EQ(desk.document.track(1).at(2).quality.flag, "poor fit");
  set_frame_rate(desk.document, 100);
  desk.notices.clear();
  export_tracks(desk.session, example.folder / "out.tra", {});
  export_motion(desk.session, example.folder / "out.mot");
  desk.finish();
  export_batch(desk.session, example.folder / "out.xml", {});
  EXPECT_THAT(desk.notices,
              testing::Contains(testing::Field(&Notice::text, HasSubstr("cannot hold flags"))).Times(3));
}

/// One bone, with a key in the first frame alone.
class TrackingRun : public testing::Test {
 protected:
  static constexpr int kFrames = 5;

  TrackingRun() {
    desk.open(example.cfg);
    set_pose(document, *example.truth[0][0], "Place Bone");
  }
  [[nodiscard]] bool is_right(int frame) const {
    return document.track(0).has_key(frame) &&
           pose_error(document.pose(0, frame), *example.truth[0][frame], document.trial().bones[0].centre)
               .within();
  }

  test::Example example{1, kFrames, 440};
  std::atomic<bool> broken = false;
  Desk desk{test::faulty_devices(broken)};
  Document& document = desk.document;
};

TEST_F(TrackingRun, ShowsPosesAsTheyComeSparesLockedKeysAndIsOneStep) {
  toggle_key_locks(document);
  document.edit("Hide", kSetup, [](Content& content) { content.project.bones[0].shown = false; });
  const Tracks before = document.tracks();
  track_everything(desk.session);
  EXPECT_THROW(insert_key(document), InputError);
  desk.run_until([&] { return document.track(0).has_key(1); });
  EXPECT_TRUE(document.is_tracking());
  EXPECT_TRUE(document.project().tracks[0].bone(0).has_key(1)) << "an autosave would hold it";
  EXPECT_TRUE(document.project().tracks[0].bone(0).is_suspect(1)) << "nothing has judged it yet";
  desk.finish();
  for (int frame = 0; frame < kFrames; ++frame) EXPECT_TRUE(is_right(frame)) << frame;
  EXPECT_EQ(document.track(0).poses()[0], before[0][0]);
  document.undo();
  EXPECT_EQ(document.tracks(), before);
}

TEST_F(TrackingRun, ACorrectionTracksTheSuspectStretchAgainAndNoMore) {
  Track wrong = example.truth[0];
  for (const int frame : {1, 3}) wrong[frame]->translation.x += 60;
  wrong[2]->translation.x += 2;
  import_tracks(document, {NamedTrack::of_poses("", {wrong})}, "", {});
  document.edit("Flag", kPoses, [](Content& content) {
    for (const int frame : {1, 3}) content.own_track(0).set_quality(frame, {.flag = "poor fit"});
  });
  document.set_frame(2);
  track_frame(desk.session, {});
  desk.finish();
  for (const int frame : {1, 2, 3}) EXPECT_TRUE(is_right(frame)) << frame;
  for (const int frame : {0, 4}) EXPECT_EQ(document.track(0).poses()[frame], wrong[frame]);
}

TEST_F(TrackingRun, GoesOnWithTheCpuWhenTheDeviceFails) {
  broken = true;
  track_everything(desk.session);
  desk.finish();
  const Notice notice = desk.notices.back();
  EXPECT_THAT(notice.text, HasSubstr("fell off the bus"));
  EXPECT_TRUE(is_right(0));
  notice.accept();
  desk.finish();
  EXPECT_EQ(desk.session.device_choice().backend, gpu::Backend::kCpu);
  for (int frame = 0; frame < kFrames; ++frame) EXPECT_TRUE(is_right(frame)) << frame;
}

}  // namespace
}  // namespace bonetrack::ui
