#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "libtracker/base/strings.h"
#include "libtracker/io/c3d/c3d_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

constexpr int kIntel = 84;
constexpr int kDec = 85;
constexpr int kMips = 86;
constexpr int kLastShortFrame = 65535;

/// Numbers at a place in the file, as its processor wrote them.
struct Bytes {
  const std::filesystem::path& file;
  std::string_view all;
  int processor = kIntel;

  [[nodiscard]] std::string_view range(std::size_t at, std::size_t count) const {
    if (at > all.size() || count > all.size() - at)
      throw InputError(file, "the C3D ends within its parameters; copy or export it again");
    return all.substr(at, count);
  }
  [[nodiscard]] int byte(std::size_t at) const { return static_cast<unsigned char>(range(at, 1)[0]); }
  [[nodiscard]] int signed_byte(std::size_t at) const { return static_cast<std::int8_t>(byte(at)); }
  [[nodiscard]] int word(std::size_t at) const {
    return processor == kMips ? byte(at) << 8 | byte(at + 1) : byte(at + 1) << 8 | byte(at);
  }
  [[nodiscard]] int signed_word(std::size_t at) const { return static_cast<std::int16_t>(word(at)); }
  [[nodiscard]] float real(std::size_t at) const {
    const std::uint32_t first = word(at);
    const std::uint32_t second = word(at + 2);
    if (processor == kIntel) return std::bit_cast<float>(second << 16U | first);
    // DEC's exponent is greater by two.
    return std::bit_cast<float>(first << 16U | second) / (processor == kDec ? 4.0F : 1.0F);
  }
};

std::string capitals(std::string_view name) {
  std::string text(trimmed(name));
  for (char& letter : text)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return text;
}

C3dParameter parameter_at(const Bytes& bytes, std::size_t at) {
  C3dParameter parameter{.type = bytes.signed_byte(at)};
  const int size = std::abs(parameter.type);
  if (parameter.type != -1 && parameter.type != 1 && parameter.type != 2 && parameter.type != 4)
    throw InputError(bytes.file, "a parameter of the C3D is of no known type; export it again");
  std::size_t count = 1;
  for (int axis = 0; axis < bytes.byte(at + 1); ++axis) {
    parameter.dimensions.push_back(bytes.byte(at + 2 + axis));
    count = std::min(count * parameter.dimensions.back(), bytes.all.size());
  }
  at += 2 + parameter.dimensions.size();
  const std::string_view data = bytes.range(at, count * size);
  if (parameter.type == -1) parameter.characters = data;
  for (std::size_t end = at + data.size(); parameter.type > 0 && at < end; at += size) {
    if (size == 4) parameter.numbers.push_back(bytes.real(at));
    if (size < 4) parameter.numbers.push_back(size == 2 ? bytes.signed_word(at) : bytes.signed_byte(at));
  }
  at += parameter.characters.size();
  parameter.description = bytes.range(at + 1, bytes.byte(at));
  return parameter;
}

/// They lie from `at` up to the data, if that follows them.
void read_parameters(const Bytes& bytes, std::size_t at, std::size_t data_start, C3d& c3d) {
  // A parameter may come before its group.
  std::map<int, std::string> names;
  std::map<int, std::map<std::string, C3dParameter>> members;
  const std::size_t end =
      std::min(data_start > at ? data_start : at + 255 * kC3dBlockBytes, bytes.all.size());
  while (at + 2 < end && bytes.byte(at) != 0 && bytes.byte(at + 1) != 0) {
    const int length = std::abs(bytes.signed_byte(at));
    const int group = bytes.signed_byte(at + 1);
    const std::string name = capitals(bytes.range(at + 2, length));
    at += 2 + length;
    if (group < 0) names[-group] = name;
    if (group > 0) members[group][name] = parameter_at(bytes, at + 2);
    if (bytes.word(at) == 0) break;
    at += bytes.word(at);
  }
  for (const auto& [group, name] : names) c3d.groups[name].merge(members[group]);
}

/// The header has 16 bits for a frame's number. `room` is how many frames the file could hold.
void count_frames(const Bytes& bytes, std::size_t room, C3d& c3d) {
  const auto field = [&](const char* name) {
    const std::vector<double> words = c3d.numbers("TRIAL", name);
    if (words.size() != 2 || c3d.find("TRIAL", name)->type != 2) return 0;
    return (static_cast<int>(words[0]) & 0xFFFF) + ((static_cast<int>(words[1]) & 0x3FFF) << 16);
  };
  c3d.first_frame = std::max(bytes.word(6), 1);
  c3d.frames = bytes.word(8) - bytes.word(6) + 1;
  if (field("ACTUAL_END_FIELD") > kLastShortFrame) {
    c3d.first_frame = std::max(field("ACTUAL_START_FIELD"), 1);
    c3d.frames = field("ACTUAL_END_FIELD") - c3d.first_frame + 1;
  } else if (bytes.word(8) == kLastShortFrame) {
    const int stated = std::max(c3d.count("POINT", "LONG_FRAMES"), c3d.count("POINT", "FRAMES"));
    c3d.frames =
        stated > kLastShortFrame || room > kMaxFrames ? std::max(stated, c3d.frames) : static_cast<int>(room);
  }
  if (c3d.frames < 1 || c3d.frames > kMaxFrames)
    throw InputError(c3d.file,
                     fmt::format("the C3D has {} frames, and must have 1 to {}", c3d.frames, kMaxFrames));
  if (static_cast<std::size_t>(c3d.frames) > room)
    throw InputError(c3d.file, fmt::format("the C3D ends after {} of its {} frames; copy or export it again",
                                           room, c3d.frames));
}

