find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Test)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
if(PGOLENS_JEMALLOC)
  # LLVM's passes and large repairs spend a fifth of their time in glibc's allocator.
  pkg_check_modules(Jemalloc REQUIRED IMPORTED_TARGET jemalloc)
  set(allocator PkgConfig::Jemalloc)
endif()
find_program(FLATC flatc REQUIRED)

include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
link_libraries(LLVM Threads::Threads)
# Each program then loads only the libraries that it calls, which keeps start-up short.
add_link_options(-Wl,--as-needed)

# Debian's Qt needs -fPIC, and a precompiled header serves only code with the same flags.
add_compile_options(-fPIC -Wall -Wextra -Wno-missing-field-initializers)
add_compile_definitions(QT_NO_KEYWORDS)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Lets ccache reuse precompiled headers.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp" -fno-semantic-interposition)
  # libstdc++ 12's stable_sort uses a function that it marks as deprecated, and clang blames the caller.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(PGOLENS_WERROR)
  add_compile_options(-Werror)
endif()
