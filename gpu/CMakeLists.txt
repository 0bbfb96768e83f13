find_package(hwy REQUIRED)

bonetrack_library(gpu PUBLIC bonetrack_kernels PRIVATE bonetrack_platform fmt::fmt hwy::hwy)

# Definitions and flags are set on single files, so that variants of the build share their other objects.
set(cpu_kernels cpu/scalar_kernels.cpp cpu/vector_kernels.cpp)
target_sources(bonetrack_gpu PRIVATE cpu/cpu_backend.cpp ${cpu_kernels})
if(NOT MSVC)
  # Sums may be reordered, so that they vectorise; the order is then fixed by the binary.
  set_source_files_properties(${cpu_kernels} PROPERTIES COMPILE_OPTIONS
    "-O3;-fno-math-errno;-fno-trapping-math;-fno-signed-zeros;-fassociative-math;-ffp-contract=fast")
  # GCC would merge the rounds of the global search's outer loop, and then fail to vectorise the inner one.
  set_property(SOURCE ${cpu_kernels} APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-loop-unroll-and-jam>)
endif()
# The thread sanitizer goes without OpenMP, so the kernels run on one thread, and it would slow them a hundredfold.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  set_property(SOURCE ${cpu_kernels} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()
# The address sanitizer keeps loops from vectorising, and a search then takes ten minutes. It checks the same kernel
# source in its scalar form, on which every device test also runs.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  set_property(SOURCE cpu/vector_kernels.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()

if(BONETRACK_OPENCL)
  find_package(OpenCL REQUIRED)
  file(GLOB kernel_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.h)
  set(embedder ${PROJECT_SOURCE_DIR}/cmake/embed_opencl.cmake)
  add_custom_command(OUTPUT opencl_source.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/opencl/program.cl
            -DOUTPUT=opencl_source.cpp -P ${embedder}
    DEPENDS opencl/program.cl ${kernel_files} ${embedder})
  target_sources(bonetrack_gpu PRIVATE opencl/opencl_backend.cpp opencl/opencl_program.cpp opencl_source.cpp)
  set_property(SOURCE backends.cpp APPEND PROPERTY COMPILE_DEFINITIONS BONETRACK_OPENCL)
  target_link_libraries(bonetrack_gpu PRIVATE OpenCL::OpenCL)
endif()

if(BONETRACK_CUDA AND CMAKE_CUDA_COMPILER)
  find_package(CUDAToolkit REQUIRED)
  target_sources(bonetrack_gpu PRIVATE cuda/cuda_backend.cpp cuda/cuda_kernels.cu)
  set_property(SOURCE backends.cpp APPEND PROPERTY COMPILE_DEFINITIONS BONETRACK_CUDA)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
  set_source_files_properties(cuda/cuda_backend.cpp PROPERTIES COMPILE_OPTIONS "-isystem${cuda_headers}")
  set_source_files_properties(cuda/cuda_kernels.cu PROPERTIES COMPILE_OPTIONS
    "-ftz=true;-prec-div=false;-prec-sqrt=false;$<$<BOOL:${BONETRACK_WERROR}>:--Werror=all-warnings>")
  target_link_libraries(bonetrack_gpu PRIVATE $<LINK_ONLY:CUDA::cudart_static>)
endif()
