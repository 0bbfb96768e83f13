#include <fmt/core.h>
#include <vtkExecutive.h>
#include <vtkNIFTIImageHeader.h>
#include <vtkNIFTIImageReader.h>
#include <vtkNew.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/volumes/module/nifti_labels.h"
#include "libtracker/io/volumes/module/readers.h"
#include "libtracker/io/volumes/module/voxels.h"
#include "libtracker/io/volumes/module/vtk_errors.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using Header = vtkNIFTIImageHeader;

SampleType type_of(const fs::path& file, Header& header) {
  using enum SampleType::Kind;
  constexpr std::array<std::pair<int, SampleType>, 10> kTypes{{{Header::TypeUInt8, {kUnsigned, 1}},
                                                               {Header::TypeInt8, {kSigned, 1}},
                                                               {Header::TypeUInt16, {kUnsigned, 2}},
                                                               {Header::TypeInt16, {kSigned, 2}},
                                                               {Header::TypeUInt32, {kUnsigned, 4}},
                                                               {Header::TypeInt32, {kSigned, 4}},
                                                               {Header::TypeUInt64, {kUnsigned, 8}},
                                                               {Header::TypeInt64, {kSigned, 8}},
                                                               {Header::TypeFloat32, {kFloat, 4}},
                                                               {Header::TypeFloat64, {kFloat, 8}}}};
  for (auto [code, type] : kTypes) {
    if (code != header.GetDataType()) continue;
    if (std::isnormal(header.GetSclSlope())) {
      type.slope = header.GetSclSlope();
      type.intercept = std::isfinite(header.GetSclInter()) ? header.GetSclInter() : 0;
    }
    return type;
  }
  throw InputError(file, "its voxels are not single numbers; save it as a grey volume");
}

/// The format keeps the handedness in pixdim[0], so the sign of an edge means nothing.
Vec3 edges_of(Header& header) {
  return {std::abs(header.GetPixDim(1)), std::abs(header.GetPixDim(2)), std::abs(header.GetPixDim(3))};
}

Affine from_quaternion(Header& header) {
  const Vec3 v{header.GetQuaternB(), header.GetQuaternC(), header.GetQuaternD()};
  // Near a half turn, the rounding of the three stored parts would swamp the fourth.
  const bool half_turn = 1 - dot(v, v) < 1e-7;
  const double w = half_turn ? 0 : std::sqrt(1 - dot(v, v));
  const Vec3 u = half_turn ? normalized(v) : v;
  const auto turned = [&](const Vec3& edge) { return edge + 2 * cross(u, cross(u, edge) + w * edge); };
  const double handedness = header.GetPixDim(0) < 0 ? -1 : 1;
  const Vec3 edges = edges_of(header);
  return {
      from_columns(turned({edges.x, 0, 0}), turned({0, edges.y, 0}), turned({0, 0, handedness * edges.z})),
      {header.GetQOffsetX(), header.GetQOffsetY(), header.GetQOffsetZ()}};
}

Affine from_rows_of_sform(Header& header) {
  const auto start = [](const double* row) { return Vec3{row[0], row[1], row[2]}; };
  return {from_rows(start(header.GetSRowX()), start(header.GetSRowY()), start(header.GetSRowZ())),
          {header.GetSRowX()[3], header.GetSRowY()[3], header.GetSRowZ()[3]}};
}

/// The greatest distance between the places that two transforms give to a corner of the grid.
double distance_between(const Affine& a, const Affine& b, Header& header) {
  double greatest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 voxel;
    for (int axis = 0; axis < 3; ++axis)
      voxel[axis] = (corner >> axis) % 2 * static_cast<double>(header.GetDim(axis + 1));
    greatest = std::max(greatest, norm(a * voxel - b * voxel));
  }
  return greatest;
}

