bonetrack_program(bonetrack-gui WIN32 main.cpp)
target_link_libraries(bonetrack-gui PRIVATE bonetrack_server bonetrack_widgets)
# MinGW calls main() in a window's program too, so Qt's WinMain is not needed.
set_target_properties(bonetrack-gui PROPERTIES qt_no_entrypoint ON)
install(TARGETS bonetrack-gui)
