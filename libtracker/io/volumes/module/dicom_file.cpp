#include "libtracker/io/volumes/module/dicom_file.h"

#include <fmt/core.h>
#include <gdcmImageReader.h>
#include <gdcmTrace.h>
#include <vtkDICOMMetaData.h>
#include <vtkDICOMParser.h>
#include <vtkDICOMReader.h>
#include <vtkDICOMUtilities.h>
#include <vtkDataArray.h>
#include <vtkExecutive.h>
#include <vtkImageData.h>
#include <vtkNew.h>

#include <algorithm>
#include <fstream>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/volumes/module/dicom_inflate.h"
#include "libtracker/io/volumes/module/vtk_errors.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kJpegFamily = "1.2.840.10008.1.2.4.";
constexpr unsigned kUndefinedLength = 0xFFFFFFFF;
/// Enough for the header of 8192 frames.
constexpr std::uint64_t kMaxHeaderBytes = std::uint64_t{64} << 20;

std::vector<double> numbers(const vtkDICOMValue& value, std::size_t count) {
  if (value.GetNumberOfValues() != count) return {};
  std::vector<double> result(count);
  value.GetValues(result.data(), count);
  return std::ranges::all_of(result, [](double number) { return std::abs(number) < 1e9; })
             ? result
             : std::vector<double>();
}

/// Whether the fragments of compressed pixels, from `offset`, run up to their closing mark.
bool has_all_fragments(const fs::path& file, std::int64_t offset) {
  constexpr unsigned kItem = 0xE000FFFE;
  const OpenFile stream = open_at(file, offset);
  for (std::array<unsigned char, 8> head{}; std::fread(head.data(), head.size(), 1, stream.get()) == 1;) {
    if (vtkDICOMUtilities::UnpackUnsignedInt(head.data()) != kItem) return true;
    std::fseek(stream.get(), vtkDICOMUtilities::UnpackUnsignedInt(&head[4]), SEEK_CUR);
  }
  return false;
}

/// The decoders take memory by the header, so it is checked against the file first.
std::string fault_of_pixels(const DicomFile& file, vtkDICOMParser& parser, const InflatedDicom& plain) {
  constexpr double kBestCompression = 2000;
  constexpr double kSliceOfAir = 8 << 20;  ///< In bytes. It compresses to almost nothing.
  constexpr std::array<std::string_view, 8> kDecoded{"50", "51", "57", "70", "80", "81", "90", "91"};
  const bool compressed = parser.GetPixelDataVL() == kUndefinedLength;
  const bool known = file.transfer_syntax.starts_with(kJpegFamily)
                         ? std::ranges::count(kDecoded, file.transfer_syntax.substr(kJpegFamily.size())) == 1
                         : !compressed || file.transfer_syntax == "1.2.840.10008.1.2.5";
  if (!known) {
    return fmt::format(
        "its compression, {}, is not read; export the series uncompressed, or as JPEG, JPEG-LS or JPEG 2000",
        file.transfer_syntax);
  }
  const double promised = 1.0 * file.columns * file.rows * file.frames * file.bits_allocated / 8;
  const auto stored = plain.is_copy() ? static_cast<double>(kBestDeflateRatio * input_size(file.path))
                                      : static_cast<double>(parser.GetFileSize() - parser.GetFileOffset());
  const bool fits = compressed ? promised <= std::max(kSliceOfAir, kBestCompression * stored) &&
                                     has_all_fragments(plain.path(), parser.GetFileOffset())
                               : promised <= stored && std::abs(promised - parser.GetPixelDataVL()) <= 2;
  return fits ? ""
              : fmt::format(
                    "its data does not match the {} x {} pixels of its header; export the series again",
                    file.columns, file.rows);
}

std::optional<std::array<double, 2>> padding_of(vtkDICOMMetaData& meta, const DicomFile& file) {
  if (meta.Get(DC::PixelPaddingValue).GetNumberOfValues() != 1 || file.bits_allocated != 16)
    return std::nullopt;
  // Writers mix up the signed and the unsigned kind of this number.
  const auto stored = [&](const vtkDICOMValue& value) -> double {
    return file.is_signed ? static_cast<std::int16_t>(value.AsInt())
                          : static_cast<std::uint16_t>(value.AsInt());
  };
  const double value = stored(meta.Get(DC::PixelPaddingValue));
  const vtkDICOMValue& limit = meta.Get(DC::PixelPaddingRangeLimit);
  const double other = limit.GetNumberOfValues() == 1 ? stored(limit) : value;
  return std::array{std::min(value, other), std::max(value, other)};
}

