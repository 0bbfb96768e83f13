# What is installed beside the programs, and the Debian package of it all.

if(WIN32)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md DESTINATION .)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
  return()
endif()

install(CODE "set(program \"$<TARGET_FILE:bonetrack>\")
  set(page \"${CMAKE_CURRENT_BINARY_DIR}/bonetrack.1\")")
install(CODE [[
  execute_process(COMMAND ${program} --manual OUTPUT_FILE ${page} COMMAND_ERROR_IS_FATAL ANY)
  file(ARCHIVE_CREATE OUTPUT ${page}.gz PATHS ${page} FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)]])
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bonetrack.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME bonetrack)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)

if(TARGET bonetrack-gui)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bonetrack.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
    RENAME bonetrack-gui.1.gz)
  install(FILES bonetrack.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES bonetrack.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
  install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/bonetrack.svg
    DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
  # Qt loads these as plug-ins, so no link reveals them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libqt6svg6")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, fonts-liberation")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Bonetrack maintainers <maintainers@bonetrack.invalid>" CACHE STRING
  "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds the 3D poses of bones in X-ray video")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Bonetrack tracks bones and implants in biplanar X-ray video, on a GPU or on
the CPU. It reads the trials, batch files and scripts of Autoscoper.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, bash-completion")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
include(CPack)
