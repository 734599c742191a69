# pgolens_precompile(NAME HEADERS header... [USES target...])
# A precompiled header that several targets share.
function(pgolens_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;USES")
  set(anchor "${PROJECT_BINARY_DIR}/precompiled/${name}.cpp")
  file(CONFIGURE OUTPUT "${anchor}" CONTENT "")
  add_library(precompiled_${name} OBJECT EXCLUDE_FROM_ALL "${anchor}")
  target_precompile_headers(precompiled_${name} PRIVATE ${arg_HEADERS})
  target_link_libraries(precompiled_${name} PRIVATE ${arg_USES})
endfunction()

# pgolens_component(NAME FOLDER [PRECOMPILED name] [USES target...] [EXCLUDE regex])
# A static library of the sources under FOLDER. Its include path holds one link, to FOLDER itself,
# so including a header of a component that is not among USES fails to compile.
function(pgolens_component name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PRECOMPILED;EXCLUDE" "USES")
  set(includes "${PROJECT_BINARY_DIR}/layers/${name}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${includes}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${includes}/${folder}" SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    "${PROJECT_SOURCE_DIR}/${folder}/*.cpp" "${PROJECT_SOURCE_DIR}/${folder}/*.h")
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${includes}")
  target_link_libraries(${name} PUBLIC ${arg_USES})
  if(NOT arg_PRECOMPILED)
    set(arg_PRECOMPILED basic)
  endif()
  target_precompile_headers(${name} REUSE_FROM precompiled_${arg_PRECOMPILED})
endfunction()

# pgolens_schemas(TARGET FOLDER)
# Compiles each FOLDER/NAME.fbs to "NAME_generated.h", for the sources of TARGET alone.
function(pgolens_schemas target folder)
  set(generated "${PROJECT_BINARY_DIR}/schemas/${target}")
  file(GLOB schemas CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.fbs")
  foreach(schema IN LISTS schemas)
    cmake_path(GET schema STEM stem)
    add_custom_command(OUTPUT "${generated}/${stem}_generated.h" DEPENDS "${schema}" VERBATIM
      COMMAND "${FLATC}" --cpp --scoped-enums -o "${generated}" "${schema}")
    target_sources(${target} PRIVATE "${generated}/${stem}_generated.h")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${generated}")
endfunction()

set(basic_headers
  <algorithm> <array> <atomic> <chrono> <cmath> <functional> <map> <memory> <mutex> <numeric> <optional>
  <set> <span> <string> <unordered_map> <vector>
  <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
  <llvm/Support/Error.h> <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h>)
pgolens_precompile(basic HEADERS ${basic_headers})
pgolens_precompile(profile HEADERS ${basic_headers}
  <llvm/ProfileData/InstrProfReader.h> <llvm/ProfileData/InstrProfWriter.h> <llvm/ProfileData/MemProfReader.h>
  <llvm/ProfileData/SampleProfReader.h> <llvm/ProfileData/SampleProfWriter.h>)
pgolens_precompile(ir HEADERS ${basic_headers}
  <llvm/Analysis/BlockFrequencyInfo.h> <llvm/Analysis/BranchProbabilityInfo.h>
  <llvm/Analysis/TargetLibraryInfo.h> <llvm/IR/DebugInfoMetadata.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/Passes/PassBuilder.h> <llvm/ProfileData/InstrProf.h>)
pgolens_precompile(cli HEADERS ${basic_headers} <CLI/CLI.hpp>)
pgolens_precompile(widgets HEADERS ${basic_headers} <QtWidgets> USES Qt6::Widgets)
