file(GLOB sources CONFIGURE_DEPENDS *.cpp score/*.cpp)
list(FILTER sources EXCLUDE REGEX "Test\\.cpp$")
add_executable(pgolens-bench EXCLUDE_FROM_ALL ${sources})
target_link_libraries(pgolens-bench PRIVATE core_jobs CLI11::CLI11)
target_include_directories(pgolens-bench PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
# Unlike a test, the generator spends its time in its own code.
set_property(SOURCE Facts.cpp Generate.cpp Outline.cpp PROPERTY COMPILE_OPTIONS -O1)
# Beside the programs that it measures.
set_target_properties(pgolens-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS PGOLENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(pgolens-bench pgolens)
add_dependencies(ScoreTest pgolens-bench)

add_subdirectory(window)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_subdirectory(sampler)
endif()
