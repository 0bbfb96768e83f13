// Several bones at once: where they start, their groups, and what is done to all that are selected.

#include "libtracker/base/error.h"
#include "libtracker/scene/track_inputs.h"
#include "tests/ui/model/desk.h"
#include "ui/model/bone_groups.h"
#include "ui/model/key_edits.h"
#include "ui/model/picture.h"

namespace bonetrack::ui {
namespace {

using testing::ElementsAre;

/// Bones 0 to 2 lay in a row in one CT, 100 mm apart. Bone 3 is of none.
class Skeletons : public testing::Test {
 protected:
  Skeletons() {
    for (int bone = 0; bone < 3; ++bone) {
      Bone& own = loaded.trial.bones[bone];
      own.bone_from_ct = Pose{.translation = own.centre} * inverse(in_ct(bone));
    }
    document.open(loaded);
  }

  static Pose in_ct(int bone) { return pose_from_six({0, 0, 100.0 * bone, 25.0 * bone, 0, 10}); }
  [[nodiscard]] Pose relative(int bone, int to, int frame = 0) const {
    return inverse(document.pose(to, frame)) * document.pose(bone, frame);
  }
  [[nodiscard]] Pose as_scanned(int bone, int to) const {
    return *loaded.trial.bones[to].bone_from_ct * inverse(*loaded.trial.bones[bone].bone_from_ct);
  }
  static bool is_same(const Pose& a, const Pose& b) { return pose_error(a, b, {}).within(1e-6, 1e-4); }
  void drag() {
    apply_tool(document, document.pose(document.bone(), document.frame()), document.pivot(document.bone()),
               {{5, -7, 3}, {0.3, 0.1, -0.4}}, 0);
  }
  [[nodiscard]] std::vector<int> shown() const {
    std::vector<int> bones;
    for (const ShownBone& one : shown_bones(document)) bones.push_back(one.bone);
    std::ranges::sort(bones);
    return bones;
  }

