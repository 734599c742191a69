# find_package(pgolens) defines:
#
#   pgolens_add_snapshot(NAME TARGETS target... [OUTPUT file] [KIND kind] [ALL])
#
# Compiling a source of one of TARGETS then also saves that unit's snapshot beside its object file, and the
# target NAME joins them in OUTPUT, by default NAME.pgosnap in the current build folder. KIND is the kind of
# profile that the snapshot is for (instr, sample, probe, cs or memprof); without it, it serves all. KIND cs-instr
# saves both layers of a build that makes or uses the CS layer. Where the compiler runs a stage itself, pgolens's
# compiler plugin saves it, unless PGOLENS_USE_PLUGIN is off.
#
#   pgolens_use_profile(TARGETS target... PROFILE file [BASELINE git:REV|file] [DECISIONS file] [OPTIONS option...])
#
# Each build then first repairs PROFILE for today's code of TARGETS, and compiles them with the result. Their objects
# are rebuilt when that result changes, and only then. OPTIONS are further options of "pgolens repair".

cmake_policy(VERSION 3.20...3.25)

find_program(PGOLENS_EXECUTABLE pgolens HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)
if(NOT DEFINED PGOLENS_USE_PLUGIN)
  set(PGOLENS_USE_PLUGIN ON CACHE BOOL "Let pgolens's compiler plugin save the stages that a compilation runs")
endif()

function(_pgolens_check_build caller)
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "${caller} needs a Ninja or Makefile generator")
  endif()
  foreach(language IN ITEMS C CXX)
    if(CMAKE_${language}_COMPILER_ID AND NOT CMAKE_${language}_COMPILER_ID MATCHES "Clang")
      message(FATAL_ERROR "${caller} needs clang, and the ${language} compiler is ${CMAKE_${language}_COMPILER_ID}")
    endif()
  endforeach()
endfunction()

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
  # The launcher loads the plugin, since only it sees whether a command runs the stage, and whether a cache answered.
  if(PGOLENS_USE_PLUGIN)
    list(APPEND step --plugin)
  endif()
  foreach(language IN ITEMS C CXX OBJC OBJCXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${step} --launch -- ${launcher})
    if(kind STREQUAL "cs-instr")
      get_property(launcher TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
      set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER
        "${PGOLENS_EXECUTABLE}" snapshot -j 1 --launch-link -- ${launcher})
    endif()
  endforeach()
  # Make does not compile again for a new launcher, but does for a new definition.
  string(MAKE_C_IDENTIFIER "PGOLENS_SNAPSHOT_${kind}" definition)
  target_compile_definitions(${target} PRIVATE ${definition})
endfunction()

# Adds to a regular expression the extensions of the sources that the project declares to be C or C++.
function(_pgolens_add_extensions pattern target)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources EXCLUDE REGEX "[<>]")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}" NORMALIZE)
    if(EXISTS "${source}" AND source MATCHES "\\.([A-Za-z0-9_]+)$")
      set(extension ${CMAKE_MATCH_1})
      get_property(language SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY LANGUAGE)
      if(language MATCHES "^(OBJ)?C(XX)?$" AND NOT extension MATCHES "^(${${pattern}})$")
        string(APPEND ${pattern} "|${extension}")
      endif()
    endif()
  endforeach()
  set(${pattern} "${${pattern}}" PARENT_SCOPE)
endfunction()

