bonetrack_library(scene PUBLIC bonetrack_base bonetrack_geometry PRIVATE fmt::fmt)
