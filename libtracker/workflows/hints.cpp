#include "libtracker/workflows/hints.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {
namespace {

/// Takes fields off the end of a hint, so that a bone's name may hold a colon.
class Fields {
 public:
  Fields(const Option& option, const std::string& text) : option_(&option), text_(text), rest_(text) {}

  std::string pop() {
    const std::size_t colon = rest_.rfind(':');
    if (colon == std::string::npos) fail();
    std::string field = rest_.substr(colon + 1);
    rest_.resize(colon);
    return field;
  }

  std::vector<double> numbers(const std::string& field, std::size_t count) const {
    std::vector<double> values;
    for (const std::string& item : split_list(field)) values.push_back(parse_number(item).value_or(NAN));
    if (values.size() != count ||
        !std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
      fail();
    return values;
  }

  Sighting pop_sighting(std::size_t cameras) {
    Sighting pixels(cameras);
    for (std::size_t camera = cameras; camera-- > 0;) {
      const std::string field = pop();
      if (field.empty()) continue;
      const std::vector<double> values = numbers(field, 2);
      pixels[camera] = Vec2{values[0], values[1]};
    }
    return pixels;
  }

  /// The last two fields.
  std::pair<int, int> bone_and_frame(const Trial& trial) {
    const int frame = parse_frames(pop(), trial.frame_count()).first;
    const std::vector<int> bones = parse_bones(rest_, trial.bones);
    if (bones.size() != 1) fail();
    return {bones.front(), frame};
  }

 private:
  [[noreturn]] void fail() const {
    throw InputError(fmt::format("{} {}: write {}, with one pixel for each camera", option_->name, text_,
                                 option_->value_name));
  }

  const Option* option_;
  std::string text_;
  std::string rest_;
};

}  // namespace

Option point_option() {
  return {.name = "--point",
          .help = "A hint: any point on the bone, as a pixel in each camera",
          .value_name = "BONE:FRAME:U,V:U,V",
          .repeated = true};
}

Option landmark_option() {
  return {
      .name = "--landmark",
      .help = "A point of the bone's own coordinate system and its pixel in each camera; three make a start",
      .value_name = "BONE:FRAME:X,Y,Z:U,V:U,V",
      .repeated = true};
}

Hints read_hints(const OptionValues& values, const Trial& trial) {
  const auto texts = [&](const Option& option) {
    return values.contains(option.name) ? values.at(option.name) : std::vector<std::string>{};
  };
  Hints hints;
  const Option point = point_option();
  for (const std::string& text : texts(point)) {
    Fields fields(point, text);
    const Sighting pixels = fields.pop_sighting(trial.views.size());
    const auto [bone, frame] = fields.bone_and_frame(trial);
    hints.points.push_back({bone, frame, pixels});
  }
  const Option landmark = landmark_option();
  for (const std::string& text : texts(landmark)) {
    Fields fields(landmark, text);
    const Sighting pixels = fields.pop_sighting(trial.views.size());
    const std::vector<double> place = fields.numbers(fields.pop(), 3);
    const auto [bone, frame] = fields.bone_and_frame(trial);
    hints.landmarks.push_back({bone, frame, {place[0], place[1], place[2]}, pixels});
  }
  return hints;
}

}  // namespace bonetrack