function(pgolens_add_snapshot name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "OUTPUT;KIND" "TARGETS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_TARGETS)
    message(FATAL_ERROR "Use: pgolens_add_snapshot(NAME TARGETS target... [OUTPUT file] [KIND kind] [ALL])")
  endif()
  _pgolens_check_build(pgolens_add_snapshot)
  if(NOT arg_KIND)
    set(arg_KIND all)
  endif()
  if(arg_KIND STREQUAL "cs-instr" AND (CMAKE_VERSION VERSION_LESS 3.21 OR NOT PGOLENS_USE_PLUGIN))
    message(FATAL_ERROR "pgolens_add_snapshot: KIND cs-instr needs CMake 3.21, and PGOLENS_USE_PLUGIN")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${name}.pgosnap")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(objects "")
  set(links "")
  set(extensions "[cC]|cc|cpp|CPP|cxx|c\\+\\+|cppm|[mM]|mm")
  foreach(target IN LISTS arg_TARGETS)
    _pgolens_snapshot_units(${target} ${arg_KIND})
    list(APPEND objects "$<TARGET_OBJECTS:${target}>")
    _pgolens_add_extensions(extensions ${target})
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(arg_KIND STREQUAL "cs-instr" AND type MATCHES "EXECUTABLE|SHARED|MODULE")
      string(APPEND links "$<TARGET_FILE:${target}>.link.pgosnap\n")
    endif()
  endforeach()
  # Objects of other languages, such as assembly, have no snapshot.
  set(objects "$<FILTER:${objects},INCLUDE,\\.(${extensions})\\.o(bj)?$>")

  # A list, since a command line holds only so many paths.
  set(list "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}-$<CONFIG>.units")
  file(GENERATE OUTPUT "${list}" CONTENT "$<JOIN:${objects},.pgosnap\n>.pgosnap\n${links}")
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

# The compiler's flags for a profile, by its content.
function(_pgolens_profile_flags result profile repaired)
  execute_process(COMMAND "${PGOLENS_EXECUTABLE}" report -p "${profile}" --format json --top 0
    OUTPUT_VARIABLE report ERROR_VARIABLE complaint RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "pgolens_use_profile: ${complaint}")
  endif()
  string(JSON layers GET "${report}" layers)
  string(JSON probes ERROR_VARIABLE absent GET "${report}" probes)
  set(flags "")
  if(layers MATCHES "instr\"")
    list(APPEND flags "-fprofile-use=${repaired}")
  endif()
  if(layers MATCHES "\"memprof\"")
    list(APPEND flags "-fmemory-profile-use=${repaired}")
  endif()
  if(layers MATCHES "\"(sample|probe|cs)\"")
    list(APPEND flags "-fprofile-sample-use=${repaired}")
  endif()
  if(probes)
    list(APPEND flags -fpseudo-probe-for-profiling)
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# What has to be generated before a target compiles has to be there for the repair too. This runs once all CMake
# code is read, so that nothing is missed.
function(_pgolens_generate_first target step)
  get_property(earlier TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  foreach(other IN LISTS earlier)
    get_property(type TARGET ${other} PROPERTY TYPE)
    if(type STREQUAL "UTILITY" AND NOT other STREQUAL step)
      add_dependencies(${step} ${other})
    endif()
  endforeach()
  # A rule for a file is known only in its own folder.
  get_property(folder TARGET ${target} PROPERTY BINARY_DIR)
  get_property(source_folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(own_folder TARGET ${step} PROPERTY BINARY_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources EXCLUDE REGEX "[<>]")
  foreach(source IN LISTS sources)
    if(NOT IS_ABSOLUTE "${source}" AND EXISTS "${source_folder}/${source}")
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}" NORMALIZE)
    get_source_file_property(is_generated "${source}" TARGET_DIRECTORY ${target} GENERATED)
    if(is_generated AND folder STREQUAL own_folder)
      set_property(TARGET ${step} APPEND PROPERTY PGOLENS_GENERATED "${source}")
    endif()
  endforeach()
endfunction()

function(pgolens_use_profile)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PROFILE;BASELINE;DECISIONS" "TARGETS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT arg_TARGETS OR NOT arg_PROFILE)
    message(FATAL_ERROR "Use: pgolens_use_profile(TARGETS target... PROFILE file [BASELINE git:REV|file] "
      "[DECISIONS file] [OPTIONS option...])")
  endif()
  _pgolens_check_build(pgolens_use_profile)
  cmake_path(ABSOLUTE_PATH arg_PROFILE NORMALIZE)
  set(options ${arg_OPTIONS})
  if(arg_BASELINE)
    if(NOT arg_BASELINE MATCHES "^git:")
      cmake_path(ABSOLUTE_PATH arg_BASELINE NORMALIZE)
    endif()
    list(APPEND options --baseline "${arg_BASELINE}")
  endif()
  if(arg_DECISIONS)
    cmake_path(ABSOLUTE_PATH arg_DECISIONS NORMALIZE)
    list(APPEND options --decisions "${arg_DECISIONS}")
  endif()

  list(GET arg_TARGETS 0 first)
  set(step ${first}_profile)
  set(repaired "${CMAKE_CURRENT_BINARY_DIR}/${first}.repaired.profdata")
  _pgolens_profile_flags(flags "${arg_PROFILE}" "${repaired}")
  # A profile of another kind needs other flags.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_PROFILE}")
  # Clang then names the profile in each object's dependency file. The flag also tells the targets' commands from
  # the others in the compile database.
  set(dependency "-fdepfile-entry=${repaired}")

  # The step runs in every build, since only pgolens's cache knows all that the repair depends on. The copy
  # keeps its date unless its content changes.
  add_custom_target(${step} VERBATIM
    COMMAND "${PGOLENS_EXECUTABLE}" repair "${CMAKE_BINARY_DIR}/compile_commands.json" "--only-with=${dependency}"
      -p "${arg_PROFILE}" ${options} -o "${repaired}.new"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${repaired}.new" "${repaired}"
    BYPRODUCTS "${repaired}" "${repaired}.new"
    DEPENDS "$<TARGET_PROPERTY:${step},PGOLENS_GENERATED>"
    COMMENT "Repairing the profile of ${first}")
  foreach(target IN LISTS arg_TARGETS)
    set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
    foreach(flag IN LISTS flags ITEMS "SHELL:-Xclang \"${dependency}\"")
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>:${flag}>")
    endforeach()
    add_dependencies(${target} ${step})
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
      CALL _pgolens_generate_first [==[${target}]==] [==[${step}]==])")
  endforeach()
endfunction()
