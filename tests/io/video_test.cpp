// Image folders and video files. The `ffmpeg` program makes the videos, and decodes them for comparison.

#include <fmt/core.h>

#include <cstdlib>

#include "libtracker/base/parallel.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/workflows/view_loader.h"
#include "tests/io/examples.h"
#include "tests/support/program.h"

namespace bonetrack::test {
namespace {

namespace fs = std::filesystem;

constexpr int kFrames = 40;
constexpr int kWidth = 64;
constexpr int kHeight = 48;

std::string bytes_of(const Frame& frame) {
  return {frame.bytes.begin(), frame.bytes.end()};
}

/// A smooth pattern that drifts, which a lossy codec predicts from frame to frame.
Frame drifting_frame(int index, int white) {
  Frame frame = blank_frame(kWidth, kHeight, white);
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const double wave = std::sin(0.2 * x + 0.11 * index) * std::cos(0.15 * y + 0.07 * index);
      set_sample(frame, y * kWidth + x, static_cast<int>(white * (0.5 + 0.5 * wave)));
    }
  }
  return frame;
}

class Videos : public testing::Test {
 protected:
  void ffmpeg(const std::string& arguments) {
    ASSERT_TRUE(test::run_in_shell(folder.path(), "ffmpeg -nostdin -v error -y " + arguments)) << arguments;
  }

  /// `output` is ffmpeg's options and the name of the file.
  void encode(const std::string& output, int white = 255) {
    std::string raw;
    for (int index = 0; index < kFrames; ++index) raw += bytes_of(drifting_frame(index, white));
    folder.write("raw", raw);
    ffmpeg(fmt::format("-f rawvideo -pix_fmt {} -s {}x{} -r 250 -i raw {}", white == 255 ? "gray" : "gray16",
                       kWidth, kHeight, output));
  }

  Recording open(const std::string& name) { return open_recording(folder / name, warnings.job); }

  TemporaryFolder folder;
  Warnings warnings;
};

TEST_F(Videos, AFolderIsSortedByNumberWithoutItsStrayFiles) {
  for (int index = 0; index < 12; ++index)
    write_frame(folder / fmt::format("Run 3_{}.{}", index + 1, index % 2 == 0 ? "tif" : "TIFF"),
                patterned_frame(index));
  for (const char* name : {"._Run 3_1.tif", ".DS_Store", "Thumbs.db", "notes.txt", "old/Run 3_0.tif"})
    folder.write(name, "junk");
  for (const char* name : {"Run 3_2 - Copy.tif", "preview.tif"})
    write_frame(folder / name, patterned_frame(99));
  const Recording recording = open("");
  ASSERT_EQ(recording.video->frame_count(), 12);
  for (int index = 0; index < 12; ++index)
    EXPECT_EQ(recording.video->read(index)->bytes, patterned_frame(index).bytes);
  EXPECT_THAT(warnings.all, ElementsAre(HasSubstr("left out 2 of 14 images")));
}

TEST_F(Videos, TwoSeriesInOneFolderAreRefused) {
  for (const auto& names :
       {std::array{"left_1", "left_2", "right_1", "right_2"}, {"cam1_1", "cam1_2", "cam2_1", "cam2_2"}}) {
    fs::create_directory(folder / names[0]);
    for (const char* name : names)
      write_frame(folder / fmt::format("{}/{}.tif", names[0], name), patterned_frame(0));
    EXPECT_THAT(refusal([&] { open(names[0]); }), HasSubstr("two series"));
  }
}

TEST_F(Videos, SequencesKeepTheirDepth) {
  for (const auto& [options, white, tolerance] :
       std::vector<std::tuple<std::string, int, int>>{{"%d.png", 255, 0},
                                                      {"%d.png", 65535, 0},
                                                      {"-pix_fmt rgba %d.png", 255, 0},
                                                      {"-pix_fmt rgb48be %d.png", 65535, 256},
                                                      {"-compression_algo deflate %d.tif", 65535, 0},
                                                      {"-pix_fmt rgb24 %d.tif", 255, 0},
                                                      {"-q:v 1 %d.jpg", 255, 8}}) {
    SCOPED_TRACE(options);
    fs::remove_all(folder / "frames");
    fs::create_directory(folder / "frames");
    encode("-frames:v 11 " + replaced(options, "%d", "frames/%d"), white);
    const Recording recording = open("frames");
    ASSERT_EQ(recording.video->frame_count(), 11);
    EXPECT_EQ(recording.shape.white, white);
    const auto frame = recording.video->read(10);
    const Frame wanted = drifting_frame(10, white);
    for (int x = 0; x < kWidth; ++x) EXPECT_NEAR(frame->at(x, 7), wanted.at(x, 7), tolerance);
  }
}

TEST_F(Videos, ADamagedImageSpoilsOnlyItsOwnFrame) {
  for (const std::string extension : {"tif", "png", "jpg"}) {
    fs::create_directory(folder / extension);
    encode(fmt::format("-frames:v 3 {0}/%d.{0}", extension));
    for (const char* number : {"/1.", "/3."}) {
      const fs::path file = folder / (extension + number + extension);
      fs::resize_file(file, fs::file_size(file) * 2 / 3);
    }
    const Recording recording = open(extension);
    EXPECT_THAT(refusal([&] { return recording.video->read(2); }), HasSubstr("3." + extension));
    EXPECT_EQ(recording.video->read(1)->width, kWidth);
  }
}

