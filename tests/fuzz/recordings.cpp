// What we parse of recordings: Phantom's .cine, Photron's headers, the frames of an X-ray DICOM, and the
// names and numbers by which images are put in order and paired. Each gets every input.

#include <algorithm>
#include <array>

#include "libtracker/io/images/image_series.h"
#include "libtracker/io/input/binary_file.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/video/cine_file.h"
#include "libtracker/io/video/dicom_frames.h"
#include "libtracker/io/video/pairing.h"
#include "libtracker/io/video/photron_header.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

namespace {

void fuzz_cine(const std::filesystem::path& file) {
  const auto recording = accepted([&] { return open_cine(file, {}); });
  for (int index = 0; recording && index < std::min(3, recording->video->frame_count()); ++index) {
    if (const auto frame = accepted([&] { return recording->video->read(index); }))
      require((*frame)->width == recording->shape.width && (*frame)->at(0, 0) <= (*frame)->white);
  }
}

/// The first 12 bytes stand for the header, which a library parses.
void fuzz_dicom(const std::filesystem::path& file, std::string_view bytes) {
  constexpr std::array kSyntaxes{"1.2.840.10008.1.2.1", "1.2.840.10008.1.2.2", "1.2.840.10008.1.2.5",
                                 "1.2.840.10008.1.2.4.70"};
  const auto byte = [&](int at) { return int{little_endian<std::uint8_t>(bytes, at)}; };
  const DicomPixels pixels{.transfer_syntax = kSyntaxes[byte(0) % 4],
                           .photometric = (byte(0) & 4) != 0 ? "RGB" : "MONOCHROME2",
                           .width = byte(1),
                           .height = byte(2),
                           .frames = byte(3),
                           .samples = byte(4),
                           .planar = (byte(0) & 8) != 0,
                           .bits_allocated = byte(5),
                           .bits_stored = byte(6),
                           .high_bit = byte(7),
                           .is_signed = (byte(0) & 16) != 0,
                           .offset = 12,
                           .length = little_endian<std::uint32_t>(bytes, 8)};
  const auto frames = accepted([&] { return DicomFrames(file, pixels); });
  for (int index = 0; frames && index < pixels.frames; ++index) {
    if (const auto values = accepted([&] { return frames->read(index); }))
      require(std::ssize(*values) == pixels.width * pixels.height);
  }
}

/// A line is the name of an image. Those that start with 'b' are the second camera's.
void fuzz_names(const Text& text, int choice) {
  std::array<std::vector<std::filesystem::path>, 2> folders;
  for (Lines lines(text); lines.next();)
    folders[lines.line()[0] == 'b' ? 1 : 0].emplace_back(std::string(lines.line()) + ".tif");
  std::vector<CameraRecording> cameras;
  for (const auto& files : folders) {
    const auto series =
        accepted([&] { return main_series("absent", files, static_cast<NameDash>(choice % 3), {}); });
    if (!series) continue;
    require(series->numbers.empty() || series->numbers.size() == series->files.size());
    cameras.push_back({.recording = {.video = video_in_memory(std::vector<Frame>(series->files.size())),
                                     .numbers = series->numbers,
                                     .numbering = static_cast<Numbering>(choice / 3 % 3)},
                       .frame_offset = choice / 27 % 2 * static_cast<int>(cameras.size())});
  }
  const auto paired =
      accepted([&] { return pair_images(cameras, static_cast<Pairing>(choice / 9 % 3), {}); });
  for (std::size_t camera = 0; paired && camera < cameras.size(); ++camera) {
    require(std::ranges::max((*paired)[camera].images) < cameras[camera].recording.video->frame_count());
    require(paired_video(cameras[camera], (*paired)[camera])->decisions().first_image >= 0);
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  const std::filesystem::path file = file_of(data, size, ".bin");
  accepted([&] { return refuse_foreign_file(file), binary_kind(bytes); });
  fuzz_cine(file);
  fuzz_dicom(file, bytes);
  for (const char* name : {"a.cih", "a.cihx"}) {
    if (const auto header = accepted([&] { return parse_photron_header(name, bytes); }))
      require(header->record_rate > 0 && header->save_step > 0);
  }
  if (const std::optional<Text> text = text_of(data, size)) fuzz_names(*text, static_cast<int>(size));
  return 0;
}
