#pragma once

#include <string>
#include <string_view>

#include "libtracker/figure/drawing.h"

namespace bonetrack {

/// Text that stays text in HTML and XML, in attributes too.
std::string escaped(std::string_view text);

/// One element, which is a whole file and may also stand in a page. Its text can still be edited.
std::string format_svg(const Drawing& drawing);

}  // namespace bonetrack
