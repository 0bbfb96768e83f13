#include <vtkDICOMMetaData.h>
#include <vtkDICOMParser.h>
#include <vtkNew.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "libtracker/base/error.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/video/dicom_header.h"
#include "libtracker/io/volumes/module/dicom_inflate.h"
#include "libtracker/io/volumes/module/vtk_errors.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

/// An attribute of a frame, wherever an enhanced file keeps it.
const vtkDICOMValue& value_of(vtkDICOMMetaData& data, DC::EnumType tag, int frame = 0) {
  return data.Get(0, frame, tag);
}

std::optional<double> positive(const vtkDICOMValue& value) {
  const double number = value.AsDouble();
  return number > 0 && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

/// The seconds of YYYYMMDD and HHMMSS.FFFFFF. A date that is absent counts as one day for all.
std::optional<double> seconds_of(std::string_view date, std::string_view time) {
  const auto part = [](std::string_view text, std::size_t at, std::size_t count) {
    double number = 0;
    text = text.substr(std::min(at, text.size()), count);
    std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
    return std::isfinite(number) ? std::abs(number) : 0;
  };
  if (time.size() < 6) return std::nullopt;
  using namespace std::chrono;
  const year_month_day calendar{year(static_cast<int>(part(date, 0, 4))),
                                month(static_cast<unsigned>(part(date, 4, 2))),
                                day(static_cast<unsigned>(part(date, 6, 2)))};
  const double days = calendar.ok() ? static_cast<double>(sys_days(calendar).time_since_epoch().count()) : 0;
  return 86400 * days + 3600 * part(time, 0, 2) + 60 * part(time, 2, 2) + part(time, 4, 9);
}

std::optional<double> seconds_of(const vtkDICOMValue& date_time) {
  const std::string text = date_time.AsString();
  return text.size() > 8 ? seconds_of(text, std::string_view(text).substr(8)) : std::nullopt;
}

std::vector<double> frame_seconds(vtkDICOMMetaData& data, int frames) {
  std::vector<double> seconds;
  if (frames == 1) {
    const auto text = [&](DC::EnumType tag) { return data.Get(tag).AsString(); };
    for (const std::optional<double>& time :
         {seconds_of(data.Get(DC::AcquisitionDateTime)),
          seconds_of(text(DC::AcquisitionDate), text(DC::AcquisitionTime)),
          seconds_of(text(DC::ContentDate), text(DC::ContentTime))}) {
      if (time) return {*time};
    }
    return {};
  }
  // The milliseconds from each frame's predecessor, with 0 for the first.
  if (const vtkDICOMValue& steps = data.Get(DC::FrameTimeVector);
      std::cmp_equal(steps.GetNumberOfValues(), frames)) {
    seconds.resize(frames);
    steps.GetValues(seconds.data(), frames);
    seconds[0] = 0;
    for (int frame = 1; frame < frames; ++frame) seconds[frame] = seconds[frame - 1] + seconds[frame] / 1000;
    return seconds;
  }
  if (std::cmp_not_equal(data.Get(DC::PerFrameFunctionalGroupsSequence).GetNumberOfValues(), frames))
    return {};
  for (int frame = 0; frame < frames; ++frame) {
    std::optional<double> time = seconds_of(value_of(data, DC::FrameAcquisitionDateTime, frame));
    if (!time) time = seconds_of(value_of(data, DC::FrameReferenceDateTime, frame));
    if (!time) return {};
    seconds.push_back(*time);
  }
  return seconds;
}

void read_rate(vtkDICOMMetaData& data, DicomHeader& header) {
  if (const std::optional<double> milliseconds = positive(data.Get(DC::FrameTime))) {
    header.frame_rate = 1000 / *milliseconds;
  } else if (const std::optional<double> rate = positive(data.Get(DC::CineRate))) {
    header.frame_rate = rate;
  } else {
    header.frame_rate = positive(data.Get(DC::RecommendedDisplayFrameRate));
    header.playback_rate = header.frame_rate.has_value();
  }
}

void read_polarity(vtkDICOMMetaData& data, DicomHeader& header) {
  const bool inverse = header.pixels.photometric == "MONOCHROME1" ||
                       data.Get(DC::PresentationLUTShape).AsString() == "INVERSE";
  header.shown_inverted = inverse != (value_of(data, DC::RescaleSlope).AsDouble() < 0);
  header.intensity_sign = std::clamp(value_of(data, DC::PixelIntensityRelationshipSign).AsInt(), -1, 1);
}

DicomPixels pixels_of(vtkDICOMMetaData& data, vtkDICOMParser& parser) {
  const auto whole = [&](DC::EnumType tag, int absent) {
    return data.Get(tag).GetNumberOfValues() > 0 ? data.Get(tag).AsInt() : absent;
  };
  const int allocated = whole(DC::BitsAllocated, 0);
  const int stored = whole(DC::BitsStored, allocated);
  return {.transfer_syntax = data.Get(DC::TransferSyntaxUID).AsString(),
          .photometric = data.Get(DC::PhotometricInterpretation).AsString(),
          .width = whole(DC::Columns, 0),
          .height = whole(DC::Rows, 0),
          .frames = std::max(1, whole(DC::NumberOfFrames, 1)),
          .samples = whole(DC::SamplesPerPixel, 1),
          .planar = whole(DC::PlanarConfiguration, 0) != 0,
          .bits_allocated = allocated,
          .bits_stored = stored,
          .high_bit = whole(DC::HighBit, stored - 1),
          .is_signed = whole(DC::PixelRepresentation, 0) != 0,
          .offset = static_cast<std::uint64_t>(parser.GetFileOffset()),
          .length = parser.GetPixelDataVL()};
}

bool is_slice(vtkDICOMMetaData& data, const std::string& modality) {
  constexpr auto kRadiographs = std::to_array<std::string_view>({"RF", "DX", "CR", "RG", "RTIMAGE"});
  constexpr auto kVolumes = std::to_array<std::string_view>({"CT", "MR", "PT", "NM", "SEG"});
  if (std::ranges::find(kRadiographs, modality) != kRadiographs.end()) return false;
  if (std::ranges::find(kVolumes, modality) != kVolumes.end()) return true;
  // A C-arm's reconstructed volume is XA, as its radiographs are.
  return value_of(data, DC::ImagePositionPatient).GetNumberOfValues() == 3;
}

}  // namespace
}  // namespace bonetrack

