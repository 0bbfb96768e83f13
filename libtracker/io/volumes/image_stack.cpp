#include "libtracker/io/volumes/image_stack.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/images/recording.h"
#include "libtracker/io/images/tiff_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/stated_space.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/volumes/slice_folder.h"
#include "libtracker/io/volumes/stack_dimensions.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/io/volumes/voxel_values.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The `key=value` lines with which ImageJ describes a TIFF. None for another program's.
class ImageJNotes {
 public:
  explicit ImageJNotes(const TiffReader& reader) : text_(reader.description()) {
    if (!text_.starts_with("ImageJ")) text_.clear();
  }
  [[nodiscard]] std::string_view text(std::string_view key) const {
    const std::size_t at = text_.find(fmt::format("\n{}=", key));
    if (at == std::string::npos) return {};
    const std::string_view rest = std::string_view(text_).substr(at + key.size() + 2);
    return rest.substr(0, rest.find('\n'));
  }
  [[nodiscard]] double number(std::string_view key, double fallback) const {
    const double value = parse_number(text(key)).value_or(fallback);
    return std::isnan(value) ? fallback : value;
  }

 private:
  std::string text_;
};

/// The straight line (ImageJ's function 0) from stored values to true ones.
struct ValueLine {
  double slope = 1;
  double intercept = 0;

  /// ImageJ stores a signed volume plus 32768.
  [[nodiscard]] bool undoes_sign() const { return slope == 1 && intercept == -32768; }
  [[nodiscard]] std::string text() const {
    return slope == 1 && intercept == 0
               ? ""
               : fmt::format("{} x stored {:+}, by ImageJ's calibration", slope, intercept);
  }
};

ValueLine calibration_in(const ImageJNotes& notes) {
  return notes.number("cf", 0) == 0 ? ValueLine{notes.number("c1", 1), notes.number("c0", 0)} : ValueLine{};
}

/// The slices of a stack, in their stored order.
class Slices {
 public:
  Slices(const fs::path& path, const Job& job, bool as_stored = false)
      : files_(is_folder(path) ? slice_files(path, job) : Files{path}), as_stored_(as_stored) {
    if (files_.size() > 1) return;
    if (!is_tiff_name(files_.front()))
      throw InputError(path, "the folder holds one image, and a volume needs one for each slice");
    stack_ = std::make_unique<TiffReader>(files_.front());
    const ImageJNotes notes(*stack_);
    const double channels = notes.number("channels", 1);
    const double times = notes.number("frames", 1);
    // A plain stack may be labelled along any one of the three.
    if ((channels > 1 ? 1 : 0) + (times > 1 ? 1 : 0) + (notes.number("slices", 1) > 1 ? 1 : 0) > 1) {
      throw InputError(
          path, fmt::format("it is a hyperstack of {} channels and {} times; save one volume of it", channels,
                            times));
    }
    take_calibration(notes);
    const std::string description = stack_->description();
    pages_ = stack_->list_pages();
    const Frame shape = go_to(0);
    check_stack_dimensions(files_.front(), description,
                           {shape.width, shape.height, static_cast<int>(pages_.size())});
  }

  [[nodiscard]] std::size_t count() const { return stack_ ? pages_.size() : files_.size(); }
  [[nodiscard]] const fs::path& file(std::size_t index) const { return files_[stack_ ? 0 : index]; }
  /// What ImageJ's calibration has done to the values so far.
  [[nodiscard]] std::string calibration() const { return line_.text(); }
  /// How many voxels above 0 it has taken to 0 or below, unless they were negative before they were stored.
  [[nodiscard]] std::uint64_t clipped() const { return clipped_; }

  /// Moves to a slice, and gives its size and depth.
  Frame go_to(std::size_t index) {
    if (stack_) {
      stack_->go_to(pages_[index]);
      return stack_->read(Pixels::kSkip);
    }
    if (!is_tiff_name(files_[index])) {
      image_ = open_image_file(files_[index]);
      return image_.shape;
    }
    slice_ = std::make_unique<TiffReader>(files_[index]);
    take_calibration(ImageJNotes(*slice_));
    const std::vector<std::uint64_t> pages = slice_->list_pages();
    if (pages.size() > 1) {
      throw InputError(files_[index],
                       fmt::format("it is a stack of {} pages, and not one slice; name this file "
                                   "instead of its folder",
                                   pages.size()));
    }
    slice_->go_to(pages.front());
    return slice_->read(Pixels::kSkip);
  }

  /// Of the current slice, by rows.
  std::vector<double> values() {
    std::vector<double> values;
    if (image_.video) {
      const std::shared_ptr<const Frame> frame = image_.video->read(0);
      for (int row = 0; row < frame->height; ++row) {
        for (int column = 0; column < frame->width; ++column) values.push_back(frame->at(column, row));
      }
      return values;
    }
    values = (stack_ ? stack_ : slice_)->read_stored_samples();
    for (double& value : values) {
      const double stored = std::exchange(value, line_.slope * value + line_.intercept);
      if (stored > 0 && value <= 0 && !line_.undoes_sign()) ++clipped_;
    }
    return values;
  }

