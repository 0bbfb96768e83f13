#include "libtracker/io/tracks/stated_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/tracks/column_names.h"
#include "libtracker/io/tracks/headings.h"

namespace bonetrack {
namespace {

constexpr std::size_t kPose = 6;
/// A longer line is no remark that somebody wrote.
constexpr std::size_t kLongestRemark = 500;
using Order = std::vector<std::size_t>;
using Columns = std::span<const Column>;

/// "mm", "radians" and so on; empty for a word that is no unit.
std::string_view unit_named(std::string_view word) {
  if (is_degrees(word)) return "degrees";
  return is_radians(word) ? "radians" : length_symbol(word);
}

bool is_angle_unit(std::string_view unit) {
  return unit == "degrees" || unit == "radians";
}

bool speaks_of_poses(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  return is_among(word, {"unit", "length", "translation", "position", "coordinate", "pose", "value", "angle",
                         "rotation", "orientation", "x", "y", "z", "xyz", "yaw", "pitch", "roll"});
}

/// Whether the text is of the poses' units and of nothing else, as "Lengths in cm" is. After a title it must
/// name what it speaks of.
bool is_about_units(std::string_view text, bool after_title) {
  const Words words = words_of(text);
  const auto belongs = [](const std::string& word) {
    return speaks_of_poses(word) || !unit_named(word).empty() ||
           is_among(word, {"all", "the", "and", "are", "is", "of", "for", "given", "columns"});
  };
  return std::ranges::all_of(words, belongs) && (!after_title || std::ranges::any_of(words, speaks_of_poses));
}

/// The units in a remark, but not those of a number, such as 0.5 mm.
std::set<std::string_view> units_in(std::string_view remark) {
  const std::string lower = lower_case(remark);
  std::set<std::string_view> units;
  std::string before;
  for (const std::string& word : words_of(remark)) {
    const bool bracketed = lower.find('(' + word + ')') != std::string::npos ||
                           lower.find('[' + word + ']') != std::string::npos;
    const bool announced =
        (speaks_of_poses(before) && before.size() > 1 && !is_among(before, {"yaw", "pitch", "roll"})) ||
        before == "and" || !unit_named(before).empty();
    // These are also a preposition, an initial and the radius.
    const bool counts = bracketed || (word != "in" && (announced || (word != "m" && word != "rad")));
    if (counts && !unit_named(word).empty() && (before.empty() || !is_digit(before.back()) || bracketed))
      units.insert(unit_named(word));
    before = word;
  }
  return units;
}

/// Whether a remark gives the rotations another sequence than z, y, x, as "Euler XYZ" and "order Z-X-Y" do.
bool names_another_sequence(std::string_view remark) {
  bool of_rotations = false;
  std::string axes;
  for (const std::string& word : words_of(remark)) {
    if (word.find_first_not_of("xyz") != std::string::npos) {
      of_rotations =
          is_among(word, {"euler", "cardan", "rotation", "rotations", "angles", "intrinsic", "extrinsic"}) ||
          (of_rotations && is_among(word, {"order", "sequence", "convention", "angle", "about", "is", "in"}));
      axes.clear();
      continue;
    }
    axes = word.size() == 1 ? axes + word : word;
    if (axes.size() != 3 || axes[0] == axes[1] || axes[1] == axes[2] || axes == "zyx") continue;
    // On their own, these may be the columns of the position.
    if (of_rotations || (word.size() == 3 && word != "xyz")) return true;
  }
  return false;
}

class Statements {
 public:
  Statements(const std::filesystem::path& file, PoseColumns kind, std::size_t width)
      : file_(&file), kind_(kind), width_(width) {}

  void take(std::string_view line) {
    const std::vector<Column> columns = column_names(line).columns;
    if (columns.size() == width_ && names_columns(line, width_)) {
      take_header(line, columns);
    } else if (line.size() <= kLongestRemark) {
      take_remark(line);
    }
  }

  /// Footnotes are mostly of other things, so only one that says nothing but the poses' units is followed.
  void take_footnote(std::string_view line) {
    if (line.size() <= kLongestRemark && is_about_units(line, true)) units_.merge(units_in(line));
  }

