#include "libtracker/io/video/cine_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/images/samples.h"
#include "libtracker/io/images/time_stamps.h"
#include "libtracker/io/input/binary_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Offsets of the fields that are read, each within its own block of the header.
namespace file_header {
constexpr int kCompression = 4, kVersion = 6, kFirstImageNo = 16, kImageCount = 20, kOffImageHeader = 24,
              kOffSetup = 28, kOffImageOffsets = 32, kSize = 44;
}
namespace bitmap_header {
constexpr int kWidth = 4, kHeight = 8, kBitCount = 14, kCompression = 16, kSize = 40;
}
namespace setup {
constexpr int kFrameRate16 = 0, kMark = 140, kLength = 142, kFlipH = 756, kFlipV = 760, kFrameRate = 768,
              kRotate = 884, kRealBpp = 896, kEnableCrop = 6868, kLeastSize = 144;
}

constexpr std::uint32_t kPacked10 = 256;
constexpr std::uint32_t kPacked12 = 1024;

/// How the pixels of every image are stored.
struct Layout {
  int width = 0;
  int height = 0;
  int stored_bits = 8;  ///< Of one sample: 8 or 16, or 10 or 12 where they are packed.
  int channels = 1;
  int depth = 8;  ///< The bits that a value uses.
  bool bottom_up = true;

  [[nodiscard]] bool is_packed() const { return stored_bits % 8 != 0; }
  [[nodiscard]] int white() const { return stored_bits == 8 ? 255 : 65535; }
  [[nodiscard]] std::uint64_t row_bits() const { return std::uint64_t{1} * width * channels * stored_bits; }
  [[nodiscard]] std::uint64_t image_bytes() const { return (row_bits() * height + 7) / 8; }
};

/// The 12-bit value of a 10-bit code. The camera packs with the curve of ITU-R BT.709, from black at code 64
/// and value 64 to white at code 1014 and value 4064. From black up, this is within 1 of the maker's table.
int linearised(int code) {
  const double signal = (code - 64) / 950.0;
  const double light = signal < 0.081 ? signal / 4.5 : std::pow((signal + 0.099) / 1.099, 2.22);
  return code > 1014 ? 4095 : std::min(4064, static_cast<int>(std::ceil(64 + 4000 * light)));
}

/// For each stored value, the frame's. Values of more than 8 bits are stretched to fill 16.
std::vector<int> levels_of(const Layout& layout) {
  std::vector<int> levels(std::size_t{1} << layout.stored_bits);
  for (int stored = 0; stored < std::ssize(levels); ++stored) {
    const int value =
        std::min(layout.stored_bits == 10 ? linearised(stored) : stored, (1 << layout.depth) - 1);
    levels[stored] =
        layout.stored_bits == 8 ? value : value << (16 - layout.depth) | value >> (2 * layout.depth - 16);
  }
  return levels;
}

class CineVideo final : public Video {
 public:
  CineVideo(fs::path file, const Layout& layout, std::vector<std::uint64_t> offsets,
            std::optional<double> rate)
      : file_(std::move(file)),
        layout_(layout),
        levels_(levels_of(layout)),
        offsets_(std::move(offsets)),
        rate_(rate) {}

  [[nodiscard]] int frame_count() const override { return static_cast<int>(offsets_.size()); }
  [[nodiscard]] std::optional<double> frame_rate() const override { return rate_; }

  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    // An annotation comes first. It starts with its own size, and ends with that of the pixels.
    const auto number_at = [&](std::uint64_t at) {
      return little_endian<std::uint32_t>(read_range(file_, at, 4), 0);
    };
    const std::uint64_t annotation = number_at(offsets_.at(index));
    const std::uint64_t start = offsets_[index] + annotation;
    const std::uint64_t size = annotation < 8 ? 0 : number_at(start - 4);
    if (size < layout_.image_bytes())
      throw InputError(file_, fmt::format("frame {} is damaged; copy the video again", index));
    // Rows may be filled up to four bytes, as in a Windows bitmap.
    const std::uint64_t padded_bits = (layout_.row_bits() + 31) / 32 * 32;
    const std::uint64_t row_bits =
        size >= padded_bits / 8 * layout_.height ? padded_bits : layout_.row_bits();
    return std::make_shared<const Frame>(
        unpacked(read_range(file_, start, (row_bits * layout_.height + 7) / 8), row_bits));
  }

 private:
  [[nodiscard]] Frame unpacked(const std::string& bytes, std::uint64_t row_bits) const {
    const int bits = layout_.stored_bits;
    const auto byte = [&](std::uint64_t at) -> unsigned { return static_cast<std::uint8_t>(bytes[at]); };
    Frame frame = blank_frame(layout_.width, layout_.height, layout_.white());
    std::size_t index = 0;
    for (int y = 0; y < frame.height; ++y) {
      // Of blue, green and red, the green is taken.
      std::uint64_t bit =
          row_bits * (layout_.bottom_up ? frame.height - 1 - y : y) + (layout_.channels > 1 ? bits : 0);
      for (int x = 0; x < frame.width; ++x, bit += std::uint64_t{1} * bits * layout_.channels) {
        unsigned stored = byte(bit / 8);
        if (bits == 16) {
          stored |= byte(bit / 8 + 1) << 8U;
        } else if (bits != 8) {
          // Packed samples have their highest bit first, and never touch three bytes.
          stored = (stored << 8U | byte(bit / 8 + 1)) >> (16 - bits - bit % 8) & ((1U << bits) - 1);
        }
        set_sample(frame, index++, levels_[stored]);
      }
    }
    return frame;
  }

  fs::path file_;
  Layout layout_;
  std::vector<int> levels_;
  std::vector<std::uint64_t> offsets_;
  std::optional<double> rate_;
};

