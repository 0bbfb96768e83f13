bonetrack_library(mesh PUBLIC bonetrack_scene PRIVATE fmt::fmt)