  [[nodiscard]] StatedLayout result(LengthUnit unit, bool radians) const {
    StatedLayout stated{.order = order_};
    const std::string_view lengths = one_unit(false);
    for (const LengthUnit known : {LengthUnit::kMillimetre, LengthUnit::kCentimetre, LengthUnit::kMetre}) {
      if (lengths == symbol_of(known)) stated.unit = known;
    }
    if (!lengths.empty() && !stated.unit)
      throw InputError(*file_,
                       fmt::format("its header states lengths in {}; export them in mm, cm or m", lengths));
    const std::string_view angles = kind_ == PoseColumns::kMatrix ? "" : one_unit(true);
    if (!angles.empty()) stated.radians = angles == "radians";

    compare_units(lengths, symbol_of(unit), stated.doubts);
    if (kind_ != PoseColumns::kMatrix) compare_units(angles, radians ? "radians" : "degrees", stated.doubts);
    if (order_.empty() && !unknown_.empty() && kind_ == PoseColumns::kYawPitchRoll) {
      stated.doubts.push_back(
          fmt::format("its header, {}, is not known as that of poses, and the columns are read as x, y, z, "
                      "yaw, pitch and "
                      "roll; if they are others, name them so, or export the poses as matrices",
                      excerpt(unknown_)));
    }
    if (!sequence_.empty() && kind_ == PoseColumns::kYawPitchRoll) {
      stated.doubts.push_back(fmt::format(
          "a remark in it, {}, names another sequence of rotations, but its angles are read as "
          "yaw, pitch and roll, with R = Rz Ry Rx; if that is wrong, export the poses as matrices",
          excerpt(sequence_)));
    }
    return stated;
  }

 private:
  /// Says where the `stated` unit, or without one a unit in a remark, is not the `assumed` one.
  void compare_units(std::string_view stated, std::string_view assumed,
                     std::vector<std::string>& doubts) const {
    const char* things = is_angle_unit(assumed) ? "angles" : "lengths";
    if (!stated.empty() && stated != assumed)
      doubts.push_back(
          fmt::format("its {} are read in {}, as its header states, and not in {}", things, stated, assumed));
    if (!stated.empty()) return;
    for (const std::string_view other : mentioned_) {
      if (is_angle_unit(other) != is_angle_unit(assumed) || other == assumed || other == "pixels") continue;
      doubts.push_back(
          fmt::format("a remark in it speaks of {0}, but its {1} are read in {2}; if that is wrong, start it "
                      "with the line "
                      "\"# {1} in {0}\"",
                      other, things, assumed));
    }
  }

  /// Where a pose has the column's value; `kPose` for a name that does not say.
  [[nodiscard]] std::size_t place_of(const Column& column) const {
    if (column.axis == 0) return kPose;
    const std::string_view angles = kind_ == PoseColumns::kJointTrack ? "zxy" : "zyx";
    return column.angle ? 3 + angles.find(column.axis) : column.axis - 'x';
  }

  /// Empty unless the six columns are the six values of a pose.
  [[nodiscard]] Order order_of_pose(std::string_view line, Columns six) const {
    Order order(kPose, kPose);
    for (std::size_t index = 0; index < kPose; ++index) {
      const std::size_t place = place_of(six[index]);
      if (place == kPose || order[place] != kPose) return {};
      order[place] = index;
    }
    const bool named = std::ranges::count_if(six, &Column::named) == 3;
    if (kind_ == PoseColumns::kJointTrack && (named || !std::ranges::is_sorted(order))) {
      throw InputError(
          *file_, fmt::format("its header, {}, is not JointTrack's, which has x, y, z and angles about z, x "
                              "and y; export it again, or correct the file's name and title",
                              excerpt(line)));
    }
    if (named || std::is_sorted(order.begin() + 3, order.end())) return order;
    throw InputError(
        *file_,
        fmt::format(
            "its header, {}, does not say in which order the rotations about x, y and z are made; if the "
            "rotation "
            "is Rz Ry Rx, name those columns roll, pitch and yaw, and otherwise export the poses as matrices",
            excerpt(line)));
  }

  void take_order(const Order& order) {
    if (!order_.empty() && order != order_)
      throw InputError(*file_,
                       "the lines above its numbers state two orders of the columns; delete the wrong one");
    order_ = order;
  }

  void take_units(Columns columns) {
    for (const Column& column : columns) {
      if (const std::string_view unit = unit_named(column.unit); !unit.empty()) units_.insert(unit);
    }
  }

  /// Whether a header that is known only in part has a value where a pose has another.
  [[nodiscard]] bool contradicts_a_pose(Columns columns) const {
    std::set<std::pair<Words, char>> lengths;
    for (const Column& column : columns) lengths.emplace(column.stem, column.axis);
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const Column& column = columns[index];
      // Any word may end in x, y or z.
      const auto has_sibling = [&](char axis) { return lengths.contains({column.stem, axis}); };
      const bool sure = column.angle || std::ranges::all_of(std::string_view("xyz"), has_sibling);
      if (sure && place_of(column) != kPose && place_of(column) != index % kPose) return true;
      if (column.angle && index % kPose < 3) return true;
    }
    // The first cell of a matrix that lacks its last row.
    const Words& first = columns.front().stem;
    return !first.empty() && is_among(first.back(), {"r00", "r11", "m00", "m11"});
  }

