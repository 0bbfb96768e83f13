#include "libtracker/io/input/foreign_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

using namespace std::string_view_literals;

struct ForeignKind {
  std::string_view extensions;  ///< Each is followed by a space.
  std::string_view signature;   ///< Empty where the extension alone tells.
  std::string_view what;
  std::string_view remedy;
};

constexpr std::string_view kZip = "PK\x03\x04";
constexpr std::string_view kExportFrames = "export its frames as TIFF images or as an uncompressed AVI";
constexpr std::string_view kExportVolume = "export the volume as NRRD, NIfTI, DICOM or a TIFF stack";
constexpr std::string_view kExportMesh = "export each bone as STL, OBJ or PLY";
constexpr std::string_view kSaveAsCsv = "save the table as CSV";

/// The first that fits counts, so the special uses of a ZIP archive come before the archive itself.
constexpr auto kForeignKinds = std::to_array<ForeignKind>({
    {".xma ", "", "an XMALab project",
     "in XMALab, export the MayaCam 2 calibrations, the undistorted images and the rigid-body "
     "transformations, and give those"},
    {".c3d ", "", "a C3D recording of motion-capture markers",
     "it holds no X-ray images or calibration, and poses only in a ROTATION group; a project takes its "
     "markers with --c3d"},
    {".trc ", "", "a table of motion-capture markers", "give poses as a .tra or as XMALab's rigid-body CSV"},
    {".mraw ", "", "a raw Photron recording",
     "in Photron FASTCAM Viewer, export it as TIFF images or as an AVI, and keep the .cih beside them"},
    {".cih .cihx ", "", "the header of a Photron recording",
     "give the AVI or the folder of images, whose frame rate is then taken from this file beside it"},
    {".chd ", "", "the header of a Phantom recording", "give the .cine or the folder of images"},
    {".seq ", "\xED\xFE", "a NorPix StreamPix recording", kExportFrames},
    {".wmv .asf .mpg .mpeg .mts .m2ts .flv .mxf .ogv .gif ", "", "a video in a format that is not read",
     kExportFrames},
    {".jp2 .j2k .webp .heic .dng .pgm .ppm .tga .exr .psd ", "", "an image in a format that is not read",
     "save it as TIFF or PNG"},
    {".mrb .mrml ", "", "a 3D Slicer scene",
     "in Slicer, save the CT as .nrrd and the segmentation as .seg.nrrd, and give those"},
    {".mcs ", "", "a Mimics project", "export the CT as DICOM, and each bone as STL"},
    {".am .hx ", "", "an Amira or Avizo file", "export volumes as NIfTI or DICOM, and surfaces as STL"},
    {".vgl .vgi .txm .isq .aim ", "", "a micro-CT scanner's own file", kExportVolume},
    {".ma .mb ", "", "a Maya scene", kExportMesh},
    {".blend ", "", "a Blender scene", kExportMesh},
    {".step .stp .iges .igs .sldprt .3mf .fbx ", "", "a 3D model in a format that is not read", kExportMesh},
    {".xlsx .xlsm .ods .numbers ", kZip, "a spreadsheet", kSaveAsCsv},
    {".xls ", "\xD0\xCF\x11\xE0", "a spreadsheet", kSaveAsCsv},
    {".docx .odt ", kZip, "a word processor's document", "save it as plain text"},
    {"", "{\\rtf", "a word processor's document", "save it as plain text"},
    {"", "MATLAB ", "a MATLAB data file", "in MATLAB, write the table as CSV with writematrix"},
    {"", "\x89HDF", "an HDF5 data file", "export tables as CSV, images as TIFF, and volumes as NRRD"},
    {"", "\x93NUMPY", "a NumPy array", "write tables as CSV, images as TIFF, and volumes as NRRD"},
    {"", "%PDF", "a PDF document", "give the file that holds the data"},
    {"", "version https://git-lfs", "a Git LFS pointer, which stands in for the data", "run `git lfs pull`"},
    {"", kZip, "a ZIP archive", "unpack it, and give what it holds"},
    {"", "7z\xBC\xAF", "a 7-Zip archive", "unpack it, and give what it holds"},
    {"", "Rar!", "a RAR archive", "unpack it, and give what it holds"},
});

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view what;
};

constexpr auto kSignatures = std::to_array<Signature>({{128, "DICM", "a DICOM file"},
                                                       {0, "II*\0"sv, "a TIFF image"},
                                                       {0, "MM\0*"sv, "a TIFF image"},
                                                       {0, "II+\0"sv, "a TIFF image"},
                                                       {0, "MM\0+"sv, "a TIFF image"},
                                                       {0, "\x89PNG", "a PNG image"},
                                                       {0, "\xFF\xD8\xFF", "a JPEG image"},
                                                       {8, "AVI ", "an AVI video"},
                                                       {4, "ftyp", "an MP4 or MOV video"},
                                                       {0, "\x1A\x45\xDF\xA3", "a Matroska video"},
                                                       {0, "CI,\0"sv, "a Phantom .cine video"},
                                                       {0, "NRRD000", "a NRRD volume"},
                                                       {344, "n+1\0"sv, "a NIfTI volume"},
                                                       {0, "\x1F\x8B\x08", "a file compressed with gzip"}});

}  // namespace

void refuse_foreign_file(const std::filesystem::path& file) {
  constexpr std::size_t kHeadBytes = 32;
  std::error_code ignored;
  // Looking into a pipe would take its start from the reader.
  if (!std::filesystem::is_regular_file(file, ignored)) return;
  refuse_foreign_file(file, std::filesystem::is_empty(file, ignored) ? "" : read_head(file, kHeadBytes));
}

void refuse_foreign_file(const std::filesystem::path& file, std::string_view head) {
  const std::string extension = extension_of(file) + ' ';
  for (const ForeignKind& kind : kForeignKinds) {
    const bool named = kind.extensions.empty() ||
                       (extension.size() > 1 && kind.extensions.find(extension) != std::string::npos);
    if (named && head.starts_with(kind.signature))
      throw InputError(file, fmt::format("this is {}; {}", kind.what, kind.remedy));
  }
}

std::optional<std::string_view> binary_kind(std::string_view head) {
  const auto found = std::ranges::find_if(kSignatures, [&](const Signature& signature) {
    return head.substr(std::min(head.size(), signature.offset)).starts_with(signature.bytes);
  });
  return found == kSignatures.end() ? std::nullopt : std::optional(found->what);
}

}  // namespace bonetrack
