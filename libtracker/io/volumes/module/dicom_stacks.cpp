#include "libtracker/io/volumes/module/dicom_stacks.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "libtracker/base/error.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

using Slices = std::vector<DicomSlice>;

/// Of a gap between slices. Scanners write positions with as few as two decimals.
constexpr double kRounding = 0.1;

Vec3 normal_of(const DicomSlice& slice) {
  return cross(slice.across, slice.down);
}

bool are_parallel(const DicomSlice& a, const DicomSlice& b) {
  constexpr double kRadians = 2e-3;
  return norm(a.across - b.across) < kRadians && norm(a.down - b.down) < kRadians;
}

/// The slices at each place along their normal, in the order in which they were made.
std::vector<Slices> by_place(Slices slices) {
  const Vec3 normal = normal_of(slices.front());
  const double same = 0.02 * slices.front().spacing.x;
  std::ranges::stable_sort(slices, {}, [&](const DicomSlice& slice) { return dot(slice.position, normal); });
  std::vector<Slices> places;
  for (DicomSlice& slice : slices) {
    if (places.empty() || dot(slice.position - places.back().front().position, normal) > same)
      places.emplace_back();
    places.back().push_back(std::move(slice));
  }
  for (Slices& place : places) {
    std::ranges::stable_sort(place, {}, [](const DicomSlice& slice) {
      return std::pair(slice.file->instance_number, slice.frame);
    });
  }
  return places;
}

bool is_copy(const DicomSlice& a, const DicomSlice& b) {
  return !a.file->instance_uid.empty() && a.frame == b.frame && a.marks == b.marks &&
         std::tie(a.file->instance_uid, a.file->instance_number) ==
             std::tie(b.file->instance_uid, b.file->instance_number);
}

/// A few repeated places are where two acquisitions meet; many mean that there are several volumes.
bool is_one_volume(const std::vector<Slices>& places) {
  const auto repeated = std::ranges::count_if(places, [](const Slices& place) { return place.size() > 1; });
  return repeated < 3 || 4 * repeated < std::ssize(places);
}

/// By the first mark that makes volumes of them, or else by their turn at each place.
std::vector<Slices> separate_volumes(const std::vector<Slices>& places) {
  const std::size_t marks = places.front().front().marks.size();
  for (std::size_t mark = 0;; ++mark) {
    std::map<std::string, Slices> parts;
    std::size_t deepest = 0;
    for (const Slices& place : places) {
      deepest = std::max(deepest, place.size());
      for (std::size_t turn = 0; turn < place.size(); ++turn)
        parts[mark < marks ? place[turn].marks[mark] : fmt::format("{:09}", turn)].push_back(place[turn]);
    }
    std::vector<Slices> volumes;
    volumes.reserve(parts.size());
    for (auto& [value, part] : parts) volumes.push_back(std::move(part));
    // A mark that changes from slice to slice makes more parts than any place has slices.
    const auto whole = [](const Slices& part) { return is_one_volume(by_place(part)); };
    if (mark == marks || (volumes.size() <= deepest && std::ranges::all_of(volumes, whole))) return volumes;
  }
}

DicomStack stack_of(const std::vector<Slices>& places) {
  DicomStack stack;
  for (const Slices& place : places) {
    stack.slices.push_back(place.front());
    stack.repeats.insert(stack.repeats.end(), place.begin() + 1, place.end());
  }
  return stack;
}

void add_stacks(Slices parallel, std::vector<DicomStack>& stacks) {
  std::vector<Slices> places = by_place(std::move(parallel));
  for (Slices& place : places) place.erase(std::ranges::unique(place, is_copy).begin(), place.end());
  if (is_one_volume(places)) {
    stacks.push_back(stack_of(places));
    return;
  }
  for (Slices& volume : separate_volumes(places)) stacks.push_back(stack_of(by_place(std::move(volume))));
}

