#include <fmt/format.h>
#include <vtkDICOMDirectory.h>
#include <vtkDICOMItem.h>
#include <vtkDICOMMetaData.h>
#include <vtkDICOMParser.h>
#include <vtkDICOMReader.h>
#include <vtkDataArray.h>
#include <vtkExecutive.h>
#include <vtkImageData.h>
#include <vtkIntArray.h>
#include <vtkNew.h>
#include <vtkStringArray.h>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/volumes/module/readers.h"
#include "libtracker/io/volumes/module/voxels.h"
#include "libtracker/io/volumes/module/vtk_errors.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The series of which `path` is a file, or the only volume in the folder `path`.
vtkStringArray* choose_series(const fs::path& path, vtkDICOMDirectory& directory) {
  constexpr int kMoreThanAScout = 3;
  std::vector<vtkStringArray*> volumes;
  std::vector<std::string> descriptions;
  for (int series = 0; series < directory.GetNumberOfSeries(); ++series) {
    vtkStringArray* files = directory.GetFileNamesForSeries(series);
    const vtkIdType count = files->GetNumberOfValues();
    for (vtkIdType index = 0; index < count; ++index) {
      std::error_code ignored;
      if (fs::equivalent(path_from_utf8(files->GetValue(index)), path, ignored)) return files;
    }
    if (count == 0 || (count < kMoreThanAScout && directory.GetNumberOfSeries() > 1)) continue;
    volumes.push_back(files);
    descriptions.push_back(
        fmt::format("{} with {} files, such as {}",
                    excerpt(directory.GetSeriesRecord(series).Get(DC::SeriesDescription).AsUTF8String()),
                    count, files->GetValue(0).c_str()));
  }
  if (volumes.empty() || !is_folder(path))
    throw InputError(path, "no DICOM volume is found here; check the path");
  if (volumes.size() == 1) return volumes.front();
  throw InputError(
      path, fmt::format("the folder holds several series; name one file of the series that you want: {}",
                        fmt::join(descriptions, "; ")));
}

/// The reader takes memory for the whole series by its headers, so they are checked against the files first.
void check_lengths(vtkStringArray& files) {
  constexpr double kBestCompression = 2000;
  constexpr unsigned kCompressed = 0xFFFFFFFF;
  for (vtkIdType index = 0; index < files.GetNumberOfValues(); ++index) {
    const fs::path file = path_from_utf8(files.GetValue(index));
    VtkErrors errors;
    const vtkNew<vtkDICOMMetaData> header;
    const vtkNew<vtkDICOMParser> parser;
    errors.watch(parser);
    parser->SetMetaData(header);
    parser->SetFileName(files.GetValue(index).c_str());
    parser->Update();
    const auto number = [&](DC::EnumType tag) { return std::max(1.0, header->Get(tag).AsDouble()); };
    const double promised = number(DC::Rows) * number(DC::Columns) * number(DC::NumberOfFrames) *
                            number(DC::SamplesPerPixel) * number(DC::BitsAllocated) / 8;
    const double stored =
        static_cast<double>(input_size(file)) - static_cast<double>(parser->GetFileOffset());
    const bool fits = parser->GetPixelDataVL() == kCompressed
                          ? promised <= kBestCompression * stored
                          : promised <= stored && std::abs(promised - parser->GetPixelDataVL()) <= 2;
    if (errors.first().empty() && fits) continue;
    throw InputError(
        file, fmt::format("its data does not match the {} x {} pixels of its header; export the series again",
                          number(DC::Columns), number(DC::Rows)));
  }
}

