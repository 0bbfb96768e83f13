bonetrack_library(io_tracks PUBLIC bonetrack_scene bonetrack_io_input PRIVATE fmt::fmt)