/// As ITK does, and so 3D Slicer: of two that differ, the sform counts only if it is marked as the scanner's.
void place(const fs::path& file, Header& header, const ScanOptions& options, const Job& job, Scan& scan) {
  const int unit = header.GetXYZTUnits() & Header::UnitsSpace;
  double scale = 1;
  scan.reading.unit = unit == Header::UnitsMM ? "mm" : "mm, assumed";
  if (unit == Header::UnitsMeter) std::tie(scale, scan.reading.unit) = std::pair(1e3, "m");
  if (unit == Header::UnitsMicron) std::tie(scale, scan.reading.unit) = std::pair(1e-3, "um");
  const Affine patient_from_ras{diagonal({-scale, -scale, scale})};
  const Affine sform = patient_from_ras * from_rows_of_sform(header);
  const Affine qform = patient_from_ras * from_quaternion(header);
  const Vec3 edges = scale * edges_of(header);
  bool by_sform = header.GetSFormCode() > 0;
  if (!by_sform && std::min({header.GetPixDim(1), header.GetPixDim(2), header.GetPixDim(3)}) < 0) {
    job.warn(file.string() +
             ": the minus sign of a voxel size is ignored; version 0.1 mirrored the volume by it, so track "
             "again what that version tracked");
  }
  if (!by_sform && header.GetQFormCode() <= 0) {
    scan.patient_from_voxel = {diagonal(edges)};
    scan.reading.coordinate_system = "none stated; taken as LPS";
    job.warn(file.string() +
             ": it states no orientation, so its bones may be mirrored; check them, or export the CT again");
    return;
  }
  // The qform is stored less exactly, near a half turn most of all.
  const double apart = distance_between(sform, qform, header);
  const bool differ = by_sform && header.GetQFormCode() > 0 &&
                      apart > 0.25 * std::min({edges.x, edges.y, edges.z}) &&
                      !(norm(sform.offset - qform.offset) < 0.01 * edges.x &&
                        apart < 1e-3 * distance_between(sform, {diagonal({}), sform.offset}, header));
  if (differ) {
    by_sform = options.legacy_placement || header.GetSFormCode() == Header::XFormScannerAnat;
    scan.other_patient_from_voxel = by_sform ? qform : sform;
  }
  scan.patient_from_voxel = by_sform ? sform : qform;
  scan.reading.coordinate_system =
      fmt::format("RAS by its {}, turned into LPS", by_sform ? "sform" : "qform");
  if (!differ || header.GetSFormCode() == Header::XFormScannerAnat) return;
  job.warn(fmt::format("{}: its qform and sform lie up to {:.3g} mm apart; {}", file.string(), apart,
                       by_sform ? "the sform is kept, as in version 0.1, but label maps, surfaces and "
                                  "landmarks from 3D Slicer follow the qform"
                                : "the qform is taken, as in 3D Slicer; for poses that version 0.1 made with "
                                  "this file, give --legacy-placement"));
}

Packing packing_of(const fs::path& file) {
  return read_head(file, 3) == "\x1F\x8B\x08" ? Packing::kGzipOrZlib : Packing::kNone;
}

/// The bytes from `start` to `end` of a file, as far as it has them.
std::string part_of(const fs::path& file, std::uint64_t start, std::uint64_t end) {
  const OpenFile stream = open_at(file, 0);
  std::vector<std::uint8_t> bytes(std::min<std::uint64_t>(end, kMaxSettingsBytes));
  bytes.resize(ByteSource(stream.get(), packing_of(file)).read(bytes));
  return start < bytes.size() ? std::string(bytes.begin() + static_cast<std::ptrdiff_t>(start), bytes.end())
                              : "";
}

/// The file that holds the voxels: the .img of a .hdr, or the file itself.
fs::path data_file(const fs::path& file) {
  const bool zipped = extension_of(file) == ".gz";
  fs::path name = zipped ? file.stem() : file.filename();
  if (extension_of(name) != ".hdr") return file;
  name.replace_extension(zipped ? ".img.gz" : ".img");
  return find_in(file.parent_path(), name).value_or(file.parent_path() / name);
}

}  // namespace

Scan read_nifti(const fs::path& file, const ScanOptions& options, const Job& job) {
  VtkErrors errors;
  const vtkNew<vtkNIFTIImageReader> reader;
  errors.watch(reader);
  errors.watch(reader->GetExecutive());
  reader->SetFileName(utf8_from_path(file).c_str());
  reader->UpdateInformation();
  if (!errors.first().empty()) {
    throw InputError(file, "it is no NIfTI file, or is cut short (" + errors.first() +
                               "); unpack an archive first, or export the volume again");
  }
  Header& header = *reader->GetNIFTIHeader();
  if (header.GetDim(0) < 3 || header.GetDim(0) > 7 || header.GetVoxOffset() < 0)
    throw InputError(file, "it is not one volume of three dimensions");
  for (int axis = 4; axis <= header.GetDim(0); ++axis) {
    if (header.GetDim(axis) <= 1) continue;
    throw InputError(file,
                     fmt::format("it holds {} volumes, as of times or channels; save the one that you want",
                                 header.GetDim(axis)));
  }

  SampleType type = type_of(file, header);
  type.swapped = reader->GetSwapBytes() != 0;
  Scan scan{.format = "NIfTI"};
  VoxelSink sink(file, scan, {header.GetDim(1), header.GetDim(2), header.GetDim(3)}, 1, type,
                 options.value_offset, job);
  place(file, header, options, job, scan);
  const std::string_view magic = header.GetMagic();
  const std::int64_t header_end = magic.size() > 2 && magic[2] == '2' ? 540 : 348;
  const bool one_file = magic.starts_with("n+");
  // In one file, the voxels start after the header's four bytes of flags, whatever the offset says.
  const std::int64_t start = std::max<std::int64_t>(header.GetVoxOffset(), one_file ? header_end + 4 : 0);
  const fs::path data = data_file(file);
  sink.read(open_at(data, 0).get(), packing_of(data), start);
  if (one_file) scan.value_names = parse_label_names(part_of(file, header_end, start), type.swapped);
  return scan;
}

}  // namespace bonetrack
