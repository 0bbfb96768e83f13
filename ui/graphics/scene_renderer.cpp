#include "ui/graphics/scene_renderer.h"

#include <vtkCamera.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkLightKit.h>
#include <vtkMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "ui/graphics/scene_actors.h"

namespace bonetrack::ui {
namespace {

/// VTK keeps state that its windows share, and a dialog's view has a thread of its own.
std::mutex& vtk_mutex() {
  static std::mutex mutex;
  return mutex;
}

std::shared_ptr<const Video> video_of(const Trial& trial) {
  return trial.views.empty() ? nullptr : trial.views.front().video;
}

std::vector<Pose> poses_of_cameras(const Trial& trial) {
  std::vector<Pose> poses;
  for (const View& view : trial.views) poses.push_back(view.camera.camera_from_world);
  return poses;
}

}  // namespace

class SceneRenderer::Stage {
 public:
  Stage() {
    window_->SetMultiSamples(0);
    window_->SetIsCurrent(true);
    window_->SetSupportsOpenGL(1);
    window_->SetOwnContext(0);
    window_->SetFrameBlitModeToNoBlit();
    window_->SwapBuffersOff();
    window_->AddRenderer(renderer_);
    window_->OpenGLInitContext();
    window_->SetReadyForRendering(true);
    lights_->SetKeyLightIntensity(0.9);
    lights_->AddLightsToRenderer(renderer_);
  }

  Pixels draw(const SceneRequest& request) {
    const Trial& trial = request.trial;
    if (video_of(trial) != video_ || poses_of_cameras(trial) != cameras_) set_up(request);
    follow_volumes(trial);
    for (std::size_t camera = 0; camera < planes_.size(); ++camera) {
      Plane& plane = planes_[camera];
      const auto image = camera < request.thumbnails.size() ? request.thumbnails[camera] : nullptr;
      if (image && image != plane.image) show_on(*plane.actor, *image);
      plane.image = image;
      plane.actor->SetVisibility(image ? 1 : 0);
    }
    show_bones(request);
    show_marks(request);
    aim(request.orbit);
    renderer_->SetBackground(request.backdrop.data());
    window_->SetSize(request.width, request.height);
    window_->Render();
    return read_back(request.width, request.height);
  }

 private:
  struct Plane {
    Actor actor;
    std::shared_ptr<const Image> image;
  };

  /// They are made when the bone is first shown.
  struct BoneActors {
    std::shared_ptr<const Volume> volume{};
    Actor surface{};
    Actor path{};
    Actor fine{};  ///< In place of `surface`, where the marks hold one.
  };

  Actor add(const Actor& actor) {
    renderer_->AddActor(actor);
    return actor;
  }

  void set_up(const SceneRequest& request) {
    renderer_->RemoveAllViewProps();
    planes_.clear();
    bones_.clear();
    video_ = video_of(request.trial);
    cameras_ = poses_of_cameras(request.trial);
    for (const View& view : request.trial.views) {
      const Vec3 source = source_position(view.camera);
      const auto [a, b, c, d] = image_plane(view.camera, request.focus);
      add(balls_actor({source}, 0.03 * norm(c - a)));
      add(line_actor({{a, source, b}, {c, source, d}, {a, b, c, d, a}}));
      planes_.push_back({add(plane_actor({a, b, c, d})), nullptr});
    }
  }

  /// A bone whose volume was there before keeps its surface, which takes long to make.
  void follow_volumes(const Trial& trial) {
    std::vector<BoneActors> before = std::exchange(bones_, {});
    for (const Bone& bone : trial.bones) {
      const auto known = std::ranges::find(before, bone.volume, &BoneActors::volume);
      bones_.push_back(known != before.end() ? std::exchange(*known, {}) : BoneActors{.volume = bone.volume});
    }
    for (const BoneActors& gone : before) {
      for (const Actor& actor : {gone.surface, gone.path, gone.fine}) {
        if (actor) renderer_->RemoveActor(actor);
      }
    }
  }

