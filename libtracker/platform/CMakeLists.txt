bonetrack_library(platform PUBLIC bonetrack_base PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS
  "BONETRACK_MODULES_FROM_PROGRAM=\"../${BONETRACK_MODULE_FOLDER}\";BONETRACK_MODULE_SUFFIX=\"${CMAKE_SHARED_MODULE_SUFFIX}\"")
