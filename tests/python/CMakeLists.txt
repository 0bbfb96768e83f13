# The Python package as it lies in the build folder, the manual's examples, and both packages once installed.
# They share the environment and the helpers of tests/interop.
if(NOT BONETRACK_PYTHON)
  return()
endif()

# These make the compiler's command lines under pip those of this build, so that ccache has its objects.
set(same_flags "")
foreach(name BONETRACK_WERROR BONETRACK_CUDA CMAKE_CXX_COMPILER CMAKE_CUDA_ARCHITECTURES)
  if(DEFINED ${name})
    string(APPEND same_flags "set(${name} \"${${name}}\" CACHE STRING \"\")\n")
  endif()
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/same_flags.cmake "${same_flags}")

set(variables
  BONETRACK=$<TARGET_FILE:bonetrack>
  BONETRACK_DATA=${BONETRACK_DATA}
  BONETRACK_BUILD=${PROJECT_BINARY_DIR}
  PYTHONPATH=${PROJECT_BINARY_DIR}/lib:${PROJECT_SOURCE_DIR}/tests/interop)
foreach(name package project segmenting subjects options same_job examples installed)
  add_test(NAME python_${name} COMMAND ${PROJECT_SOURCE_DIR}/.cache/interop-tools/bin/python -B -m pytest -q -rs
    -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(python_${name} PROPERTIES FIXTURES_REQUIRED interop LABELS python TIMEOUT 1200
    ENVIRONMENT "${variables}")
endforeach()
set_tests_properties(python_installed PROPERTIES LABELS slow TIMEOUT 3600)
