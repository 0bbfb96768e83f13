find_package(ZLIB REQUIRED)
bonetrack_library(workflows
  PUBLIC bonetrack_analysis bonetrack_autoscoper bonetrack_io bonetrack_segmentation
  PRIVATE fmt::fmt ZLIB::ZLIB)
