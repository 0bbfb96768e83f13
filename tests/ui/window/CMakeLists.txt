if(NOT TARGET bonetrack_driver)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
bonetrack_program(window_tests ${sources})
target_link_libraries(window_tests PRIVATE bonetrack_driver bonetrack_server bonetrack_synthetic bonetrack_test_support
  fmt::fmt)
target_compile_options(window_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_compile_definitions(window_tests PRIVATE BONETRACK_READS_SCANS=$<BOOL:${BONETRACK_MEDICAL}>
  BONETRACK_RELEASES="${PROJECT_SOURCE_DIR}/tests/releases")
set_target_properties(window_tests PROPERTIES UNITY_BUILD ON)
add_dependencies(window_tests bonetrack bonetrack-gui)

# Always on a display of their own: the offscreen platform has no OpenGL, and the user's would get the clicks.
set(command xvfb-run --auto-servernum "--server-args=-screen 0 1920x1080x24" $<TARGET_FILE:window_tests>)
set(platform xcb)
if(WIN32)
  set(command window_tests) # tests/windows/with_wine.sh has made the display.
  set(platform windows)
endif()
add_test(NAME window COMMAND ${command} --gtest_filter=-*.Slowly*)
add_test(NAME window_slow COMMAND ${command} --gtest_filter=*.Slowly*)
set_tests_properties(window window_slow PROPERTIES
  LABELS window TIMEOUT 2400 ENVIRONMENT "BONETRACK_DATA=${BONETRACK_DATA};QT_QPA_PLATFORM=${platform}")
set_tests_properties(window_slow PROPERTIES LABELS slow)
