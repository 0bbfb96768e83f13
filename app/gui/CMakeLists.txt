bonetrack_program(bonetrack-gui WIN32 main.cpp)
target_link_libraries(bonetrack-gui PRIVATE bonetrack_server bonetrack_widgets)
install(TARGETS bonetrack-gui)
