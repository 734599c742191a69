add_library(pgolens-sampler MODULE EXCLUDE_FROM_ALL BranchSampler.cpp)
# It is preloaded into other programs, which have no sanitizer runtime.
target_compile_options(pgolens-sampler PRIVATE -O2 -fno-sanitize=all)
target_link_options(pgolens-sampler PRIVATE -fno-sanitize=all -Wl,-z,now)
set_target_properties(pgolens-sampler PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(pgolens-bench pgolens-sampler)
