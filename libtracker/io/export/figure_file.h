#pragma once

#include <filesystem>

#include "libtracker/figure/drawing.h"

namespace bonetrack {

/// Whether it ends in .svg, .pdf or .png.
bool is_figure_name(const std::filesystem::path& file);

/// The content of a file of that name. `dpi` is for a PNG.
std::string format_drawing(const std::filesystem::path& file, const Drawing& drawing, int dpi);

}  // namespace bonetrack

/// Of the module `figures`: a PDF if `dpi` is 0, and else a PNG.
extern "C" void bonetrack_draw_figure(const std::filesystem::path& file, const bonetrack::Drawing& drawing,
                                      int dpi, std::string& content);
