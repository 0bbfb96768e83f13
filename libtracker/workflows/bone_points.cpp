#include "libtracker/workflows/bone_points.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/coordinate_system_file.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Up to some thousands of its vertices.
Landmarks patch_in(const fs::path& file, LengthUnit unit) {
  constexpr std::size_t kMostPoints = 2000;
  const Mesh mesh = read_mesh(file, unit);
  Landmarks patch{.space = stated_space(file)};
  for (std::size_t index = 0; index < mesh.vertices.size(); index += 1 + mesh.vertices.size() / kMostPoints)
    patch.points.push_back(lps_from(patch.space.value_or(PatientSpace::kLps)) * mesh.vertices[index]);
  return patch;
}

}  // namespace

std::pair<std::string, std::string> split_assignment(const std::string& flag, const std::string& text,
                                                     const char* example) {
  const std::size_t sign = std::min(text.find('='), text.size());
  const std::string name(trimmed(std::string_view(text).substr(0, sign)));
  if (name.empty() || sign + 1 >= text.size())
    throw InputError(fmt::format("{} {}: give a name and its value, as in {}", flag, excerpt(text), example));
  return {name, text.substr(sign + 1)};
}

std::vector<Vec3> points_from(const std::string& text, const Loaded& loaded, int bone, RunFiles& files,
                              const Job& job) {
  std::vector<double> numbers;
  const std::vector<std::string> words = split_list(text);
  for (const std::string& word : words) {
    if (const std::optional<double> number = parse_number(trimmed(word))) numbers.push_back(*number);
  }
  const fs::path file = path_from_utf8(text);
  const bool is_file = numbers.size() != words.size();
  Landmarks landmarks;
  if (is_file) {
    files.add_input(file, "a file of points");
    landmarks = is_mesh_file(file) ? patch_in(file, loaded.project.bones[bone].mesh_unit)
                                   : parse_points(read_text(file));
  } else {
    if (numbers.size() % 3 != 0 ||
        !std::ranges::all_of(numbers, [](double value) { return std::abs(value) < 1e9; }))
      throw InputError(excerpt(text) + " is no point; give X,Y,Z in mm, or a file");
    for (std::size_t at = 0; at < numbers.size(); at += 3)
      landmarks.points.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
  }
  move_onto_bone(is_file ? file.string() : excerpt(text), landmarks, loaded.trial.bones[bone], job);
  return landmarks.points;
}

NamedPoints named_points_from(const fs::path& file, const std::vector<std::string>& wanted, const Bone& bone,
                              RunFiles& files, const Job& job) {
  files.add_input(file, "the file of --landmarks");
  Landmarks landmarks = parse_points(read_text(file));
  move_onto_bone(file.string(), landmarks, bone, job);
  NamedPoints named;
  for (std::size_t index = 0; index < landmarks.points.size(); ++index) {
    // 3D Slicer numbers the points of a list: "head-1", "head-2".
    const std::string name = lower_case(landmarks.names[index]);
    const auto is_it = [&](const std::string& one) {
      const std::string stem = lower_case(one) + '-';
      return name == lower_case(one) ||
             (name.starts_with(stem) && std::ranges::all_of(name.substr(stem.size()), is_digit));
    };
    if (const auto found = std::ranges::find_if(wanted, is_it); found != wanted.end())
      named[*found].push_back(landmarks.points[index]);
  }
  if (!named.empty()) return named;
  if (landmarks.points.size() != wanted.size())
    throw InputError(
        file,
        fmt::format("none of its {} points is called {}; name them so, or give one for each in that order",
                    landmarks.points.size(), fmt::join(wanted, ", ")));
  job.warn(
      fmt::format("{}: its points are taken as {}, in that order", file.string(), fmt::join(wanted, ", ")));
  for (std::size_t index = 0; index < wanted.size(); ++index)
    named[wanted[index]] = {landmarks.points[index]};
  return named;
}

}  // namespace bonetrack