TEST_F(Videos, WrittenImagesAreClampedAndScaled) {
  for (const auto& [name, white] : {std::pair("a.png", 255), {"a.TIF", 65535}}) {
    write_image(folder / name, {3, 1, 3, {1, -1, 1, 0, 0.2F, 0, 0, 2, 0}});
    const auto green = open(name).video->read(0);
    EXPECT_EQ((std::array{green->at(0, 0), green->at(1, 0), green->at(2, 0)}),
              (std::array{0, white / 5, white}));
  }
}

#if HAS_VIDEO

struct Encoding {
  std::string name;
  std::string options;
  int white = 255;
};

void PrintTo(const Encoding& encoding, std::ostream* out) {
  *out << encoding.name;
}

class Seeking : public Videos, public testing::WithParamInterface<Encoding> {};

TEST_P(Seeking, GivesTheFramesOfAStraightDecodeInAnyOrder) {
  const auto& [name, options, white] = GetParam();
  encode(options + " " + name, white);
  ffmpeg(fmt::format("-i {} -vsync passthrough -f rawvideo -pix_fmt {} straight", name,
                     white == 255 ? "gray" : "gray16"));
  const std::string straight = file_content(folder / "straight");
  const std::size_t size = straight.size() / kFrames;
  const auto check = [&](const Video& video, int index) {
    const std::string found = bytes_of(*video.read(index));
    ASSERT_EQ(found.size(), size);
    // ffmpeg rounds in its own way where it stretches television's range.
    const int tolerance = options.find("yuv420p") == std::string::npos ? 0 : 1;
    for (std::size_t at = 0; at < size; ++at) {
      ASSERT_LE(std::abs(static_cast<std::uint8_t>(found[at]) -
                         static_cast<std::uint8_t>(straight[index * size + at])),
                tolerance)
          << "frame " << index;
    }
  };
  const Recording recording = open(name);
  ASSERT_EQ(recording.video->frame_count(), kFrames);
  EXPECT_NEAR(recording.video->frame_rate().value_or(0), 250, 1e-6);
  EXPECT_THAT(warnings.all, IsEmpty());
  for (int index = kFrames - 1; index >= 0; --index) check(*recording.video, index);
  for (int index = 0; index < kFrames; index += 3) check(*open(name).video, index);
  const Recording shared = open(name);
  parallel_for(kFrames, [&](int index) { check(*shared.video, index * 17 % kFrames); }, 3);
}

INSTANTIATE_TEST_SUITE_P(
    Codecs, Seeking,
    testing::Values(Encoding{"raw.avi", "-c:v rawvideo"}, Encoding{"mjpeg.avi", "-c:v mjpeg -q:v 2"},
                    Encoding{"deep.avi", "-c:v ffv1", 65535},
                    Encoding{"colour.avi", "-c:v rawvideo -pix_fmt bgr24"},
                    Encoding{"mpeg4.avi", "-c:v mpeg4 -bf 2 -g 9 -q:v 3 -pix_fmt yuv420p"},
                    Encoding{"h264.avi", "-c:v libx264 -g 8 -pix_fmt yuv420p"},
                    Encoding{"h264.mp4", "-c:v libx264 -g 8 -pix_fmt yuv420p"},
                    Encoding{"open.mp4",
                             "-c:v libx264 -g 9 -x264-params open-gop=1:b-adapt=0 -pix_fmt yuv420p"},
                    Encoding{"mpeg4.mov", "-c:v mpeg4 -bf 2 -g 9 -q:v 3 -pix_fmt yuv420p"},
                    Encoding{"h264.mkv", "-c:v libx264 -g 8 -pix_fmt yuv420p"}),
    [](const auto& test) { return replaced(test.param.name, ".", "_"); });

TEST_F(Videos, TenBitH264KeepsItsDepthAndLosesTelevisionsMargins) {
  Frame planes = blank_frame(kWidth, kHeight * 3 / 2, 1023);
  const std::array stored{64, 65, 283, 940};
  for (int at = 0; at < kWidth * planes.height; ++at) set_sample(planes, at, stored[at % 4]);
  folder.write("raw", bytes_of(planes));
  ffmpeg(fmt::format("-f rawvideo -pix_fmt yuv420p10 -s {}x{} -i raw -c:v libx264 -qp 0 ten.mp4", kWidth,
                     kHeight));
  const auto frame = open("ten.mp4").video->read(0);
  EXPECT_EQ(frame->white, 1023);
  EXPECT_EQ((std::array{frame->at(0, 9), frame->at(1, 9), frame->at(2, 9), frame->at(3, 9)}),
            (std::array{0, 1, 256, 1023}));
}

