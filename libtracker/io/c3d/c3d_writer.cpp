#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <span>

#include "libtracker/base/error.h"
#include "libtracker/io/c3d/c3d_file.h"

namespace bonetrack {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kGreatestWord = 65535;

void append_word(std::string& bytes, int word) {
  bytes += static_cast<char>(word & 0xFF);
  bytes += static_cast<char>(word >> 8 & 0xFF);
}

void append_reals(std::string& bytes, std::span<const float> reals) {
  if (!reals.empty()) bytes.append(reinterpret_cast<const char*>(reals.data()), reals.size_bytes());
}

void append_real(std::string& bytes, double real) {
  append_reals(bytes, std::array{static_cast<float>(real)});
}

int blocks_in(std::size_t bytes) {
  return static_cast<int>((bytes + kC3dBlockBytes - 1) / kC3dBlockBytes);
}

void pad(std::string& bytes) {
  bytes.resize(blocks_in(bytes.size()) * kC3dBlockBytes);
}

void append_record(std::string& bytes, const std::string& name, int group, const std::string& body) {
  bytes += {static_cast<char>(name.size()), static_cast<char>(group)};
  bytes += name;
  append_word(bytes, static_cast<int>(body.size()) + 2);
  bytes += body;
}

std::string body_of(const C3d& c3d, const C3dParameter& parameter) {
  std::string body{static_cast<char>(parameter.type), static_cast<char>(parameter.dimensions.size())};
  for (const int size : parameter.dimensions) {
    if (size > 255) throw InputError(c3d.file, "a C3D holds at most 255 bodies, and names of 255 bytes");
    body += static_cast<char>(size);
  }
  body += parameter.characters;
  for (const double number : parameter.numbers) {
    if (parameter.type == 1) body += static_cast<char>(static_cast<int>(number));
    if (parameter.type == 2) append_word(body, static_cast<int>(number));
    if (parameter.type == 4) append_real(body, number);
  }
  return body + static_cast<char>(parameter.description.size()) + parameter.description;
}

std::string parameters_of(const C3d& c3d) {
  std::string bytes{1, 0x50, 0, 84};
  int number = 0;
  for (const auto& [group, members] : c3d.groups) {
    append_record(bytes, group, -++number, {0});
    for (const auto& [name, parameter] : members) append_record(bytes, name, number, body_of(c3d, parameter));
  }
  bytes.append(4, '\0');
  pad(bytes);
  bytes[2] = static_cast<char>(blocks_in(bytes.size()));
  return bytes;
}

void state_counts(C3d& c3d) {
  c3d.set("POINT", "USED", 2, c3d.points);
  c3d.set("POINT", "RATE", 4, c3d.rate);
  c3d.set("POINT", "SCALE", 4, -c3d.point_scale);
  c3d.set("POINT", "FRAMES", 2, std::min(c3d.frames, kGreatestWord));
  c3d.set("POINT", "LONG_FRAMES", 4, c3d.frames);
  c3d.set("POINT", "DATA_START", 2, 0);
  c3d.set("ANALOG", "USED", 2, c3d.channels);
  c3d.set("ANALOG", "RATE", 4, c3d.rate * c3d.samples_per_frame);
  c3d.set("ROTATION", "USED", 2, c3d.rotations);
  c3d.set("ROTATION", "RATIO", 2, c3d.rotations_per_frame);
  c3d.set("ROTATION", "RATE", 4, c3d.rate * c3d.rotations_per_frame);
  c3d.set("ROTATION", "DATA_START", 2, 0);
}

std::string header_of(const C3d& c3d, int data_block) {
  std::string bytes{2, 0x50};
  for (const int word :
       {c3d.points, c3d.channels * c3d.samples_per_frame, std::min(c3d.first_frame, kGreatestWord),
        std::min(c3d.first_frame + c3d.frames - 1, kGreatestWord), 0})
    append_word(bytes, word);
  append_real(bytes, -c3d.point_scale);
  append_word(bytes, data_block);
  append_word(bytes, c3d.samples_per_frame);
  append_real(bytes, c3d.rate);
  bytes.resize(298);
  append_word(bytes, 12345);
  append_word(bytes, static_cast<int>(c3d.header_events.size()));
  bytes.resize(304);
  for (const auto& event : c3d.header_events) append_real(bytes, event.second);
  bytes.resize(396);
  for (const auto& event : c3d.header_events) bytes += fmt::format("{:4}", event.first);
  pad(bytes);
  return bytes;
}

}  // namespace

std::string format_c3d(C3d c3d) {
  state_counts(c3d);
  const int data_block = 2 + blocks_in(parameters_of(c3d).size());
  const int rotation_block = data_block + blocks_in(4 * (c3d.point_words.size() + c3d.analog_words.size()));
  // Readers take this number with a sign.
  if (rotation_block > kGreatestWord / 2)
    throw InputError(c3d.file,
                     "the format cannot hold a ROTATION group after 16 MB of markers and analog data; crop "
                     "the C3D to the trial, or write the poses alone with --poses-alone");
  c3d.set("POINT", "DATA_START", 2, data_block);
  c3d.set("ROTATION", "DATA_START", 2, rotation_block);
  std::string bytes = header_of(c3d, data_block) + parameters_of(c3d);
  const std::size_t point_words = 4 * static_cast<std::size_t>(c3d.points);
  const std::size_t analog_words = static_cast<std::size_t>(c3d.channels) * c3d.samples_per_frame;
  for (int frame = 0; frame < c3d.frames; ++frame) {
    append_reals(bytes, std::span(c3d.point_words).subspan(frame * point_words, point_words));
    append_reals(bytes, std::span(c3d.analog_words).subspan(frame * analog_words, analog_words));
  }
  pad(bytes);
  append_reals(bytes, c3d.rotation_words);
  pad(bytes);
  return bytes;
}

}  // namespace bonetrack
