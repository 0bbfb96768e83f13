add_subdirectory(frame)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
bonetrack_program(bonetrack ${sources})
target_link_libraries(bonetrack PRIVATE
  bonetrack_bench
  bonetrack_cli_frame
  bonetrack_workflows
  bonetrack_mesh
  bonetrack_server
  bonetrack_study
  bonetrack_synthetic
  fmt::fmt
)
install(TARGETS bonetrack)
# So that a build of the program alone can be installed.
add_dependencies(bonetrack libtracker)
add_dependencies(bonetrack bonetrack_layers)
