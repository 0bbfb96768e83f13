#include <vtkExecutive.h>
#include <vtkNIFTIImageHeader.h>
#include <vtkNIFTIImageReader.h>
#include <vtkNew.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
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

Affine from_quaternion(Header& header) {
  const Vec3 v{header.GetQuaternB(), header.GetQuaternC(), header.GetQuaternD()};
  // Near a half turn, the rounding of the three stored parts would swamp the fourth.
  const bool half_turn = 1 - dot(v, v) < 1e-7;
  const double w = half_turn ? 0 : std::sqrt(1 - dot(v, v));
  const Vec3 u = half_turn ? normalized(v) : v;
  const auto turned = [&](const Vec3& edge) { return edge + 2 * cross(u, cross(u, edge) + w * edge); };
  const double handedness = header.GetPixDim(0) < 0 ? -1 : 1;
  return {from_columns(turned({header.GetPixDim(1), 0, 0}), turned({0, header.GetPixDim(2), 0}),
                       turned({0, 0, handedness * header.GetPixDim(3)})),
          {header.GetQOffsetX(), header.GetQOffsetY(), header.GetQOffsetZ()}};
}

Affine from_rows_of_sform(Header& header) {
  const auto start = [](const double* row) { return Vec3{row[0], row[1], row[2]}; };
  return {from_rows(start(header.GetSRowX()), start(header.GetSRowY()), start(header.GetSRowZ())),
          {header.GetSRowX()[3], header.GetSRowY()[3], header.GetSRowZ()[3]}};
}

Affine geometry_of(Header& header) {
  const int unit = header.GetXYZTUnits() & Header::UnitsSpace;
  double scale = unit == Header::UnitsMeter ? 1e3 : 1;
  if (unit == Header::UnitsMicron) scale = 1e-3;
  const Affine patient_from_ras{diagonal({-scale, -scale, scale})};
  if (header.GetSFormCode() > 0) return patient_from_ras * from_rows_of_sform(header);
  if (header.GetQFormCode() > 0) return patient_from_ras * from_quaternion(header);
  return {diagonal(scale * Vec3{header.GetPixDim(1), header.GetPixDim(2), header.GetPixDim(3)})};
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

Scan read_nifti(const fs::path& file) {
  VtkErrors errors;
  const vtkNew<vtkNIFTIImageReader> reader;
  errors.watch(reader);
  errors.watch(reader->GetExecutive());
  reader->SetFileName(utf8_from_path(file).c_str());
  reader->UpdateInformation();
  if (!errors.first().empty())
    throw InputError(file, "the NIfTI is damaged; export it again (" + errors.first() + ")");
  Header& header = *reader->GetNIFTIHeader();
  bool volume = header.GetDim(0) >= 3 && header.GetDim(0) <= 7;
  for (int axis = 4; volume && axis <= header.GetDim(0); ++axis) volume = header.GetDim(axis) <= 1;
  if (!volume || header.GetVoxOffset() < 0)
    throw InputError(file, "it is not one volume of three dimensions");

  SampleType type = type_of(file, header);
  type.swapped = reader->GetSwapBytes() != 0;
  Scan scan{.patient_from_voxel = geometry_of(header), .format = "NIfTI"};
  VoxelSink sink(file, scan, {header.GetDim(1), header.GetDim(2), header.GetDim(3)}, 1, type);
  const fs::path data = data_file(file);
  sink.read(open_at(data, 0).get(), read_head(data, 3) == "\x1F\x8B\x08", header.GetVoxOffset());
  return scan;
}

}  // namespace bonetrack
