// The formats made of rows of numbers: tracks, calibrations and lookup tables. Each gets every input.

#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/tracks/jointtrack.h"
#include "libtracker/io/tracks/track_file.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<Text> text = text_of(data, size);
  if (!text) return 0;
  const auto track = accepted([&] { return parse_track_file(*text); });
  if (track && track->tracks.front().size() < 100) {
    const std::string written = format_xmalab_tracks(track->tracks, track->names, LengthUnit::kMillimetre);
    const Tracks again = parse_track_file({"written", written}).tracks;
    require(again.size() == track->tracks.size() && again.front().size() == track->tracks.front().size());
  }
  if (const auto sparse = accepted([&] { return parse_track_file(*text, {.repeats_are_missing = true}); })) {
    const Track& first = sparse->tracks.front();
    if (first.size() < 100)
      require(parse_track_file({"written", format_jointtrack(first)}).tracks.front().size() == first.size());
  }
  if (const auto calibration = accepted([&] { return parse_calibration(*text); })) {
    require(std::isfinite(norm(source_position(calibration->camera))));
  }
  if (const auto map = accepted([&] { return parse_lookup_table(*text); })) {
    require(remapped({.width = 2, .height = 2, .bytes = {0, 85, 170, 255}}, *map).bytes.size() ==
            map->rows.size());
    require(chained(*map, *map).rows.size() == map->rows.size());
  }
  return 0;
}
