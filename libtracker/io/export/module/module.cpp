// PDF and PNG, by Cairo.
#include <cairo-pdf.h>
#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "libtracker/base/error.h"
#include "libtracker/io/export/figure_file.h"

namespace bonetrack {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

void set_colour(cairo_t* cairo, const Rgba& colour) {
  cairo_set_source_rgba(cairo, colour[0], colour[1], colour[2], colour[3]);
}

void paint(cairo_t* cairo, const DrawnShape& shape) {
  for (const Vec2& point : shape.points) cairo_line_to(cairo, point.x, point.y);
  set_colour(cairo, shape.colour);
  if (shape.is_filled) {
    cairo_close_path(cairo);
    cairo_fill_preserve(cairo);
  }
  cairo_set_line_width(cairo, shape.width);
  cairo_set_dash(cairo, shape.dashes.data(), static_cast<int>(shape.dashes.size()), 0);
  shape.width > 0 ? cairo_stroke(cairo) : cairo_new_path(cairo);
}

/// Cairo would draw an empty box for a letter that its one font lacks.
void require_letters(const std::filesystem::path& file, cairo_t* cairo, const std::string& text) {
  cairo_glyph_t* glyphs = nullptr;
  int count = 0;
  cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(cairo), 0, 0, text.c_str(), -1, &glyphs, &count,
                                   nullptr, nullptr, nullptr);
  const bool lacks_one =
      std::any_of(glyphs, glyphs + count, [](const cairo_glyph_t& glyph) { return glyph.index == 0; });
  cairo_glyph_free(glyphs);
  if (lacks_one)
    throw InputError(file,
                     "its font lacks a letter of '" + text + "'; write an .svg, which can use every font");
}

void paint(const std::filesystem::path& file, cairo_t* cairo, const DrawnText& text) {
  cairo_save(cairo);
  cairo_translate(cairo, text.place.x, text.place.y);
  if (text.runs_upwards) cairo_rotate(cairo, radians(-90));
  cairo_select_font_face(cairo, "Arial", CAIRO_FONT_SLANT_NORMAL,
                         text.is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, text.size);
  require_letters(file, cairo, text.text);
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo, text.text.c_str(), &extents);
  cairo_move_to(cairo, -text.anchor * extents.x_advance, 0);
  set_colour(cairo, text.colour);
  cairo_show_text(cairo, text.text.c_str());
  cairo_restore(cairo);
}

void paint(const std::filesystem::path& file, cairo_surface_t* surface, const Drawing& drawing,
           double scale) {
  const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo(cairo_create(surface), cairo_destroy);
  cairo_scale(cairo.get(), scale, scale);
  cairo_set_line_cap(cairo.get(), CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo.get(), CAIRO_LINE_JOIN_ROUND);
  for (const DrawnShape& shape : drawing.shapes) paint(cairo.get(), shape);
  for (const DrawnText& text : drawing.texts) paint(file, cairo.get(), text);
  if (const cairo_status_t status = cairo_status(cairo.get()); status != CAIRO_STATUS_SUCCESS)
    throw InputError(file, fmt::format("the figure cannot be drawn ({})", cairo_status_to_string(status)));
}

std::string pdf_of(const std::filesystem::path& file, const Drawing& drawing) {
  std::string content;
  const auto append = [](void* text, const unsigned char* bytes, unsigned count) {
    static_cast<std::string*>(text)->append(bytes, bytes + count);
    return CAIRO_STATUS_SUCCESS;
  };
  const Surface surface(cairo_pdf_surface_create_for_stream(append, &content, drawing.width, drawing.height),
                        cairo_surface_destroy);
  paint(file, surface.get(), drawing, 1);
  cairo_surface_finish(surface.get());
  return content;
}

/// Cairo's own writer does not state the resolution, which journals go by.
std::string png_of(cairo_surface_t* surface, int dpi) {
  static_assert(std::endian::native == std::endian::little);
  std::string content;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp owner, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(owner))->append(bytes, bytes + count);
  };
  png_set_write_fn(png, &content, append, [](png_structp) {});
  const int height = cairo_image_surface_get_height(surface);
  png_set_IHDR(png, info, cairo_image_surface_get_width(surface), height, 8, PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  const auto per_metre = static_cast<png_uint_32>(std::lround(dpi / 0.0254));
  png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
  png_write_info(png, info);
  png_set_bgr(png);
  png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (std::ptrdiff_t row = 0; row < height; ++row)
    png_write_row(png, cairo_image_surface_get_data(surface) + row * cairo_image_surface_get_stride(surface));
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return content;
}

std::string png_of(const std::filesystem::path& file, const Drawing& drawing, int dpi) {
  constexpr double kMostPixels = 2e8;
  const double scale = dpi / 72.0;
  if (scale * drawing.width * scale * drawing.height > kMostPixels)
    throw InputError(file,
                     "the picture would have over 200 million pixels; lower its --dpi, or write a .pdf");
  const Surface surface(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(scale * drawing.width),
                                 static_cast<int>(scale * drawing.height)),
      cairo_surface_destroy);
  paint(file, surface.get(), drawing, scale);
  cairo_surface_flush(surface.get());
  return png_of(surface.get(), dpi);
}

}  // namespace
}  // namespace bonetrack

void bonetrack_draw_figure(const std::filesystem::path& file, const bonetrack::Drawing& drawing, int dpi,
                           std::string& content) {
  content = dpi == 0 ? bonetrack::pdf_of(file, drawing) : bonetrack::png_of(file, drawing, dpi);
}