void bonetrack_read_dicom_header(const std::filesystem::path& file, bonetrack::DicomHeader& header) {
  using namespace bonetrack;
  VtkErrors errors;
  const vtkNew<vtkDICOMMetaData> data;
  const vtkNew<vtkDICOMParser> parser;
  errors.watch(parser);
  parser->SetMetaData(data);
  constexpr std::uint64_t kMaxHeaderBytes = 16 << 20;
  const InflatedDicom plain(file, kMaxHeaderBytes);
  parser->SetFileName(utf8_from_path(plain.path()).c_str());
  parser->Update();
  // The copy of a long deflated file ends early.
  if (!errors.first().empty() && !(plain.is_copy() && parser->GetPixelDataFound()))
    throw InputError(file, "its DICOM header cannot be read; export it again (" + errors.first() + ")");
  header = {.file = file,
            .has_pixels = parser->GetPixelDataFound(),
            .modality = data->Get(DC::Modality).AsString(),
            .series = data->Get(DC::SeriesInstanceUID).AsString(),
            .pixels = pixels_of(*data, *parser)};
  // The copy says that it is not deflated.
  if (plain.is_copy()) header.pixels.transfer_syntax = kDeflatedSyntax;
  header.is_slice = is_slice(*data, header.modality);
  // The two planes of a biplane system share a series.
  if (const vtkDICOMValue& type = data->Get(DC::ImageType); type.GetNumberOfValues() > 2)
    header.series += type.GetString(2).starts_with("BIPLANE") ? type.GetString(2) : "";
  if (data->Get(DC::InstanceNumber).GetNumberOfValues() > 0)
    header.instance = data->Get(DC::InstanceNumber).AsInt();
  if (header.pixels.frames <= kMaxFrames) header.seconds = frame_seconds(*data, header.pixels.frames);
  read_rate(*data, header);
  read_polarity(*data, header);
}

void bonetrack_inflate_dicom(const std::filesystem::path& file, bonetrack::DicomPixels& pixels) {
  const auto copy = std::make_shared<const bonetrack::InflatedDicom>(file, pixels.offset + pixels.length);
  pixels.inflated = {copy, &copy->path()};
}
