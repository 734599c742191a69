# The compiler plugin is two libraries. pgolens-plugin.so needs nothing of LLVM, so any compiler can load it and be
# told what is wrong. It then loads pgolens-observer.so, which does the work with the compiler's own LLVM.
pgolens_component(app_plugin app/plugin USES core_extract PRECOMPILED ir EXCLUDE "/plugin/loader/")
add_library(pgolens-observer MODULE loader/Observer.cpp)
target_link_libraries(pgolens-observer PRIVATE app_plugin)
# Every compilation loads it, so its own calls are bound once, here.
target_link_options(pgolens-observer PRIVATE -Wl,-Bsymbolic-functions)

add_library(pgolens-plugin MODULE loader/Loader.cpp)
set_property(TARGET pgolens-plugin PROPERTY LINK_LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(pgolens-plugin PRIVATE "$<TARGET_PROPERTY:core_support,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(pgolens-plugin PRIVATE LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1
  PGOLENS_LLVM_LIBRARY="$<TARGET_SONAME_FILE_NAME:LLVM>" PGOLENS_OBSERVER="$<TARGET_FILE_NAME:pgolens-observer>"
  PGOLENS_VERSION="${PROJECT_VERSION}")
# A compiler has no sanitizer's runtime.
target_compile_options(pgolens-plugin PRIVATE -fno-sanitize=all)
target_link_options(pgolens-plugin PRIVATE -fno-sanitize=all)

# The same place, relative to the programs, as in an installed tree.
set_target_properties(pgolens-plugin pgolens-observer PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/pgolens")
add_dependencies(pgolens pgolens-plugin pgolens-observer)
install(TARGETS pgolens-plugin pgolens-observer DESTINATION lib/pgolens)
