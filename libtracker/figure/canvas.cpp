#include "libtracker/figure/canvas.h"

#include <fmt/core.h>

#include <algorithm>

namespace bonetrack {
namespace {

bool continues_letter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// Long names often differ only in their ends, and a label ends in its unit.
std::string shortened(const std::string& text, double size, double room) {
  const double width = text_width(text, size);
  if (width <= room) return text;
  const auto half =
      static_cast<std::size_t>(static_cast<double>(text.size()) * std::max(room - size, 0.0) / width / 2);
  std::size_t head = half;
  std::size_t tail = text.size() - half;
  while (head > 0 && continues_letter(text[head])) --head;
  while (tail < text.size() && continues_letter(text[tail])) ++tail;
  return text.substr(0, head) + "…" + text.substr(tail);
}

}  // namespace

void Canvas::fill(const Area& area, const Rgba& colour) {
  const auto [left, top, right, bottom] = area;
  drawing.shapes.push_back({{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, colour, true});
}

void Canvas::line(const Vec2& from, const Vec2& to) {
  drawing.shapes.push_back({{from, to}, ink.text, false, kAxisLineWidth});
}

bool Canvas::has_room(const Area& area) {
  const bool is_enough = area.width() >= 10 && area.height() >= 10;
  drawing.is_cramped = drawing.is_cramped || !is_enough;
  return is_enough;
}

void Canvas::write(DrawnText text, double room) {
  if (text.text.empty()) return;
  std::ranges::replace_if(text.text, [](unsigned char letter) { return letter < ' '; }, ' ');
  // Smaller letters are better than fewer, down to what journals allow.
  text.size = std::clamp(0.93 * room / text_width(text.text, 1), std::min(text.size, 6.0), text.size);
  text.text = shortened(text.text, text.is_bold ? 1.07 * text.size : text.size, room);
  text.colour = ink.text;
  drawing.texts.push_back(std::move(text));
}

double text_width(const std::string& text, double size) {
  double ems = 0;
  for (const char letter : text) {
    if (continues_letter(letter)) continue;
    const bool is_narrow = std::string_view(" .,:;'!|()[]-fijlrtI").find(letter) != std::string_view::npos;
    const bool is_wide = std::string_view("mwMW%").find(letter) != std::string_view::npos ||
                         static_cast<unsigned char>(letter) >= 0xE3;
    const double usual = letter >= 'A' && letter <= 'Z' ? 0.7 : 0.56;
    ems += is_narrow ? 0.3 : (is_wide ? 0.92 : usual);
  }
  return ems * size;
}

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::vector<std::pair<double, std::string>> round_ticks(double low, double high, double least_step) {
  constexpr std::size_t kMostTicks = 100;
  const double step = round_step(least_step);
  const int decimals = std::max(static_cast<int>(-std::floor(std::log10(step) + 1e-9)), 0);
  std::vector<std::pair<double, std::string>> ticks;
  for (double count = std::ceil(low / step - 1e-9); count <= high / step + 1e-9 && ticks.size() < kMostTicks;
       ++count) {
    ticks.emplace_back(count * step,
                       fmt::format("{}{:.{}f}", count < 0 ? "−" : "", std::abs(count * step), decimals));
  }
  return ticks;
}

}  // namespace bonetrack
