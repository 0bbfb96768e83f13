#include "ui/graphics/scene_actors.h"

#include <vtkCellArray.h>
#include <vtkGlyph3D.h>
#include <vtkImageData.h>
#include <vtkMatrix4x4.h>
#include <vtkPlaneSource.h>
#include <vtkPointData.h>
#include <vtkPolyDataMapper.h>
#include <vtkPolyDataNormals.h>
#include <vtkProperty.h>
#include <vtkSphereSource.h>
#include <vtkTexture.h>
#include <vtkUnsignedCharArray.h>
#include <vtkWindowedSincPolyDataFilter.h>

#include <algorithm>

#include "libtracker/figure/colours.h"
#include "libtracker/mesh/bone_surface.h"
#include "libtracker/mesh/orient.h"

namespace bonetrack::ui {
namespace {

/// Few enough for a software renderer to follow a drag.
constexpr int kSurfaceCells = 72;

Actor actor_of(vtkPolyData* data) {
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(data);
  const Actor actor = Actor::New();
  actor->SetMapper(mapper);
  return actor;
}

vtkSmartPointer<vtkPolyData> data_of_mesh(const Mesh& mesh) {
  vtkNew<vtkPoints> points;
  vtkNew<vtkCellArray> cells;
  for (const Vec3& vertex : mesh.vertices) points->InsertNextPoint(vertex.x, vertex.y, vertex.z);
  for (const auto& [a, b, c] : mesh.triangles) cells->InsertNextCell({a, b, c});
  const auto data = vtkSmartPointer<vtkPolyData>::New();
  data->SetPoints(points);
  data->SetPolys(cells);
  return data;
}

Actor shaded_actor(vtkPolyData* data) {
  vtkNew<vtkPolyDataNormals> normals;
  normals->SetInputData(data);
  normals->SplittingOff();
  normals->ConsistencyOff();
  normals->Update();
  const Actor actor = actor_of(normals->GetOutput());
  actor->GetProperty()->SetSpecular(0.15);
  actor->GetProperty()->SetSpecularPower(20);
  return actor;
}

}  // namespace

vtkSmartPointer<vtkPolyData> data_of(const Polylines& lines) {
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

Actor line_actor(const Polylines& lines) {
  const Actor actor = actor_of(data_of(lines));
  actor->GetProperty()->LightingOff();
  actor->GetProperty()->SetColor(0.42, 0.46, 0.52);
  return actor;
}

Actor surface_actor(const Volume& volume) {
  const Mesh mesh = volume_surface(volume, kSurfaceCells);
  if (mesh.triangles.empty()) return actor_of(data_of_mesh(mesh));
  vtkNew<vtkWindowedSincPolyDataFilter> smoother;
  smoother->SetInputData(data_of_mesh(mesh));
  smoother->NormalizeCoordinatesOn();
  smoother->Update();
  const Actor actor = shaded_actor(smoother->GetOutput());
  actor->GetProperty()->BackfaceCullingOn();
  return actor;
}

Actor mesh_actor(const Mesh& mesh) {
  return shaded_actor(data_of_mesh(oriented(mesh)));
}

Actor balls_actor(const std::vector<Vec3>& centres, double radius) {
  vtkNew<vtkSphereSource> sphere;
  sphere->SetRadius(radius);
  sphere->SetThetaResolution(20);
  sphere->SetPhiResolution(14);
  vtkNew<vtkGlyph3D> balls;
  balls->SetSourceConnection(sphere->GetOutputPort());
  balls->SetInputData(data_of_mesh({centres}));
  balls->Update();
  const Actor actor = actor_of(balls->GetOutput());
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

void show_on(vtkActor& surface, const SceneMarks::Map& map) {
  vtkNew<vtkUnsignedCharArray> colours;
  colours->SetNumberOfComponents(3);
  for (const float distance : map.distances) {
    const Rgba colour = distance_colour(distance, map.greatest_mm);
    colours->InsertNextTuple3(255 * colour[0], 255 * colour[1], 255 * colour[2]);
  }
  surface.GetMapper()->GetInput()->GetPointData()->SetScalars(colours);
}

void place(vtkActor& actor, const Pose& pose) {
  vtkNew<vtkMatrix4x4> matrix;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) matrix->SetElement(row, column, pose.rotation[row][column]);
    matrix->SetElement(row, 3, pose.translation[row]);
  }
  actor.SetUserMatrix(matrix);
}

}  // namespace bonetrack::ui
