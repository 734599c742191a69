pgolens_component(fuzz_readers tests/fuzz USES test_support EXCLUDE "(Fuzzer|Test)\\.cpp$" PRECOMPILED tests)
target_link_libraries(ReadersTest PRIVATE fuzz_readers)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# Only the readers are compiled again, with coverage and sanitizers. The linker prefers them to the libraries' own.
set(readers
  fold/FoldGroup annotate/UnitRequest
  formats/FileFormat formats/IndexedReader formats/IndexedWriter formats/Transfer
  program/storage/CheckFunction program/storage/FirstFormat program/storage/ReadPack program/storage/WritePack
  program/FunctionLinks program/FunctionSummary program/Snapshot program/UnitSourceJson
  support/Json support/Worker load/FactCache project/ProjectFile)
list(TRANSFORM readers REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/\\0.cpp")
add_library(fuzz_instrumented OBJECT EXCLUDE_FROM_ALL ${readers})
target_link_libraries(fuzz_instrumented PRIVATE core_jobs)
target_include_directories(fuzz_instrumented SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/schemas/core_program")
target_compile_options(fuzz_instrumented PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
# The linter would check each of them twice.
set_target_properties(fuzz_instrumented PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(pgolens-fuzz EXCLUDE_FROM_ALL Fuzzer.cpp)
target_link_libraries(pgolens-fuzz PRIVATE fuzz_instrumented fuzz_readers)
target_link_options(pgolens-fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
target_precompile_headers(pgolens-fuzz REUSE_FROM precompiled_tests)
add_dependencies(pgolens-fuzz pgolens-worker)
