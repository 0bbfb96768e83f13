#include "libtracker/io/export/svg.h"

#include <fmt/format.h>

namespace bonetrack {
namespace {

std::string paint(const char* what, const Rgba& colour) {
  const auto byte = [&](int part) { return std::lround(255 * colour[part]); };
  return fmt::format(R"( {}="#{:02x}{:02x}{:02x}")", what, byte(0), byte(1), byte(2)) +
         (colour[3] < 1 ? fmt::format(R"( {}-opacity="{:g}")", what, colour[3]) : "");
}

std::string element_of(const DrawnShape& shape) {
  std::string element = "<path d=\"";
  for (const Vec2& point : shape.points)
    element += fmt::format("{}{:.2f} {:.2f}", &point == shape.points.data() ? 'M' : 'L', point.x, point.y);
  element += shape.is_filled ? "Z\"" + paint("fill", shape.colour) : R"(" fill="none")";
  if (shape.width > 0)
    element += paint("stroke", shape.colour) + fmt::format(R"( stroke-width="{:g}")", shape.width);
  if (!shape.dashes.empty())
    element += fmt::format(R"( stroke-dasharray="{:g}")", fmt::join(shape.dashes, " "));
  return element + "/>\n";
}

std::string element_of(const DrawnText& text) {
  constexpr std::array kAnchors{"start", "middle", "end"};
  return fmt::format(
      R"svg(<text transform="translate({:.2f} {:.2f}){}" font-size="{:g}" text-anchor="{}"{}{}>{}</text>
)svg",
      text.place.x, text.place.y, text.runs_upwards ? " rotate(-90)" : "", text.size,
      kAnchors.at(std::lround(2 * text.anchor)), text.is_bold ? R"( font-weight="bold")" : "",
      paint("fill", text.colour), escaped(text.text));
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    // XML has no way to hold most control characters.
    const bool is_control = letter >= 0 && letter < ' ' && letter != '\n';
    result += special ? fmt::format("&#{};", int{letter}) : std::string(1, is_control ? ' ' : letter);
  }
  return result;
}

std::string format_svg(const Drawing& drawing) {
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.2f}pt" height="{1:.2f}pt" viewBox="0 0 {0:.2f} {1:.2f}" )"
      R"(role="img" aria-label="{2}" font-family="Helvetica, Arial, sans-serif" stroke-linecap="round" )"
      "stroke-linejoin=\"round\">\n",
      drawing.width, drawing.height, escaped(drawing.title));
  for (const DrawnShape& shape : drawing.shapes) svg += element_of(shape);
  for (const DrawnText& text : drawing.texts) svg += element_of(text);
  return svg + "</svg>\n";
}

}  // namespace bonetrack
