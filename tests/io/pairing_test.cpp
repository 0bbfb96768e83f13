// The order of a folder's images, and which image of each camera belongs to which frame.

#include "libtracker/io/video/pairing.h"

#include <fmt/core.h>

#include "libtracker/io/images/image_file.h"
#include "libtracker/io/images/time_stamps.h"
#include "libtracker/workflows/view_loader.h"
#include "tests/io/examples.h"

namespace bonetrack::test {
namespace {

namespace fs = std::filesystem;
using Numbers = std::vector<std::int64_t>;
using Images = std::vector<std::vector<int>>;
constexpr int kGap = PairedImages::kMissing;

class Series : public testing::Test {
 protected:
  /// Image n of `names` is the pattern n.
  Recording open(const std::vector<std::string>& names, NameDash dash = NameDash::kAuto) {
    const fs::path place = folder / std::to_string(++folders);
    fs::create_directory(place);
    for (int index = 0; index < std::ssize(names); ++index)
      write_frame(place / (names[index] + ".tif"), patterned_frame(index));
    return open_recording(place, warnings.job, dash);
  }

  void expect_in_order(const std::vector<std::string>& names, const Numbers& numbers,
                       NameDash dash = NameDash::kAuto) {
    SCOPED_TRACE(names.front());
    const Recording recording = open(names, dash);
    ASSERT_EQ(recording.video->frame_count(), std::ssize(names));
    for (int index = 0; index < std::ssize(names); ++index)
      EXPECT_EQ(recording.video->read(index)->bytes, patterned_frame(index).bytes);
    EXPECT_EQ(recording.numbers, numbers);
  }

  TemporaryFolder folder;
  Warnings warnings;
  int folders = 0;
};

TEST_F(Series, NegativeNumbersAreInOrderOfTime) {
  expect_in_order({"Img-000003", "Img-000002", "Img-000001", "Img000000", "Img000001", "Img000002"},
                  {-3, -2, -1, 0, 1, 2});
  expect_in_order({"Img-00001", "Img000000", "Img000001", "Img000002"}, {-1, 0, 1, 2});
  expect_in_order({"c2_-10", "c2_-5", "c2_0"}, {-10, -5, 0});
  expect_in_order({"a-2 b", "a-1 b", "a+0 b", "a+1 b"}, {-2, -1, 0, 1});
  expect_in_order({"run--2", "run--1", "run-0", "run-1"}, {-2, -1, 0, 1});
  expect_in_order({"-2", "-1", "1", "2"}, {-2, -1, 1, 2});
  EXPECT_THAT(warnings.all, IsEmpty());
}

TEST_F(Series, ADashThatOnlyDividesCountsUpwards) {
  expect_in_order({"run-0001", "run-0002", "run-0003"}, {1, 2, 3});
  expect_in_order({"Img-000000", "Img-000001"}, {0, 1});
  expect_in_order({"2024-05-01-0009", "2024-05-01-0010"}, {9, 10});
  expect_in_order({"run_-1", "run_-2"}, {1, 2}, NameDash::kSeparator);
  EXPECT_THAT(warnings.all, IsEmpty());
  EXPECT_EQ(open({"run-1", "run-2", "run-3", "run7"}).numbers, (Numbers{1, 2, 3}));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("left out 1 of 4")));
}

TEST_F(Series, ImagesThatAllPrecedeTheTriggerGetANoteOrAreStated) {
  expect_in_order({"run-0003", "run-0002"}, {-3, -2}, NameDash::kMinus);
  EXPECT_THAT(warnings.all, IsEmpty());
  expect_in_order({"Img-000012", "Img-000011"}, {-12, -11});
  expect_in_order({"cam1_-12", "cam1_-11"}, {-12, -11});
  EXPECT_THAT(warnings.all, AllOf(testing::SizeIs(2), testing::Each(HasSubstr("--name-dash separator"))));
}

TEST_F(Series, TwoFilesOfOneNumberAreRefused) {
  EXPECT_THAT(refusal([&] { open({"f1", "f2", "f02", "f3"}); }),
              HasSubstr("f02.tif and f2.tif have the same number"));
}

TEST_F(Series, AClockBeforeTheCounterIsPassedOver) {
  expect_in_order({"i_120058_2", "i_120059_3", "i_120059_5", "i_120100_6"}, {2, 3, 5, 6});
  expect_in_order({"i_1000_1", "i_1033_2", "i_1100_4", "i_1134_5"}, {1, 2, 4, 5});
}

