bonetrack_library(document
  PUBLIC bonetrack_analysis bonetrack_workflows Threads::Threads
  PRIVATE bonetrack_mesh bonetrack_responder bonetrack_synthetic fmt::fmt)
set_target_properties(bonetrack_document PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
