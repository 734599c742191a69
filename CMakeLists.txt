cmake_minimum_required(VERSION 3.25)
# The tested compiler, unless the user names another.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_CXX_COMPILER clang++-22)
endif()
# LLVM's CMake package needs the C language.
project(pgolens VERSION 0.1.0 DESCRIPTION "Explore and repair LLVM profiles" LANGUAGES C CXX)

option(PGOLENS_WERROR "Treat compiler warnings as errors" OFF)
option(PGOLENS_JEMALLOC "Link the programs with jemalloc" ON)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Told that this is C++20, Qt 6.4's moc reads parts of libstdc++ that it cannot parse.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(GNUInstallDirs)
include(packaging/cmake/Dependencies.cmake)
include(packaging/cmake/Components.cmake)

add_subdirectory(core)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(packaging)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
