bonetrack_library(registration PUBLIC bonetrack_scene bonetrack_gpu PRIVATE bonetrack_mesh fmt::fmt)
# These loop over every pixel and voxel, and need the vectoriser.
set_source_files_properties(binning.cpp cuts.cpp global_search_images.cpp global_search_views.cpp grids.cpp soften.cpp
  PROPERTIES COMPILE_OPTIONS "$<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O3;-fno-math-errno>")
