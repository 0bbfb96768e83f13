// What one trial gives a subject to start its others from. Each change is saved at once, reaches the
// trials' projects, and returns the new subject.
#pragma once

#include "libtracker/workflows/subject_store.h"

namespace bonetrack {

/// How the bones lie in one frame of a trial: by default the first in which most of them can be trusted.
Subject save_arrangement(const std::filesystem::path& file, const std::string& trial,
                         std::optional<int> frame, const Job& job);
Subject clear_arrangement(const std::filesystem::path& file, const Job& job);
/// What tracking a trial has found of its rig.
Subject save_correction(const std::filesystem::path& file, const std::string& trial, const Job& job);

/// Gives a rig's `cameras` the timing of `offsets`, which suit one trial, unless they were started apart in
/// it.
void take_timing(const std::vector<double>& offsets, std::vector<CameraSource>& cameras, const Job& job);
std::vector<double> offsets_of(const std::vector<CameraSource>& cameras);

}  // namespace bonetrack
