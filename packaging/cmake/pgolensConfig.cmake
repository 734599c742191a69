# find_package(pgolens) defines:
#
#   pgolens_add_snapshot(NAME TARGETS target... [OUTPUT file] [KIND kind] [ALL])
#
# Compiling a source of one of TARGETS then also saves that unit's snapshot beside its object file, and the
# target NAME joins them in OUTPUT, by default NAME.pgosnap in the current build folder. KIND is the kind of
# profile that the snapshot is for (instr, sample, probe, cs or memprof); without it, it serves all.

cmake_policy(VERSION 3.20...3.25)

find_program(PGOLENS_EXECUTABLE pgolens HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)

# A launcher sees each command as it is run, with the flags of single files, unity builds and generated sources.
function(_pgolens_snapshot_units target kind)
  get_target_property(earlier ${target} PGOLENS_SNAPSHOT_KIND)
  if(earlier STREQUAL kind)
    return()
  elseif(earlier)
    message(FATAL_ERROR "pgolens_add_snapshot: ${target} is already in a snapshot of another KIND")
  endif()
  set_property(TARGET ${target} PROPERTY PGOLENS_SNAPSHOT_KIND ${kind})

  # The build system decides what runs at once, and what is up to date.
  set(step "${PGOLENS_EXECUTABLE}" snapshot -j 1 --no-cache)
  if(NOT kind STREQUAL "all")
    list(APPEND step --kind ${kind})
  endif()
  foreach(language IN ITEMS C CXX OBJC OBJCXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${step} --launch -- ${launcher})
  endforeach()
  # Make does not compile again for a new launcher, but does for a new definition.
  target_compile_definitions(${target} PRIVATE PGOLENS_SNAPSHOT_${kind})
endfunction()

function(pgolens_add_snapshot name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "OUTPUT;KIND" "TARGETS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_TARGETS)
    message(FATAL_ERROR "Use: pgolens_add_snapshot(NAME TARGETS target... [OUTPUT file] [KIND kind] [ALL])")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "pgolens_add_snapshot needs a Ninja or Makefile generator")
  endif()
  foreach(language IN ITEMS C CXX)
    if(CMAKE_${language}_COMPILER_ID AND NOT CMAKE_${language}_COMPILER_ID MATCHES "Clang")
      message(FATAL_ERROR "pgolens_add_snapshot needs clang, and the ${language} compiler is "
        "${CMAKE_${language}_COMPILER_ID}")
    endif()
  endforeach()
  if(NOT arg_KIND)
    set(arg_KIND all)
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${name}.pgosnap")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(objects "")
  foreach(target IN LISTS arg_TARGETS)
    _pgolens_snapshot_units(${target} ${arg_KIND})
    list(APPEND objects "$<TARGET_OBJECTS:${target}>")
  endforeach()
  # Objects of other languages, such as assembly, have no snapshot.
  set(objects "$<FILTER:${objects},INCLUDE,\\.([cC]|cc|cpp|CPP|cxx|c\\+\\+|cppm|[mM]|mm)\\.o(bj)?$>")

  # A list, since a command line holds only so many paths.
  set(list "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}-$<CONFIG>.units")
  file(GENERATE OUTPUT "${list}" CONTENT "$<JOIN:${objects},.pgosnap\n>.pgosnap\n")
  add_custom_command(OUTPUT "${arg_OUTPUT}" VERBATIM
    COMMAND "${PGOLENS_EXECUTABLE}" snapshot --list "${list}" -o "${arg_OUTPUT}"
    DEPENDS ${arg_TARGETS} "${objects}" "${list}"
    COMMENT "Joining the snapshots of ${name}")
  set(when "")
  if(arg_ALL)
    set(when ALL)
  endif()
  add_custom_target(${name} ${when} DEPENDS "${arg_OUTPUT}")
endfunction()
