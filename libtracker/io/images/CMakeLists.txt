# 4.5 brought error handlers per file. libjpeg costs nothing more: libtiff links it already.
find_package(TIFF 4.5 REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
bonetrack_library(io_images PUBLIC bonetrack_scene bonetrack_io_input PRIVATE fmt::fmt TIFF::TIFF PNG::PNG JPEG::JPEG)
