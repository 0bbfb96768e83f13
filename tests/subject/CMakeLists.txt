bonetrack_tests(subject USES bonetrack_workflows bonetrack_synthetic fmt::fmt)
set_target_properties(subject_tests PROPERTIES UNITY_BUILD ON)
target_compile_definitions(subject_tests PRIVATE
  VERSION_1_SUBJECT="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/subject/version-1.subject")
