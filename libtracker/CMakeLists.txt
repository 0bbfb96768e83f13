# In the order of cmake/layers.cmake.
foreach(folder base geometry platform scene mesh figure io segmentation registration estimation autoscoper
    analysis synthetic workflows server api)
  add_subdirectory(${folder})
endforeach()
