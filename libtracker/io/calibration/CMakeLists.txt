bonetrack_library(io_calibration PUBLIC bonetrack_io_images PRIVATE fmt::fmt)
