#include "ui/model/exchange.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/autoscoper/overlay.h"
#include "libtracker/autoscoper/scene.h"
#include "libtracker/base/error.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/batch_file.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/jointtrack.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/costs.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;

struct ImageExport {
  ImageKind kind = ImageKind::kDrr;
  Tracks tracks{};  ///< Without the poses of hidden bones.
  std::vector<Colour> colours{};
};

Image exported_image(ClassicScene& scene, const ImageExport& images, int frame, int camera) {
  gpu::Device& device = scene.device();
  const bool overlay = images.kind == ImageKind::kOverlay;
  Image image = Image::zeros(scene.size().width, scene.size().height);
  if (overlay) {
    const auto recorded = scene.trial().views[camera].video->read(frame);
    image = overlay_base(render_radiograph(device, *recorded, scene.size()).download());
  }
  for (int bone = 0; bone < std::ssize(images.tracks); ++bone) {
    const std::optional<Pose>& pose = images.tracks[bone][frame];
    if (!pose) continue;
    const DeviceImage drr = scene.drr(bone, camera, *pose, !overlay);
    if (overlay)
      draw_outline(image, drr.download(), images.colours[bone]);
    else
      image = merge(DeviceImage(device, image), drr).download();
  }
  return image;
}

bool fits_a_cfg(const Project& project) {
  return !project.background_threshold && std::ranges::none_of(project.bones, [](const BoneSource& bone) {
    return bone.label.has_value();
  }) && std::ranges::all_of(project.cameras, [](const CameraSource& camera) {
    return camera ==
           CameraSource{.calibration = camera.calibration, .video = camera.video, .filters = camera.filters};
  });
}

/// It owns what it needs, so any thread may call it.
std::function<std::string()> formatter(const Document& document, const TrackExport& choice, int frame_count) {
  Tracks tracks;
  std::vector<std::string> names;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if ((choice.current_bone_only || choice.format >= TrackExport::Format::kBlender) &&
        bone != document.bone())
      continue;
    const Track& keys = document.track(bone).poses();
    tracks.push_back(choice.interpolate ? interpolated(keys, document.pivot(bone).translation) : keys);
    tracks.back().resize(frame_count);
    names.push_back(document.source(bone).name);
  }
  if (tracks.empty()) throw InputError("This trial has no bones.");
  return [tracks = std::move(tracks), names, choice] {
    using enum TrackExport::Format;
    if (choice.format == kBlender) return format_blender_track(tracks[0], names[0], choice.layout.unit);
    if (choice.format == kJointTrack) return format_jointtrack(tracks[0], choice.layout.unit);
    return choice.format == kXmalab ? format_xmalab_tracks(tracks, names, choice.layout.unit)
                                    : format_tracks(tracks, choice.layout);
  };
}

}  // namespace

std::string exported_tracks(const Document& document, const TrackExport& choice, int frame_count) {
  return formatter(document, choice, frame_count)();
}

void export_tracks(Session& session, const fs::path& file, const TrackExport& choice) {
  session.disk().submit(
      [&session, file, format = formatter(session.document, choice, session.document.frame_count())] {
        const std::string failure = failure_of([&] { write_file(file, format()); });
        session.post([&session, file, failure] {
          failure.empty() ? session.hint("Wrote " + utf8_from_path(file.filename()))
                          : session.say({Notice::Level::kError, failure});
        });
      });
}

Tracks fitted_tracks(const Document& document, const fs::path& file, TrackFile content, const Job& job) {
  const std::size_t count = content.tracks.size();
  if (content.names.empty() && count != 1 && std::ssize(content.tracks) != document.bone_count()) {
    throw InputError(file, fmt::format("it holds poses of {} bones, and the trial has {}; choose a file with "
                                       "all of them, or one for the current bone",
                                       count, document.bone_count()));
  }
  if (const std::string obstacle = document.obstacle(document.bone());
      document.bone() < 0 || !document.has_media())
    throw InputError(obstacle);
  return fit_to_trial(file, std::move(content), document.trial(), std::array{document.bone()}, job);
}

void import_tracks(Document& document, const Tracks& tracks, const std::string& name) {
  if (document.is_tracking()) throw InputError("Tracking is under way; wait for it, or cancel it with Esc.");
  document.edit("Import Track", kPoses, [&](Content& content) {
    if (!name.empty()) {
      content.add_set(name, NamedTrack::of_poses(name, tracks));
      return;
    }
    for (int bone = 0; bone < std::ssize(tracks); ++bone) {
      if (document.source(bone).locked || !pose_at(tracks[bone], 0, {})) continue;
      BoneTrack& track = content.own_track(bone);
      for (int frame = 0; frame < std::ssize(tracks[bone]); ++frame) track.put(frame, tracks[bone][frame]);
    }
  });
}

