if(BONETRACK_GUI)
  bonetrack_tests(document USES bonetrack_document bonetrack_responder bonetrack_synthetic)
  set_target_properties(document_tests PROPERTIES UNITY_BUILD ON)
endif()
