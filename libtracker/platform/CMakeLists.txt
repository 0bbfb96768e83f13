bonetrack_library(platform PUBLIC bonetrack_base PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS
  "BONETRACK_MODULES_FROM_PROGRAM=\"../${BONETRACK_MODULE_FOLDER}\";BONETRACK_MODULE_SUFFIX=\"${CMAKE_SHARED_MODULE_SUFFIX}\"")

if(WIN32)
  file(GLOB native_sources CONFIGURE_DEPENDS windows/*.cpp)
  target_link_libraries(bonetrack_platform PRIVATE iphlpapi ntdll ws2_32)
else()
  file(GLOB native_sources CONFIGURE_DEPENDS posix/*.cpp)
  find_package(Iconv REQUIRED)
  target_link_libraries(bonetrack_platform PRIVATE Iconv::Iconv)
endif()
target_sources(bonetrack_platform PRIVATE ${native_sources})