void name_stacks(std::vector<DicomStack>& stacks) {
  std::map<std::string, std::vector<DicomStack*>> by_name;
  for (DicomStack& stack : stacks) {
    const DicomFile& file = *stack.slices.front().file;
    const std::string number = file.series_number.empty() ? "series" : "series " + file.series_number;
    stack.name = file.description.empty() ? number : file.description;
    by_name[stack.name].push_back(&stack);
  }
  for (auto& [name, namesakes] : by_name) {
    // The longest first, so that a scout does not take a number before its volume.
    std::ranges::stable_sort(namesakes, std::greater{},
                             [](const DicomStack* stack) { return stack->slices.size(); });
    if (namesakes.size() == 1 || (namesakes[1]->slices.size() == 1 && namesakes[0]->slices.size() > 1))
      namesakes.erase(namesakes.begin());
    for (std::size_t index = 0; index < namesakes.size(); ++index)
      namesakes[index]->name += fmt::format(" ({})", index + 1);
  }
}

void check_alike(const std::filesystem::path& path, const Slices& slices) {
  const DicomSlice& first = slices.front();
  const auto size = [](const DicomSlice& slice) {
    return fmt::format("{} has {} x {} pixels of {} x {} mm", slice.name(), slice.file->columns,
                       slice.file->rows, slice.spacing.x, slice.spacing.y);
  };
  for (const DicomSlice& slice : slices) {
    // By how many pixels the far corner moves.
    const double drift = std::max(std::abs(slice.spacing.x / first.spacing.x - 1) * first.file->columns,
                                  std::abs(slice.spacing.y / first.spacing.y - 1) * first.file->rows);
    if (slice.file->columns == first.file->columns && slice.file->rows == first.file->rows &&
        drift <= kRounding)
      continue;
    throw InputError(path,
                     fmt::format("the field of view changes within the series: {}, but {}; export each part "
                                 "as a series, or resample the CT",
                                 size(slice), size(first)));
  }
}

/// For each gap, the spacing of the run of like gaps that it belongs to, or 0 where it stands out.
std::vector<double> regular_spacings(const std::vector<double>& gaps) {
  std::vector<double> spacings(gaps.size());
  for (std::size_t start = 0, end = 0; start < gaps.size(); start = end) {
    double sum = 0;
    for (end = start; end < gaps.size() && std::abs(gaps[end] / gaps[start] - 1) <= 2 * kRounding; ++end)
      sum += gaps[end];
    const std::size_t length = end - start;
    if (length < (start == 0 || end == gaps.size() ? 2U : 3U)) continue;
    std::fill_n(&spacings[start], length, sum / static_cast<double>(length));
  }
  return spacings;
}

/// The finest spacing of a series that has several. A lone gap that is wider than those around it is a lost
/// slice.
double finest_spacing(const std::filesystem::path& path, const Slices& slices,
                      const std::vector<double>& along) {
  std::vector<double> gaps;
  for (std::size_t index = 1; index < along.size(); ++index) gaps.push_back(along[index] - along[index - 1]);
  const std::vector<double> spacings = regular_spacings(gaps);
  const auto regular = [](double spacing) { return spacing > 0; };
  double finest =
      std::ranges::any_of(spacings, regular) ? std::ranges::max(spacings) : std::ranges::min(gaps);
  for (const double spacing : spacings) finest = regular(spacing) ? std::min(finest, spacing) : finest;
  for (auto at = spacings.begin(); at != spacings.end(); ++at) {
    const auto before = std::find_if(std::make_reverse_iterator(at + 1), spacings.rend(), regular);
    const auto after = std::find_if(at, spacings.end(), regular);
    const double usual =
        std::max({finest, before != spacings.rend() ? *before : 0, after != spacings.end() ? *after : 0});
    const std::size_t index = at - spacings.begin();
    if (gaps[index] <= 1.6 * usual) continue;
    throw InputError(
        path, fmt::format("its slices are not evenly spaced: {:.3f} mm lie between {} and {}, and {:.3f} mm "
                          "between their neighbours; a file is missing, so copy the series again",
                          gaps[index], slices[index].name(), slices[index + 1].name(), usual));
  }
  return finest;
}

