# Only VIGRA's headers are used, so there is nothing to link or to ship. Those of 1.11 predate C++20.
find_path(VIGRA_INCLUDE_DIR vigra/multi_array.hxx REQUIRED)
bonetrack_library(image_operations PRIVATE bonetrack_base)
target_include_directories(bonetrack_image_operations SYSTEM PRIVATE ${VIGRA_INCLUDE_DIR})
set_target_properties(bonetrack_image_operations PROPERTIES CXX_STANDARD 17)
target_compile_options(bonetrack_image_operations PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
# One of their templates, which is not used, does not compile.
target_compile_options(bonetrack_image_operations PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing>)
