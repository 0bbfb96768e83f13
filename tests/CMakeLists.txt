find_package(GTest REQUIRED)
include(GoogleTest)

set(BONETRACK_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH "Real data; tests that need it skip without it")

# Each folder that has a CMakeLists.txt is one test program, or the support that they share.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM folders ${CMAKE_CURRENT_LIST_FILE})
if(WIN32)
  # These run the host's Python or compilers. tests/windows stands for them.
  list(FILTER folders EXCLUDE REGEX "/tests/(fuzz|interop|python|releases)/CMakeLists.txt$")
endif()
foreach(file IN LISTS folders)
  get_filename_component(folder ${file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
