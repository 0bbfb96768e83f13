bonetrack_library(figure PUBLIC bonetrack_scene PRIVATE fmt::fmt)
