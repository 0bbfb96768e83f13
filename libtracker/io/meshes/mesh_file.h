#pragma once

#include <filesystem>
#include <optional>

#include "libtracker/io/input/stated_space.h"
#include "libtracker/scene/length_unit.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Whether the name ends in .stl, .obj, .ply, .iv, .wrl or .vrml, in any case.
bool is_mesh_file(const std::filesystem::path& file);

/// A mesh of at least one triangle, in mm, with equal vertices joined. `unit` is that of the file, whose axes
/// are kept. Throws InputError.
Mesh read_mesh(const std::filesystem::path& file, LengthUnit unit = LengthUnit::kMillimetre);

/// What 3D Slicer's mark in the file's header says, if it is there.
std::optional<PatientSpace> stated_space(const std::filesystem::path& file);

/// What `read_mesh` takes the file's coordinates for.
Reading mesh_reading(const std::filesystem::path& file, LengthUnit unit);

/// The `mesh_bone` of a file, named by the file's base name.
Bone load_mesh_bone(const std::filesystem::path& file, LengthUnit unit = LengthUnit::kMillimetre);

}  // namespace bonetrack
