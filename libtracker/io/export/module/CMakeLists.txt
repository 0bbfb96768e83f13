find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo cairo-pdf)
find_package(PNG REQUIRED)

bonetrack_module(figures PkgConfig::CAIRO PNG::PNG)
