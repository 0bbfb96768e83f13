#include "libtracker/workflows/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "libtracker/base/error.h"
#include "libtracker/io/c3d/c3d_capture.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/recording.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/landmarks/landmark_file.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/project/batch_file.h"
#include "libtracker/io/project/file_kind.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/filter_schema.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/io/volumes/crop_transform.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/mesh/bounding_box.h"
#include "libtracker/scene/scan.h"
#include "libtracker/segmentation/labels.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/pose_files.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/rig_findings.h"
#include "libtracker/workflows/subject.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

std::vector<double> values(const Vec3& v) {
  return {v.x + 0.0, v.y + 0.0, v.z + 0.0};
}

template <typename Range>
std::vector<double> values(const Range& range) {
  return {range.begin(), range.end()};
}

template <typename Range, typename Describe>
std::vector<Facts> each(const Range& range, const Describe& describe_item) {
  std::vector<Facts> items;
  items.reserve(range.size());
  for (const auto& item : range) items.push_back(describe_item(item));
  return items;
}

std::string chain_text(std::vector<Filter> chain) {
  std::vector<std::string> filters;
  for (Filter& filter : chain) {
    std::vector<std::string> settings;
    for (const FilterParameter& parameter : filter_parameters(filter))
      settings.push_back(fmt::format("{} {}", parameter.name, *parameter.value));
    filters.push_back(fmt::format("{} ({})", filter_name(filter), fmt::join(settings, ", ")));
  }
  return filters.empty() ? "none" : fmt::format("{}", fmt::join(filters, ", "));
}

void add_filters(Facts& facts, const FilterSettings& settings) {
  facts.text("radiograph_filters", chain_text(settings.radiograph_filters))
      .text("drr_filters", chain_text(settings.drr_filters))
      .number("step_mm", settings.ray_caster.step_mm)
      .number("intensity", settings.ray_caster.intensity)
      .number("cutoff", settings.ray_caster.cutoff);
}

void add_camera(Facts& facts, const Camera& camera) {
  const Mat3& intrinsics = camera.intrinsics;
  const bool sized = camera.width != 0;
  if (sized) facts.numbers("image_size", {1.0 * camera.width, 1.0 * camera.height});
  // The centre of an image of no size is at -0.5.
  const double to_centre = sized ? 0 : 0.5;
  facts.numbers("focal_length", {intrinsics[0].x, intrinsics[1].y})
      .numbers(sized ? "principal_point" : "principal_point_from_centre",
               {intrinsics[0].z + to_centre, intrinsics[1].z + to_centre})
      .numbers("source_mm", values(source_position(camera)))
      .numbers("direction", values(camera.camera_from_world.rotation[2]));
}

std::string layout_text(const TrackLayout& layout) {
  if (!layout.matrix) return "six";
  return layout.by_rows ? "rows" : "columns";
}

void add_decisions(Facts& facts, const VideoDecisions& decisions) {
  for (const auto& [key, text] : {std::pair("order", &decisions.order),
                                  {"pairing", &decisions.pairing},
                                  {"frame_rate_from", &decisions.frame_rate_source},
                                  {"undistortion", &decisions.undistortion},
                                  {"polarity", &decisions.polarity}}) {
    if (!text->empty()) facts.text(key, *text);
  }
  if (decisions.first_number)
    facts.number("first_image_number", static_cast<double>(*decisions.first_number));
  if (decisions.first_image != 0) facts.number("images_skipped", decisions.first_image);
  if (!decisions.missing_frames.empty()) facts.numbers("missing_frames", values(decisions.missing_frames));
}

