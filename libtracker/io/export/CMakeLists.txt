bonetrack_library(io_export PUBLIC bonetrack_scene PRIVATE bonetrack_io_input bonetrack_mesh fmt::fmt)