Layout layout_of(const fs::path& file, std::string_view bitmap, std::string_view settings) {
  const auto width = little_endian<std::int32_t>(bitmap, bitmap_header::kWidth);
  const auto height = little_endian<std::int32_t>(bitmap, bitmap_header::kHeight);
  check_image_size(file, width, height);
  const auto packing = little_endian<std::uint32_t>(bitmap, bitmap_header::kCompression);
  const int bits = little_endian<std::uint16_t>(bitmap, bitmap_header::kBitCount);
  Layout layout{.width = width, .height = height};
  if (packing == kPacked10 || packing == kPacked12) {
    layout.stored_bits = packing == kPacked10 ? 10 : 12;
    layout.depth = 12;
  } else if (packing == 0 && (bits == 8 || bits == 16 || bits == 24 || bits == 48)) {
    layout.channels = bits % 24 == 0 ? 3 : 1;
    layout.stored_bits = bits / layout.channels;
    const auto depth = little_endian<std::int32_t>(settings, setup::kRealBpp);
    layout.depth = depth >= 8 && depth <= layout.stored_bits ? depth : layout.stored_bits;
  } else {
    throw InputError(file, fmt::format("a .cine of {} bits a pixel with the packing {} is not read; save it "
                                       "unpacked, or as TIFF images",
                                       bits, packing));
  }
  // Packed rows are stored from the top and others from the bottom, and the camera's flip reverses either.
  layout.bottom_up = layout.is_packed() == (little_endian<std::uint32_t>(settings, setup::kFlipV) != 0);
  return layout;
}

/// The seconds of each image since the first, from the tagged blocks between `start` and `end`; or none.
std::vector<double> image_times(const fs::path& file, std::uint64_t start, std::uint64_t end,
                                std::uint32_t count) {
  constexpr int kTimeBlock = 1002;
  constexpr int kMostBlocks = 64;
  for (int block = 0; block < kMostBlocks && start + 8 <= end; ++block) {
    const std::string head = read_range(file, start, 8);
    const auto size = little_endian<std::uint32_t>(head, 0);
    if (size < 8 || start + size > end) break;
    if (little_endian<std::uint16_t>(head, 4) == kTimeBlock && size - 8 == 8 * count) {
      // Seconds with 32 binary places.
      const std::string stamps = read_range(file, start + 8, size - 8);
      std::vector<double> times;
      for (std::size_t at = 0; at < stamps.size(); at += 8) {
        const auto since = little_endian<std::uint64_t>(stamps, at) - little_endian<std::uint64_t>(stamps, 0);
        times.push_back(std::ldexp(static_cast<double>(static_cast<std::int64_t>(since)), -32));
      }
      const bool ascending = std::ranges::adjacent_find(times, std::greater_equal()) == times.end();
      return ascending ? times : std::vector<double>{};
    }
    start += size;
  }
  return {};
}

