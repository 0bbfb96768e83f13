# The folders of code, from the bottom up. A folder may include from and link to itself and those before it.
set(BONETRACK_LAYERS
  libtracker/base libtracker/geometry libtracker/platform
  kernels gpu
  libtracker/scene
  libtracker/mesh libtracker/figure
  libtracker/io/input libtracker/io/images libtracker/io/video libtracker/io/volumes libtracker/io/meshes
  libtracker/io/landmarks libtracker/io/tracks libtracker/io/c3d libtracker/io/calibration libtracker/io/project
  libtracker/io/export libtracker/io
  libtracker/segmentation
  libtracker/registration
  libtracker/estimation
  libtracker/autoscoper
  libtracker/analysis libtracker/synthetic
  libtracker/workflows
  libtracker/server include libtracker/api
  ui/model ui/graphics ui/widgets ui/driver
  bench app python examples tests)

# Fails if `user` may not use `used`. Both are paths from the project's root.
function(bonetrack_check_direction user used)
  foreach(side user used)
    set(${side}_rank -1)
    foreach(layer IN LISTS BONETRACK_LAYERS)
      if("${${side}}/" MATCHES "^${layer}/")
        list(FIND BONETRACK_LAYERS ${layer} ${side}_rank)
        break()
      endif()
    endforeach()
    if(${side}_rank EQUAL -1)
      message(FATAL_ERROR "${${side}} is in none of the layers of cmake/layers.cmake")
    endif()
  endforeach()
  if(used_rank GREATER user_rank)
    message(FATAL_ERROR "${user} uses ${used}, which is in a higher layer; see cmake/layers.cmake")
  endif()
endfunction()

# Checks what each target of `folder`, and of the folders in it, links to.
function(bonetrack_check_links folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  file(RELATIVE_PATH user ${PROJECT_SOURCE_DIR} ${folder})
  foreach(target IN LISTS targets)
    get_property(private TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(public TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(library IN LISTS private public)
      if(library MATCHES "^bonetrack_" AND TARGET ${library})
        get_property(home TARGET ${library} PROPERTY SOURCE_DIR)
        file(RELATIVE_PATH used ${PROJECT_SOURCE_DIR} ${home})
        bonetrack_check_direction(${user} ${used})
      endif()
    endforeach()
  endforeach()
  get_property(inner_folders DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(inner IN LISTS inner_folders)
    bonetrack_check_links(${inner})
  endforeach()
endfunction()

# Fails if `file`, a path from ROOT, goes to the operating system past libtracker/platform.
function(bonetrack_check_system_calls file)
  file(STRINGS ${ROOT}/${file} lines LIMIT_COUNT 1 REGEX "stop_callback|condition_variable_any|<(semaphore|latch|barrier)>")
  if(lines AND NOT file MATCHES "^libtracker/platform/posix/")
    message(FATAL_ERROR "${file} could hang on Windows, where GCC 12's atomic waits miss a wake-up (its bug 106183):\n ${lines}")
  endif()
  if(file MATCHES "^libtracker/platform/(posix/|windows/|.*\\.cpp$)")
    return()
  endif()
  set(headers unistd fcntl dlfcn spawn poll signal pthread sched pwd grp dirent glob termios netdb io process
    direct windows winsock2 ws2tcpip "(sys|net|netinet|arpa|linux|mach|mach-o)/.*")
  list(JOIN headers "|" headers)
  file(STRINGS ${ROOT}/${file} lines LIMIT_COUNT 1 REGEX
    "^ *# *include *[<\"](csignal|(${headers})\\.h)[>\"]|\"/(proc|sys|dev)/|(getenv|setenv|popen|std::system|std::exit|_Exit)\\(")
  if(lines)
    message(FATAL_ERROR "${file} calls the operating system, which only libtracker/platform may do:\n ${lines}")
  endif()
  file(STRINGS ${ROOT}/${file} lines LIMIT_COUNT 1 REGEX
    "(fs|filesystem)::(absolute|.*canonical|relative|.*directory_iterator|rename|equivalent|last_write_time)|lexically_|is_(absolute|relative)\\(")
  if(lines)
    message(FATAL_ERROR "${file} would fail on Windows' network or long paths; use libtracker/platform/paths.h:\n ${lines}")
  endif()
endfunction()

# As a script, it checks the includes of every source: cmake -DROOT=folder -P layers.cmake
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(top kernels gpu libtracker include ui bench app python)
    file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${top}/*.h ${ROOT}/${top}/*.cpp ${ROOT}/${top}/*.cu)
    foreach(file IN LISTS files)
      bonetrack_check_system_calls(${file})
      file(STRINGS ${ROOT}/${file} lines REGEX "^#include \"[^\"]*/")
      list(TRANSFORM lines REPLACE "^#include \"([^\"]*)/.*" "\\1")
      list(REMOVE_DUPLICATES lines)
      foreach(used IN LISTS lines)
        if(NOT used MATCHES "^hwy")
          bonetrack_check_direction(${file} ${used})
        endif()
      endforeach()
    endforeach()
  endforeach()
else()
  add_custom_target(bonetrack_layers
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_FILE}
    COMMENT "Checking the layers" VERBATIM)
  cmake_language(DEFER CALL bonetrack_check_links ${PROJECT_SOURCE_DIR})
endif()