Facts describe_camera(const CameraSource& source, const View* view) {
  Facts facts;
  facts.text("calibration", utf8_from_path(source.calibration))
      .text("calibration_unit", source.calibration_unit == LengthUnit::kCentimetre ? "cm" : "mm")
      .text("video", utf8_from_path(source.video));
  if (source.frame_offset != 0) facts.number("frame_offset", source.frame_offset);
  if (source.mirror) facts.flag("mirror", true);
  if (source.flip_vertical) facts.flag("flip_vertical", true);
  if (source.move != SixNumbers{}) facts.numbers("move", values(source.move));
  if (!source.lookup_table.empty()) facts.text("lookup_table", utf8_from_path(source.lookup_table));
  if (view != nullptr) {
    const Calibration calibration = read_calibration(source.calibration);
    facts.text("calibration_format", calibration.format).number("frames", view->video->frame_count());
    const VideoDecisions decisions = view->video->decisions();
    if (calibration.lens) facts.flag("lens_applied", decisions.lens_applied);
    add_camera(facts, view->camera);
    add_decisions(facts, decisions);
  }
  if (source.filters != FilterSettings{}) add_filters(facts, source.filters);
  return facts;
}

Facts& add_reading(Facts& facts, const Reading& reading) {
  for (const auto& [key, words] : reading.entries()) {
    if (!words.empty()) facts.text(key, words);
  }
  return facts;
}

Facts describe_bone(const BoneSource& source, const Bone* bone) {
  Facts facts;
  facts.text("name", source.name).text("file", utf8_from_path(source.file));
  if (source.label)
    facts.text("label_map", utf8_from_path(source.label->file)).number("label", source.label->value);
  if (source.flip != std::array<bool, 3>{}) facts.numbers("flip", values(source.flip));
  if (source.background != 0) facts.number("background", source.background);
  if (source.material && (source.material != Material::kAuto || (bone != nullptr && bone->is_material_open)))
    facts.text("material", kMaterialNames.at(static_cast<std::size_t>(*source.material)));
  if (bone == nullptr) return facts;
  facts.text("kind", bone->kind == BoneKind::kOpaque ? "opaque" : "density")
      .numbers("voxels", values(bone->volume->size))
      .numbers("voxel_size_mm", values(voxel_size(*bone->volume)))
      .numbers("centre_mm", values(bone->centre));
  return add_reading(facts, bone->reading);
}

Facts describe_poses(const Track& track) {
  int poses = 0;
  int repeats = 0;
  std::optional<Pose> last;
  Facts facts;
  for (int frame = 0; frame < std::ssize(track); ++frame) {
    const std::optional<Pose>& pose = track[frame];
    if (!pose) continue;
    if (++poses == 1) facts.number("first_frame", frame).numbers("first_pose", values(six_from_pose(*pose)));
    repeats += pose == last ? 1 : 0;
    last = pose;
  }
  // Some labs fill untracked frames with a copy of a pose.
  return facts.number("poses", poses).number("repeated_poses", repeats);
}

}  // namespace

Facts describe(const Project& project, const Trial* trial) {
  std::vector<Facts> cameras;
  std::vector<Facts> bones;
  for (std::size_t index = 0; index < project.cameras.size(); ++index) {
    cameras.push_back(
        describe_camera(project.cameras[index], trial != nullptr ? &trial->views[index] : nullptr));
  }
  for (std::size_t index = 0; index < project.bones.size(); ++index) {
    bones.push_back(describe_bone(project.bones[index], trial != nullptr ? &trial->bones[index] : nullptr));
  }
  Facts facts;
  facts.text("kind", "trial");
  if (trial != nullptr) facts.number("frames", Loaded{project, *trial}.frame_count());
  if (const auto rate = trial != nullptr && !project.frame_rate ? frame_rate_of(*trial) : project.frame_rate)
    facts.number("frames_per_second", *rate);
  facts.numbers("render_size", values(project.render_size))
      .numbers("simplex_offsets", values(project.simplex_offsets));
  facts.list("cameras", cameras)
      .list("bones", bones)
      .list("tracks", each(project.tracks, [&](const NamedTrack& named) {
              Facts track;
              track.text("name", named.name).flag("current", named.name == project.current_track);
              if (const SharedRig rig = rig_of(named)) track.text("corrected", correction_text(*rig));
              return track.list("bones", each(named.poses(), describe_poses));
            }));
  if (const auto& link = project.motion_capture)
    facts.text("c3d", utf8_from_path(link->file))
        .number("c3d_offset_s", link->offset_s)
        .number("c3d_offset_frame", link->offset_frame)
        .number("c3d_clock_ratio", link->clock_ratio)
        .numbers("c3d_to_trial_translation_mm", values(link->world_from_lab.translation))
        .numbers("c3d_to_trial_rotation_vector_degrees",
                 values(degrees(1) * rotation_vector(link->world_from_lab.rotation)));
  if (trial != nullptr) return facts;
  return facts.list("missing", each(missing_files(project), [](const auto& file) {
                      return Facts().text("file", utf8_from_path(file));
                    }));
}

