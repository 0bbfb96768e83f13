# shellcheck shell=bash disable=SC2034,SC2154 # It shares its variables with dependencies.sh.
# How each library is built for Windows. Those under the LGPL are DLLs, so that a user can replace them, and so are
# libtiff, which has many of its own, and oneTBB, of which a process may have only one; the others are linked in. Most
# come from Debian 12 (bookworm), like those of the Linux build, and a few from 13 (trixie).

libraries=(headers opencl zlib bzip2 xz zstd libdeflate png jpeg tiff fmt highway tbb pugixml googletest
  assimp teem pixman cairo ffmpeg glew gdcm lz4 double_conversion vtk vtk_dicom qt_tools qt qt_svg)

readonly target=x86_64-w64-mingw32
readonly compiler=("$target-gcc-posix" -O2 '-Wa,-muse-unaligned-vector-move')

# with_cmake SOURCE [ARGUMENT...]
with_cmake() {
  cmake -S "$1" -B "$work/build" -G Ninja -Wno-dev --toolchain "$prefix/toolchain.cmake" --install-prefix "$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_INSTALL_LIBDIR:PATH=lib \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}"
  cmake --build "$work/build" --target install
}

with_configure() {
  ./configure --host=$target --prefix="$prefix" --disable-dependency-tracking CC="${compiler[*]}" CFLAGS= \
    CPPFLAGS="-I$prefix/include" LDFLAGS="-L$prefix/lib" "$@"
}