/// The header holds the rate that was set. A camera that follows the X-ray pulses, or of which only every
/// n-th image was saved, has another, which its time stamps show.
std::optional<double> true_rate(const fs::path& file, std::string_view settings,
                                const std::vector<double>& times, VideoDecisions& decisions, const Job& job) {
  double stated = little_endian<std::uint32_t>(settings, setup::kFrameRate);
  if (stated == 0) stated = little_endian<std::uint16_t>(settings, setup::kFrameRate16);
  if (stated > 0) decisions.frame_rate_source = "the .cine's header";
  if (times.size() > 1) {
    constexpr double kClockStep = 1e-6;
    const std::vector<std::int64_t> numbers = numbers_from_times(times, kClockStep);
    if (numbers.back() >= std::ssize(numbers)) {
      const auto gap = std::ranges::adjacent_find(numbers, [](auto a, auto b) { return b - a > 1; });
      job.warn(
          fmt::format("{}: its time stamps jump after frame {}; times are wrong from there, and the cameras "
                      "may be out of step",
                      file.string(), gap - numbers.begin()));
    }
    const double measured = static_cast<double>(numbers.back()) / times.back();
    constexpr double kSameRate = 1e-3;
    if (std::abs(stated / measured - 1) > kSameRate + 2 * kClockStep / times.back()) {
      decisions.frame_rate_source = fmt::format("the .cine's time stamps; its header says {:g}", stated);
      return measured;
    }
  }
  return stated > 0 ? std::optional(stated) : std::nullopt;
}

std::string format_of(const Layout& layout, std::string_view settings) {
  std::vector<std::string_view> unapplied;
  for (const auto& [field, name] : {std::pair(setup::kFlipH, "horizontal flip"),
                                    {setup::kRotate, "rotation"},
                                    {setup::kEnableCrop, "crop"}}) {
    if (little_endian<std::uint32_t>(settings, field) != 0) unapplied.emplace_back(name);
  }
  return fmt::format("Phantom Cine, {}{}-bit, stored from the {} row{}", layout.is_packed() ? "packed " : "",
                     layout.is_packed() ? layout.stored_bits : layout.depth,
                     layout.bottom_up ? "bottom" : "top",
                     unapplied.empty() ? "" : fmt::format("; not applied: {}", fmt::join(unapplied, ", ")));
}

}  // namespace

Recording open_cine(const fs::path& file, const Job& job) {
  const std::string header = read_range(file, 0, file_header::kSize);
  const auto field = [&](int offset) { return little_endian<std::uint32_t>(header, offset); };
  const std::string start =
      read_range(file, header.starts_with("CI") ? field(file_header::kOffSetup) : 0, setup::kLeastSize);
  if (!header.starts_with("CI") || start.substr(setup::kMark, 2) != "ST")
    throw InputError(file, "this is no Phantom .cine, or its header is damaged; copy it again");
  if (const int compression = little_endian<std::uint16_t>(header, file_header::kCompression);
      compression != 0) {
    throw InputError(file,
                     fmt::format("a .cine {} is not read; save it as grey, or as TIFF images",
                                 compression == 1 ? "of JPEG images" : "of a colour sensor's raw values"));
  }
  const std::string settings =
      read_range(file, field(file_header::kOffSetup), little_endian<std::uint16_t>(start, setup::kLength));
  const Layout layout =
      layout_of(file, read_range(file, field(file_header::kOffImageHeader), bitmap_header::kSize), settings);

  const std::uint32_t count = field(file_header::kImageCount);
  if (count == 0 || count > kMaxFrames)
    throw InputError(
        file, fmt::format("it has {} frames, and the limit is 1 to {}; split the video", count, kMaxFrames));
  const std::size_t width = little_endian<std::uint16_t>(header, file_header::kVersion) == 0 ? 4 : 8;
  const std::string table = read_range(file, field(file_header::kOffImageOffsets), width * count);
  std::vector<std::uint64_t> offsets;
  for (std::size_t at = 0; at < table.size(); at += width)
    offsets.push_back(little_endian<std::uint64_t>(std::string_view(table).substr(at, width), 0));
  const std::uintmax_t size = input_size(file);
  if (count * layout.image_bytes() > size || std::ranges::max(offsets) > size - layout.image_bytes() ||
      std::ranges::max(offsets) + 8 > size - layout.image_bytes())
    throw InputError(file, "it holds fewer frames or pixels than its header says; copy or export it again");

  const auto first = little_endian<std::int32_t>(header, file_header::kFirstImageNo);
  Recording recording{.shape = frame_shape(layout.width, layout.height, layout.white()),
                      .format = format_of(layout, settings),
                      .numbers = std::vector<std::int64_t>(count),
                      .numbering = Numbering::kFromTrigger};
  std::iota(recording.numbers.begin(), recording.numbers.end(), std::int64_t{first});
  recording.decisions.order =
      fmt::format("as stored, images {} to {} from the trigger", first, recording.numbers.back());
  const std::vector<double> times =
      image_times(file, std::uint64_t{field(file_header::kOffSetup)} + settings.size(),
                  field(file_header::kOffImageOffsets), count);
  const std::optional<double> rate = true_rate(file, settings, times, recording.decisions, job);
  recording.video = std::make_shared<CineVideo>(file, layout, std::move(offsets), rate);
  return recording;
}

}  // namespace bonetrack