namespace {

Facts describe(const Calibration& calibration) {
  Facts facts;
  add_camera(facts.text("kind", "calibration").text("format", calibration.format), calibration.camera);
  if (calibration.lens) facts.numbers("lens", values(*calibration.lens));
  if (calibration.pixel_mm) facts.number("pixel_size_mm", *calibration.pixel_mm);
  return facts;
}

Facts describe(const Recording& recording) {
  Facts facts;
  facts.text("kind", "images")
      .text("format", recording.format)
      .number("frames", recording.video->frame_count())
      .numbers("image_size", {1.0 * recording.shape.width, 1.0 * recording.shape.height})
      .number("bits", std::bit_width(static_cast<unsigned>(recording.shape.white)));
  if (const auto rate = recording.video->frame_rate()) facts.number("frames_per_second", *rate);
  add_decisions(facts, recording.decisions);
  if (recording.undistorted) facts.flag("undistorted", true);
  return facts;
}

Facts describe(const Scan& scan) {
  Facts facts;
  const Mat3& axes = scan.patient_from_voxel.linear;
  facts.text("kind", "volume")
      .text("format", scan.format)
      .numbers("voxels", values(scan.size))
      .numbers("voxel_size_mm",
               values(Vec3{norm(axes.column(0)), norm(axes.column(1)), norm(axes.column(2))}))
      .numbers("origin_lps_mm", values(scan.patient_from_voxel.offset))
      .numbers("column_direction", values(normalized(axes.column(0))))
      .numbers("row_direction", values(normalized(axes.column(1))))
      .numbers("page_direction", values(normalized(axes.column(2))))
      .number("greatest_value", std::ranges::max(scan.values));
  add_reading(facts, scan.reading);
  // A CT has far more values than a label map.
  constexpr std::size_t kMostLabels = 120;
  const std::vector<Segment> segments = find_segments(scan);
  if (scan.segments.empty() && segments.size() > kMostLabels) return facts;
  return facts.list("labels", each(segments, [](const Segment& segment) {
                      return Facts()
                          .number("value", segment.value)
                          .number("layer", segment.layer)
                          .text("name", segment.name);
                    }));
}

Facts describe_masks(std::vector<std::filesystem::path> files, const ScanOptions& options, const Job& job) {
  std::erase_if(files, [](const std::filesystem::path& file) { return !is_scan_name(file); });
  return Facts()
      .text("kind", "folder of masks")
      .list("masks", each(files, [&](const std::filesystem::path& file) {
              const Scan scan = read_scan(file, options, job);
              Facts facts = describe(scan);
              facts.text("file", utf8_from_path(file.filename()));
              if (std::ranges::max(scan.values) == 0) facts.text("left_out", "it is empty");
              return facts;
            }));
}

Facts describe(const Mesh& mesh, const Reading& reading) {
  BoundingBox box;
  for (const Vec3& vertex : mesh.vertices) box.include(vertex);
  Facts facts;
  facts.text("kind", "mesh")
      .number("vertices", static_cast<double>(mesh.vertices.size()))
      .number("triangles", static_cast<double>(mesh.triangles.size()))
      .numbers("size_mm", values(box.high - box.low));
  return add_reading(facts, reading);
}

Facts& add_axes(Facts& facts, const Pose& bone_from_anatomy) {
  return facts.numbers("origin_mm", values(bone_from_anatomy.translation))
      .numbers("x_axis", values(bone_from_anatomy.rotation.column(0)))
      .numbers("y_axis", values(bone_from_anatomy.rotation.column(1)))
      .numbers("z_axis", values(bone_from_anatomy.rotation.column(2)));
}

Facts describe(const Landmarks& landmarks) {
  Reading reading{.coordinate_system = landmarks.space ? name_of(*landmarks.space) : "the bone's own",
                  .unit = landmarks.unit.empty() ? "mm, assumed" : landmarks.unit};
  if (landmarks.space == PatientSpace::kRas) reading.coordinate_system += ", turned into LPS";
  Facts facts;
  add_reading(facts.text("kind", landmarks.matrix ? "coordinate system" : "landmarks")
                  .text("format", landmarks.format),
              reading);
  if (landmarks.matrix) return add_axes(facts, *landmarks.matrix);
  return facts.list("points", each(landmarks.points, [](const Vec3& point) {
                      return Facts().numbers("position_mm", values(point));
                    }));
}

Facts describe(const CropTransform& transform) {
  Facts facts;
  facts.text("kind", "transform")
      .text("leads_from_ct_to",
            transform.from_voxels ? "the voxels of a cropped volume" : "SlicerAutoscoperM's coordinates")
      .numbers("origin_lps_mm",
               values((transform.from_voxels ? inverse(transform.stored) : transform.stored).offset));
  return add_reading(facts, {.coordinate_system = "LPS", .unit = "mm"});
}

Facts describe(const TrackFile& content) {
  constexpr std::array kOrigins{"Autoscoper", "XMALab", "JointTrack"};
  std::vector<Facts> bones = each(content.tracks, describe_poses);
  for (std::size_t bone = 0; bone < content.names.size(); ++bone)
    bones[bone].text("name", content.names[bone]);
  return Facts()
      .text("kind", "track")
      .text("layout", layout_text(content.layout))
      .number("frames", static_cast<double>(content.tracks.front().size()))
      .list("bones", bones)
      .text("format", kOrigins.at(static_cast<std::size_t>(content.origin)))
      .text("unit", symbol_of(content.layout.unit));
}

Facts describe(const FilterSettings& settings) {
  Facts facts;
  add_filters(facts.text("kind", "filters"), settings);
  return facts;
}

Facts describe(const BatchFile& batch) {
  const auto describe_pass = [](const BatchPass& pass) {
    return Facts()
        .numbers("frames", {1.0 * pass.first_frame, 1.0 * pass.last_frame})
        .number("guess", pass.guess)
        .number("repeats", pass.repeats);
  };
  return Facts().text("kind", "batch").list("trials", each(batch.trials, [&](const BatchTrial& trial) {
                                              return Facts()
                                                  .text("trial", utf8_from_path(trial.trial))
                                                  .text("start", utf8_from_path(trial.start))
                                                  .text("layout", layout_text(trial.layout))
                                                  .text("result", utf8_from_path(batch_result_file(trial)))
                                                  .number("pivots", static_cast<double>(trial.pivots.size()))
                                                  .list("passes", each(trial.passes, describe_pass));
                                            }));
}

Facts describe(const C3d& c3d) {
  const auto names = [&](const char* group, int count) {
    std::vector<std::string> labels = c3d.texts(group, "LABELS");
    labels.resize(count);
    return fmt::to_string(fmt::join(labels, ", "));
  };
  return Facts()
      .text("kind", "motion capture")
      .number("frames", c3d.frames)
      .number("first_frame", c3d.first_frame)
      .number("frames_per_second", c3d.rate)
      .text("unit", fmt::to_string(fmt::join(c3d.texts("POINT", "UNITS"), "")))
      .text("markers", names("POINT", c3d.points))
      .text("channels", names("ANALOG", c3d.channels))
      .number("force_plates", c3d.count("FORCE_PLATFORM", "USED"))
      .text("rotations", names("ROTATION", c3d.rotations))
      .list("events", each(events_of(c3d), [](const auto& event) {
              return Facts().text("name", event.first).numbers("seconds", event.second);
            }));
}

Facts describe(const PixelMap& map) {
  return Facts().text("kind", "lookup table").numbers("image_size", {1.0 * map.width, 1.0 * map.height});
}

/// A table with the headings x, y and z.
std::optional<Landmarks> named_points_in(const std::filesystem::path& file) {
  try {
    Landmarks landmarks = parse_points(read_text(file));
    return landmarks.format == "table" ? std::optional(landmarks) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Three points or one matrix. Plain numbers do not say what they are, but no calibration has 9 or 16.
std::optional<Landmarks> anatomy_in(const std::filesystem::path& file) {
  try {
    Landmarks landmarks = parse_landmarks(read_text(file));
    if (landmarks.matrix || landmarks.points.size() == 3) return landmarks;
  } catch (const InputError&) {
    return named_points_in(file);
  }
  return named_points_in(file);
}

Facts describe_track(const std::filesystem::path& file, const OptionValues& given, const Job& job) {
  RunFiles files;
  const PoseFile poses = read_poses(file, settings_from<PoseFileSettings>(given), "", files, job);
  Facts facts = describe(TrackFile{poses.track.poses(), poses.names, poses.layout, poses.origin});
  // Maya exports a coordinate system as a track that stands still.
  if (const std::optional<Landmarks> anatomy = anatomy_in(file); anatomy && anatomy->matrix) {
    facts.text("coordinate_system", "the bone's own, in mm, if its one matrix is given as anatomical axes");
    add_axes(facts, *anatomy->matrix);
  }
  return facts;
}

Facts describe_trial(const std::filesystem::path& file, const OptionValues& given, const Job& job) {
  RunFiles files;
  const Project project =
      open_trial(file, {.trial = settings_from<TrialSettings>(given), .need = Need::kProject}, files, job)
          .project;
  // A project is worth seeing for its tracks alone.
  if (is_project_name(file) && !missing_files(project).empty()) {
    job.warn(
        fmt::format("{0}: some of its files are missing; say where they went with "
                    "`bonetrack new --from {0} --relink FOLDER -o {0}`",
                    file.string()));
    return describe(project, nullptr);
  }
  const Trial trial = load_trial(project, job);
  return describe(project, &trial);
}

}  // namespace

Facts describe_file(const std::filesystem::path& file, const OptionValues& given, const Job& job) {
  if (is_subject_name(file)) {
    const Subject subject = read_subject(file, job);
    return describe({subject}, trial_statuses(subject));
  }
  if (is_c3d_name(file)) return describe(read_c3d(file));
  BoneSource bone{.file = file};
  apply(settings_from<TrialSettings>(given).bone_files, bone);
  switch (kind_of_file(file)) {
    case FileKind::kTrial:
      return describe_trial(file, given, job);
    case FileKind::kCalibration:
      if (const std::optional<Landmarks> anatomy = anatomy_in(file)) return describe(*anatomy);
      return describe(
          read_calibration(file, length_unit(settings_from<TrialSettings>(given).calibration_unit)));
    case FileKind::kImages: {
      Facts facts =
          describe(open_video(file, pairing_named(settings_from<TrialSettings>(given).pairing), job));
      if (const std::string line = stated_calibration(file); !line.empty())
        facts.text("values_as_a_volume", line);
      return facts;
    }
    case FileKind::kScan:
      if (is_folder(file) && std::ranges::any_of(visible_files(file), is_scan_name) &&
          list_series(file).empty())
        return describe_masks(visible_files(file), {.legacy_placement = bone.legacy_placement}, job);
      return describe(read_scan(file, {bone.series, bone.legacy_placement}, job));
    case FileKind::kMesh:
      return describe(read_mesh(file, bone.mesh_unit), mesh_reading(file, bone.mesh_unit));
    case FileKind::kLandmarks:
      return describe(parse_landmarks(read_text(file)));
    case FileKind::kCropTransform:
      return describe(read_crop_transform(file));
    case FileKind::kTrack:
      return describe_track(file, given, job);
    case FileKind::kFilters:
      return describe(read_filters(file));
    case FileKind::kBatch:
      return describe(parse_batch(read_text(file), job));
    case FileKind::kLookupTable:
      return describe(parse_lookup_table(read_text(file, kMaxTableBytes)));
  }
  throw std::logic_error("a kind of file has no description");
}

}  // namespace bonetrack
