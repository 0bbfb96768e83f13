bonetrack_library(synthetic PUBLIC bonetrack_scene bonetrack_segmentation PRIVATE bonetrack_io fmt::fmt)
if(NOT MSVC)
  set_source_files_properties(capsule.cpp detector.cpp flesh.cpp projector.cpp radiograph.cpp raster.cpp
    PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
endif()