bool has_poses(const Document& document) {
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if (document.track(bone).has_keys()) return true;
  }
  return false;
}

Tracks tracks_to_export(const Document& document) {
  if (!has_poses(document)) throw InputError("There are no poses yet; track the trial first.");
  return document.tracks();
}

void start_export(Session& session, const fs::path& target, std::function<void(const TaskTools&)> work) {
  session.start({"Exporting", std::move(work), [&session, target](const Outcome& outcome) {
                   if (outcome.succeeded()) session.hint("Wrote " + utf8_from_path(target.filename()));
                 }});
}

void export_costs(Session& session, const fs::path& file, Cost cost) {
  const Document& document = session.document;
  check_writable(file);
  start_export(
      session, file,
      [file, cost, trial = document.trial(), tracks = tracks_to_export(document)](const TaskTools& tools) {
        std::string table = "frame,bone,camera,cost\n";
        for (const PoseCost& row : costs_of(tools.device(), trial, tracks, cost, tools.job)) {
          table += fmt::format("{},{},{},{}\n", row.frame, row.bone, row.camera,
                               row.cost ? fmt::format("{:.6g}", *row.cost) : "NaN");
        }
        if (!tools.job.stopped()) write_file(file, table);
      });
}

void export_images(Session& session, const fs::path& folder, ImageKind kind) {
  const Document& document = session.document;
  ImageExport images{kind, tracks_to_export(document)};
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if (!document.source(bone).shown) images.tracks[bone].assign(document.frame_count(), std::nullopt);
    std::ranges::transform(document.colour(bone), images.colours.emplace_back().begin(),
                           [](double value) { return static_cast<float>(value); });
  }
  Trial trial = document.trial();
  trial.background_threshold.reset();
  const Camera& first = trial.views.at(0).camera;
  if (kind == ImageKind::kOverlay) trial.render_size = {first.width, first.height};
  start_export(session, folder, [folder, images, trial](const TaskTools& tools) {
    make_folder(folder);
    ClassicScene scene(tools.device(), trial, tools.job);
    for (int frame = 0; frame < trial.frame_count() && !tools.job.stopped(); ++frame) {
      if (std::ranges::none_of(images.tracks, [&](const Track& track) { return track[frame].has_value(); }))
        continue;
      for (int camera = 0; camera < scene.camera_count(); ++camera) {
        write_image(folder / fmt::format("{}_camera{}_{:05}.png",
                                         images.kind == ImageKind::kDrr ? "drr" : "overlay", camera, frame),
                    exported_image(scene, images, frame, camera));
      }
      tools.job.progress(frame + 1, trial.frame_count());
    }
  });
}

void export_batch(const Document& document, const fs::path& file, const TrackOptions& options) {
  const Project project = document.project();
  const auto beside = [&](const char* ending) { return fs::path(file).replace_extension() += ending; };
  // A batch file numbers the guesses in the order of `Guess`.
  BatchTrial entry{
      .trial = beside(fits_a_cfg(project) ? "_trial.cfg" : "_trial.bonetrack"),
      .start = beside("_start.tra"),
      .passes = {{options.first_frame.value_or(0), options.last_frame.value_or(document.frame_count() - 1),
                  static_cast<int>(options.guess), options.repeats}}};
  for (int bone = 0; bone < document.bone_count(); ++bone) entry.pivots[bone] = document.pivot(bone);
  const BatchFile batch{.file = file, .trials = {entry}};
  // These names are the calibrations', so other batch files in the folder may rely on them.
  for (const CameraSource& camera : project.cameras) {
    const fs::path filters = batch_filter_file(batch, camera.calibration);
    if (is_present(filters) && read_text(filters).content != format_filters(camera.filters))
      throw InputError(filters,
                       "it holds other filters, and would be replaced; choose another folder or remove it");
  }
  write_tracks(entry.start, tracks_to_export(document));
  if (is_project_name(entry.trial))
    save_project(entry.trial, project, nullptr, {}, {});
  else
    write_file(entry.trial, format_cfg(project, entry.trial));
  for (const CameraSource& camera : project.cameras)
    write_filters(batch_filter_file(batch, camera.calibration), camera.filters);
  write_file(file, format_batch(batch));
}

}  // namespace bonetrack::ui
