#include "libtracker/io/volumes/module/nifti_labels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <pugixml.hpp>

#include "libtracker/base/strings.h"

namespace bonetrack {

std::map<int, std::string> parse_label_names(std::string_view extensions, bool swapped) {
  // After four bytes of flags, each extension is its length, a code, and its content.
  constexpr std::size_t kHeadBytes = 8;
  std::map<int, std::string> names;
  for (std::size_t at = 4; at + kHeadBytes <= extensions.size();) {
    std::array<char, 4> stored{};
    extensions.copy(stored.data(), stored.size(), at);
    if (swapped) std::ranges::reverse(stored);
    const auto length = std::bit_cast<std::uint32_t>(stored);
    if (length < kHeadBytes) break;
    const std::string content(extensions.substr(at + kHeadBytes, length - kHeadBytes));
    pugi::xml_document document;
    document.load_string(content.c_str());
    const pugi::xml_node table =
        document.find_node([](pugi::xml_node node) { return std::string_view(node.name()) == "LabelTable"; });
    for (const pugi::xml_node label : table.children("Label"))
      names.emplace(label.attribute("Key").as_int(), trimmed(label.text().get()));
    at += length;
  }
  return names;
}

}  // namespace bonetrack
