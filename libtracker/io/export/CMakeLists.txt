find_package(ZLIB REQUIRED)
bonetrack_library(io_export
  PUBLIC bonetrack_figure bonetrack_scene
  PRIVATE bonetrack_io_input bonetrack_mesh fmt::fmt ZLIB::ZLIB)
if(BONETRACK_FIGURES)
  add_subdirectory(module)
  add_dependencies(bonetrack_io_export bonetrack_figures)
endif()
