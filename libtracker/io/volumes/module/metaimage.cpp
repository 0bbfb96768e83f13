// VTK's reader drops the orientation and prints its errors, and the header is plain `Key = value` lines.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/stated_space.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/volumes/module/readers.h"
#include "libtracker/io/volumes/module/voxels.h"

namespace bonetrack {
namespace {

struct Header {
  std::array<std::int64_t, 3> size{};
  std::optional<SampleType> type{};
  std::optional<Vec3> spacing{};
  Affine placement{};
  std::string unit{};
  bool big_endian = false;
  bool compressed = false;
  double skip = 0;  ///< -1: the data is the end of its file.
  std::string data_file{};
};

SampleType parse_type(const KeyValues& entries) {
  using enum SampleType::Kind;
  constexpr std::array<std::pair<std::string_view, SampleType>, 12> kTypes{
      {{"met_char", {kSigned, 1}},
       {"met_uchar", {kUnsigned, 1}},
       {"met_short", {kSigned, 2}},
       {"met_ushort", {kUnsigned, 2}},
       {"met_int", {kSigned, 4}},
       {"met_uint", {kUnsigned, 4}},
       {"met_long", {kSigned, 4}},
       {"met_ulong", {kUnsigned, 4}},
       {"met_long_long", {kSigned, 8}},
       {"met_ulong_long", {kUnsigned, 8}},
       {"met_float", {kFloat, 4}},
       {"met_double", {kFloat, 8}}}};
  for (const auto& [name, type] : kTypes) {
    if (name == lower_case(entries.value())) return type;
  }
  entries.lines().fail(
      fmt::format("the type {} is not read; save the volume as MET_SHORT", excerpt(entries.value())));
}

void parse_entry(const KeyValues& entries, Header& header) {
  const std::string& key = entries.key();
  const bool yes = lower_case(entries.value()).starts_with('t') || entries.value() == "1";
  const auto vector = [&](std::size_t count = 3, std::size_t start = 0) {
    const std::vector<double> values = entries.numbers(count);
    return Vec3{values[start], values[start + 1], values[start + 2]};
  };
  if ((key == "ndims" && entries.numbers(1)[0] != 3) ||
      (key == "elementnumberofchannels" && entries.numbers(1)[0] != 1) || (key == "binarydata" && !yes)) {
    entries.lines().fail("only binary volumes of three dimensions and one channel are read");
  } else if (key == "dimsize") {
    std::ranges::transform(entries.numbers(3), header.size.begin(),
                           [](double side) { return std::llround(side); });
  } else if (key == "elementtype") {
    header.type = parse_type(entries);
  } else if (key == "elementspacing" || (key == "elementsize" && !header.spacing)) {
    header.spacing = vector();
  } else if (key == "offset" || key == "origin" || key == "position") {
    header.placement.offset = vector();
  } else if (key == "transformmatrix" || key == "rotation" || key == "orientation") {
    header.placement.linear = from_columns(vector(9, 0), vector(9, 3), vector(9, 6));
  } else if (key == "binarydatabyteordermsb" || key == "elementbyteordermsb") {
    header.big_endian = yes;
  } else if (key == "distanceunits") {
    header.unit = entries.value();
  } else if (key == "compresseddata") {
    header.compressed = yes;
  } else if (key == "headersize") {
    header.skip = entries.numbers(1, -1, 1e12)[0];
  } else if (key == "elementdatafile") {
    header.data_file = entries.value();
  }
}

}  // namespace

Scan read_metaimage(const std::filesystem::path& file, const ScanOptions& options, const Job& job) {
  // Where the voxels follow in the same file, the text ends with the line of ElementDataFile.
  std::string head = read_head(file, kMaxSettingsBytes);
  const std::size_t last_line = lower_case(head).find("elementdatafile");
  head.resize(std::min(head.size() - 1, head.find('\n', last_line)) + 1);
  const Text text = decode_text(file, head);
  Header header;
  for (KeyValues entries(text); entries.next();) parse_entry(entries, header);
  if (!header.type || !header.spacing || header.data_file.empty()) {
    throw InputError(
        file, "a MetaImage header needs ElementType, ElementSpacing and ElementDataFile; export it again");
  }
  const bool local = lower_case(header.data_file) == "local";
  const std::filesystem::path data = local ? file : locate(file, header.data_file, {});
  if (!is_present(data) &&
      (header.data_file.starts_with("LIST") || header.data_file.find('%') != std::string::npos)) {
    throw InputError(file, "a file for each slice is not read; save the volume as one .mha file");
  }
  header.type->swapped = header.big_endian != (std::endian::native == std::endian::big);
  const std::optional<double> mm = millimetres_in(header.unit);
  Scan scan{.patient_from_voxel =
                Affine{diagonal(mm.value_or(1) * Vec3{1, 1, 1})} *
                Affine{header.placement.linear * diagonal(*header.spacing), header.placement.offset},
            .format = "MetaImage",
            .reading = {.coordinate_system = "LPS", .unit = mm ? header.unit : "mm, assumed"}};
  VoxelSink sink(file, scan, header.size, 1, *header.type, options.value_offset, job);
  std::uint64_t start = local ? head.size() : 0;
  if (header.skip > 0) start = static_cast<std::uint64_t>(header.skip);
  if (header.skip < 0)
    start = input_size(data) - std::min<std::uint64_t>(input_size(data), sink.expected_bytes());
  sink.read(open_at(data, start).get(), header.compressed ? Packing::kGzipOrZlib : Packing::kNone);
  return scan;
}

}  // namespace bonetrack