  Loaded loaded = trial_in_memory(4, 8);
  Document document;
};

TEST_F(Skeletons, BonesOfOneCtStartAsTheyLayInIt) {
  for (const int bone : {1, 2}) EXPECT_TRUE(is_same(relative(bone, 0), as_scanned(bone, 0)));
  for (const int bone : {1, 3})
    EXPECT_LT(norm(document.pose(bone, 0) * document.trial().bones[bone].centre - document.focus()), 1e-6);
}

TEST_F(Skeletons, AStoredArrangementTakesThePlaceOfTheCts) {
  const Pose bent = pose_from_six({10, 20, 30, 0, 70, 0});
  document.edit("Arrange", kSetup, [&](Content& content) {
    content.project.bones[0].arrangement = Pose{};
    content.project.bones[1].arrangement = bent;
    content.project.bones[3].arrangement = inverse(bent);
  });
  EXPECT_TRUE(is_same(relative(1, 0), bent));
  EXPECT_TRUE(is_same(relative(3, 0), inverse(bent)));
  EXPECT_TRUE(is_same(relative(2, 0), as_scanned(2, 0)));
  select_all_bones(document);
  drag();
  EXPECT_TRUE(document.is_placed(3)) << "no CT ties it to the others, so the tracker needs its key";
}

TEST_F(Skeletons, BonesWithNoKeysFollowTheNearestOfTheirBody) {
  const Pose stranger = document.pose(3, 0);
  drag();
  EXPECT_TRUE(is_same(relative(2, 0), as_scanned(2, 0)));
  EXPECT_EQ(document.pose(3, 0), stranger);
  const Pose first = document.pose(0, 0);
  document.set_bone(1);
  drag();
  EXPECT_EQ(document.pose(0, 0), first);
  EXPECT_TRUE(is_same(relative(2, 1), as_scanned(2, 1)));
  EXPECT_FALSE(document.is_placed(2));
}

TEST_F(Skeletons, SelectedBonesMoveAsOneInOneStepAndLockedOnesStay) {
  select_all_bones(document);
  const Pose apart = relative(3, 0);
  drag();
  EXPECT_TRUE(is_same(relative(3, 0), apart));
  EXPECT_FALSE(document.is_placed(1)) << "it follows, and the tracker is to find its own pose";
  insert_key(document);
  ASSERT_TRUE(document.is_placed(1));
  set_switch(document, {2}, &BoneSource::locked, true, "Lock");
  const Tracks before = document.tracks();
  drag();
  EXPECT_FALSE(is_same(document.pose(1, 0), *before[1][0]));
  EXPECT_TRUE(is_same(relative(1, 0), as_scanned(1, 0)));
  EXPECT_TRUE(is_same(relative(3, 0), apart));
  EXPECT_EQ(document.pose(2, 0), *before[2][0]);
  document.undo();
  EXPECT_EQ(document.tracks(), before);
  EXPECT_THAT(document.selected_bones(), ElementsAre(0, 1, 2, 3));
  delete_keys(document);
  for (int bone = 0; bone < 4; ++bone) EXPECT_EQ(document.is_placed(bone), bone == 2);
}

TEST_F(Skeletons, AGroupIsListedTogetherFoldedAndShownAlone) {
  const auto listed = [&] {
    std::vector<std::string> names;
    for (const BoneRow& row : bone_rows(document)) {
      if (!row.is_member || !row.is_folded) names.push_back(row.name);
    }
    return names;
  };
  document.select_bones({1, 3});
  group_selected(document, "hand");
  EXPECT_THAT(listed(), ElementsAre("radius", "hand", "ulna", "carpal", "metacarpal"));
  EXPECT_EQ(selection_name(document), "hand");
  document.set_bone(3);
  fold_group(document, "hand", true);
  EXPECT_THAT(listed(), ElementsAre("radius", "hand", "metacarpal"));
  EXPECT_THAT(restore_view(document.project().window, 2).folded_groups, ElementsAre("hand"));

  const int revision = document.revision();
  document.show_alone(true);
  document.set_bone(1);
  EXPECT_THAT(shown(), ElementsAre(1, 3));
  EXPECT_THAT(listed(), testing::Contains("ulna")) << "the group opens for its selected bone";
  document.set_bone(2);
  EXPECT_THAT(shown(), ElementsAre(2));
  document.show_alone(false);
  EXPECT_THAT(shown(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(document.revision(), revision);
}

TEST_F(Skeletons, AnAcceptedPoseStaysSoUntilItOrAnInputChanges) {
  const Pose pose = document.pose(0, 0);
  const auto judged = [&](const PoseQuality& quality) {
    BoneTrack track;
    for (const int frame : {2, 3, 4}) track.set(frame, {pose, quality});
    document.edit("Judge", kPoses,
                  [&](Content& content) { store_track(content.project, "Main", {{"", {track, track}}}); });
  };
  judged({.cost = 0.5, .flag = "poor fit"});
  EXPECT_EQ(next_suspect(document, -1, true)->frame, 2);
  document.set_frame(3);
  accept_stretch(document);
  EXPECT_EQ(suspect_count(document), 3) << "the other bone's";
  EXPECT_THROW(accept_keys(document), InputError);

  judged({.cost = 0.4, .flag = "poor fit"});
  EXPECT_EQ(document.track(0).at(2).quality, (PoseQuality{.cost = 0.4, .accepted = true}));
  NamedTrack followed = document.content().track();
  follow({.of_all = "the video has changed"}, followed);
  EXPECT_TRUE(followed.bone(0).at(2).quality.unchecked());
  EXPECT_FALSE(followed.bone(0).at(2).quality.accepted);
  drag();
  EXPECT_FALSE(document.track(0).at(3).quality.accepted);
  document.undo();
  for (const PoseQuality& news :
       {PoseQuality{.flag = kSetupFlag}, {.flag = "poor fit", .tolerance = {0.5, 1}}}) {
    judged(news);
    EXPECT_EQ(document.track(0).at(2).quality, news);
    document.undo();
  }
}

TEST(Undo, ForgetsSoonerWhereEachStepHoldsManyPoses) {
  Loaded loaded;
  loaded.project.cameras.resize(1);
  loaded.project.bones.resize(30);
  loaded.project.tracks = {NamedTrack::of_poses("long", Tracks(30, Track(2000)))};
  Document document;
  document.open(loaded);
  for (int step = 0; step < 40; ++step) {
    document.edit("Move", kPoses, [](Content& content) {
      for (int bone = 0; bone < 30; ++bone) content.own_track(bone).put(0, Pose{});
    });
  }
  int steps = 0;
  for (; !document.undo_label().empty(); ++steps) document.undo();
  EXPECT_EQ(steps, 2'000'000 / 60'000);
}

TEST(ValueScales, HoldEveryCurveBetweenRoundTicks) {
  for (double width = 0.013; width < 900; width *= 1.17) {
    const std::array<std::array<double, 2>, 3> ranges{
        {{-181.04, width - 181.04}, {7.77, 7.77 + width}, {0, 0}}};
    for (const int ticks : {1, 3}) {
      const ValueScale scale = value_scale(ranges, ticks, 0.01);
      EXPECT_LT(scale.span(), 1.85 * width);
      for (int curve = 0; curve < 3; ++curve) {
        for (const double end : ranges[curve])
          EXPECT_LE(std::abs(end - scale.middles[curve]), scale.span() / 2);
        const double digits = (scale.middles[curve] + scale.step) * std::pow(10, scale.decimals);
        EXPECT_NEAR(digits, std::round(digits), 1e-6);
      }
    }
  }
}

}  // namespace
}  // namespace bonetrack::ui
