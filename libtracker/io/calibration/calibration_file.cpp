#include "libtracker/io/calibration/calibration_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/json.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/table.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

Vec3 vector_at(const std::vector<double>& values, std::size_t start = 0) {
  return {values[start], values[start + 1], values[start + 2]};
}

constexpr std::size_t kMayaCam1Numbers = 15;
constexpr auto kTitles = std::to_array<std::string_view>(
    {"imagesize", "cameramatrix", "rotation", "translation", "undistortion", "source", "topleft", "topright",
     "bottomleft", "bottomright", "jtintcalib", "jtaintcalib"});

/// The numbers of a file under each of its titles, which are in lower case without spaces or underscores.
class Blocks {
 public:
  explicit Blocks(const Text& text) : file_(text.file) {
    Block* block = &blocks_[""];
    for (Rows rows(text); rows.next();) {
      auto cells = rows.filled_cells();
      const bool mistyped_number = !cells.empty() && cells[0].find_first_of("+-.0123456789") == 0;
      if (rows.starts_with_word() && !mistyped_number) {
        std::string title;
        for (; !cells.empty() && !parse_number(cells[0]); cells = cells.subspan(1))
          title += lower_case(cells[0]);
        std::erase_if(title, [](char letter) { return letter < 'a' || letter > 'z'; });
        block = &blocks_[title];
        if (block->line != 0)
          rows.lines().fail("this title comes twice; a calibration file holds one camera");
        block->line = rows.lines().number();
        // The numbers in a free title, such as "Camera 1", are no values.
        if (std::ranges::find(kTitles, title) == kTitles.end() && cells.size() != kMayaCam1Numbers) continue;
      }
      for (const std::string_view cell : cells) {
        if (cell.empty()) continue;
        block->values.push_back(rows.number(cell));
        if (std::isnan(block->values.back()))
          rows.lines().fail("a value is missing; calibrate the camera again");
      }
    }
  }

  [[nodiscard]] bool has(std::string_view title) const { return blocks_.contains(key(title)); }
  [[nodiscard]] std::size_t count(std::string_view title) const {
    return has(title) ? blocks_.at(key(title)).values.size() : 0;
  }

  [[nodiscard]] const std::vector<double>& numbers(std::string_view title, std::size_t wanted) const {
    if (!has(title))
      throw InputError(file_, fmt::format("the block '{}' is missing; it may be cut short", title));
    if (count(title) != wanted) {
      fail(title, fmt::format("'{}' needs {} numbers and has {}", title, wanted, count(title)));
    }
    return blocks_.at(key(title)).values;
  }
  [[nodiscard]] Vec3 vector(std::string_view title) const { return vector_at(numbers(title, 3)); }
  [[nodiscard]] Mat3 matrix(std::string_view title) const {
    const std::vector<double>& values = numbers(title, 9);
    return from_rows(vector_at(values, 0), vector_at(values, 3), vector_at(values, 6));
  }
  /// The first block of `wanted` numbers, whatever its title.
  [[nodiscard]] const std::vector<double>* any_of_size(std::size_t wanted) const {
    const auto found =
        std::ranges::find(blocks_, wanted, [](const auto& entry) { return entry.second.values.size(); });
    return found == blocks_.end() ? nullptr : &found->second.values;
  }
  [[noreturn]] void fail(std::string_view title, const std::string& cause) const {
    throw InputError(file_, blocks_.at(key(title)).line, cause);
  }

 private:
  struct Block {
    int line = 0;
    std::vector<double> values{};
  };

  static std::string key(std::string_view title) {
    std::string result(title);
    std::erase(result, ' ');
    return result;
  }

  fs::path file_;
  std::map<std::string, Block> blocks_;
};

Camera camera_of_size(const fs::path& file, double width, double height) {
  if (width != std::floor(width) || height != std::floor(height)) {
    throw InputError(file, fmt::format("the image size {} x {} is not in whole pixels", width, height));
  }
  check_image_size(file, std::llround(width), std::llround(height));
  return {.width = static_cast<int>(width), .height = static_cast<int>(height)};
}

Pose looking_from(const Vec3& source, const Mat3& rotation) {
  return {rotation, -(rotation * source)};
}

Calibration from_mayacam_1(const fs::path& file, const std::vector<double>& values) {
  constexpr double kDefaultSide = 1024;
  Camera camera = camera_of_size(file, values[13] == 0 ? kDefaultSide : values[13],
                                 values[14] == 0 ? kDefaultSide : values[14]);
  const double focal = std::abs(values[11]);
  camera.intrinsics = from_rows({focal, 0, values[9] - 1}, {0, focal, camera.height - values[10]}, {0, 0, 1});
  const Mat3 turn = pose_from_six({0, 0, 0, values[5], values[4], values[3]}).rotation;
  camera.camera_from_world = looking_from(vector_at(values), diagonal({1, -1, -1}) * transposed(turn));
  return {.camera = camera, .format = "MayaCam 1"};
}