DicomFile file_of(const fs::path& path, vtkDICOMMetaData& meta) {
  const auto text = [&](DC::EnumType tag) { return std::string(trimmed(meta.Get(tag).AsUTF8String())); };
  DicomFile file{.path = path,
                 .series_uid = text(DC::SeriesInstanceUID),
                 .series_number = text(DC::SeriesNumber),
                 .description = text(DC::SeriesDescription),
                 .modality = text(DC::Modality),
                 .instance_uid = text(DC::SOPInstanceUID),
                 .instance_number = meta.Get(DC::InstanceNumber).AsInt(),
                 .columns = meta.Get(DC::Columns).AsInt(),
                 .rows = meta.Get(DC::Rows).AsInt(),
                 .frames = std::max(1, meta.Get(DC::NumberOfFrames).AsInt()),
                 .bits_allocated = meta.Get(DC::BitsAllocated).AsInt(),
                 .is_signed = meta.Get(DC::PixelRepresentation).AsInt() != 0,
                 .transfer_syntax = text(DC::TransferSyntaxUID)};
  file.padding = padding_of(meta, file);
  return file;
}

/// An enhanced file has these for each frame, or for all in a sequence; `Get` looks in every such place.
std::optional<DicomSlice> slice_of(vtkDICOMMetaData& meta, int frame) {
  const auto get = [&](DC::EnumType tag) -> const vtkDICOMValue& { return meta.Get(0, frame, tag); };
  const std::vector<double> place = numbers(get(DC::ImagePositionPatient), 3);
  const std::vector<double> axes = numbers(get(DC::ImageOrientationPatient), 6);
  const std::vector<double> spacing =
      numbers(get(DC::PixelSpacing), 2);  // Between rows, then between columns.
  if (place.empty() || axes.empty() || spacing.empty() || spacing[0] <= 0 || spacing[1] <= 0)
    return std::nullopt;
  const double slope = get(DC::RescaleSlope).AsDouble();
  DicomSlice slice{.frame = frame,
                   .position = {place[0], place[1], place[2]},
                   .across = {axes[0], axes[1], axes[2]},
                   .down = {axes[3], axes[4], axes[5]},
                   .spacing = {spacing[1], spacing[0]},
                   .slope = slope != 0 ? slope : 1,
                   .intercept = get(DC::RescaleIntercept).AsDouble()};
  if (norm(cross(slice.across, slice.down)) < 0.5) return std::nullopt;
  for (const DC::EnumType tag :
       {DC::StackID, DC::TemporalPositionIndex, DC::TemporalPositionIdentifier,
        DC::NominalPercentageOfCardiacPhase, DC::AcquisitionNumber, DC::ConvolutionKernel, DC::SliceThickness,
        DC::PixelSpacing, DC::KVP, DC::ImageType, DC::EchoNumbers}) {
    slice.marks.push_back(get(tag).AsString());
  }
  return slice;
}

bool is_scout(vtkDICOMMetaData& meta, int frame) {
  const vtkDICOMValue& type = meta.Get(0, frame, DC::FrameType);
  return (type.IsValid() ? type : meta.Get(DC::ImageType)).AsString().find("LOCALIZER") != std::string::npos;
}

/// Empty for a file of grey images.
std::string other_kind(vtkDICOMMetaData& meta, const DicomFile& file) {
  if (file.modality == "SEG" || file.modality == "RTSTRUCT")
    return "a DICOM segmentation; save it from 3D Slicer as .seg.nrrd";
  if (file.rows <= 0 || file.columns <= 0) return "a report or an index, with no image; name the CT's folder";
  if (meta.Get(DC::SamplesPerPixel).AsInt() > 1 ||
      meta.Get(DC::PhotometricInterpretation).AsString().starts_with("PALETTE"))
    return "a picture in colours; export the CT's grey slices";
  return "";
}

}  // namespace

bool is_dicom_file(const fs::path& file) {
  return vtkDICOMUtilities::IsDICOMFile(utf8_from_path(file).c_str());
}