# static_library NAME FILE...
static_library() {
  mkdir "$work/objects"
  local file
  for file in "${@:2}"; do "${compiler[@]}" -I. -c "$file" -o "$work/objects/_${file//\//_}.o"; done
  rm -f "$prefix/lib/lib$1.a"
  $target-ar rcs "$prefix/lib/lib$1.a" "$work"/objects/*.o
}

# These are headers alone, and the same on every system. They are copied, since /usr/include also holds Linux's own.
build_headers() {
  local package
  for package in libcli11-dev libeigen3-dev nlohmann-json3-dev libvigraimpex-dev libutfcpp-dev libstb-dev \
    opencl-c-headers opencl-clhpp-headers; do
    dpkg-query --listfiles $package | sed -nE 's,^/usr/((include|share/cmake|share/eigen3)/.*),\1,p' |
      tar -C /usr --no-recursion -cT - | tar -C "$prefix" -x
    keep_licence "$(dpkg-query -Wf '${source:Package}' $package)" "$(dpkg-query -Wf '${source:Version}' $package)" \
      /usr/share/doc/$package/copyright
  done
}

# OpenCL.dll comes with the graphics driver. This import library loads it at the first call, and not at the start.
build_opencl() {
  { echo "LIBRARY OpenCL.dll" && echo EXPORTS && grep -oE '^cl[A-Za-z0-9]+' "$prefix/include/CL/cl.h"; } >"$work/OpenCL.def"
  cd "$work" || return
  $target-dlltool --input-def OpenCL.def --output-delaylib "$prefix/lib/libOpenCL.a"
}

build_zlib() {
  from_source trixie zlib
  static_library z ./*.c
  cp zlib.h zconf.h "$prefix/include"
}

build_bzip2() {
  from_source bookworm bzip2
  static_library bz2 {blocksort,huffman,crctable,randtable,compress,decompress,bzlib}.c
  cp bzlib.h "$prefix/include"
}

build_xz() {
  from_source bookworm xz-utils
  with_configure --disable-{shared,nls,xz,xzdec,lzmadec,lzmainfo,scripts,doc}
  make -j"$jobs" -C src/liblzma install
}

build_zstd() {
  from_source bookworm libzstd
  with_cmake build/cmake -DZSTD_{BUILD_PROGRAMS,BUILD_SHARED,BUILD_TESTS,LEGACY_SUPPORT,MULTITHREAD_SUPPORT}=OFF
}

build_libdeflate() {
  from_source bookworm libdeflate
  static_library deflate lib/*.c lib/x86/*.c
  cp libdeflate.h "$prefix/include"
}

build_png() {
  from_source bookworm libpng1.6
  with_cmake . -DPNG_{SHARED,EXECUTABLES,TESTS}=OFF
}

build_jpeg() {
  from_source bookworm libjpeg-turbo
  with_cmake . -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON
}

build_tiff() {
  from_source bookworm tiff
  with_cmake . -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG -DLZMA_API_STATIC" \
    -DBUILD_SHARED_LIBS=ON -DCMAKE_REQUIRE_FIND_PACKAGE_{ZLIB,JPEG,Deflate,LibLZMA,ZSTD}=ON
}

build_fmt() {
  from_source bookworm fmtlib
  with_cmake . -DFMT_{DOC,TEST}=OFF
}

build_highway() {
  from_source bookworm highway
  with_cmake . -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
}

build_tbb() {
  from_source trixie onetbb
  # The protection against stack clashes crashes this compiler.
  sed -i 's/-fstack-clash-protection//' cmake/compilers/GNU.cmake
  with_cmake . -DBUILD_SHARED_LIBS=ON -DTBB_{TEST,STRICT,ENABLE_IPO}=OFF -DTBBMALLOC_BUILD=OFF \
    -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON -DCMAKE_SHARED_LINKER_FLAGS=-fstack-protector-strong
}

build_pugixml() {
  from_source bookworm pugixml
  with_cmake .
}

build_googletest() {
  from_source bookworm googletest
  with_cmake . -DCMAKE_CXX_STANDARD=20 -Dgtest_disable_pthreads=ON
  rm "$prefix/licenses/googletest.txt" # It is not in the zip.
}

build_assimp() {
  from_source bookworm assimp
  # OBJ and PLY need neither Draco nor zip files.
  # shellcheck disable=SC2016 # The variable is CMake's.
  sed -i '/^find_package(draco/,+1d; /ZipArchiveIOSystem.cpp/d; /^  ${unzip_compile_SRCS}/d' code/CMakeLists.txt
  with_cmake . -DASSIMP_{BUILD_ALL_IMPORTERS_BY_DEFAULT,BUILD_TESTS,BUILD_ZLIB,WARNINGS_AS_ERRORS,INSTALL_PDB}=OFF \
    -DASSIMP_{BUILD_OBJ_IMPORTER,BUILD_PLY_IMPORTER,NO_EXPORT}=ON -DCMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES="$prefix/include"
}

build_teem() {
  from_source bookworm teem
  # These answer the checks that would have to run on Windows.
  with_cmake . -DBUILD_SHARED_LIBS=ON -DTeem_{PNG,PTHREAD}=OFF -DQNANHIBIT_VALUE=1 -DHAVE_QNANHIBIT_VALUE=1 \
    -DAIR_EXISTS_MACRO_FAILS=0 -DAIR_EXISTS_MACRO_FAILS__TRYRUN_OUTPUT=
}

build_pixman() {
  from_source trixie pixman
  cat >"$work/cross.ini" <<END
[binaries]
c = '$target-gcc-posix'
ar = '$target-ar'
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
  meson setup "$work/build" --cross-file "$work/cross.ini" --prefix "$prefix" --libdir lib --buildtype release \
    --default-library static -D{tests,demos,gtk,libpng,openmp}=disabled
  meson install -C "$work/build"
}

build_cairo() {
  from_source bookworm cairo
  # Without pass_all, libtool makes no DLL of static libraries.
  with_configure --enable-{win32,win32-font,pdf} ax_cv_c_float_words_bigendian=no lt_cv_deplibs_check_method=pass_all \
    CPPFLAGS="-I$prefix/include -D_FORTIFY_SOURCE=0" \
    --disable-{static,xlib,xcb,ft,fc,png,ps,svg,script,interpreter,gobject,trace,pthread}
  # Debian's patches leave the generated files looking old.
  make -j"$jobs" -C src install {ACLOCAL,AUTOCONF,AUTOHEADER,AUTOMAKE}=true
}

# Without libx264, which is under the GPL. It decodes every kind of video that FFmpeg can by itself.
build_ffmpeg() {
  from_source bookworm ffmpeg
  local decoders
  decoders=$(sed -nE '/audio codecs/q; s/.* ff_(\w+)_decoder;/\1/p' libavcodec/allcodecs.c | paste -sd,)
  ./configure --prefix="$prefix" --target-os=mingw32 --arch=x86_64 --cross-prefix=$target- --cc=$target-gcc-posix \
    --extra-cflags="-I$prefix/include" --extra-ldflags="-L$prefix/lib" --optflags=-O2 --pkg-config=false \
    --disable-{static,debug,programs,doc,autodetect,network,everything,avdevice,avfilter,swresample,swscale} \
    --enable-{shared,zlib,w32threads,parsers} --enable-decoder="$decoders" --enable-demuxer=avi,mov,matroska \
    --enable-encoder=mpeg4 --enable-muxer=mp4 --enable-protocol=file
  make -j"$jobs" install
}

build_glew() {
  from_source bookworm glew
  with_cmake build/cmake -DBUILD_UTILS=OFF
}

build_gdcm() {
  from_source bookworm gdcm
  # It only prints a maker's private header with iconv, and does without it on Windows' own compiler.
  sed -i 's/#ifndef _MSC_VER/#ifndef _WIN32/' Utilities/gdcmext/mec_mr3_io.c
  with_cmake . -DGDCM_{BUILD_SHARED_LIBS,BUILD_DOCBOOK_MANPAGES}=OFF -DGDCM_USE_SYSTEM_ZLIB=ON \
    -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"
}

build_lz4() {
  from_source bookworm lz4
  static_library lz4 lib/*.c
  cp lib/lz4{,hc}.h "$prefix/include"
}

build_double_conversion() {
  from_source bookworm double-conversion
  with_cmake .
}

build_vtk() {
  from_source bookworm vtk9
  with_cmake . -DVTK_REQUIRE_LARGE_FILE_SUPPORT=ON -DVTK_GROUP_ENABLE_{StandAlone,Rendering}=DONT_WANT -DVTK_ENABLE_{WRAPPING,LOGGING}=OFF \
    -DVTK_MODULE_ENABLE_VTK_{RenderingOpenGL2,FiltersSources,IOImage,IOCore}=YES \
    -DVTK_MODULE_USE_EXTERNAL_VTK_{zlib,png,jpeg,tiff,glew,utf8,lzma,lz4,doubleconversion}=ON \
    -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"
}

build_vtk_dicom() {
  from_source trixie vtk-dicom
  with_cmake . -DUSE_GDCM=ON -DBUILD_{PROGRAMS,PYTHON_WRAPPERS}=OFF -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"
}

# Qt's build needs moc and rcc of its own version, to run on Linux. They stay where they are built.
build_qt_tools() {
  from_source trixie qt6-base
  rm -rf "$cache/qt-tools"
  cmake -S . -B "$cache/qt-tools" -G Ninja --install-prefix "$cache/qt-tools" -DCMAKE_BUILD_TYPE=None -DQT_UNITY_BUILD=ON \
    -DQT_BUILD_{TESTS,EXAMPLES}=OFF -DINPUT_opengl=no -DFEATURE_{dbus,network,sql,testlib,printsupport,xml,concurrent}=OFF \
    -DFEATURE_{icu,glib,xcb,vulkan,qmake,androiddeployqt,zstd,optimize_debug,precompile_header}=OFF
  cmake --build "$cache/qt-tools" --target host_tools
}

# Qt compiles with the stack protector, whose library MinGW links only if it is told.
qt_module() {
  with_cmake . -DBUILD_SHARED_LIBS=ON -DQT_HOST_PATH="$cache/qt-tools" -DQT_UNITY_BUILD=ON -DQT_BUILD_{TESTS,EXAMPLES}=OFF \
    -DQT_GENERATE_SBOM=OFF -DCMAKE_{EXE,MODULE,SHARED}_LINKER_FLAGS=-fstack-protector-strong "$@"
}

build_qt() {
  from_source trixie qt6-base
  # This MinGW's headers lack the interfaces for screen readers.
  sed -i 's/QT_CONFIG(accessibility)/0/; s/QT_FEATURE_accessibility/OFF/' src/plugins/platforms/windows/{CMakeLists.txt,*.cpp,*.h}
  # Debian leaves out the headers for pen tablets, which then work as a mouse.
  # The protection against stack clashes crashes this compiler.
  qt_module -DFEATURE_{dbus,network,sql,printsupport,xml,concurrent,zstd,vulkan,direct2d1_1,pkg_config,tabletevent}=OFF \
    -DFEATURE_{qmake,androiddeployqt,windeployqt,stack_clash_protection}=OFF \
    -DFEATURE_system_{zlib,png,jpeg,doubleconversion}=OFF
}

build_qt_svg() {
  from_source trixie qt6-svg
  # It finds our zlib's header before that of Qt's own.
  qt_module -DCMAKE_CXX_STANDARD_LIBRARIES="$prefix/lib/libz.a"
}
