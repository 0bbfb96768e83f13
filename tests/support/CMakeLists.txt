bonetrack_library(test_support PUBLIC GTest::gmock bonetrack_platform)
target_sources(bonetrack_test_support PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/$<IF:$<BOOL:${WIN32}>,windows,posix>/program.cpp)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS BONETRACK_PROGRAM="$<TARGET_FILE:bonetrack>")
