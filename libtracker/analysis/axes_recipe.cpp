#include "libtracker/analysis/axes_recipe.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/geometry/algebra.h"

namespace bonetrack {
namespace {

constexpr double kLeastAngleDegrees = 5;

std::vector<std::string> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    words.emplace_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return words;
}

/// The landmark of "sphere.head" and the like; empty for another word.
std::string fitted_landmark(const std::string& word) {
  const bool is_fit =
      word.starts_with("sphere.") || word.starts_with("cylinder.") || word.starts_with("plane.");
  return is_fit ? word.substr(word.find('.') + 1) : "";
}

/// Whether it is "bone.x", or such an axis of "inertia" or "reference".
bool is_system_axis(const std::string& word) {
  const std::vector<std::string> parts = words_of(word, ".");
  return parts.size() == 2 && (parts[0] == "bone" || parts[0] == "inertia" || parts[0] == "reference") &&
         (parts[1] == "x" || parts[1] == "y" || parts[1] == "z");
}

class Builder {
 public:
  explicit Builder(const AxesFeatures& features) : features_(&features) {}

  std::map<std::string, FittedShape> shapes;

  Vec3 point(const std::string& text) {
    const std::vector<std::string> words = words_of(text, "+");
    Vec3 sum;
    for (const std::string& word : words) sum += single_point(word);
    return sum / static_cast<double>(words.size());
  }

  Vec3 direction(const std::string& text) {
    if (text.starts_with('-')) return -direction(text.substr(1));
    if (const std::vector<std::string> ends = words_of(text, ","); ends.size() == 2)
      return point(ends[1]) - point(ends[0]);
    if (is_system_axis(text)) {
      const Pose system = text.starts_with("bone")
                              ? Pose{}
                              : (text.starts_with("inertia") ? features_->inertia : features_->reference)();
      return system.rotation.column(text.back() - 'x');
    }
    if (text == "helical" || (!fitted_landmark(text).empty() && !text.starts_with("sphere")))
      return shape(text).direction;
    throw InputError(
        excerpt(text) +
        " is no direction; give two points as FROM,TO, or cylinder.NAME, plane.NAME, helical, or an "
        "axis such as inertia.z, bone.z or reference.z");
  }

 private:
  [[nodiscard]] const std::vector<Vec3>& landmark(const std::string& name) const {
    if (!features_->landmarks.contains(name))
      throw InputError(
          fmt::format("the landmark {} is not placed yet; give it with --landmark", excerpt(name)));
    return features_->landmarks.at(name);
  }

  const FittedShape& shape(const std::string& word) {
    if (shapes.contains(word)) return shapes.at(word);
    if (word == "helical") return shapes[word] = features_->helical();
    const std::vector<Vec3>& points = landmark(fitted_landmark(word));
    try {
      return shapes[word] =
                 (word[0] == 's' ? fit_sphere : (word[0] == 'c' ? fit_cylinder : fit_plane))(points);
    } catch (const InputError& error) {
      throw InputError(fmt::format("the landmark {}: {}", excerpt(fitted_landmark(word)), error.what()));
    }
  }

  Vec3 single_point(const std::string& word) {
    if (word == "centre") return features_->centre;
    if (word == "reference") return features_->reference().translation;
    if (word == "helical" || !fitted_landmark(word).empty()) return shape(word).centre;
    return spread_of(landmark(word)).mean;
  }

  const AxesFeatures* features_;
};

/// Its letter as 0, 1 or 2, and its direction.
std::pair<int, Vec3> axis_of(const std::string& text, Builder& builder) {
  const std::vector<std::string> parts = words_of(text, "=");
  const std::string letter = lower_case(parts[0]);
  if (parts.size() != 2 || (letter != "x" && letter != "y" && letter != "z"))
    throw InputError(excerpt(text) + " is no axis; give its letter and its direction, as in z=ankle,knee");
  return {letter[0] - 'x', builder.direction(parts[1])};
}

}  // namespace

BuiltAxes build_axes(const AxesRecipe& recipe, const AxesFeatures& features) {
  Builder builder(features);
  const auto [first, along] = axis_of(recipe.axes[0], builder);
  const auto [second, aside] = axis_of(recipe.axes[1], builder);
  if (first == second) throw InputError("both axes have the same letter; give two of x, y and z");
  const Vec3 normal = cross(along, aside);
  if (!(norm(normal) > std::sin(radians(kLeastAngleDegrees)) * norm(along) * norm(aside)))
    throw InputError(
        fmt::format("the axes {} and {} have no length, or are within {:g} degrees of parallel; check their "
                    "landmarks",
                    recipe.axes[0], recipe.axes[1], kLeastAngleDegrees));
  const int third = 3 - first - second;
  Mat3 rows;
  rows[first] = normalized(along);
  rows[second] = normalized(cross(normal, along));
  rows[third] = cross(rows[(third + 1) % 3], rows[(third + 2) % 3]);
  const Vec3 origin = builder.point(recipe.origin);
  return {{transposed(rows), origin}, std::move(builder.shapes)};
}

std::vector<std::string> landmarks_in(const AxesRecipe& recipe) {
  std::string all = recipe.origin;
  for (const std::string& axis : recipe.axes) {
    const std::string_view direction = trimmed(std::string_view(axis).substr(axis.find('=') + 1));
    all += ',' + std::string(direction.substr(direction.starts_with('-') ? 1 : 0));
  }
  std::vector<std::string> names;
  for (const std::string& word : words_of(all, ",+")) {
    if (word.empty() || word == "centre" || word == "reference" || word == "helical" || is_system_axis(word))
      continue;
    const std::string name = fitted_landmark(word).empty() ? word : fitted_landmark(word);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace bonetrack
