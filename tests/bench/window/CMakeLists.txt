add_executable(pgolens-window-bench EXCLUDE_FROM_ALL WindowBench.cpp)
target_link_libraries(pgolens-window-bench PRIVATE gui_arguments app_gui app_cli)
set_target_properties(pgolens-window-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(pgolens-window-bench pgolens-worker)
