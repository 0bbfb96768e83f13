// Seeds on a label map that another program has made.
#pragma once

#include <functional>

#include "libtracker/segmentation/segmenter.h"

namespace bonetrack {

/// A label takes the name of the seeds in it, and is split among them if they have several; labels of one
/// name become one. No voxel is added to them or lost, but a seed outside all of them adds the bone that
/// `automatic` finds there.
Segmentation corrected_labels(const Scan& ct, const ScanBones& found, std::span<const Label> given,
                              std::span<const Seed> seeds,
                              const std::function<Segmentation(std::span<const Seed>)>& automatic);

/// The segments of a label map that have voxels on the CT's grid, each with its name and value.
std::vector<Label> labels_on_ct(const Scan& ct, const Scan& map, std::span<const Segment> segments);

/// In voxels of the working scan.
constexpr double kMarrowRadius = 20;

/// The label that a point is in, or that lies around it, as a shaft does around marrow that it leaves out.
/// Null for none.
const Label* label_around(std::span<const Label> labels, const Scan& ct, const Vec3& point, double reach_mm);

}  // namespace bonetrack
