find_package(PkgConfig REQUIRED)
pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat>=59 libavcodec libavutil)

bonetrack_module(video bonetrack_io_images PkgConfig::FFMPEG)
