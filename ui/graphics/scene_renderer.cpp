#include "ui/graphics/scene_renderer.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkImageData.h>
#include <vtkLightKit.h>
#include <vtkMatrix4x4.h>
#include <vtkPlaneSource.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkPolyDataNormals.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkSphereSource.h>
#include <vtkTexture.h>
#include <vtkWindowedSincPolyDataFilter.h>

#include <algorithm>
#include <stdexcept>

#include "libtracker/mesh/bone_surface.h"

namespace bonetrack::ui {
namespace {

using Actor = vtkSmartPointer<vtkActor>;
using Lines = std::vector<std::vector<Vec3>>;

/// Few enough for a software renderer to follow a drag.
constexpr int kSurfaceCells = 72;

Actor actor_of(vtkPolyData* data) {
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(data);
  const Actor actor = Actor::New();
  actor->SetMapper(mapper);
  return actor;
}

vtkSmartPointer<vtkPolyData> data_of(const Lines& lines) {
  vtkNew<vtkPoints> points;
  vtkNew<vtkCellArray> cells;
  for (const std::vector<Vec3>& line : lines) {
    if (line.size() < 2) continue;
    cells->InsertNextCell(static_cast<int>(line.size()));
    for (const Vec3& point : line) cells->InsertCellPoint(points->InsertNextPoint(point.x, point.y, point.z));
  }
  const auto data = vtkSmartPointer<vtkPolyData>::New();
  data->SetPoints(points);
  data->SetLines(cells);
  return data;
}

Actor line_actor(const Lines& lines) {
  const Actor actor = actor_of(data_of(lines));
  actor->GetProperty()->LightingOff();
  actor->GetProperty()->SetColor(0.42, 0.46, 0.52);
  return actor;
}

Actor surface_actor(const Volume& volume) {
  const Mesh mesh = volume_surface(volume, kSurfaceCells);
  vtkNew<vtkPoints> points;
  vtkNew<vtkCellArray> cells;
  for (const Vec3& vertex : mesh.vertices) points->InsertNextPoint(vertex.x, vertex.y, vertex.z);
  for (const auto& [a, b, c] : mesh.triangles) cells->InsertNextCell({a, b, c});
  vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetPolys(cells);
  if (mesh.triangles.empty()) return actor_of(data);
  vtkNew<vtkWindowedSincPolyDataFilter> smoother;
  smoother->SetInputData(data);
  smoother->NormalizeCoordinatesOn();
  vtkNew<vtkPolyDataNormals> normals;
  normals->SetInputConnection(smoother->GetOutputPort());
  normals->SplittingOff();
  normals->ConsistencyOff();
  normals->Update();
  const Actor actor = actor_of(normals->GetOutput());
  actor->GetProperty()->SetSpecular(0.15);
  actor->GetProperty()->SetSpecularPower(20);
  actor->GetProperty()->BackfaceCullingOn();
  return actor;
}

Actor source_actor(const Vec3& source, double radius) {
  vtkNew<vtkSphereSource> sphere;
  sphere->SetCenter(source.x, source.y, source.z);
  sphere->SetRadius(radius);
  sphere->SetThetaResolution(20);
  sphere->SetPhiResolution(14);
  sphere->Update();
  const Actor actor = actor_of(sphere->GetOutput());
  actor->GetProperty()->SetColor(0.95, 0.85, 0.5);
  return actor;
}

Actor plane_actor(const std::array<Vec3, 4>& corners) {
  vtkNew<vtkPlaneSource> plane;
  plane->SetOrigin(corners[0].x, corners[0].y, corners[0].z);
  plane->SetPoint1(corners[1].x, corners[1].y, corners[1].z);
  plane->SetPoint2(corners[3].x, corners[3].y, corners[3].z);
  plane->Update();
  const Actor actor = actor_of(plane->GetOutput());
  actor->GetProperty()->LightingOff();
  vtkNew<vtkTexture> texture;
  texture->InterpolateOn();
  texture->RepeatOff();
  actor->SetTexture(texture);
  return actor;
}

void show_on(vtkActor& plane, const Image& image) {
  vtkNew<vtkImageData> data;
  data->SetDimensions(image.width, image.height, 1);
  data->AllocateScalars(VTK_UNSIGNED_CHAR, 1);
  std::ranges::transform(
      image.values, static_cast<unsigned char*>(data->GetScalarPointer()), [](float value) {
        return static_cast<unsigned char>(220 * std::pow(std::clamp(value, 0.0F, 1.0F), 0.75F));
      });
  plane.GetTexture()->SetInputData(data);
}

void place(vtkActor& actor, const Pose& pose) {
  vtkNew<vtkMatrix4x4> matrix;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) matrix->SetElement(row, column, pose.rotation[row][column]);
    matrix->SetElement(row, 3, pose.translation[row]);
  }
  actor.SetUserMatrix(matrix);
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
      add(source_actor(source, 0.03 * norm(c - a)));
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
      for (const Actor& actor : {gone.surface, gone.path}) {
        if (actor) renderer_->RemoveActor(actor);
      }
    }
  }

  void show_bones(const SceneRequest& request) {
    for (const BoneActors& bone : bones_) {
      for (const Actor& actor : {bone.surface, bone.path}) {
        if (actor) actor->VisibilityOff();
      }
    }
    for (std::size_t index = 0; index < request.bones.size(); ++index) {
      const ShownBone& shown = request.bones[index];
      auto& [volume, surface, path] = bones_[shown.bone];
      if (!surface) surface = add(surface_actor(*volume));
      if (!path) path = add(line_actor({}));
      place(*surface, shown.pose);
      surface->GetProperty()->SetAmbient(shown.is_selected ? 0.25 : 0.03);
      path->GetMapper()->SetInputDataObject(data_of({request.paths[index]}));
      for (const Actor& actor : {surface, path}) {
        actor->GetProperty()->SetColor(shown.colour[0], shown.colour[1], shown.colour[2]);
        actor->VisibilityOn();
      }
    }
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
};

SceneRenderer::SceneRenderer() : stage_(std::make_unique<Stage>()) {}

SceneRenderer::~SceneRenderer() = default;

Pixels SceneRenderer::draw(const SceneRequest& request) {
  return stage_->draw(request);
}

}  // namespace bonetrack::ui
