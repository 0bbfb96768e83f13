// A CT as DICOM: which volume of a folder is meant, and its voxels.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/volumes/module/dicom_file.h"
#include "libtracker/io/volumes/module/dicom_stacks.h"
#include "libtracker/io/volumes/module/readers.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

constexpr int kFolderLevels = 6;

struct Folder {
  std::vector<DicomStack> stacks{};
  std::vector<SlicesOfFile> others{};  ///< The files that hold no slice.
  std::vector<fs::path> unmarked{};    ///< Named as DICOM, but not DICOM: empty, for one.
};

void collect(const fs::path& folder, int levels, Folder& found, std::vector<DicomSlice>& slices) {
  for (const fs::path& file : visible_files(folder)) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) continue;
    if (!is_dicom_file(file)) {
      if (extension_of(file) == ".dcm" || fs::is_empty(file, ignored)) found.unmarked.push_back(file);
      continue;
    }
    SlicesOfFile header = read_slices(file);
    if (header.slices.empty()) {
      found.others.push_back(std::move(header));
    } else {
      std::ranges::move(header.slices, std::back_inserter(slices));
    }
  }
  if (levels == 1) return;
  std::set<fs::path> inner;
  for (const FolderEntry& entry : entries_of(folder)) {
    const bool open = entry.is_folder && !entries_of(entry.path).empty();
    if (open && !utf8_from_path(entry.path.filename()).starts_with('.')) inner.insert(entry.path);
  }
  for (const fs::path& path : inner) collect(path, levels - 1, found, slices);
}

bool means_folder(const fs::path& path) {
  return is_folder(path) || lower_case(utf8_from_path(path.filename())) == "dicomdir";
}

Folder read_folder(const fs::path& path) {
  Folder found;
  std::vector<DicomSlice> slices;
  const fs::path parent = path.has_parent_path() ? path.parent_path() : ".";
  collect(is_folder(path) ? path : parent, means_folder(path) ? kFolderLevels : 1, found, slices);
  found.stacks = sort_into_stacks(std::move(slices));
  return found;
}

/// The stacks that `path` may mean: those with a slice in that file, or all of a folder but its scouts.
std::vector<const DicomStack*> candidates(const fs::path& path, const Folder& folder) {
  constexpr std::size_t kMoreThanAScout = 3;
  const auto in_file = [&](const DicomSlice& slice) { return is_same_file(slice.file->path, path); };
  std::vector<const DicomStack*> found;
  for (const DicomStack& stack : folder.stacks) {
    if (means_folder(path) || std::ranges::any_of(stack.slices, in_file) ||
        std::ranges::any_of(stack.repeats, in_file))
      found.push_back(&stack);
  }
  const auto scout = [&](const DicomStack* stack) { return stack->slices.size() < kMoreThanAScout; };
  if (!std::ranges::all_of(found, scout)) std::erase_if(found, scout);
  std::ranges::sort(found, {}, &DicomStack::name);
  return found;
}

/// The volumes beside the file `path` that are of its series.
std::vector<const DicomStack*> candidates_beside(const fs::path& path, const Folder& folder,
                                                 const DicomFile& file) {
  std::vector<const DicomStack*> found = candidates(absolute_path(path).parent_path(), folder);
  std::erase_if(found, [&](const DicomStack* stack) {
    return stack->slices.front().file->series_uid != file.series_uid;
  });
  return found;
}

/// For a file that is itself no slice, such as the scout that comes first in its series.
std::vector<const DicomStack*> candidates_by_series(const fs::path& path, const Folder& folder) {
  const auto other = std::ranges::find_if(folder.others, [&](const SlicesOfFile& header) {
    return means_folder(path) || is_same_file(header.file->path, path);
  });
  if (other == folder.others.end()) {
    const bool masks =
        is_folder(path) && std::ranges::any_of(visible_files(path), [](const fs::path& file) {
          return extension_of(file) == ".gz" || extension_of(file) == ".nii" || extension_of(file) == ".nrrd";
        });
    throw InputError(path, masks ? "the folder holds volumes, and no DICOM; name one of them, or give a "
                                   "folder of masks with --labels"
                                 : "no DICOM volume is found here; check the path");
  }
  if (!other->parsed) throw InputError(other->file->path, other->file->fault);
  std::vector<const DicomStack*> found = candidates_beside(path, folder, *other->file);
  if (found.empty())
    throw InputError(other->file->path, "no DICOM volume is found here: this is " + other->instead);
  return found;
}