TEST_F(Series, SignsInOneCameraAlignOnlyRecordingsOfUnequalLength) {
  const CameraRecording first{"a", open({"Img-000001", "Img000000", "Img000001", "Img000002"})};
  const auto paired_with = [&](const std::vector<std::string>& names) {
    return pair_images(std::vector{first, {"b", open(names)}}, Pairing::kAuto, warnings.job)[0].images;
  };
  EXPECT_THAT(paired_with({"b1", "b2", "b3", "b4"}), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("paired by position")));
  EXPECT_THAT(paired_with({"b1", "b2"}), ElementsAre(2, 3));
}

TEST_F(Series, APhotronStartFrameOutlastsAMissingImage) {
  const auto with_header = [&](const std::vector<std::string>& names) {
    open(names);
    folder.write(fmt::format("{}/a.cih", folders),
                 "Record Rate(fps) : 500\nTotal Frame : 5\nStart Frame : -2\n");
    return open_recording(folder / std::to_string(folders), warnings.job);
  };
  EXPECT_EQ(with_header({"a1", "a2", "a4", "a5"}).numbers, (Numbers{-2, -1, 1, 2}));
  EXPECT_EQ(with_header({"a1", "a3", "a5"}).video->frame_rate(), 250);
  EXPECT_THAT(warnings.all, IsEmpty());
  EXPECT_EQ(with_header({"a2", "a3", "a4", "a5"}).numbering, Numbering::kOwnCount);
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("Start Frame cannot align")));
}

class Pairs : public testing::Test {
 protected:
  static CameraRecording camera(Numbers numbers, Numbering numbering = Numbering::kOwnCount, int offset = 0) {
    std::vector<Frame> frames;
    for (int index = 0; index < std::ssize(numbers); ++index) frames.push_back(patterned_frame(index));
    return {"cam",
            {.video = video_in_memory(frames), .numbers = std::move(numbers), .numbering = numbering},
            offset};
  }

  Images pair(const std::vector<CameraRecording>& cameras, Pairing pairing = Pairing::kAuto) {
    warnings.all.clear();
    Images images;
    for (const PairedImages& own : pair_images(cameras, pairing, warnings.job)) images.push_back(own.images);
    return images;
  }

  Warnings warnings;
};

TEST_F(Pairs, WholeRecordingsPairByPositionWhateverTheirNumbers) {
  for (const auto& [first, second] :
       std::vector<std::pair<Numbers, Numbers>>{{{2, 99, 158}, {2, 99, 158}},
                                                {{96, 100, 104}, {618, 622, 626}},
                                                {{0, 1, 2}, {10, 12, 14}},
                                                {{1, 2, 4}, {10, 37, 99}}}) {
    EXPECT_EQ(pair({camera(first), camera(second)}), (Images{{0, 1, 2}, {0, 1, 2}}));
  }
  EXPECT_EQ(pair({camera({2, 99, 158})}), (Images{{0, 1, 2}}));
  EXPECT_THAT(warnings.all, IsEmpty());
}

TEST_F(Pairs, AMissingImageIsNamedAndKeepsItsFrame) {
  const std::vector cameras{camera({96, 100, 104, 108, 112}), camera({618, 622, 630, 634})};
  EXPECT_EQ(pair(cameras), (Images{{0, 1, 2, 3, 4}, {0, 1, kGap, 2, 3}}));
  EXPECT_THAT(warnings.all, ElementsAre(AllOf(HasSubstr("image 626 is missing"), HasSubstr("as frame 2"))));
  const auto video = paired_video(cameras[1], pair_images(cameras, Pairing::kAuto, {})[1]);
  EXPECT_THAT(refusal([&] { return video->read(2); }), HasSubstr("number 626 is missing"));
  EXPECT_EQ(video->read(3)->bytes, patterned_frame(2).bytes);
  EXPECT_THAT(video->decisions().missing_frames, ElementsAre(2));
  EXPECT_EQ(pair(cameras, Pairing::kPosition), (Images{{0, 1, 2, 3, 4}, {0, 1, 2, 3}}));
  EXPECT_THAT(warnings.all, IsEmpty());
}

