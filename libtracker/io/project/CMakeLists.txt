find_package(pugixml REQUIRED)
bonetrack_library(io_project
  PUBLIC bonetrack_io_calibration bonetrack_io_landmarks bonetrack_io_meshes bonetrack_io_tracks bonetrack_io_volumes
  PRIVATE bonetrack_io_video fmt::fmt pugixml::pugixml)
