# The program against other people's software: files written by independent libraries, and PyAutoscoper.
set(environment ${PROJECT_SOURCE_DIR}/.cache/interop-tools)
add_test(NAME interop_setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup.sh ${environment})
set_tests_properties(interop_setup PROPERTIES FIXTURES_SETUP interop LABELS interop)

file(GLOB files CONFIGURE_DEPENDS test_*.py slow_*.py)
if(NOT BONETRACK_MEDICAL)
  list(FILTER files EXCLUDE REGEX "(volumes|dicom|limits|segment|packages)\\.py$")
endif()
string(FIND "${CMAKE_CXX_FLAGS}" "-fsanitize" sanitizer_flag)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  string(REGEX MATCH "^slow" slow ${name})
  string(REGEX REPLACE "^(test|slow)_" "interop_" name ${name})
  add_test(NAME ${name} COMMAND ${environment}/bin/python -B -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED interop LABELS "interop;${slow}" TIMEOUT 1200 ENVIRONMENT
    "BONETRACK=$<TARGET_FILE:bonetrack>;BONETRACK_DATA=${BONETRACK_DATA};SANITIZED=$<NOT:$<EQUAL:${sanitizer_flag},-1>>")
  # Under the thread sanitizer, which has no OpenMP, segmenting takes about half an hour.
  if(slow OR NOT sanitizer_flag EQUAL -1)
    set_tests_properties(${name} PROPERTIES TIMEOUT 3600)
  endif()
endforeach()