TEST_F(Pairs, GapsAreKeptInEachCameraAndInALoneOne) {
  EXPECT_EQ(pair({camera({0, 2, 3, 4, 5}), camera({10, 11, 12, 15, 16})}),
            (Images{{0, kGap, 1, 2, 3, 4}, {0, 1, 2, kGap, kGap, 3, 4}}));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("image 1 is"), HasSubstr("images 13 to 14 are")));
  EXPECT_EQ(pair({camera({0, 1, 3, 4})}), (Images{{0, 1, kGap, 2, 3}}));
  EXPECT_EQ(pair({camera({2, 99, 158}), camera({2, 158})}), (Images{{0, 1, 2}, {0, kGap, 1}}));
  EXPECT_EQ(pair({camera({0, 1, 2, 3}), camera({7, 9, 10}, Numbering::kOwnCount, 2)}),
            (Images{{0, 1, 2, 3}, {1, 2}}));
}

TEST_F(Pairs, AJumpInEveryCameraIsNamedButMovesNoFrame) {
  const std::vector cameras{camera({0, 1, 2, 4}), camera({0, 1, 2, 4})};
  EXPECT_EQ(pair(cameras), (Images{{0, 1, 2, 3}, {0, 1, 2, 3}}));
  EXPECT_THAT(warnings.all, AllOf(testing::SizeIs(2), testing::Each(HasSubstr("jump from 2 to 4"))));
  EXPECT_EQ(pair(cameras, Pairing::kNumber), (Images{{0, 1, 2, kGap, 3}, {0, 1, 2, kGap, 3}}));
  // The digits of a clock.
  EXPECT_EQ(pair({camera({120057, 120058, 120059, 120100})}), (Images{{0, 1, 2, 3}}));
}

TEST_F(Pairs, ALaterFirstImageIsNamedAndCanBePairedByNumber) {
  const std::vector cameras{camera({0, 1, 2, 3}), camera({1, 2, 3})};
  EXPECT_EQ(pair(cameras), (Images{{0, 1, 2, 3}, {0, 1, 2}}));
  EXPECT_THAT(warnings.all, ElementsAre(AllOf(HasSubstr("image 0 of camera 0 is paired with image 1"),
                                              HasSubstr("--pairing number"))));
  EXPECT_EQ(pair(cameras, Pairing::kNumber), (Images{{1, 2, 3}, {0, 1, 2}}));
  EXPECT_THAT(refusal([&] { pair({camera({0, 1}), camera({5, 6})}, Pairing::kNumber); }),
              HasSubstr("no image number in common"));
}

TEST_F(Pairs, NumbersFromATriggerAlignTheCamerasUnlessTheUserHas) {
  const auto both = [](int first_offset, int second_offset) {
    return std::vector{camera({-3, -2, -1, 0}, Numbering::kFromTrigger, first_offset),
                       camera({-1, 0, 1}, Numbering::kFromTrigger, second_offset)};
  };
  EXPECT_EQ(pair(both(0, 0)), (Images{{2, 3}, {0, 1, 2}}));
  EXPECT_THAT(warnings.all, ElementsAre(AllOf(HasSubstr("images -3, -1"), HasSubstr("aligned"))));
  EXPECT_EQ(pair(both(1, 1)), (Images{{3}, {1, 2}}));
  EXPECT_EQ(pair(both(2, 0)), (Images{{2, 3}, {0, 1, 2}}));
  EXPECT_THAT(warnings.all, IsEmpty());
  EXPECT_EQ(pair(both(1, 0)), (Images{{1, 2, 3}, {0, 1, 2}}));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("pair images -2, -1")));
  EXPECT_EQ(pair({camera({0, 1}, Numbering::kFromTrigger), camera({5, 6}, Numbering::kFromTrigger)}),
            (Images{{0, 1}, {0, 1}}));
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("share no image")));
}

TEST(TimeStamps, ADroppedImageIsToldFromRounding) {
  EXPECT_EQ(numbers_from_times(std::vector{0.0, 1.0, 3.0, 4.0}, 0), (Numbers{0, 1, 3, 4}));
  EXPECT_EQ(numbers_from_times(std::vector{0.0, 3.0, 7.0, 10.0, 20.0}, 1), (Numbers{0, 1, 2, 3, 6}));
  // 750 frames a second, in whole milliseconds.
  EXPECT_EQ(numbers_from_times(std::vector{0.0, 1.0, 3.0, 4.0, 5.0, 7.0, 8.0}, 1),
            (Numbers{0, 1, 2, 3, 4, 5, 6}));
}

}  // namespace
}  // namespace bonetrack::test
