# The interface of include/bonetrack: as a static library for the Python module, and as the installed one.
bonetrack_library(api PUBLIC bonetrack_workflows PRIVATE fmt::fmt)

add_library(libtracker SHARED $<TARGET_OBJECTS:bonetrack_api>)
add_library(bonetrack::libtracker ALIAS libtracker)
target_link_libraries(libtracker PRIVATE bonetrack_api)
target_compile_features(libtracker PUBLIC cxx_std_20)
target_include_directories(libtracker INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# A struct may grow from one minor version to the next, which keeps sources working but not binaries.
set_target_properties(libtracker PROPERTIES OUTPUT_NAME bonetrack LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(LINUX)
  target_link_options(libtracker PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
elseif(MINGW)
  target_link_options(libtracker PRIVATE LINKER:--export-all-symbols,--exclude-libs,ALL)
endif()

if(WIN32)
  return() # The zip is for those who use the programs.
endif()

# Always in lib/, since it finds the readers of lib/bonetrack from its own place.
install(TARGETS libtracker EXPORT bonetrack
  LIBRARY DESTINATION lib COMPONENT library
  ARCHIVE DESTINATION lib COMPONENT library
  RUNTIME COMPONENT library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/bonetrack TYPE INCLUDE COMPONENT library)
install(EXPORT bonetrack NAMESPACE bonetrack:: FILE bonetrack-config.cmake
  DESTINATION lib/cmake/bonetrack COMPONENT library)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(bonetrack-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bonetrack-config-version.cmake
  DESTINATION lib/cmake/bonetrack COMPONENT library)
