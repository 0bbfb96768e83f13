bonetrack_library(synthetic PUBLIC bonetrack_scene PRIVATE fmt::fmt)
if(NOT MSVC)
  set_source_files_properties(capsule.cpp detector.cpp projector.cpp raster.cpp
    PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
endif()
