#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

/// The stamps of the project's inputs as they are now. They depend on what the files hold and not on their
/// names or dates, so they survive a move or a copy. Of a large file only samples count.
TrackInputs stamp_inputs(const Project& project);

/// To be called after a project was read, and after its cameras or bones were changed. The poses stay with
/// their images under another frame offset, and are marked as unchecked where an input differs; the job is
/// told of both. A project that does not know its inputs takes the present ones.
void follow_inputs(Project& project, const Job& job);

/// Says what `change` does to the poses of `file`.
void warn_of(const InputChange& change, const std::filesystem::path& file,
             const std::vector<std::string>& bone_names, const Job& job);

}  // namespace bonetrack
