#include "libtracker/io/meshes/ply_header.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"

namespace bonetrack {
namespace {

double ply_type_bytes(std::string_view type) {
  if (type.ends_with("char") || type.ends_with("8")) return 1;
  if (type.ends_with("short") || type.ends_with("16")) return 2;
  return type == "double" || type.ends_with("64") ? 8 : 4;
}

}  // namespace

void check_ply_is_whole(const std::filesystem::path& file, std::string_view bytes) {
  const std::size_t end = bytes.find('\n', bytes.find("end_header"));
  if (end == std::string_view::npos)
    throw InputError(file, "it has no 'end_header' line, so it is cut short or is no PLY file");
  const Text header = decode_text(file, std::string(bytes.substr(0, end)));
  bool ascii = false;
  double count = 0;  // Of the element being described.
  double items = 0;
  double least_bytes = 0;
  for (Rows rows(header); rows.next();) {
    const std::span<const std::string_view> words = rows.filled_cells();
    if (words.size() < 3) continue;
    if (words[0] == "format") ascii = words[1] == "ascii";
    if (words[0] == "element") {
      count = std::abs(rows.number(words[2]));
      items += count;
    }
    if (words[0] == "property") {
      const bool corners = words.size() == 5 && words[4].starts_with("vertex_ind");
      least_bytes += count * (ply_type_bytes(words[words[1] == "list" ? 2 : 1]) +
                              (corners ? 3 * ply_type_bytes(words[3]) : 0));
    }
  }
  const std::string_view body = bytes.substr(end + 1);
  const auto held =
      static_cast<double>(ascii ? std::ranges::count(trimmed(body, " \r\n"), '\n') + 1 : std::ssize(body));
  const bool whole = held >= items && (ascii || held >= least_bytes);
  if (!whole)
    throw InputError(file, "it holds less than its header states, so it is cut short; copy it again");
}

}  // namespace bonetrack
