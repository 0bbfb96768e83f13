# The icon, the version and the manifest that Windows reads from a program's file.
enable_language(RC)
find_program(RSVG_CONVERT_PROGRAM rsvg-convert REQUIRED)
find_program(ICOTOOL_PROGRAM icotool REQUIRED)

block()
  set(logo ${PROJECT_SOURCE_DIR}/resources/icons/bonetrack.svg)
  foreach(size 16 20 24 32 48 64 256)
    list(APPEND renders COMMAND ${RSVG_CONVERT_PROGRAM} --width ${size} --height ${size} --output icon-${size}.png ${logo})
    list(APPEND pictures --raw=icon-${size}.png)
  endforeach()
  add_custom_command(OUTPUT bonetrack.ico DEPENDS ${logo} ${renders}
    COMMAND ${ICOTOOL_PROGRAM} --create --output=bonetrack.ico ${pictures} VERBATIM)
  add_custom_target(bonetrack_icon DEPENDS bonetrack.ico)
endblock()

function(bonetrack_add_resources program)
  set(icon ${PROJECT_BINARY_DIR}/bonetrack.ico)
  set(manifest ${PROJECT_SOURCE_DIR}/packaging/windows/bonetrack.manifest)
  configure_file(${PROJECT_SOURCE_DIR}/packaging/windows/program.rc.in ${program}.rc @ONLY)
  target_sources(${program} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${program}.rc)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${program}.rc PROPERTIES OBJECT_DEPENDS "${icon};${manifest}")
  add_dependencies(${program} bonetrack_icon)
endfunction()
