#include "ui/model/picture_maker.h"

#include <algorithm>

#include "libtracker/scene/drawn_pose.h"
#include "ui/model/bone_layers.h"
#include "ui/model/frame_layers.h"
#include "ui/model/session.h"

namespace bonetrack::ui {
namespace {

double peak_of(const Layer& layer) {
  return std::max<double>(std::ranges::max(layer.image->values), 1e-9);
}

/// The gain at which a DRR cancels the bone in the radiograph's logarithm, from their slopes. A bone that is
/// out of place cancels nothing, and gets a gain that keeps it visible.
double cancelling_gain(const Layer& drr, const Layer& radiograph) {
  const Patch& cells = drr.patch;
  const Patch& pixels = radiograph.patch;
  const auto attenuation = [&](int column, int row) {
    const auto x =
        static_cast<int>((cells.left + (column + 0.5) * cells.cell_width - pixels.left) / pixels.cell_width);
    const auto y =
        static_cast<int>((cells.top + (row + 0.5) * cells.cell_height - pixels.top) / pixels.cell_height);
    const double value =
        radiograph.image->at(std::clamp(x, 0, pixels.columns - 1), std::clamp(y, 0, pixels.rows - 1));
    return -std::log(std::max(value, 0.0) + kDarkLevel);
  };
  constexpr int kStride = 3;
  double both = 0;
  double own = 1e-18;
  for (int row = 0; row + kStride < cells.rows; row += kStride) {
    for (int column = 0; column + kStride < cells.columns; column += kStride) {
      for (const auto& [x, y] : {std::array{column + kStride, row}, std::array{column, row + kStride}}) {
        const double slope = drr.image->at(x, y) - drr.image->at(column, row);
        if (slope != 0) both += slope * (attenuation(x, y) - attenuation(column, row));
        own += slope * slope;
      }
    }
  }
  return std::max(both / own, 0.25 / peak_of(drr));
}

double gain_of(const BoneLayer& bone, const Picture& picture, const FilterSettings& filters) {
  switch (picture.mode) {
    case ViewMode::kComposite:
      // The ray caster's defaults leave most bones too faint to see.
      return filters.ray_caster == RayCaster{} ? 1 / peak_of(bone.drr) : 1;
    case ViewMode::kDifference:
      return bone.shown.is_current && picture.radiograph.image ? cancelling_gain(bone.drr, picture.radiograph)
                                                               : 1;
    case ViewMode::kFlicker:
      return 1.6 / peak_of(bone.drr);
    default:
      return 1;
  }
}

std::vector<Pose> poses_in_views(const Document& document, int bone) {
  const Trial& trial = document.trial();
  const BoneTrack& track = document.track(bone);
  const int frame = document.frame();
  std::vector<Pose> poses;
  for (int camera = 0; camera < std::ssize(trial.views); ++camera) {
    const std::optional<Pose> timed =
        track.has_key(frame) ? pose_to_draw(trial, track, bone, document.image_shown(camera), camera)
                             : std::nullopt;
    poses.push_back(timed ? *timed
                          : seen_as_calibrated(document.pose(bone, frame), trial.views[camera].camera,
                                               correction_of(document.rig(bone, frame), camera)));
  }
  return poses;
}

}  // namespace

std::vector<ShownBone> shown_bones(const Document& document) {
  std::vector<ShownBone> bones;
  for (int bone = 0; document.has_shapes() && bone < document.bone_count(); ++bone) {
    if (!document.is_shown(bone)) continue;
    bones.push_back({bone, document.pose(bone, document.frame()), document.colour(bone),
                     bone == document.bone(), document.leader_of(bone) >= 0, poses_in_views(document, bone),
                     document.is_selected(bone)});
  }
  std::ranges::stable_partition(bones, [](const ShownBone& bone) { return !bone.is_current; });
  return bones;
}

PictureMaker::PictureMaker(OpenDevice open) : device_(std::move(open)) {}

PictureMaker::~PictureMaker() = default;

void PictureMaker::forget_other_trials(const Trial& trial) {
  frames_.resize(trial.views.size());
  for (std::size_t camera = 0; camera < frames_.size(); ++camera) {
    const std::shared_ptr<const Video>& video = trial.views[camera].video;
    if (!frames_[camera] || frames_[camera]->video() != video)
      frames_[camera] = std::make_unique<FrameLayers>(video);
  }
  bones_.resize(trial.bones.size());
  for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
    if (bones_[bone] && bones_[bone]->volume() != trial.bones[bone].volume) bones_[bone].reset();
  }
}

void PictureMaker::add_bones(const PictureRequest& request, int camera, gpu::Device& device,
                             Picture& picture) {
  const View& view = request.trial.views[camera];
  for (const ShownBone& shown : request.bones) {
    std::unique_ptr<BoneLayers>& layers = bones_[shown.bone];
    if (!layers) layers = std::make_unique<BoneLayers>(device, request.trial.bones[shown.bone]);
    BoneLayer layer =
        picture.mode == ViewMode::kComposite
            ? layers->filtered(camera, view, request.trial.render_size, shown.in_views[camera])
            : layers->plain(camera, view.camera, picture.viewport, shown.in_views[camera], request.coarse);
    if (!layer.drr.image) continue;
    layer.shown = shown;
    layer.gain = gain_of(layer, picture, view.filters);
    picture.bones.push_back(std::move(layer));
  }
}

void PictureMaker::add_device_layers(const PictureRequest& request, Pictures& pictures) {
  const Trial& trial = request.trial;
  if (!device_.holds(request.device)) std::ranges::fill(bones_, nullptr);
  gpu::Device& device = device_.get(request.device);
  pictures.device = device_title(device.info());
  for (int camera = 0; camera < std::ssize(trial.views); ++camera) {
    Picture& picture = pictures.cameras[camera];
    FrameLayers& frames = *frames_[camera];
    picture.mode = request.view.mode;
    if (picture.mode == ViewMode::kComposite && picture.problem.empty()) {
      picture.radiograph =
          frames.filtered(device, trial.views[camera].filters.radiograph_filters, trial.render_size);
      if (trial.background_threshold) {
        picture.background = frames.background(device, *trial.background_threshold, trial.render_size);
        pictures.is_complete = pictures.is_complete && frames.is_background_complete();
      }
    }
    add_bones(request, camera, device, picture);
  }
}

Pictures PictureMaker::make(const PictureRequest& request) {
  forget_other_trials(request.trial);
  Pictures pictures{.is_complete = !request.coarse};
  for (std::size_t camera = 0; camera < frames_.size(); ++camera) {
    Picture& picture =
        pictures.cameras.emplace_back(Picture{request.viewports[camera], request.view.cameras[camera]});
    picture.problem = failure_of([&] {
      frames_[camera]->go_to(request.images[camera]);
      picture.radiograph = frames_[camera]->plain(picture.viewport);
      picture.thumbnail = frames_[camera]->thumbnail();
    });
  }
  if (failed_ && failed_->backend == request.device.backend && failed_->index == request.device.index)
    return pictures;
  failed_.reset();
  pictures.device_failure = failure_of([&] { add_device_layers(request, pictures); });
  if (!pictures.device_failure.empty()) {
    std::ranges::fill(bones_, nullptr);
    device_.close();
    failed_ = request.device;
  }
  return pictures;
}

}  // namespace bonetrack::ui
