find_package(ZLIB REQUIRED)
find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel CommonExecutionModel IOImage)
find_library(VTK_DICOM_LIBRARY NAMES vtkDICOM-${VTK_MAJOR_VERSION}.${VTK_MINOR_VERSION} vtkDICOM REQUIRED)
find_library(TEEM_LIBRARY teem REQUIRED)

bonetrack_module(medical ZLIB::ZLIB VTK::IOImage VTK::CommonDataModel VTK::CommonExecutionModel
  ${VTK_DICOM_LIBRARY} ${TEEM_LIBRARY})
