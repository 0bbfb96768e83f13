# Each .cpp file is a libFuzzer target; ./run in this folder builds and runs them. An ordinary build only
# compiles them, so that they keep up with the library.
option(BONETRACK_FUZZ "Link the fuzzers; needs clang and the sanitizer flags of tests/fuzz/run" OFF)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(BONETRACK_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${source})
    target_compile_options(fuzz_${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  endif()
  bonetrack_configure(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE bonetrack_io fmt::fmt)
endforeach()

if(BONETRACK_FUZZ)
  # Taken as sources, to spare building the modules and the back ends under the sanitizers.
  set(medical ${PROJECT_SOURCE_DIR}/libtracker/io/volumes/module)
  find_package(ZLIB REQUIRED)
  find_package(pugixml REQUIRED)
  target_sources(fuzz_voxels PRIVATE ${medical}/metaimage.cpp ${medical}/voxels.cpp
    ${medical}/byte_source.cpp ${medical}/nifti_labels.cpp)
  target_link_libraries(fuzz_voxels PRIVATE ZLIB::ZLIB pugixml::pugixml)
  target_sources(fuzz_slices PRIVATE ${medical}/byte_source.cpp ${medical}/dicom_inflate.cpp ${medical}/dicom_stacks.cpp)
  target_link_libraries(fuzz_slices PRIVATE ZLIB::ZLIB)
  target_sources(fuzz_settings PRIVATE ${PROJECT_SOURCE_DIR}/app/study/study.cpp)
  target_sources(fuzz_requests PRIVATE ${PROJECT_SOURCE_DIR}/libtracker/autoscoper/request.cpp)
endif()
