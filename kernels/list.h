#pragma once

/// Calls X with the name of every kernel. The back ends build their tables from it.
#define BONETRACK_KERNELS(X) \
  X(render_radiograph)       \
  X(render_background)       \
  X(mask_drr)                \
  X(combine_images)          \
  X(composite_images)        \
  X(filter_image)            \
  X(place_views)             \
  X(cast_rays)               \
  X(filter_drrs)             \
  X(sum_drrs)                \
  X(sum_differences)         \
  X(cast_filter_and_sum)     \
  X(finish_costs)            \
  X(start_search)            \
  X(advance_search)          \
  X(build_level)             \
  X(place_patches)           \
  X(render_patches)          \
  X(weigh_patches)           \
  X(match_gradients)         \
  X(match_windows)           \
  X(step_fits)               \
  X(cut_out_window)          \
  X(pick_edge_points)        \
  X(search_templates)        \
  X(find_edges)              \
  X(trace_outlines)          \
  X(measure_hausdorff)
