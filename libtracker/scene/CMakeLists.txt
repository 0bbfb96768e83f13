bonetrack_library(scene PUBLIC bonetrack_base bonetrack_geometry PRIVATE bonetrack_platform fmt::fmt)
