#include "libtracker/io/input/stated_space.h"

#include <array>
#include <string>

#include "libtracker/base/strings.h"

namespace bonetrack {

std::optional<double> millimetres_in(std::string_view unit) {
  struct Unit {
    std::string_view symbol;
    std::string_view word;  ///< How its name starts.
    double mm;
  };
  // ImageJ writes the micro sign as an escape.
  constexpr std::array<Unit, 9> kUnits{{{"mm", "millim", 1},
                                        {"cm", "centim", 10},
                                        {"m", "met", 1e3},
                                        {"um", "micro", 1e-3},
                                        {"µm", "\\u00b5m", 1e-3},
                                        {"μm", "\\u03bcm", 1e-3},
                                        {"nm", "nanom", 1e-6},
                                        {"in", "inch", 25.4},
                                        {"ft", "feet", 304.8}}};
  const std::string name = lower_case(trimmed(unit));
  for (const Unit& known : kUnits) {
    if (name == known.symbol || name.starts_with(known.word)) return known.mm;
  }
  return std::nullopt;
}

}  // namespace bonetrack