Calibration from_mayacam_2(const fs::path& file, const Blocks& blocks) {
  const std::vector<double>& size = blocks.numbers("image size", 2);
  Calibration result{.camera = camera_of_size(file, size[0], size[1]), .format = "MayaCam 2"};
  const Mat3 intrinsics = blocks.matrix("camera matrix");
  if (norm(intrinsics[2] - Vec3{0, 0, 1}) + std::abs(intrinsics[1].x) > 1e-6) {
    blocks.fail("camera matrix", "the camera matrix must have the rows fx,s,cx then 0,fy,cy then 0,0,1");
  }
  result.camera.intrinsics = from_rows(intrinsics[0], {0, intrinsics[1].y, intrinsics[1].z}, {0, 0, 1});
  const std::optional<Mat3> rotation = as_rotation(blocks.matrix("rotation"));
  if (!rotation)
    blocks.fail("rotation", "this matrix is not a rotation: it scales or mirrors; export it again");
  result.camera.camera_from_world = {*rotation, blocks.vector("translation")};
  if (blocks.has("undistortion")) {
    // OpenCV's shorter models leave out the last coefficients.
    const std::size_t count = blocks.count("undistortion");
    LensCoefficients lens{};
    std::ranges::copy(blocks.numbers("undistortion", count == 4 || count == 5 ? count : lens.size()),
                      lens.begin());
    if (lens != LensCoefficients{}) result.lens = lens;
  }
  return result;
}

Calibration from_corners(const fs::path& file, const Blocks& blocks) {
  const std::vector<double>& size = blocks.numbers("image size", 2);
  Camera camera = camera_of_size(file, size[0], size[1]);
  const Vec3 source = blocks.vector("source");
  const Vec3 top_left = blocks.vector("top left");
  const Vec3 top_right = blocks.vector("top right");
  const Vec3 bottom_left = blocks.vector("bottom left");
  const Vec3 bottom_right = blocks.vector("bottom right");
  // The parallelogram that fits the four measured corners best.
  const Vec3 across = 0.5 * (top_right - top_left + bottom_right - bottom_left);
  const Vec3 down = 0.5 * (bottom_left - top_left + bottom_right - top_right);
  const Vec3 middle = 0.25 * (top_left + top_right + bottom_left + bottom_right) - source;
  const bool flat = norm(top_left + bottom_right - top_right - bottom_left) < 0.02 * norm(across + down);
  if (!flat)
    blocks.fail("top left", "the four corners do not form a rectangle; check their order and values");
  const Vec3 axis = normalized(cross(across, down));
  if (dot(axis, middle) < 0) {
    blocks.fail("top left",
                "seen from the source, these corners give a mirrored image; swap left and right, "
                "and mirror the camera's video (--mirror in `bonetrack new`)");
  }
  const Mat3 rotation = from_rows(normalized(across), cross(axis, normalized(across)), axis);
  const Vec3 column_step = across / camera.width;
  const Vec3 row_step = down / camera.height;
  const Vec3 first_pixel = middle - 0.5 * (across - column_step) - 0.5 * (down - row_step);
  const Mat3 scaled = inverse(rotation * from_columns(column_step, row_step, first_pixel));
  const double last = scaled[2].z;
  camera.intrinsics = from_rows(scaled[0] / last, {0, scaled[1].y / last, scaled[1].z / last}, {0, 0, 1});
  camera.camera_from_world = looking_from(source, rotation);
  return {.camera = camera, .format = "source and detector corners"};
}

Calibration from_vtkcam(const Text& text) {
  const JsonDocument document(text);
  const JsonValue root = document.root();
  Camera camera = camera_of_size(text.file, root["image-width"].number(), root["image-height"].number());
  const Vec3 source = vector_at(root["camera-position"].numbers(3));
  const Vec3 axis = normalized(vector_at(root["focal-point"].numbers(3)) - source);
  const Vec3 right = normalized(cross(axis, vector_at(root["view-up"].numbers(3))));
  const double span = 2 * std::tan(radians(root["view-angle"].number(0, 179)) / 2);
  camera.intrinsics = from_rows({camera.width / span, 0, (camera.width - 1) / 2.0},
                                {0, camera.height / span, (camera.height - 1) / 2.0}, {0, 0, 1});
  camera.camera_from_world = looking_from(source, from_rows(right, cross(axis, right), axis));
  return {.camera = camera, .format = "VTKCam"};
}

const Pose kCameraFromJointTrack{diagonal({1, -1, -1}), {}};

/// The lines that hold one number each. No other separator shows that a comma in them marks decimals.
std::vector<double> lone_numbers(const Text& text) {
  std::vector<double> values;
  for (Lines lines(text); lines.next();) {
    const std::optional<double> value = parse_number(trimmed(lines.line(), " \t,;\""));
    if (value && !std::isnan(*value)) values.push_back(*value);
  }
  return values;
}

