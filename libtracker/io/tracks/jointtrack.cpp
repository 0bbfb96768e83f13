#include "libtracker/io/tracks/jointtrack.h"

#include <fmt/core.h>

#include "libtracker/geometry/rotations.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

bool is_jointtrack_name(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".jts" || extension == ".jtak" || extension == ".jtap";
}

bool is_jointtrack_heading(const Rows& rows) {
  std::string words;
  for (const std::string_view cell : rows.filled_cells()) words += lower_case(cell);
  std::erase_if(words, [](char letter) { return !is_digit(letter) && (letter < 'a' || letter > 'z'); });
  if (words == "jteuler312" || words == "jtaeulerkinematics" || words == "jtaeulerpose") return true;
  if (words.starts_with("jteuler"))
    rows.lines().fail("of JointTrack's orders of angles only JT_EULER_312 is read; save the poses in that");
  return words == "xtranytranztranzrotxrotyrot";
}

bool is_unsolved_row(const Rows& rows) {
  constexpr std::string_view kWord = "not_optimized";
  const auto cells = rows.filled_cells();
  return !cells.empty() && cells[0].size() == kWord.size() && lower_case(cells[0]) == kWord;
}

Pose pose_from_jointtrack(std::span<const double> six) {
  return {rotation_from_vector({0, 0, radians(six[3])}) * rotation_from_vector({radians(six[4]), 0, 0}) *
              rotation_from_vector({0, radians(six[5]), 0}),
          {six[0], six[1], six[2]}};
}

std::string format_jointtrack(const Track& track, LengthUnit unit) {
  constexpr AxisOrder kZxy{2, 0, 1};
  std::string text = "JT_EULER_312\nx_tran,\ty_tran,\tz_tran,\tz_rot,\tx_rot,\ty_rot\n";
  for (const std::optional<Pose>& pose : track) {
    if (!pose) {
      text += "NOT_OPTIMIZED,\t0,\t0,\t0,\t0,\t0\n";
      continue;
    }
    const auto [x, y, z] = pose->translation / millimetres_in(unit);
    const Vec3 angles = cardan_angles(pose->rotation, kZxy);
    text += fmt::format("{},\t{},\t{},\t{},\t{},\t{}\n", x + 0.0, y + 0.0, z + 0.0, angles.x + 0.0,
                        angles.y + 0.0, angles.z + 0.0);
  }
  return text;
}

}  // namespace bonetrack
