bonetrack_tests(device LABEL device USES bonetrack_workflows bonetrack_synthetic bonetrack_mesh)

find_program(OCLGRIND_PROGRAM oclgrind)
if(OCLGRIND_PROGRAM AND BONETRACK_OPENCL AND NOT WIN32)
  add_test(NAME oclgrind COMMAND ${OCLGRIND_PROGRAM} --check-api --data-races --uniform-writes
           $<TARGET_FILE:device_tests> --gtest_filter=*EveryKernel*/opencl*portable)
  set_tests_properties(oclgrind PROPERTIES LABELS slow TIMEOUT 1200 PASS_REGULAR_EXPRESSION "PASSED  \\] 1 test"
    FAIL_REGULAR_EXPRESSION "Invalid|race|divergence|Oclgrind.*error|FATAL|FAILED")
endif()
