bonetrack_library(analysis PUBLIC bonetrack_mesh bonetrack_scene PRIVATE fmt::fmt)