 private:
  using Files = std::vector<fs::path>;

  void take_calibration(const ImageJNotes& notes) {
    line_ = calibration_in(notes);
    if (as_stored_ && !line_.undoes_sign()) line_ = {};
  }

  Files files_;
  bool as_stored_;
  std::unique_ptr<TiffReader> stack_;  ///< Null for a file a slice.
  std::vector<std::uint64_t> pages_;
  std::unique_ptr<TiffReader> slice_;
  Recording image_;  ///< The current slice, where they are not TIFFs.
  ValueLine line_;
  std::uint64_t clipped_ = 0;
};

void flip_slice(std::vector<double>& values, int width, const std::array<bool, 3>& flip) {
  if (flip[1]) std::ranges::reverse(values);
  if (flip[0] == flip[1]) return;
  for (auto row = values.begin(); row != values.end(); row += width) std::reverse(row, row + width);
}

void warn_of_other_voxel_size(const fs::path& path, const Vec3& given, const Job& job) {
  constexpr double kRounding = 0.01;
  const std::optional<Vec3> stated = stated_voxel_size(path);
  if (!stated) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs((*stated)[axis] / given[axis] - 1) <= kRounding) continue;
    job.warn(
        fmt::format("{}: it states voxels of {:.4g} x {:.4g} x {:.4g} mm, and is read with the given "
                    "{} x {} x {}; check the voxel size",
                    path.string(), stated->x, stated->y, stated->z, given.x, given.y, given.z));
    return;
  }
}

}  // namespace

bool is_image_stack(const fs::path& path) {
  return is_folder(path) ? is_slice_folder(path) : is_tiff_name(path);
}

std::array<int, 3> image_stack_size(const fs::path& path) {
  Slices slices(path, {});
  const Frame shape = slices.go_to(0);
  return {shape.width, shape.height, static_cast<int>(slices.count())};
}

std::optional<Vec3> stated_voxel_size(const fs::path& path) {
  if (is_folder(path)) return std::nullopt;
  const TiffReader reader(path);
  const ImageJNotes notes(reader);
  const std::optional<double> mm = millimetres_in(notes.text("unit"));
  const auto [across, down] = reader.resolution();
  const double spacing = std::abs(notes.number("spacing", 0));
  if (!mm || !(across > 0 && down > 0 && spacing > 0)) return std::nullopt;
  return *mm * Vec3{1 / across, 1 / down, spacing};
}

std::string stated_calibration(const fs::path& path) {
  if (is_folder(path) || !is_tiff_name(path)) return "";
  try {
    return calibration_in(ImageJNotes(TiffReader(path))).text();
  } catch (const InputError&) {
    return "";  // Reading the stack will name the fault.
  }
}

Scan read_image_stack(const fs::path& path, const Vec3& voxel_size, const std::array<bool, 3>& flip,
                      const Job& job, bool as_stored, double value_offset) {
  Slices slices(path, job, as_stored);
  const std::size_t count = slices.count();
  const auto stored = [&](std::size_t page) { return flip[2] ? count - 1 - page : page; };
  const Frame shape = slices.go_to(stored(0));
  check_volume_size(path, {shape.width, shape.height, static_cast<std::int64_t>(count)});
  VoxelValues voxels(count * shape.width * shape.height, 0, value_offset);
  for (std::size_t page = 0; page < count; ++page) {
    const Frame slice = slices.go_to(stored(page));
    if (slice.width != shape.width || slice.height != shape.height || slice.white != shape.white) {
      throw InputError(
          slices.file(stored(page)),
          fmt::format("the pages differ in size or depth ({} x {} and {} x {}); save the stack again",
                      shape.width, shape.height, slice.width, slice.height));
    }
    std::vector<double> values = slices.values();
    flip_slice(values, shape.width, flip);
    voxels.append(values);
  }
  Scan scan{.size = {shape.width, shape.height, static_cast<int>(count)},
            .full_scale = shape.bytes_per_sample == 1 && slices.calibration().empty() ? 255 : 65535,
            .patient_from_voxel = tiff_bone_from_voxel(shape.height, voxel_size),
            .format = is_folder(path) ? "folder of slices" : "TIFF stack",
            .reading = {.coordinate_system = "the stack's own", .values = slices.calibration()}};
  if (is_folder(path)) {
    scan.reading.order = fmt::format("{} to {}", utf8_from_path(slices.file(stored(0)).filename()),
                                     utf8_from_path(slices.file(stored(count - 1)).filename()));
  }
  if (as_stored && scan.reading.values.empty() && !stated_calibration(path).empty())
    scan.reading.values = "as stored, without ImageJ's calibration, as in version 0.1";
  if (slices.clipped() > 0) {
    job.warn(fmt::format(
        "{}: its values are taken as {}, which turns {} voxels into 0; give --legacy-placement for the "
        "stored values, which Autoscoper and version 0.1 use",
        path.string(), slices.calibration(), slices.clipped()));
  }
  voxels.move_into(scan, path, job);
  warn_of_other_voxel_size(path, voxel_size, job);
  return scan;
}

}  // namespace bonetrack
