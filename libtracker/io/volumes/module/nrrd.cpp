#include <fmt/core.h>
#include <teem/nrrd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/volumes/module/readers.h"
#include "libtracker/io/volumes/module/voxels.h"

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
  if (nrrdLoad(nrrd.get(), fs::absolute(file).string().c_str(), state) == 0) return nrrd;
  // The last line of teem's trace is the cause, after the name of a function.
  const std::string trace(trimmed(adopt(biffGetDone(NRRD))));
  const std::size_t cause = trace.find(": ", trace.rfind('\n') + 1);
  throw InputError(file, fmt::format("the NRRD is damaged; export it again ({})",
                                     cause == std::string::npos ? trace : trace.substr(cause + 2)));
}

double millimetres_in(const char* unit) {
  const std::string name = lower_case(unit != nullptr ? unit : "");
  if (name == "um" || name == "\xC2\xB5m" || name.starts_with("micro")) return 1e-3;
  if (name == "cm") return 10;
  return name == "m" ? 1e3 : 1;
}

/// `first` is the first of the three axes in space.
Affine geometry_of(const Nrrd& nrrd, unsigned first) {
  const auto vector = [](const double* values) { return Vec3{values[0], values[1], values[2]}; };
  const NrrdAxisInfo* axes = nrrd.axis + first;
  if (nrrd.spaceDim == 0) {
    return {
        diagonal(millimetres_in(axes[0].units) * Vec3{axes[0].spacing, axes[1].spacing, axes[2].spacing})};
  }
  const bool right =
      nrrd.space == nrrdSpaceRightAnteriorSuperior || nrrd.space == nrrdSpaceRightAnteriorSuperiorTime;
  const bool anterior =
      right || nrrd.space == nrrdSpaceLeftAnteriorSuperior || nrrd.space == nrrdSpaceLeftAnteriorSuperiorTime;
  const Affine patient_from_space{
      diagonal(millimetres_in(nrrd.spaceUnits[0]) * Vec3{right ? -1.0 : 1.0, anterior ? -1.0 : 1.0, 1})};
  return patient_from_space *
         Affine{from_columns(vector(axes[0].spaceDirection), vector(axes[1].spaceDirection),
                             vector(axes[2].spaceDirection)),
                std::isnan(nrrd.spaceOrigin[0]) ? Vec3{} : vector(nrrd.spaceOrigin)};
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

Scan read_nrrd(const fs::path& file) {
  if (read_head(file, 4) != "NRRD")
    throw InputError(file, "it does not start as a NRRD file does; export it again");
  const std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> state(nrrdIoStateNew(), nrrdIoStateNix);
  state->skipData = 1;
  state->keepNrrdDataFileOpen = 1;
  const NrrdPointer header = load(file, state.get());
  const OpenFile data(std::exchange(state->dataFile, nullptr));
  if (header->dim < 3 || header->dim > 4 || header->type == nrrdTypeBlock ||
      (header->spaceDim > 0 && header->spaceDim < 3)) {
    throw InputError(file, fmt::format("it has {} dimensions, and is not a volume of numbers", header->dim));
  }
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
  Scan scan{.patient_from_voxel = geometry_of(*header, first), .format = "NRRD"};
  VoxelSink sink(file, scan, {side(first), side(first + 1), side(first + 2)},
                 layered ? side(layers_first ? 0 : 3) : 1, type);
  if (streamed) {
    sink.read(data.get(), compressed, compressed ? state->byteSkip : 0);
  } else {
    sink.take(load(file, nullptr)->data);
  }
  if (layered && !layers_first) interleave_layers(scan);
  scan.segments = segments_of(file, *header, scan.layers);
  return scan;
}

}  // namespace bonetrack