  void show_bones(const SceneRequest& request) {
    for (const BoneActors& bone : bones_) {
      for (const Actor& actor : {bone.surface, bone.path, bone.fine}) {
        if (actor) actor->VisibilityOff();
      }
    }
    for (std::size_t index = 0; index < request.bones.size(); ++index) {
      const ShownBone& shown = request.bones[index];
      auto& [volume, coarse, path, fine] = bones_[shown.bone];
      const SceneMarks& marks = request.marks;
      const bool is_fine = marks.surfaces.contains(shown.bone);
      Actor& surface = is_fine ? fine : coarse;
      if (!surface)
        surface = add(is_fine ? mesh_actor(*marks.surfaces.at(shown.bone)) : surface_actor(*volume));
      if (!path) path = add(line_actor({}));
      place(*surface, shown.pose);
      surface->GetProperty()->SetAmbient(shown.is_selected ? 0.25 : 0.03);
      path->GetMapper()->SetInputDataObject(data_of({request.paths[index]}));
      for (const Actor& actor : {surface, path}) {
        actor->GetProperty()->SetColor(shown.colour[0], shown.colour[1], shown.colour[2]);
        actor->VisibilityOn();
      }
      // The map is seen through the bone that lies on it.
      surface->GetProperty()->SetOpacity(marks.map && marks.map->shown.other == shown.bone ? 0.15 : 1);
      if (marks.map && marks.map->shown.mapped == shown.bone) surface->VisibilityOff();
    }
  }

  void show_marks(const SceneRequest& request) {
    const SceneMarks& marks = request.marks;
    for (const Actor& old : std::exchange(marks_, {})) renderer_->RemoveActor(old);
    for (const auto& [points, colour, width] : marks.lines) {
      vtkProperty* look = marks_.emplace_back(add(line_actor({points})))->GetProperty();
      look->SetColor(colour[0], colour[1], colour[2]);
      look->SetLineWidth(static_cast<float>(width));
    }
    if (!marks.markers.empty())
      marks_.push_back(add(balls_actor(marks.markers, 0.006 * request.orbit.distance_mm)));
    const auto mapped =
        std::ranges::find(request.bones, marks.map ? marks.map->shown.mapped : -1, &ShownBone::bone);
    if (mapped == request.bones.end()) return;
    if (std::exchange(contact_, marks.map->contact) != marks.map->contact)
      map_ = mesh_actor(contact_->surface());
    // Light that hardly changes with the slope keeps the colours near those of the scale.
    map_->GetProperty()->SetAmbient(0.45);
    map_->GetProperty()->SetDiffuse(0.6);
    show_on(*map_, *marks.map);
    place(*map_, mapped->pose);
    marks_.push_back(add(map_));
  }

  void aim(const Orbit& orbit) {
    const Mat3 world_from_eye = rotation_from_vector(orbit.rotation);
    const Vec3 eye = orbit.target - orbit.distance_mm * world_from_eye.column(2);
    const Vec3 up = -world_from_eye.column(1);
    vtkCamera* camera = renderer_->GetActiveCamera();
    camera->SetPosition(eye.x, eye.y, eye.z);
    camera->SetFocalPoint(orbit.target.x, orbit.target.y, orbit.target.z);
    camera->SetViewUp(up.x, up.y, up.z);
    camera->SetViewAngle(kEyeAngleDegrees);
    camera->SetClippingRange(0.05 * orbit.distance_mm, 200 * orbit.distance_mm);
  }

  Pixels read_back(int width, int height) {
    const std::unique_ptr<unsigned char[]> bytes(
        window_->GetRGBACharPixelData(0, 0, width - 1, height - 1, 0));
    if (!bytes) throw std::runtime_error("VTK cannot draw with this OpenGL driver");
    Pixels pixels{width, height};
    pixels.values.reserve(static_cast<std::size_t>(width) * height);
    for (std::size_t row = height; row-- > 0;) {
      for (const unsigned char *at = &bytes[4 * row * width], *end = at + 4L * width; at != end; at += 4)
        pixels.values.push_back(0xFF000000U | at[0] << 16U | at[1] << 8U | at[2]);
    }
    return pixels;
  }

  vtkNew<vtkGenericOpenGLRenderWindow> window_;
  vtkNew<vtkRenderer> renderer_;
  vtkNew<vtkLightKit> lights_;
  std::shared_ptr<const Video> video_;  ///< Tells one trial from another.
  std::vector<Pose> cameras_;
  std::vector<Plane> planes_;
  std::vector<BoneActors> bones_;
  std::vector<Actor> marks_;
  std::shared_ptr<const Contact> contact_;  ///< That `map_` is of.
  Actor map_;
};

SceneRenderer::SceneRenderer() {
  const std::scoped_lock lock(vtk_mutex());
  stage_ = std::make_unique<Stage>();
}

SceneRenderer::~SceneRenderer() {
  const std::scoped_lock lock(vtk_mutex());
  stage_.reset();
}

Pixels SceneRenderer::draw(const SceneRequest& request) {
  const std::scoped_lock lock(vtk_mutex());
  return stage_->draw(request);
}

}  // namespace bonetrack::ui