void read_frames(const Bytes& bytes, std::size_t at, bool is_real, C3d& c3d) {
  const std::vector<std::string> format = c3d.texts("ANALOG", "FORMAT");
  const bool is_unsigned = !format.empty() && capitals(format.front()) == "UNSIGNED";
  const std::size_t size = is_real ? 4 : 2;
  for (int frame = 0; frame < c3d.frames; ++frame) {
    for (int word = 0; word < 4 * c3d.points; ++word, at += size) {
      const double scale = word % 4 == 3 ? 1 : c3d.point_scale;
      c3d.point_words.push_back(is_real ? bytes.real(at) : static_cast<float>(scale * bytes.signed_word(at)));
    }
    for (int word = 0; word < c3d.channels * c3d.samples_per_frame; ++word, at += size) {
      const int whole = is_unsigned ? bytes.word(at) : bytes.signed_word(at);
      c3d.analog_words.push_back(is_real ? bytes.real(at) : static_cast<float>(whole));
    }
  }
}

void read_rotations(const Bytes& bytes, C3d& c3d) {
  c3d.rotations = c3d.count("ROTATION", "USED");
  if (c3d.rotations == 0) return;
  const std::vector<double> rate = c3d.numbers("ROTATION", "RATE");
  const double ratio = rate.empty() ? 1 : std::fmin(std::round(rate.front() / c3d.rate), 1e4);
  c3d.rotations_per_frame = c3d.count("ROTATION", "RATIO");
  if (c3d.rotations_per_frame == 0) c3d.rotations_per_frame = static_cast<int>(std::max(ratio, 1.0));
  const double words = 1.0 * c3d.frames * c3d.rotations_per_frame * c3d.rotations * kC3dRotationWords;
  const double start = (c3d.count("ROTATION", "DATA_START") - 1.0) * kC3dBlockBytes;
  if (start < 0 || start + 4 * words > static_cast<double>(bytes.all.size()))
    throw InputError(c3d.file, "the C3D ends within its ROTATION data; copy or export it again");
  for (std::size_t word = 0; word < static_cast<std::size_t>(words); ++word)
    c3d.rotation_words.push_back(bytes.real(static_cast<std::size_t>(start) + 4 * word));
}

/// The format's older place for events.
void read_header_events(const Bytes& bytes, C3d& c3d) {
  constexpr int kMostEvents = 18;
  for (int event = 0; bytes.word(298) == 12345 && event < std::min(bytes.word(300), kMostEvents); ++event) {
    std::string label(bytes.range(396 + 4 * event, 4));
    std::erase_if(label, [](char letter) { return letter < ' ' || letter > '~'; });
    c3d.header_events.emplace_back(trimmed(label), bytes.real(304 + 4 * event));
  }
}

}  // namespace

C3d parse_c3d(const std::filesystem::path& file, std::string_view bytes) {
  Bytes in{file, bytes};
  if (bytes.size() < 2 * kC3dBlockBytes || in.byte(1) != 0x50 || in.byte(0) < 2)
    throw InputError(file, "this is no C3D, or only the start of one; export it again");
  const std::size_t parameters = (in.byte(0) - 1) * kC3dBlockBytes;
  in.processor = in.byte(parameters + 3);
  if (in.processor != kIntel && in.processor != kDec && in.processor != kMips)
    throw InputError(file, "the C3D is of no known processor; export it again");
  const std::size_t data_start = std::max(in.word(16) - 1, 0) * kC3dBlockBytes;
  C3d c3d{.file = file, .rate = in.real(20), .point_scale = std::abs(in.real(12)), .points = in.word(2)};
  read_parameters(in, parameters + 4, data_start, c3d);
  if (!(c3d.rate > 1e-3 && c3d.rate < 1e7) || !std::isfinite(c3d.point_scale) || data_start == 0)
    throw InputError(file, "the C3D's header states no rate, scale or start of its data; export it again");
  c3d.samples_per_frame = in.word(4) == 0 ? 0 : std::max(in.word(18), 1);
  c3d.channels = in.word(4) == 0 ? 0 : in.word(4) / c3d.samples_per_frame;
  if (c3d.channels * c3d.samples_per_frame != in.word(4))
    throw InputError(file, "the C3D's header does not count its analog samples evenly; export it again");
  const bool is_real = in.real(12) < 0;
  const std::size_t frame_bytes = (is_real ? 4 : 2) * (4 * static_cast<std::size_t>(c3d.points) + in.word(4));
  count_frames(
      in,
      frame_bytes == 0 ? kMaxFrames + 1 : (bytes.size() - std::min(data_start, bytes.size())) / frame_bytes,
      c3d);
  read_frames(in, data_start, is_real, c3d);
  read_rotations(in, c3d);
  read_header_events(in, c3d);
  return c3d;
}

C3d read_c3d(const std::filesystem::path& file) {
  return parse_c3d(file, read_bytes(file, kMaxTableBytes));
}

}  // namespace bonetrack
