find_package(ZLIB REQUIRED)
find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel CommonExecutionModel IOImage)
find_library(VTK_DICOM_LIBRARY NAMES vtkDICOM-${VTK_MAJOR_VERSION}.${VTK_MINOR_VERSION} vtkDICOM REQUIRED)
find_package(pugixml REQUIRED)
if(WIN32)
  find_package(GDCM REQUIRED) # It is linked in, and so are its many parts.
  set(gdcm_libraries gdcmMSFF)
else()
  # vtk-dicom links GDCM already. Debian's CMake package for it asks for tools and bindings too.
  foreach(part Common DSED MSFF)
    find_library(GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
    list(APPEND gdcm_libraries ${GDCM_${part}_LIBRARY})
  endforeach()
endif()
find_path(GDCM_INCLUDE_DIR gdcmImageReader.h PATH_SUFFIXES gdcm-3.0 gdcm-3.2 REQUIRED)
find_library(TEEM_LIBRARY teem REQUIRED)

bonetrack_module(medical bonetrack_scene ${VTK_DICOM_LIBRARY} VTK::IOImage VTK::CommonDataModel VTK::CommonExecutionModel
  ${gdcm_libraries} ${TEEM_LIBRARY} ZLIB::ZLIB pugixml::pugixml)
target_include_directories(bonetrack_medical SYSTEM PRIVATE ${GDCM_INCLUDE_DIR})
# The library of the folder above cannot be linked, since it depends on this module.
target_sources(bonetrack_medical PRIVATE ../voxel_values.cpp)
