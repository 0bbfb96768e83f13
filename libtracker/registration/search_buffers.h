#pragma once

#include <map>

#include "gpu/array.h"
#include "kernels/fit_types.h"

namespace bonetrack {

/// The edge templates of one bone at one level; see edge_templates.h.
struct EdgeTemplates {
  EdgeTemplates(gpu::Device& device, std::size_t count)
      : edges(device, count * kernels::kTemplatePoints), scales(device, count), is_drawn(count) {}

  gpu::Array<std::uint32_t> edges;
  gpu::Array<float> scales;
  std::vector<bool> is_drawn;
};

/// What the global search keeps on the device. Even its scratch space stays, since freeing a GPU's memory
/// waits for all its queues.
struct SearchBuffers {
  explicit SearchBuffers(gpu::Device& device)
      : template_indices(device),
        cutout(device),
        planes(device),
        runs(device),
        boosts(device),
        line_starts(device),
        positions(device),
        placements(device),
        scores(device),
        peaks(device) {}

  std::map<int, EdgeTemplates> templates;  ///< By the index of the model.
  gpu::Array<int> template_indices;
  gpu::Array<float> cutout;
  gpu::Array<std::uint8_t> planes;
  gpu::Array<int> runs;
  gpu::Array<std::uint8_t> boosts;
  gpu::Array<int> line_starts;
  gpu::Array<int> positions;
  gpu::Array<kernels::TemplatePlacement> placements;
  gpu::Array<std::int16_t> scores;
  gpu::Array<kernels::SearchPeak> peaks;
};

}  // namespace bonetrack
