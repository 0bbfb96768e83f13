foreach(folder input images video volumes meshes landmarks tracks c3d calibration project export)
  add_subdirectory(${folder})
endforeach()

add_library(bonetrack_io INTERFACE)
target_link_libraries(bonetrack_io INTERFACE bonetrack_io_c3d bonetrack_io_export bonetrack_io_project bonetrack_io_video)
