#include <gmock/gmock.h>

#include "libtracker/base/random.h"
#include "libtracker/scene/project_merge.h"

namespace bonetrack {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

PoseRecord at(double x, const std::string& flag = "", bool locked = false) {
  return {Pose{.translation = {x, 0, 0}}, {.flag = flag}, locked};
}

NamedTrack track_of(const std::vector<PoseRecord>& records, const std::string& name = "") {
  BoneTrack bone;
  for (int frame = 0; frame < std::ssize(records); ++frame) bone.set(frame, records[frame]);
  return {name, {bone}};
}

TEST(Merge, ReplacesOnlyUnlockedPosesThatTheResultHas) {
  NamedTrack track = track_of({at(0), at(1, "poor"), at(2, "", true), at(3, "poor")});
  EXPECT_EQ(merge(track, {track_of({{}, at(11), at(12), {}, at(14, "new")})}), 1);
  EXPECT_EQ(track, track_of({at(0), at(11), at(2, "", true), at(3, "poor"), at(14, "new")}));
}

TEST(Merge, AFailureFlagsThePoseThatIsThere) {
  NamedTrack track = track_of({at(0)});
  const PoseRecord lost{.quality = {.flag = "not found"}};
  merge(track, {track_of({lost, lost})});
  EXPECT_EQ(track, track_of({at(0, "not found"), lost}));
}

TEST(Merge, APoseThatComesBackKeepsItsFlagUnlessItWasJudged) {
  NamedTrack track = track_of({at(0, "poor"), at(1, "poor")});
  PoseRecord judged = at(1);
  judged.quality.cost = 0.5;
  merge(track, {track_of({at(1e-5), judged})});
  EXPECT_EQ(track, track_of({at(1e-5, "poor"), judged}));
}

TEST(Merge, TheBackgroundOnlyFillsAndARedoneStretchIsEmptiedFirst) {
  NamedTrack track = track_of({at(0), at(1), at(2, "", true), {}});
  merge(track, {.background = track_of({at(10), {}, at(12), at(13)}), .redone = {{0, 1, 2}}});
  EXPECT_EQ(track, track_of({at(0), {}, at(2, "", true), at(13)}));
}

TEST(Merge, ALockedKeyTakesAJudgementOfItselfAlone) {
  NamedTrack track = track_of({at(0, "", true), at(1, "", true)});
  merge(track, {track_of({at(0, "poor"), at(5, "poor")})});
  EXPECT_EQ(track, track_of({at(0, "poor", true), at(1, "", true)}));
}

TEST(NamedTrack, ACopyDoesNotSeeLaterEdits) {
  NamedTrack track = track_of({at(0)});
  const NamedTrack copy = track;
  track.edit(0).set_locked(0, true);
  EXPECT_FALSE(copy.bone(0).is_locked(0));
}

Project project_of(const std::vector<PoseRecord>& records) {
  return {.cameras = {{.video = "a"}, {.video = "b"}},
          .bones = {{.name = "radius", .file = "radius.tif"}},
          .tracks = {track_of(records, "Main")},
          .current_track = "Main",
          .inputs = {{{0, {{"video", "1"}}}, {0, {{"video", "2"}}}}, {{{"file", "3"}}}}};
}

TEST(ProjectMerge, RandomEditsOfDifferentFramesAllCount) {
  for (int seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const auto any = [&] {
      return random.uniform() < 0.3 ? PoseRecord{} : at(random.uniform(), "", random.uniform() < 0.3);
    };
    std::array<std::vector<PoseRecord>, 4> sides;  // The base, ours, theirs, and both.
    for (int frame = 0; frame < 12; ++frame) {
      const PoseRecord old = any();
      const PoseRecord changed = old.locked ? old : any();
      const std::size_t editor = 1 + random.bits() % 2;
      for (std::size_t side = 0; side < 4; ++side)
        sides[side].push_back(side == editor || side == 3 ? changed : old);
    }
    const MergedProject merged =
        merge_projects(project_of(sides[0]), project_of(sides[1]), project_of(sides[2]), Side::kOurs);
    EXPECT_EQ(merged.project, project_of(sides[3]));
    EXPECT_THAT(merged.conflicts, IsEmpty());
  }
}

TEST(ProjectMerge, AConflictGoesToTheLockedKeyOrThePreferredSide) {
  const Project base = project_of({at(0), at(0), at(0)});
  const Project ours = project_of({at(1), at(1, "", true), at(1)});
  const Project theirs = project_of({at(2), at(2), at(2, "", true)});
  for (const Side side : {Side::kOurs, Side::kTheirs}) {
    const MergedProject merged = merge_projects(base, ours, theirs, side);
    EXPECT_EQ(merged.project,
              project_of({at(side == Side::kOurs ? 1 : 2), at(1, "", true), at(2, "", true)}));
    EXPECT_THAT(merged.conflicts, ElementsAre("3 poses of radius in the track 'Main'"));
  }
}

TEST(ProjectMerge, SettingsBonesAndTracksOfBothSidesAreKept) {
  Project base = project_of({at(0)});
  base.tracks.push_back(track_of({at(5)}, "old"));
  Project ours = base;
  Project theirs = base;
  ours.bones[0].name = "left radius";
  ours.tracks = {track_of({at(7)}, "old"), track_of({at(1)}, "ours")};
  theirs.bones[0].shown = false;
  theirs.bones.push_back({.name = "ulna"});
  theirs.frame_rate = 250;
  theirs.tracks[1] = track_of({at(2)}, "theirs");
  const auto [merged, conflicts] = merge_projects(base, ours, theirs, Side::kOurs);
  EXPECT_THAT(conflicts, IsEmpty());
  EXPECT_THAT(bone_names(merged), ElementsAre("left radius", "ulna"));
  EXPECT_FALSE(merged.bones[0].shown);
  EXPECT_EQ(merged.frame_rate, 250);
  EXPECT_THAT(merged.tracks, ElementsAre(ours.tracks[0], ours.tracks[1], theirs.tracks[1]));
}

TEST(ProjectMerge, OurNewPosesFollowTheirChangeOfInputs) {
  const Project base = project_of({at(0), at(1)});
  const Project ours = project_of({at(0), at(1), at(2)});
  Project theirs = base;
  for (const int camera : {0, 1})
    theirs.cameras[camera].frame_offset = theirs.inputs.cameras[camera].frame_offset = 1;
  follow(change_between(base.inputs, theirs.inputs), theirs.tracks[0]);
  const BoneTrack moved = merge_projects(base, ours, theirs, Side::kOurs).project.tracks[0].bone(0);
  EXPECT_THAT((std::array{moved.at(-1), moved.at(0), moved.at(1), moved.at(2)}),
              ElementsAre(at(0), at(1), at(2), PoseRecord{}));

  theirs = base;
  theirs.inputs.bones[0]["file"] = "4";
  follow(change_between(base.inputs, theirs.inputs), theirs.tracks[0]);
  const MergedProject merged = merge_projects(base, ours, theirs, Side::kOurs);
  EXPECT_THAT(merged.conflicts, IsEmpty());
  EXPECT_THAT(merged.project.tracks[0].bone(0).at(2).quality.flag, HasSubstr("the bone's file has changed"));
}

TEST(ProjectMerge, AFileThatHasLostATrackOrALockedKeyIsAConflict) {
  const Project base = project_of({at(0, "", true)});
  Project emptied = base;
  emptied.tracks.clear();
  for (const Project& theirs : {emptied, project_of({at(1)})}) {
    const MergedProject merged = merge_projects(base, base, theirs, Side::kOurs);
    EXPECT_EQ(merged.project, base);
    EXPECT_EQ(merged.conflicts.size(), 1U);
    EXPECT_EQ(merge_projects(base, base, theirs, Side::kTheirs).project.tracks, theirs.tracks);
  }
}

TEST(ProjectMerge, AnotherProjectIsOneConflict) {
  const Project base = project_of({at(0)});
  Project theirs = base;
  theirs.bones[0] = {.name = "femur", .file = "femur.tif"};
  const MergedProject merged = merge_projects(base, project_of({at(1)}), theirs, Side::kOurs);
  EXPECT_EQ(merged.project, project_of({at(1)}));
  EXPECT_EQ(merged.conflicts.size(), 1U);
}

}  // namespace
}  // namespace bonetrack
