bonetrack_library(driver PUBLIC bonetrack_widgets PRIVATE bonetrack_synthetic fmt::fmt Qt6::Test)
target_compile_options(bonetrack_driver PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
