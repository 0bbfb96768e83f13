find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(bonetrack_python NB_SUPPRESS_WARNINGS ${sources})
bonetrack_configure(bonetrack_python)
target_link_libraries(bonetrack_python PRIVATE bonetrack_api bonetrack_analysis bonetrack_mesh bonetrack_synthetic)
if(LINUX)
  target_link_options(bonetrack_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

# In the build folder, as in a wheel, the package shares its folder with the readers that libtracker loads.
set(package ${PROJECT_BINARY_DIR}/lib/bonetrack)
set_target_properties(bonetrack_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB scripts CONFIGURE_DEPENDS bonetrack/*.py bonetrack/*.pyi bonetrack/py.typed)
add_custom_target(bonetrack_python_scripts
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${scripts} ${package} VERBATIM)
add_dependencies(bonetrack_python bonetrack_python_scripts)

foreach(target bonetrack_python bonetrack_medical bonetrack_video bonetrack_figures)
  if(TARGET ${target})
    install(TARGETS ${target} LIBRARY DESTINATION bonetrack COMPONENT python EXCLUDE_FROM_ALL)
  endif()
endforeach()
