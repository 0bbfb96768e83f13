#include "libtracker/io/export/figure_file.h"

#include "libtracker/io/export/svg.h"
#include "libtracker/platform/module.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

bool is_figure_name(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".svg" || extension == ".pdf" || extension == ".png";
}

std::string format_drawing(const std::filesystem::path& file, const Drawing& drawing, int dpi) {
  if (extension_of(file) == ".svg") return format_svg(drawing);
  const auto draw = reinterpret_cast<decltype(&bonetrack_draw_figure)>(module_function(
      "figures", "bonetrack_draw_figure", file, "write an .svg, or use a build with BONETRACK_FIGURES=ON"));
  std::string content;
  draw(file, drawing, extension_of(file) == ".png" ? dpi : 0, content);
  return content;
}

}  // namespace bonetrack