/// The offsets move the principal point from the image's centre to the right and up, as JTML draws them.
Calibration from_jointtrack(const Text& text, const Blocks& blocks, std::string_view title) {
  std::vector<double> values = lone_numbers(text);
  if (values.size() != 4 || blocks.count(title) > 8) values = blocks.numbers(title, 4);
  const double pixel_mm = values[3];
  if (values[0] <= 0 || pixel_mm <= 0)
    blocks.fail(title, "the distance and the pixel size, its first and last numbers, must be positive");
  const double focal = values[0] / pixel_mm;
  const Mat3 intrinsics =
      from_rows({focal, 0, values[1] / pixel_mm - 0.5}, {0, focal, -values[2] / pixel_mm - 0.5}, {0, 0, 1});
  return {.camera = {.intrinsics = intrinsics, .camera_from_world = kCameraFromJointTrack},
          .format = "JointTrack",
          .pixel_mm = pixel_mm};
}

Calibration from_any_format(const Text& text) {
  if (trimmed(text.content).starts_with('{') || extension_of(text.file) == ".json") return from_vtkcam(text);
  const Blocks blocks(text);
  for (const char* title : {"jt intcalib", "jta intcalib"}) {
    if (blocks.has(title)) return from_jointtrack(text, blocks, title);
  }
  if (blocks.has("jta intcalib biplane") || blocks.has("jt extcalib")) {
    throw InputError(text.file,
                     "of JointTrack's calibrations only that of one camera, JT_INTCALIB, is read; give "
                     "each camera of a pair as MayaCam 2, or as a source with detector corners");
  }
  if (blocks.has("source")) return from_corners(text.file, blocks);
  if (blocks.has("image size") || blocks.has("camera matrix")) return from_mayacam_2(text.file, blocks);
  if (const std::vector<double>* values = blocks.any_of_size(kMayaCam1Numbers))
    return from_mayacam_1(text.file, *values);
  throw InputError(
      text.file,
      "this is not a whole calibration: expected MayaCam 2 (starting with 'image size'), MayaCam 1 "
      "(five rows of three numbers), VTKCam, JointTrack, or a source with detector corners");
}

}  // namespace

Calibration parse_calibration(const Text& text, LengthUnit unit) {
  Calibration result = from_any_format(text);
  Pose& pose = result.camera.camera_from_world;
  pose.translation = millimetres_in(unit) * pose.translation;
  const Mat3& intrinsics = result.camera.intrinsics;
  const bool usable = intrinsics[0].x > 0 && intrinsics[1].y > 0 && as_rotation(pose.rotation) &&
                      std::isfinite(norm(intrinsics[0]) + norm(intrinsics[1]) + norm(pose.translation));
  if (!usable) {
    throw InputError(text.file,
                     fmt::format("read as {}, it gives no camera: the focal lengths must be positive "
                                 "and the directions distinct; export it again",
                                 result.format));
  }
  return result;
}

Calibration read_calibration(const fs::path& file, LengthUnit unit) {
  return parse_calibration(read_text(file), unit);
}

bool is_lookup_table_name(const std::filesystem::path& file) {
  return lower_case(utf8_from_path(file.stem())).ends_with("lut");
}

Camera camera_for_images(const Calibration& calibration, int width, int height) {
  Camera camera = calibration.camera;
  if (camera.width != 0) return camera;
  camera.width = width;
  camera.height = height;
  camera.intrinsics[0].z += width / 2.0;
  camera.intrinsics[1].z += height / 2.0;
  return camera;
}

Pose jointtrack_from_world(const Camera& camera) {
  return inverse(kCameraFromJointTrack) * camera.camera_from_world;
}

std::string format_jointtrack_calibration(const Camera& camera, double pixel_mm) {
  const auto& [across, down, last] = camera.intrinsics.rows;
  const double focal = (across.x + down.y) / 2;
  const double edge_error = (std::abs(across.x - down.y) / 2 + std::abs(across.y)) / focal *
                            std::max(camera.width, camera.height) / 2;
  constexpr double kMostErrorPixels = 0.25;
  if (edge_error > kMostErrorPixels) {
    throw InputError(
        fmt::format("JointTrack needs square pixels, and this camera's focal lengths of {:.1f} and {:.1f} "
                    "pixels would put it {:.1f} pixels off; calibrate it with one focal length",
                    across.x, down.y, edge_error));
  }
  return fmt::format("JT_INTCALIB\n{:.12g}\n{:.12g}\n{:.12g}\n{:.12g}\n", focal * pixel_mm,
                     (across.z - (camera.width - 1) / 2.0) * pixel_mm + 0.0,
                     ((camera.height - 1) / 2.0 - down.z) * pixel_mm + 0.0, pixel_mm);
}

std::string format_calibration(const Camera& camera) {
  const auto rows = [](const Mat3& matrix) {
    std::string text;
    for (const Vec3& row : matrix.rows) text += fmt::format("{},{},{}\n", row.x, row.y, row.z);
    return text;
  };
  const auto& [rotation, translation] = camera.camera_from_world;
  return fmt::format("image size\n{},{}\n\ncamera matrix\n{}\nrotation\n{}\ntranslation\n{}\n{}\n{}\n",
                     camera.width, camera.height, rows(camera.intrinsics), rows(rotation), translation.x,
                     translation.y, translation.z);
}

}  // namespace bonetrack
