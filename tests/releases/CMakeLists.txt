# The two promises, for each release that has a folder here. They run in the environment of tests/interop.
if(NOT BONETRACK_MEDICAL OR NOT BONETRACK_VIDEO)
  return()
endif()

file(GLOB programs CONFIGURE_DEPENDS */program.cpp)
foreach(program IN LISTS programs)
  get_filename_component(folder ${program} DIRECTORY)
  get_filename_component(release ${folder} NAME)
  set(name release_${release})
  # Without bonetrack_configure, which would let it see the private headers.
  add_executable(${name} ${program})
  target_link_libraries(${name} PRIVATE bonetrack::libtracker)

  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/.cache/interop-tools/bin/python -B -m pytest -q -rs
    -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  set(variables
    BONETRACK_RELEASE=${folder}
    BONETRACK=$<TARGET_FILE:bonetrack>
    BONETRACK_CPP_PROGRAM=$<TARGET_FILE:${name}>
    PYTHONPATH=$<$<BOOL:${BONETRACK_PYTHON}>:${PROJECT_BINARY_DIR}/lib>)
  if(TARGET bonetrack-gui)
    list(APPEND variables BONETRACK_GUI=$<TARGET_FILE:bonetrack-gui> QT_QPA_PLATFORM=xcb)
  endif()
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED interop LABELS releases TIMEOUT 2400
    ENVIRONMENT "${variables}")
endforeach()