std::string summary_of(const DicomStack& stack) {
  const DicomSlice& first = stack.slices.front();
  const double length = norm(stack.slices.back().position - first.position);
  return fmt::format("{} slices {:.3g} mm apart, of {} x {} pixels of {:.3g} mm", stack.slices.size(),
                     length / std::max(1.0, static_cast<double>(stack.slices.size()) - 1),
                     first.file->columns, first.file->rows, first.spacing.x);
}

std::string listing_of(const std::vector<const DicomStack*>& stacks) {
  std::vector<std::string> lines;
  for (const DicomStack* stack : stacks) {
    std::set<const DicomFile*> files;
    for (const DicomSlice& slice : stack->slices) files.insert(slice.file.get());
    lines.push_back(fmt::format("'{}' with {} file{} ({}), such as {}", stack->name, files.size(),
                                files.size() == 1 ? "" : "s", summary_of(*stack),
                                stack->slices.front().file->path.string()));
  }
  std::string text = fmt::format("{}", fmt::join(lines, "; "));
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

/// Version 0.1 took any series of fewer than three files for a scout, even an enhanced CT. Null where that
/// leaves no single volume.
const DicomStack* choice_of_first_version(const Folder& folder, std::vector<const DicomStack*> stacks) {
  std::erase_if(stacks, [&](const DicomStack* stack) {
    std::set<const DicomFile*> files;
    for (const DicomStack& other : folder.stacks) {
      if (other.slices.front().file->series_uid != stack->slices.front().file->series_uid) continue;
      for (const DicomSlice& slice : other.slices) files.insert(slice.file.get());
    }
    return files.size() < 3;
  });
  return stacks.size() == 1 ? stacks.front() : nullptr;
}

const DicomStack& choose(const fs::path& path, const Folder& folder, const ScanOptions& options,
                         const Job& job) {
  const std::string& series = options.series;
  std::vector<const DicomStack*> all = candidates(path, folder);
  if (all.empty()) all = candidates_by_series(path, folder);
  // A scout that is not marked as one.
  if (!means_folder(path) && all.front()->slices.size() == 1) {
    if (auto beside = candidates_beside(path, folder, *all.front()->slices.front().file); !beside.empty())
      all = beside;
  }
  std::vector<const DicomStack*> chosen = all;
  if (!series.empty()) {
    const auto named = std::ranges::find(all, series, &DicomStack::name);
    if (named != all.end()) return **named;
    std::erase_if(chosen, [&](const DicomStack* stack) {
      const DicomFile& file = *stack->slices.front().file;
      return lower_case(stack->name) != lower_case(series) && file.series_number != series &&
             file.series_uid != series;
    });
  }
  if (chosen.size() == 1) return *chosen.front();
  if (const DicomStack* old =
          options.legacy_placement && series.empty() ? choice_of_first_version(folder, all) : nullptr) {
    job.warn(fmt::format(
        "{}: it holds several series, and {} is taken, as version 0.1 did; choose with --series NAME: {}",
        path.string(), excerpt(old->name), listing_of(all)));
    return *old;
  }
  throw InputError(
      path, fmt::format("it holds {}; choose one with --series NAME, or name one of its files: {}",
                        chosen.empty() ? "no series " + excerpt(series) : "several series", listing_of(all)));
}

/// A slice lost at either end of the series leaves no gap, so what might have been one is named.
void check_files(const Folder& folder, const DicomStack& stack, const Job& job) {
  const DicomFile& first = *stack.slices.front().file;
  for (const DicomSlice& slice : stack.slices) {
    if (!slice.file->fault.empty()) throw InputError(slice.file->path, slice.file->fault);
  }
  for (const SlicesOfFile& other : folder.others) {
    const DicomFile& file = *other.file;
    const bool ours = file.series_uid == first.series_uid ||
                      (file.series_uid.empty() && file.path.parent_path() == first.path.parent_path());
    if (ours && !other.parsed) throw InputError(file.path, file.fault);
  }
  for (const fs::path& file : folder.unmarked) {
    if (file.parent_path() == first.path.parent_path())
      job.warn(file.string() +
               ": left out, since it is empty or no DICOM file; if it was a slice, copy it again");
  }
  if (!stack.repeats.empty()) {
    job.warn(fmt::format("{}: left out {} of its slices, such as {}, since another lies at the same place",
                         first.path.parent_path().string(), stack.repeats.size(),
                         stack.repeats.front().name()));
  }
}

/// An end slice that is tilted, or has lost its position, leaves no gap either.
void warn_of_images_left_out(const fs::path& path, const Folder& folder, const DicomStack& stack,
                             const Job& job) {
  const std::string& series = stack.slices.front().file->series_uid;
  std::set<const DicomFile*> files;
  for (const SlicesOfFile& other : folder.others) files.insert(other.file.get());
  std::int64_t count = 0;
  std::set<std::string> names;
  for (const DicomStack& other : folder.stacks) {
    for (const DicomSlice& slice : other.slices) {
      files.insert(slice.file.get());
      if (&other == &stack || slice.file->series_uid != series) continue;
      ++count;
      names.insert(slice.name());
    }
  }
  for (const DicomFile* file : files) {
    if (file->series_uid != series || file->unusable_frames == 0) continue;
    count += file->unusable_frames;
    names.insert(file->path.filename().string());
  }
  if (count == 0) return;
  job.warn(fmt::format(
      "{}: left out {} of the series' images, such as {}, for another orientation, time or kernel, "
      "colours, or a missing position; check that the volume holds the whole bone",
      path.string(), count, *names.begin()));
}

/// Pages between two slices are interpolated along a line.
void read_voxels(const DicomStack& stack, const DicomGrid& grid, VoxelValues& voxels) {
  constexpr double kOnTheSlice = 1e-3;
  std::optional<SlicePixels> pixels;
  std::vector<double> before;
  int page = 0;
  for (std::size_t index = 0; index < stack.slices.size(); ++index) {
    const DicomSlice& slice = stack.slices[index];
    if (index == 0 || slice.file != stack.slices[index - 1].file) pixels.emplace(slice.file);
    std::vector<double> values = pixels->values(slice);
    for (; page < grid.places[index] - kOnTheSlice; ++page) {
      const double fraction = (page - grid.places[index - 1]) / (grid.places[index] - grid.places[index - 1]);
      std::vector<double> between(values.size());
      std::ranges::transform(before, values, between.begin(),
                             [&](double a, double b) { return a + fraction * (b - a); });
      voxels.append(between);
    }
    if (page <= grid.places[index] + kOnTheSlice) {
      voxels.append(values);
      ++page;
    }
    before = std::move(values);
  }
}

}  // namespace

