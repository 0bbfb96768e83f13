bonetrack_library(widgets PUBLIC bonetrack_graphics Qt6::Widgets PRIVATE bonetrack_workflows Qt6::Svg)
target_compile_definitions(bonetrack_widgets PUBLIC QT_NO_KEYWORDS)
# The widgets compute little, and -O2 takes half as long again to compile them.
target_compile_options(bonetrack_widgets PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
# Qt's headers take longer to read than most of these files, so they are compiled and linted in batches.
set_target_properties(bonetrack_widgets PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)

set(folder ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${folder}/*.svg ${folder}/*.qss)
qt_add_resources(bonetrack_widgets resources PREFIX / BASE ${folder} FILES ${resources})
