// From a CT to the label map of its bones. docs/segment.md has the steps.
#pragma once

#include "libtracker/segmentation/segmenter.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/options.h"
#include "libtracker/workflows/run_files.h"

namespace bonetrack {

struct SegmentSettings {
  BoneSource ct{};  ///< Its file, series and voxel size count.
  std::vector<Seed> seeds{};
  std::filesystem::path labels{};
  std::vector<BoneSource> named{};  ///< Bones of a trial, whose names count in place of those in `labels`.
  std::optional<double> threshold{};
  std::optional<double> detail_mm{};
  bool seeded_only = false;
  bool force = false;
};
/// All but the CT's file.
void declare(OptionTable& table, SegmentSettings& settings);

/// Reads the CT and the labels to correct, and does the long part of the work. If the job is stopped, the
/// result is of no use.
Segmenter open_segmenter(const SegmentSettings& settings, const Job& job);

/// Throws InputError now if the label map could not be written, or would replace the CT.
void claim_label_file(const std::filesystem::path& file, const SegmentSettings& settings, RunFiles& files);

/// Saves labels on the grid of `ct`, and gives each its value. A bone that an older file of that name holds
/// keeps its value, and no other bone gets that, since projects know their bones by it.
void save_labels(const std::filesystem::path& file, const Scan& ct, std::vector<Label>& labels,
                 std::span<const Seed> seeds, bool are_clicks = false);

struct SegmentedBone {
  std::string name{};
  int value = 0;
  double volume_mm3 = 0;
  Vec3 point{};  ///< Inside it, as a seed takes it.
};

/// `bonetrack segment`. If the job is stopped, nothing is written and no bone is returned.
std::vector<SegmentedBone> segment_ct(const std::filesystem::path& file, const SegmentSettings& settings,
                                      RunFiles& files, const Job& job);
Facts describe(const std::vector<SegmentedBone>& bones);

/// CT_bones.seg.nrrd in `folder`, with a number for each `count` above 1.
std::filesystem::path label_file_name(const std::filesystem::path& ct, const std::filesystem::path& folder,
                                      int count = 1);

/// Segments a CT without seeds, and returns the label map, which is in `folder` and has replaced no file.
std::filesystem::path segment_into(const std::filesystem::path& folder, const BoneSource& ct, const Job& job);

}  // namespace bonetrack