std::vector<DicomSeries> list_dicom_series(const fs::path& folder) {
  const Folder found = read_folder(folder);
  std::vector<DicomSeries> series;
  for (const DicomStack* stack : candidates(folder, found))
    series.push_back({stack->name, summary_of(*stack)});
  return series;
}

Scan read_dicom(const fs::path& path, const ScanOptions& options, const Job& job) {
  const Folder folder = read_folder(path);
  const DicomStack& stack = choose(path, folder, options, job);
  check_files(folder, stack, job);
  const DicomGrid grid = grid_of(path, stack);
  warn_of_images_left_out(path, folder, stack, job);
  const DicomSlice& first = stack.slices.front();
  const bool bytes = first.file->bits_allocated <= 8 && first.slope == 1 && first.intercept == 0;
  Scan scan{.size = {first.file->columns, first.file->rows, grid.pages},
            .full_scale = bytes ? 255 : 65535,
            .patient_from_voxel = grid.patient_from_voxel,
            .format = "DICOM",
            .reading = {.series = stack.name,
                        .coordinate_system = "LPS",
                        .unit = "mm",
                        .order = fmt::format("by position, from {} to {}", first.name(),
                                             stack.slices.back().name())},
            .exact_values = !grid.resampled};
  if (grid.resampled) {
    scan.reading.values = fmt::format("{} slices of uneven spacing, interpolated to {} even ones",
                                      stack.slices.size(), grid.pages);
    job.warn(fmt::format(
        "{}: it has {}; if it was scanned at one spacing, files are missing, so copy the series again",
        path.string(), scan.reading.values));
  }
  VoxelValues voxels(std::uint64_t{1} * scan.size[0] * scan.size[1] * scan.size[2], 0, options.value_offset);
  read_voxels(stack, grid, voxels);
  voxels.move_into(scan, path, job);
  return scan;
}

}  // namespace bonetrack
