#include "libtracker/io/volumes/stack_dimensions.h"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "libtracker/base/error.h"
#include "libtracker/io/input/json.h"

namespace bonetrack {
namespace {

void check_ome(const std::filesystem::path& file, const std::string& description, int pages) {
  pugi::xml_document document;
  document.load_string(description.c_str());
  const pugi::xml_node pixels =
      document.find_node([](pugi::xml_node node) { return !node.attribute("SizeZ").empty(); });
  if (pixels.empty()) return;
  const int slices = pixels.attribute("SizeZ").as_int(1);
  const int channels = pixels.attribute("SizeC").as_int(1);
  const int times = pixels.attribute("SizeT").as_int(1);
  // A plain stack may be labelled along any one of the three.
  if (pages == slices || (slices == 1 && (pages == times || pages == channels))) return;
  throw InputError(
      file,
      fmt::format("it is an OME-TIFF of {} slices, {} channels and {} times in {} pages; save one volume "
                  "of it as a plain stack",
                  slices, channels, times, pages));
}

void check_tifffile(const std::filesystem::path& file, const std::string& description,
                    const std::array<int, 3>& size) {
  constexpr std::size_t kMostAxes = 64;
  const JsonDocument document(Text{.file = file, .content = description});
  std::vector<double> axes;
  for (const JsonValue& axis : document.root()["shape"].items(kMostAxes)) axes.push_back(axis.number());
  // What follows the rows and columns is a pixel's samples. A shape without them is that of an earlier image.
  const auto page = std::ranges::find_end(axes, std::array<double, 2>{1.0 * size[1], 1.0 * size[0]});
  if (page.empty()) return;
  axes.erase(page.begin(), axes.end());
  std::erase(axes, 1.0);
  if (axes.size() > 1) {
    throw InputError(
        file, fmt::format("its pages are {} images, as of several channels or times; save one volume of it",
                          fmt::join(axes, " x ")));
  }
  if (axes.size() == 1 && axes.front() > size[2]) {
    throw InputError(
        file,
        fmt::format("it lists {} of its {} slices as pages; save it again with tifffile's truncate=False "
                    "and photometric='minisblack'",
                    size[2], axes.front()));
  }
}

}  // namespace

void check_stack_dimensions(const std::filesystem::path& file, const std::string& description,
                            const std::array<int, 3>& size) {
  if (description.find("openmicroscopy.org") != std::string::npos) check_ome(file, description, size[2]);
  if (description.starts_with('{') && description.find("\"shape\": [") != std::string::npos)
    check_tifffile(file, description, size);
}

}  // namespace bonetrack
