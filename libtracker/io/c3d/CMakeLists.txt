bonetrack_library(io_c3d PUBLIC bonetrack_scene bonetrack_io_input PRIVATE fmt::fmt)
