# Subcommands, worker tasks and views register themselves, so their libraries are linked whole.
pgolens_component(app_worker app/worker USES core_jobs EXCLUDE "/main\\.cpp$")
add_executable(pgolens-worker worker/main.cpp)
target_link_libraries(pgolens-worker PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,app_worker>" ${allocator})
target_precompile_headers(pgolens-worker REUSE_FROM precompiled_basic)
add_executable(pgolens-rustc rustc/main.cpp)
target_link_libraries(pgolens-rustc PRIVATE core_toolchain)
target_precompile_headers(pgolens-rustc REUSE_FROM precompiled_basic)
add_dependencies(pgolens-worker pgolens-rustc)
# The same place, relative to the programs, as in an installed tree.
set_target_properties(pgolens-worker pgolens-rustc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/pgolens")

pgolens_component(app_cli app/cli USES core_jobs CLI11::CLI11 EXCLUDE "/main\\.cpp$" PRECOMPILED cli)
add_executable(pgolens cli/main.cpp)
target_link_libraries(pgolens PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,app_cli>" ${allocator})
target_precompile_headers(pgolens REUSE_FROM precompiled_cli)
add_dependencies(pgolens pgolens-worker)

add_subdirectory(gui)
add_subdirectory(plugin)
