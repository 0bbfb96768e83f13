if(WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/windows.cmake)
endif()

# Gives a target the project's warnings and its include root.
function(bonetrack_configure target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${BONETRACK_WARNINGS}>")
endfunction()

# bonetrack_library(NAME [PUBLIC targets...] [PRIVATE targets...])
# The static library bonetrack_NAME, from the .cpp files of the current folder.
function(bonetrack_library name)
  cmake_parse_arguments(USES "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(bonetrack_${name} STATIC ${sources})
  bonetrack_configure(bonetrack_${name})
  target_link_libraries(bonetrack_${name} PUBLIC ${USES_PUBLIC} PRIVATE ${USES_PRIVATE})
endfunction()

# Modules lie at the same place from the program in the build folder and once installed.
set(BONETRACK_MODULE_FOLDER lib/bonetrack)
set(BONETRACK_MODULE_DESTINATION ${BONETRACK_MODULE_FOLDER})
if(WIN32)
  set(BONETRACK_MODULE_FOLDER bin)
  set(BONETRACK_MODULE_DESTINATION ${CMAKE_INSTALL_BINDIR})
endif()

# bonetrack_module(NAME targets...)
# The module bonetrack_NAME that platform/module.h loads, from the .cpp files of the current folder.
function(bonetrack_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(bonetrack_${name} MODULE ${sources})
  bonetrack_configure(bonetrack_${name})
  target_link_libraries(bonetrack_${name} PRIVATE bonetrack_io_input fmt::fmt ${ARGN})
  set_target_properties(bonetrack_${name} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${BONETRACK_MODULE_FOLDER})
  if(MINGW)
    target_link_options(bonetrack_${name} PRIVATE LINKER:--export-all-symbols,--exclude-libs,ALL)
  endif()
  install(TARGETS bonetrack_${name} DESTINATION ${BONETRACK_MODULE_DESTINATION})
endfunction()

# bonetrack_program(NAME [WIN32] sources...)
# On Windows it gets the icon, the version, and the manifest that makes its narrow text UTF-8.
function(bonetrack_program name)
  add_executable(${name} ${ARGN})
  bonetrack_configure(${name})
  if(WIN32)
    bonetrack_add_resources(${name})
  endif()
endfunction()

# bonetrack_tests(NAME [LABEL label] USES targets...)
# The test program NAME_tests, from the .cpp files of the current folder. Tests named Slowly... get the label slow.
function(bonetrack_tests name)
  cmake_parse_arguments(TESTS "" "LABEL" "USES" ${ARGN})
  if(NOT TESTS_LABEL)
    set(TESTS_LABEL unit)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  bonetrack_program(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE bonetrack_test_support ${TESTS_USES})
  # Test macros are slow to optimise, and the time goes in the libraries.
  target_compile_options(${name}_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  set(settings DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 1200 ENVIRONMENT BONETRACK_DATA=${BONETRACK_DATA})
  gtest_discover_tests(${name}_tests TEST_FILTER -*.Slowly* ${settings} LABELS ${TESTS_LABEL})
  gtest_discover_tests(${name}_tests TEST_FILTER *.Slowly* ${settings} LABELS slow)
endfunction()
