// The things of the 3D view, as VTK's actors.
#pragma once

#include <vtkActor.h>
#include <vtkPolyData.h>
#include <array>

#include "ui/model/scene_marks.h"

namespace bonetrack::ui {

using Actor = vtkSmartPointer<vtkActor>;
using Polylines = std::vector<std::vector<Vec3>>;

vtkSmartPointer<vtkPolyData> data_of(const Polylines& lines);
Actor line_actor(const Polylines& lines);
/// Coarse and smoothed, to be quick.
Actor surface_actor(const Volume& volume);
/// With the mesh's own points, in their order.
Actor mesh_actor(const Mesh& mesh);
Actor balls_actor(const std::vector<Vec3>& centres, double radius);
Actor plane_actor(const std::array<Vec3, 4>& corners);

void show_on(vtkActor& plane, const Image& image);
/// Of a `mesh_actor` of the map's surface.
void show_on(vtkActor& surface, const SceneMarks::Map& map);
void place(vtkActor& actor, const Pose& pose);

}  // namespace bonetrack::ui