SlicesOfFile read_slices(const fs::path& path) {
  const InflatedDicom plain(path, kMaxHeaderBytes);
  VtkErrors errors;
  const vtkNew<vtkDICOMMetaData> meta;
  const vtkNew<vtkDICOMParser> parser;
  errors.watch(parser);
  parser->SetMetaData(meta);
  parser->SetFileName(utf8_from_path(plain.path()).c_str());
  parser->Update();
  const auto file = std::make_shared<DicomFile>(file_of(path, *meta));
  SlicesOfFile header{.file = file, .instead = other_kind(*meta, *file)};
  // The copy of a long deflated file ends early.
  header.parsed = errors.first().empty() || (plain.is_copy() && parser->GetPixelDataFound());
  if (!header.parsed)
    file->fault = "the DICOM is cut short or damaged; export it again (" + errors.first() + ")";
  if (!header.instead.empty()) {
    if (file->rows > 0 && !is_scout(*meta, 0)) file->unusable_frames = std::min(file->frames, kMaxFrames);
    return header;
  }
  if (header.parsed) file->fault = fault_of_pixels(*file, *parser, plain);
  if (meta->Has(DC::ModalityLUTSequence))
    file->fault = "its values go through a table, which is not read; export the series in Hounsfield units";
  header.instead = "a scout image; name the CT's folder";
  for (int frame = 0; frame < std::min(file->frames, kMaxFrames / 10); ++frame) {
    if (is_scout(*meta, frame)) continue;
    std::optional<DicomSlice> slice = slice_of(*meta, frame);
    if (!slice) {
      ++file->unusable_frames;
      header.instead =
          "an image that lacks its position, orientation or pixel spacing, as an X-ray does; export the CT "
          "again";
      continue;
    }
    slice->file = file;
    header.slices.push_back(std::move(*slice));
  }
  return header;
}

SlicePixels::SlicePixels(std::shared_ptr<const DicomFile> file) : file_(std::move(file)) {
  if (file_->transfer_syntax.starts_with(kJpegFamily)) {
    decode_with_gdcm();
  } else {
    const std::uint64_t pixels = std::uint64_t{1} * file_->columns * file_->rows * file_->frames;
    decode_with_vtk(InflatedDicom(file_->path, kMaxHeaderBytes + sizeof(double) * pixels).path());
  }
  if (bytes_.size() != std::size_t{1} * file_->columns * file_->rows * file_->frames * type_.bytes)
    throw InputError(file_->path, "its pixels cannot be decoded; export the series again, uncompressed");
}

void SlicePixels::decode_with_vtk(const fs::path& path) {
  VtkErrors errors;
  const vtkNew<vtkDICOMReader> reader;
  errors.watch(reader);
  errors.watch(reader->GetExecutive());
  reader->SetFileName(utf8_from_path(path).c_str());
  reader->SetMemoryRowOrderToFileNative();
  reader->SortingOff();
  reader->AutoRescaleOff();
  reader->Update(0);
  if (!errors.first().empty())
    throw InputError(file_->path,
                     "the DICOM is cut short or damaged; export it again (" + errors.first() + ")");
  vtkImageData& image = *reader->GetOutput();
  const int code = image.GetScalarType();
  type_.bytes = image.GetScalarSize();
  if (vtkDataArray::GetDataTypeMin(code) < 0) type_.kind = SampleType::Kind::kSigned;
  if (code == VTK_FLOAT || code == VTK_DOUBLE) type_.kind = SampleType::Kind::kFloat;
  const auto* first = static_cast<const std::uint8_t*>(image.GetScalarPointer());
  bytes_.assign(first, first + image.GetNumberOfPoints() * image.GetNumberOfScalarComponents() * type_.bytes);
}

// vtk-dicom calls GDCM too, but does not ask whether the decoding worked.
void SlicePixels::decode_with_gdcm() {
  gdcm::Trace::WarningOff();
  gdcm::Trace::ErrorOff();
  std::ifstream stream(file_->path, std::ios::binary);
  gdcm::ImageReader reader;
  reader.SetStream(stream);
  if (!reader.Read()) return;
  const gdcm::Image& image = reader.GetImage();
  type_ = {.kind = file_->is_signed ? SampleType::Kind::kSigned : SampleType::Kind::kUnsigned,
           .bytes = image.GetPixelFormat().GetBitsAllocated() > 8 ? 2 : 1};
  if (std::cmp_not_equal(image.GetColumns(), file_->columns) ||
      std::cmp_not_equal(image.GetRows(), file_->rows))
    return;
  bytes_.resize(image.GetBufferLength());
  if (!image.GetBuffer(reinterpret_cast<char*>(bytes_.data()))) bytes_.clear();
}

std::vector<double> SlicePixels::values(const DicomSlice& slice) const {
  const std::size_t frame_bytes = bytes_.size() / file_->frames;
  std::vector<double> values =
      unpack_samples(std::span(bytes_).subspan(slice.frame * frame_bytes, frame_bytes), type_);
  const auto [least, greatest] = file_->padding.value_or(std::array{1.0, 0.0});
  for (double& value : values)
    value = value >= least && value <= greatest ? 0 : std::max(0.0, slice.slope * value + slice.intercept);
  return values;
}

}  // namespace bonetrack
