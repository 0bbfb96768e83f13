find_package(CLI11 REQUIRED)
bonetrack_library(cli_frame PUBLIC bonetrack_workflows bonetrack_platform bonetrack_scene PRIVATE bonetrack_io_input CLI11::CLI11 fmt::fmt)
set_source_files_properties(dispatch.cpp PROPERTIES
  COMPILE_DEFINITIONS BONETRACK_VERSION="${PROJECT_VERSION}")
