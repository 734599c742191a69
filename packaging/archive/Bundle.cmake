# CPack runs this on the installed tree, before it packs an archive. It adds what the programs need of this system.
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/Licences.cmake")

set(tree "${CPACK_TEMPORARY_DIRECTORY}")
# core/support/Bundle.cpp knows this place too.
set(bundle "${tree}/lib/pgolens/bundled")
# glibc works only with its own loader, and a system that has this glibc has a C++ library that is new enough.
set(left_to_system "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
find_program(PATCHELF patchelf REQUIRED)

# Unlike LD_LIBRARY_PATH, a RUNPATH reaches no program that pgolens starts. Nor does it reach the libraries of a
# library, so each file needs its own.
function(use_bundle file)
  cmake_path(GET file PARENT_PATH folder)
  file(RELATIVE_PATH way "${folder}" "${bundle}")
  execute_process(COMMAND "${PATCHELF}" --set-rpath "$ORIGIN/${way}" "${file}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# carry(FOLDER file...) copies files of the system to that folder of the bundle, and notes them in `carried`.
function(carry folder)
  file(MAKE_DIRECTORY "${bundle}/${folder}")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    cmake_path(APPEND bundle "${folder}" "${name}" OUTPUT_VARIABLE copy)
    cmake_path(NORMAL_PATH copy)
    file(COPY_FILE "${file}" "${copy}")
    if(name MATCHES "\\.so")
      use_bundle("${copy}")
    endif()
  endforeach()
  set(carried ${carried} ${ARGN} PARENT_SCOPE)
endfunction()

# Only a program names a loader. A library of ours is for a compiler to load, and must use that compiler's LLVM.
file(GLOB_RECURSE candidates "${tree}/bin/*" "${tree}/libexec/*")
set(programs "")
foreach(file IN LISTS candidates)
  execute_process(COMMAND "${PATCHELF}" --print-interpreter "${file}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0)
    list(APPEND programs "${file}")
  endif()
endforeach()

# Graphviz looks for its plugins, and for their list, in the folder "graphviz" beside its library.
file(GLOB plugin_list "${CPACK_PGOLENS_GRAPHVIZ_PLUGINS}/config*")
file(READ "${plugin_list}" entries)
cmake_path(GET plugin_list FILENAME list_name)
set(plugins "")
foreach(plugin IN ITEMS core dot_layout pango)
  if(NOT entries MATCHES "(libgvplugin_${plugin}\\.so[^ ]*) [^\n]*\n([^}\n][^\n]*\n)*}\n")
    message(FATAL_ERROR "${plugin_list} does not list Graphviz's plugin ${plugin}")
  endif()
  list(APPEND plugins "${CPACK_PGOLENS_GRAPHVIZ_PLUGINS}/${CMAKE_MATCH_1}")
  file(APPEND "${bundle}/graphviz/${list_name}" "${CMAKE_MATCH_0}")
endforeach()
carry(graphviz ${plugins})

set(fonts DejaVuSans.ttf DejaVuSans-Bold.ttf)
if(EXISTS "${tree}/bin/pgolens-gui")
  list(APPEND fonts DejaVuSansMono.ttf DejaVuSansMono-Bold.ttf)
  # None of these uses OpenGL, whose drivers are the system's and would not work with the bundle's libraries.
  # Without OpenGL, Qt's plugin for Wayland draws no title bar, so such desktops are served through Xwayland.
  foreach(plugin IN ITEMS
      iconengines/libqsvgicon imageformats/libqsvg platforminputcontexts/libcomposeplatforminputcontextplugin
      platforminputcontexts/libibusplatforminputcontextplugin platforms/libqoffscreen platforms/libqxcb)
    cmake_path(GET plugin PARENT_PATH folder)
    carry(qt/${folder} "${CPACK_PGOLENS_QT_PLUGINS}/${plugin}.so")
    list(APPEND plugins "${CPACK_PGOLENS_QT_PLUGINS}/${plugin}.so")
  endforeach()
endif()
list(TRANSFORM fonts PREPEND /usr/share/fonts/truetype/dejavu/)
carry(fonts ${fonts})
file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/fonts.conf" "${bundle}/fonts.conf")

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${plugins}
  PRE_EXCLUDE_REGEXES ${left_to_system} RESOLVED_DEPENDENCIES_VAR libraries)
carry(. ${libraries})
foreach(program IN LISTS programs)
  use_bundle("${program}")
endforeach()

file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/../../LICENSE" "${tree}/${CPACK_PGOLENS_DOCS}/LICENSE")
copy_licences("${tree}/${CPACK_PGOLENS_DOCS}/licences" ${carried} ${CPACK_PGOLENS_COMPILED_IN})
