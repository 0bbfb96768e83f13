// FFmpeg and VTK bring some 150 shared libraries, which take 0.1 s to load. Their readers are therefore
// modules, loaded when a file first needs them; without the modules everything else still works.
#pragma once

#include <filesystem>
#include <string_view>

namespace bonetrack {

/// A function of the module bonetrack_NAME, which stays loaded, since what it returns holds its code. If it
/// cannot be had, the InputError names the file `wanted_for` and ends with `remedy`.
void* module_function(const char* module, const char* function, const std::filesystem::path& wanted_for,
                      std::string_view remedy);

/// Whether OpenCL's functions may be called. On Windows their library comes with a driver, and may be absent.
bool has_opencl_library();

}  // namespace bonetrack
