bonetrack_tests(io USES bonetrack_workflows fmt::fmt)
target_compile_definitions(io_tests PRIVATE
  HAS_VIDEO=$<BOOL:${BONETRACK_VIDEO}>
  VERSION_1_PROJECT="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/project/version-1.bonetrack")