/// Several lost slices can pass for a second spacing, but their numbers are lost with them: a gap is then as
/// many times wider than a whole one as its numbers are further apart.
void check_numbers(const std::filesystem::path& path, const DicomStack& stack,
                   const std::vector<double>& along) {
  const Slices& slices = stack.slices;
  const auto number = [](const DicomSlice& slice) -> double { return slice.file->instance_number; };
  std::vector<double> steps;
  for (std::size_t index = 1; index < slices.size(); ++index)
    steps.push_back(std::abs(number(slices[index]) - number(slices[index - 1])));
  const double least = std::ranges::min(steps);
  const bool counted = std::ranges::is_sorted(slices, {}, number) ||
                       std::ranges::is_sorted(slices, std::greater{}, number) ||
                       2 * std::ranges::count(steps, least) > std::ssize(steps);
  if (least == 0 || !counted) return;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const double low = std::min(number(slices[index]), number(slices[index + 1]));
    const auto repeated = std::ranges::count_if(stack.repeats, [&](const DicomSlice& slice) {
      return number(slice) > low && number(slice) < low + steps[index];
    });
    const double parts = steps[index] / least - static_cast<double>(repeated);
    const double gap = along[index + 1] - along[index];
    for (std::size_t whole = 0; parts >= 2 && whole < steps.size(); ++whole) {
      const double spacing = along[whole + 1] - along[whole];
      if (steps[whole] != least || std::abs(gap / parts / spacing - 1) > 2 * kRounding) continue;
      throw InputError(
          path,
          fmt::format("its slices are not evenly spaced: {:.3f} mm lie between {} and {}, whose numbers jump "
                      "from {} to {}; a file is missing, so copy the series again",
                      gap, slices[index].name(), slices[index + 1].name(), number(slices[index]),
                      number(slices[index + 1])));
    }
  }
}

}  // namespace

std::vector<DicomStack> sort_into_stacks(std::vector<DicomSlice> slices) {
  std::map<std::string, std::vector<Slices>> series;
  for (DicomSlice& slice : slices) {
    std::vector<Slices>& groups = series[slice.file->series_uid];
    const auto group =
        std::ranges::find_if(groups, [&](const Slices& other) { return are_parallel(other.front(), slice); });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(std::move(slice));
  }
  std::vector<DicomStack> stacks;
  for (auto& [uid, groups] : series) {
    for (Slices& group : groups) add_stacks(std::move(group), stacks);
  }
  name_stacks(stacks);
  return stacks;
}

DicomGrid grid_of(const std::filesystem::path& path, const DicomStack& stack) {
  const Slices& slices = stack.slices;
  if (slices.size() < 2)
    throw InputError(path, "it holds one slice, and a volume needs its whole series in one folder");
  check_alike(path, slices);
  const DicomSlice& first = slices.front();
  const Vec3 normal = normal_of(first);
  // From the positions of the slices themselves, so that a tilted gantry gives a sheared grid.
  const Vec3 span = slices.back().position - first.position;
  const double length = dot(span, normal);
  const double mean_gap = length / static_cast<double>(slices.size() - 1);
  if (!(mean_gap > 0)) throw InputError(path, "its slices all lie at one place; export the CT again");
  DicomGrid grid;
  std::vector<double> along;
  for (const DicomSlice& slice : slices) {
    along.push_back(dot(slice.position - first.position, normal));
    grid.places.push_back(static_cast<double>(grid.places.size()));
    grid.resampled = grid.resampled || std::abs(along.back() / mean_gap - grid.places.back()) > kRounding;
    const double aside = norm(slice.position - first.position - along.back() / length * span);
    if (aside <= std::max(kRounding * mean_gap, 0.5 * first.spacing.x)) continue;
    throw InputError(
        path, fmt::format("the field of view moves within the series: {} lies {:.3g} mm beside the line from "
                          "the first slice to the last; export each part as a series, or resample the CT",
                          slice.name(), aside));
  }
  const double steps = grid.resampled
                           ? std::max(1.0, std::round(length / finest_spacing(path, slices, along)))
                           : grid.places.back();
  if (grid.resampled) check_numbers(path, stack, along);
  check_volume_size(path, {first.file->columns, first.file->rows, std::llround(std::min(steps, 1e9)) + 1});
  for (std::size_t index = 0; grid.resampled && index < along.size(); ++index)
    grid.places[index] = along[index] / length * steps;
  grid.pages = static_cast<int>(steps) + 1;
  grid.patient_from_voxel = {
      from_columns(first.spacing.x * first.across, first.spacing.y * first.down, span / steps),
      first.position};
  return grid;
}

}  // namespace bonetrack