TEST_F(Videos, ATruncatedVideoIsRefused) {
  for (const auto& [name, options] : {std::pair("a.avi", "-c:v rawvideo"),
                                      {"a.mp4", "-c:v mpeg4 -movflags faststart"},
                                      {"b.mp4", "-c:v mpeg4"}}) {
    encode(fmt::format("{} {}", options, name));
    fs::resize_file(folder / name, fs::file_size(folder / name) * 3 / 4);
    const std::string file = name;
    EXPECT_THAT(refusal([&] { open(file); }), AllOf(HasSubstr(name), HasSubstr("again")));
  }
}

TEST_F(Videos, ADamagedFrameOfAVideoFileSpoilsOnlyItself) {
  encode("-c:v mjpeg a.avi");
  std::string content = file_content(folder / "a.avi");
  std::size_t start = content.find("movi");
  for (int frame = 0; frame <= 20; ++frame) start = content.find("\xFF\xD8", start + 1);
  content.replace(start, 300, 300, '\0');
  folder.write("a.avi", content);
  const Recording recording = open("a.avi");
  EXPECT_THAT(refusal([&] { return recording.video->read(20); }), HasSubstr("frame 20 is damaged"));
  for (const int frame : {19, 21, 39})
    EXPECT_NEAR(recording.video->read(frame)->at(9, 9), drifting_frame(frame, 255).at(9, 9), 8);
}

TEST_F(Videos, DamageInAPredictedVideoEndsAtTheNextKey) {
  encode("-c:v libx264 -g 10 -bf 0 -sc_threshold 0 -pix_fmt yuv420p good.mp4");
  ffmpeg(R"x(-i good.mp4 -c copy -bsf:v "noise=amount='eq(n,14)*2'" bad.mp4)x");
  const Recording good = open("good.mp4");
  const Recording bad = open("bad.mp4");
  ASSERT_EQ(bad.video->frame_count(), kFrames);
  for (int frame = 0; frame < kFrames; ++frame) {
    if (frame >= 14 && frame < 20) {
      EXPECT_THAT(refusal([&] { return bad.video->read(frame); }), HasSubstr("is damaged")) << frame;
    } else {
      EXPECT_EQ(bad.video->read(frame)->bytes, good.video->read(frame)->bytes) << frame;
    }
  }
}

/// A Phantom recording of 10-bit samples stored in 16, with only the fields that a reader needs.
std::string cine_file(int frames) {
  constexpr int kBitmap = 44;
  constexpr int kSetup = 84;
  constexpr int kOffsets = kSetup + 7300;
  constexpr int kImageBytes = 2 * kWidth * kHeight;
  std::string file(kOffsets + 8 * frames, '\0');
  const auto put = [&](std::size_t at, std::size_t value) {
    for (int byte = 0; byte < 4; ++byte) file[at + byte] = static_cast<char>(value >> (8 * byte));
  };
  for (const auto& [at, value] : std::vector<std::pair<int, int>>{{0, 'C' | 'I' << 8 | kBitmap << 16},
                                                                  {4, 1 << 16},
                                                                  {20, frames},
                                                                  {24, kBitmap},
                                                                  {28, kSetup},
                                                                  {32, kOffsets},
                                                                  {kBitmap, 40},
                                                                  {kBitmap + 4, kWidth},
                                                                  {kBitmap + 8, kHeight},
                                                                  {kBitmap + 12, 1 | 16 << 16},
                                                                  {kBitmap + 20, kImageBytes},
                                                                  {kSetup + 140, 'S' | 'T' << 8 | 7300 << 16},
                                                                  {kSetup + 768, 1000},
                                                                  {kSetup + 896, 10}}) {
    put(at, value);
  }
  for (int frame = 0; frame < frames; ++frame) {
    put(kOffsets + 8 * frame, file.size());
    file.append(8, '\0');
    put(file.size() - 8, 8);
    put(file.size() - 4, kImageBytes);
    const std::string pixels = bytes_of(patterned_frame(frame, 1023, kWidth, kHeight));
    for (int row = kHeight - 1; row >= 0; --row) file += pixels.substr(2UL * kWidth * row, 2UL * kWidth);
  }
  return file;
}

TEST_F(Videos, ACineOfTenBitsInSixteenHasFullDepthAndTheRightBrightness) {
  folder.write("Run 1.CINE", cine_file(5));
  const Recording recording = open("Run 1.CINE");
  ASSERT_EQ(recording.video->frame_count(), 5);
  EXPECT_EQ(recording.video->frame_rate(), 1000);
  for (const int index : {4, 0, 2}) {
    const auto frame = recording.video->read(index);
    const Frame wanted = patterned_frame(index, 1023, kWidth, kHeight);
    for (int at = 0; at < kWidth * kHeight; ++at) {
      ASSERT_NEAR(1023.0 * frame->at(at % kWidth, at / kWidth) / frame->white,
                  wanted.at(at % kWidth, at / kWidth), 0.02);
    }
  }
  folder.write("cut.cine", cine_file(5).substr(0, 20'000));
  EXPECT_THAT(refusal([&] { open("cut.cine"); }), HasSubstr("fewer frames"));
}

#endif

}  // namespace
}  // namespace bonetrack::test
