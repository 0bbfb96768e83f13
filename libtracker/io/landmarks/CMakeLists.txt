bonetrack_library(io_landmarks PUBLIC bonetrack_scene bonetrack_io_input PRIVATE fmt::fmt)
