#include <fmt/core.h>
#include <teem/nrrd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/stated_space.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/volumes/module/readers.h"
#include "libtracker/io/volumes/module/voxels.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using NrrdPointer = std::unique_ptr<Nrrd, decltype(&nrrdNuke)>;

/// Takes a string that teem allocated.
std::string adopt(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text != nullptr ? text : "";
}

NrrdPointer load(const fs::path& file, NrrdIoState* state) {
  NrrdPointer nrrd(nrrdNew(), nrrdNuke);
  nrrdStateVerboseIO = 0;
  if (nrrdLoad(nrrd.get(), absolute_path(file).string().c_str(), state) == 0) return nrrd;
  // The last line of teem's trace is the cause, after the name of a function.
  const std::string trace(trimmed(adopt(biffGetDone(NRRD))));
  const std::size_t cause = trace.find(": ", trace.rfind('\n') + 1);
  throw InputError(
      file, fmt::format(
                "the NRRD cannot be read ({}); copy it with any data file that it names, or export it again",
                cause == std::string::npos ? trace : trace.substr(cause + 2)));
}

Vec3 vector(const double* values) {
  return {values[0], values[1], values[2]};
}

/// From the file's unit along each axis to mm. An axis that states none has that of the first.
Affine to_millimetres(const std::array<const char*, 3>& units, Reading& reading) {
  Vec3 scale{1, 1, 1};
  reading.unit = "mm, assumed";
  for (int axis = 0; axis < 3; ++axis) {
    const std::string unit = units[axis] != nullptr ? units[axis] : "";
    const std::optional<double> mm = millimetres_in(unit);
    scale[axis] = mm.value_or(scale.x);
    if (mm && axis == 0) reading.unit = unit;
    if (!mm && !unit.empty() && axis == 0) reading.unit = fmt::format("mm, assumed for {}", excerpt(unit));
  }
  return {diagonal(scale)};
}

/// For a file with spacings in place of a space. `axes` are the three in space.
void place_by_spacings(const NrrdAxisInfo* axes, const ScanOptions& options, Scan& scan) {
  const Affine to_mm = to_millimetres({axes[0].units, axes[1].units, axes[2].units}, scan.reading);
  const Affine at_zero{diagonal({axes[0].spacing, axes[1].spacing, axes[2].spacing})};
  scan.patient_from_voxel = to_mm * at_zero;
  scan.reading.coordinate_system = "none stated; taken as LPS";
  Vec3 origin;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isnan(axes[axis].min)) return;
    origin[axis] = axes[axis].min + (axes[axis].center == nrrdCenterNode ? 0 : axes[axis].spacing / 2);
  }
  if (origin == Vec3{}) return;
  scan.other_patient_from_voxel = to_mm * Affine{at_zero.linear, origin};
  if (options.legacy_placement) return;
  std::swap(scan.patient_from_voxel, *scan.other_patient_from_voxel);
  scan.reading.coordinate_system += ", from its axis mins";
}

void place_in_space(const Nrrd& nrrd, const NrrdAxisInfo* axes, Scan& scan) {
  const bool right =
      nrrd.space == nrrdSpaceRightAnteriorSuperior || nrrd.space == nrrdSpaceRightAnteriorSuperiorTime;
  const bool anterior =
      right || nrrd.space == nrrdSpaceLeftAnteriorSuperior || nrrd.space == nrrdSpaceLeftAnteriorSuperiorTime;
  const bool lps =
      nrrd.space == nrrdSpaceLeftPosteriorSuperior || nrrd.space == nrrdSpaceLeftPosteriorSuperiorTime;
  scan.reading.coordinate_system = lps ? "LPS" : "no anatomical one stated; taken as LPS";
  if (anterior) scan.reading.coordinate_system = right ? "RAS, turned into LPS" : "LAS, turned into LPS";
  scan.patient_from_voxel =
      Affine{diagonal({right ? -1.0 : 1.0, anterior ? -1.0 : 1.0, 1})} *
      to_millimetres({nrrd.spaceUnits[0], nrrd.spaceUnits[1], nrrd.spaceUnits[2]}, scan.reading) *
      Affine{from_columns(vector(axes[0].spaceDirection), vector(axes[1].spaceDirection),
                          vector(axes[2].spaceDirection)),
             std::isnan(nrrd.spaceOrigin[0]) ? Vec3{} : vector(nrrd.spaceOrigin)};
}

