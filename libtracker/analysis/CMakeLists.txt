bonetrack_library(analysis PUBLIC bonetrack_scene PRIVATE bonetrack_mesh fmt::fmt)