/// From the positions of the slices themselves, so that a tilted gantry gives a sheared grid.
Affine geometry_of(const fs::path& path, vtkDICOMReader& reader) {
  const auto values = [&](vtkIdType slice, DC::EnumType tag, std::size_t count) {
    const vtkDICOMValue& value = reader.GetMetaData()->Get(reader.GetFileIndexArray()->GetValue(slice),
                                                           reader.GetFrameIndexArray()->GetValue(slice), tag);
    if (value.GetNumberOfValues() != count) {
      throw InputError(path,
                       "its slices lack their position, orientation or pixel spacing; export the CT again");
    }
    std::vector<double> result(count);
    value.GetValues(result.data(), count);
    return result;
  };
  const auto position = [&](vtkIdType slice) {
    const std::vector<double> place = values(slice, DC::ImagePositionPatient, 3);
    return Vec3{place[0], place[1], place[2]};
  };
  const vtkIdType slices = reader.GetFileIndexArray()->GetNumberOfTuples();
  if (slices < 2)
    throw InputError(path, "it holds one slice, and a volume needs its whole series in one folder");
  const Vec3 step = (position(slices - 1) - position(0)) / static_cast<double>(slices - 1);
  for (vtkIdType slice = 1; slice < slices; ++slice) {
    const Vec3 gap = position(slice) - position(slice - 1);
    const Vec3 drift = position(slice) - position(0) - static_cast<double>(slice) * step;
    if (norm(drift) <= 0.1 * norm(step)) continue;
    throw InputError(
        path, fmt::format("its slices are not evenly spaced ({:.3f} mm on average, {:.3f} mm before slice "
                          "{}); a file may be missing, or else resample the CT",
                          norm(step), norm(gap), slice));
  }
  const std::vector<double> axes = values(0, DC::ImageOrientationPatient, 6);
  const std::vector<double> spacing = values(0, DC::PixelSpacing, 2);  // Between rows, then between columns.
  return {from_columns(spacing[1] * Vec3{axes[0], axes[1], axes[2]},
                       spacing[0] * Vec3{axes[3], axes[4], axes[5]}, step),
          position(0)};
}

SampleType type_of(vtkDICOMReader& reader) {
  const int code = reader.GetDataScalarType();
  SampleType type{.bytes = vtkDataArray::GetDataTypeSize(code),
                  .slope = reader.GetRescaleSlope(),
                  .intercept = reader.GetRescaleIntercept()};
  if (vtkDataArray::GetDataTypeMin(code) < 0) type.kind = SampleType::Kind::kSigned;
  if (code == VTK_FLOAT || code == VTK_DOUBLE) type.kind = SampleType::Kind::kFloat;
  return type;
}

}  // namespace

Scan read_dicom(const fs::path& path) {
  constexpr int kFolderLevels = 6;
  VtkErrors errors;
  const auto check = [&] {
    if (!errors.first().empty())
      throw InputError(path, "the DICOM is damaged; export it again (" + errors.first() + ")");
  };
  const vtkNew<vtkDICOMDirectory> directory;
  errors.watch(directory);
  directory->SetDirectoryName(
      utf8_from_path(is_folder(path) ? path : fs::absolute(path).parent_path()).c_str());
  directory->SetScanDepth(is_folder(path) ? kFolderLevels : 1);
  directory->IgnoreDicomdirOn();
  directory->ShowHiddenOff();
  directory->Update();
  check();
  vtkStringArray* files = choose_series(path, *directory);
  check_lengths(*files);

  const vtkNew<vtkDICOMReader> reader;
  errors.watch(reader);
  errors.watch(reader->GetExecutive());
  reader->SetFileNames(files);
  reader->SetMemoryRowOrderToFileNative();
  reader->UpdateInformation();
  check();
  if (reader->GetNumberOfScalarComponents() != 1) {
    throw InputError(path,
                     "the series has colours, or several images at one position; export one grey volume");
  }
  Scan scan{.patient_from_voxel = geometry_of(path, *reader), .format = "DICOM"};
  const int* extent = reader->GetDataExtent();
  VoxelSink sink(path, scan,
                 {extent[1] - extent[0] + 1, extent[3] - extent[2] + 1, extent[5] - extent[4] + 1}, 1,
                 type_of(*reader));
  reader->Update();
  check();
  sink.take(reader->GetOutput()->GetScalarPointer());
  return scan;
}

}  // namespace bonetrack