void check_is_grey_volume(const fs::path& file, const Nrrd& nrrd) {
  if (nrrd.dim < 3 || nrrd.dim > 4 || nrrd.type == nrrdTypeBlock || (nrrd.spaceDim > 0 && nrrd.spaceDim < 3))
    throw InputError(file, fmt::format("it has {} dimensions, and is not a volume of numbers", nrrd.dim));
  for (const NrrdAxisInfo& axis : std::span(nrrd.axis, nrrd.dim)) {
    if (axis.kind >= nrrdKind3Color && axis.kind <= nrrdKindRGBAColor)
      throw InputError(file, "its voxels are colours; save it as a grey volume, or as a label map");
  }
}

std::vector<Segment> segments_of(const fs::path& file, const Nrrd& nrrd, int layers) {
  std::vector<Segment> segments;
  for (int index = 0;; ++index) {
    const auto value = [&](const char* key) {
      return adopt(nrrdKeyValueGet(&nrrd, fmt::format("Segment{}_{}", index, key).c_str()));
    };
    const auto number = [&](const char* key, int fallback, int greatest) {
      const double found = value(key).empty() ? fallback : parse_number(value(key)).value_or(-1);
      if (found >= 0 && found <= greatest) return static_cast<int>(found);
      throw InputError(
          file, fmt::format("Segment{}_{} must lie between 0 and {}; save it again", index, key, greatest));
    };
    if (value("ID").empty() && value("Name").empty()) return segments;
    // Before 3D Slicer 4.11, each segment had a layer of its own.
    segments.push_back(
        {value("Name"), number("LabelValue", 1, 65535), number("Layer", layers > 1 ? index : 0, layers - 1)});
  }
}

SampleType type_of(const Nrrd& nrrd) {
  SampleType type{.bytes = static_cast<int>(nrrdElementSize(&nrrd))};
  if (nrrdTypeIsUnsigned[nrrd.type] == 0) type.kind = SampleType::Kind::kSigned;
  if (nrrdTypeIsIntegral[nrrd.type] == 0) type.kind = SampleType::Kind::kFloat;
  return type;
}

void interleave_layers(Scan& scan) {
  std::vector<std::uint16_t> values(scan.values.size());
  const std::size_t voxels = values.size() / scan.layers;
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index % voxels * scan.layers + index / voxels] = scan.values[index];
  }
  scan.values = std::move(values);
}

}  // namespace

Scan read_nrrd(const fs::path& file, const ScanOptions& options, const Job& job) {
  if (read_head(file, 4) != "NRRD")
    throw InputError(file, "it does not start as a NRRD file does; export it again");
  const std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> state(nrrdIoStateNew(), nrrdIoStateNix);
  state->skipData = 1;
  state->keepNrrdDataFileOpen = 1;
  const NrrdPointer header = load(file, state.get());
  const OpenFile data(std::exchange(state->dataFile, nullptr));
  check_is_grey_volume(file, *header);
  const bool layered = header->dim == 4;
  const bool layers_first =
      layered && std::isnan(header->axis[0].spaceDirection[0]) && std::isnan(header->axis[0].spacing);
  const unsigned first = layers_first ? 1 : 0;
  const auto side = [&](unsigned axis) { return static_cast<std::int64_t>(header->axis[axis].size); };

  // teem itself reads the rare kinds: text, bzip2, and a file for each slice.
  const bool compressed = state->encoding == nrrdEncodingGzip;
  const bool streamed = data && (state->encoding == nrrdEncodingRaw || (compressed && state->byteSkip >= 0));
  SampleType type = type_of(*header);
  type.swapped = streamed && state->endian != airEndianUnknown && state->endian != airMyEndian();
  Scan scan{.format = "NRRD"};
  if (header->spaceDim == 0) {
    place_by_spacings(header->axis + first, options, scan);
  } else {
    place_in_space(*header, header->axis + first, scan);
  }
  if (scan.other_patient_from_voxel && !options.legacy_placement) {
    job.warn(file.string() +
             ": its origin is taken from its axis mins, as in 3D Slicer; for poses that version 0.1 made "
             "with this file, give --legacy-placement");
  }
  VoxelSink sink(file, scan, {side(first), side(first + 1), side(first + 2)},
                 layered ? side(layers_first ? 0 : 3) : 1, type, options.value_offset, job);
  if (streamed) {
    sink.read(data.get(), compressed ? Packing::kGzipOrZlib : Packing::kNone,
              compressed ? state->byteSkip : 0);
  } else {
    const bool text = state->encoding == nrrdEncodingAscii || state->encoding == nrrdEncodingHex;
    if (text && data && bytes_left(data.get()) < nrrdElementNumber(header.get()))
      throw InputError(file, "it holds fewer voxels than its header promises; export or copy the file again");
    sink.take(load(file, nullptr)->data);
  }
  if (layered && !layers_first) interleave_layers(scan);
  scan.segments = segments_of(file, *header, scan.layers);
  return scan;
}

}  // namespace bonetrack