  void take_header(std::string_view line, Columns columns) {
    const auto has_unit = [](const Column& column) { return !unit_named(column.unit).empty(); };
    // One such word may be part of a title.
    if (std::ranges::count_if(columns, has_unit) >= 3) take_units(columns);
    // A matrix shows by its values that it is a pose.
    if (kind_ == PoseColumns::kMatrix) return;
    Order order;
    for (std::size_t first = 0; first < width_; first += kPose) {
      for (const std::size_t index : order_of_pose(line, columns.subspan(first, kPose)))
        order.push_back(first + index);
    }
    if (order.size() == width_) {
      take_units(columns);
      take_order(order);
    } else if (contradicts_a_pose(columns)) {
      throw InputError(*file_, fmt::format("its header, {}, names other columns than x, y, z, yaw, pitch and "
                                           "roll for one bone after another; "
                                           "export those, or 4 x 4 matrices",
                                           excerpt(line)));
    } else if (std::ranges::any_of(columns, [&](const Column& column) {
                 return column.stem != columns[0].stem || column.axis != 0;
               })) {
      unknown_ = line;  // One word in every cell is `doubt_about_heading`'s to report.
    }
  }

  void take_remark(std::string_view line) {
    mentioned_.merge(units_in(line));
    // A statement may follow a title, as in "Knee 3; units: cm".
    for (std::size_t at = 0; at < line.size();
         at = std::min(line.size(), line.find_first_of(",;|(\t", at)) + 1) {
      if (!is_about_units(line.substr(at), at > 0)) continue;
      units_.merge(units_in(line.substr(at)));
      break;
    }
    if (kind_ == PoseColumns::kMatrix) return;
    if (names_another_sequence(line)) sequence_ = line;
    // Six names in a row stand for every bone's.
    const std::vector<Column> words = column_names(line, true).columns;
    for (std::size_t first = 0; first + kPose <= words.size(); ++first) {
      const Columns six = Columns(words).subspan(first, kPose);
      const Order one = order_of_pose(line, six);
      if (one.empty()) continue;
      Order all(width_);
      for (std::size_t index = 0; index < width_; ++index)
        all[index] = index - index % kPose + one[index % kPose];
      take_order(all);
      take_units(six);
      first += kPose - 1;
    }
    follow_legend(line);
  }

  /// Columns that are named among other words, or a line each, may be in that order or only explained.
  void follow_legend(std::string_view line) {
    constexpr auto kUsual = std::to_array<std::string_view>({"x", "yaw", "pitch", "roll", "rz", "ry", "rx"});
    for (const std::string& word : words_of(line)) {
      const auto place = std::ranges::find(kUsual, word) - kUsual.begin();
      if (place == std::ssize(kUsual) || std::ranges::count(legend_, place) > 0) continue;
      legend_.push_back(place);
      if (legend_.size() >= 3 && !std::ranges::is_sorted(legend_)) unknown_ = line;
    }
  }

  /// Of the angles or of the lengths; empty if none is stated.
  [[nodiscard]] std::string_view one_unit(bool angle) const {
    std::set<std::string_view> units = units_;
    std::erase_if(units, [&](std::string_view unit) { return is_angle_unit(unit) != angle; });
    if (units.size() > 1) {
      throw InputError(
          *file_, fmt::format("its header states {} in {}; export them all in one unit, and name only that",
                              angle ? "angles" : "lengths", fmt::join(units, " and in ")));
    }
    return units.empty() ? "" : *units.begin();
  }

  const std::filesystem::path* file_;
  PoseColumns kind_;
  std::size_t width_;
  Order order_;
  std::set<std::string_view> units_;
  std::set<std::string_view> mentioned_;  ///< In remarks, which may be about something else.
  std::vector<std::ptrdiff_t> legend_;
  std::string_view unknown_;
  std::string_view sequence_;  ///< A remark on the order of the rotations that is not ours.
};

}  // namespace

StatedLayout stated_layout(const std::filesystem::path& file, const TrackRemarks& remarks, PoseColumns kind,
                           std::size_t width, LengthUnit unit, bool radians) {
  Statements statements(file, kind, width);
  for (const std::string& line : remarks.headings) statements.take(line);
  for (const std::string& line : remarks.footnotes) statements.take_footnote(line);
  return statements.result(unit, radians);
}

}  // namespace bonetrack
