set(CMAKE_AUTOMOC ON)
pgolens_component(app_gui app/gui USES "$<LINK_LIBRARY:WHOLE_ARCHIVE,views>" EXCLUDE "/(main|Arguments)\\.cpp$"
  PRECOMPILED widgets)

set(CMAKE_AUTOMOC OFF)
# The window shares the command line's options.
add_library(gui_arguments OBJECT Arguments.cpp)
target_link_libraries(gui_arguments PRIVATE app_cli)
target_precompile_headers(gui_arguments REUSE_FROM precompiled_cli)

add_executable(pgolens-gui main.cpp)
target_link_libraries(pgolens-gui PRIVATE gui_arguments app_gui app_cli ${allocator})
target_precompile_headers(pgolens-gui REUSE_FROM precompiled_widgets)
add_dependencies(pgolens-gui pgolens-worker)
