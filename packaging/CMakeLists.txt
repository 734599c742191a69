# pgolens finds its worker and its example relative to bin/, so those places are fixed, and a build tree has them too.
install(TARGETS pgolens DESTINATION bin)
install(TARGETS pgolens-worker pgolens-rustc DESTINATION libexec/pgolens)

set(example "${PROJECT_SOURCE_DIR}/resources/example")
file(GLOB_RECURSE example_files CONFIGURE_DEPENDS RELATIVE "${example}" "${example}/old/*" "${example}/new/*")
foreach(file IN LISTS example_files)
  configure_file("${example}/${file}" "${PROJECT_BINARY_DIR}/share/pgolens/example/${file}" COPYONLY)
endforeach()

set(data "${CMAKE_INSTALL_DATADIR}")
install(DIRECTORY "${example}/old" "${example}/new" DESTINATION share/pgolens/example)
install(FILES cmake/pgolensConfig.cmake DESTINATION share/cmake/pgolens)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" TYPE DOC OPTIONAL)

# Made while installing, so that a build of the two programs alone is enough to install.
foreach(folder IN ITEMS man completion)
  install(CODE "execute_process(COMMAND [[${CMAKE_CURRENT_SOURCE_DIR}/${folder}/generate]]
    [[${CMAKE_RUNTIME_OUTPUT_DIRECTORY}]] [[${CMAKE_CURRENT_BINARY_DIR}/${folder}]] COMMAND_ERROR_IS_FATAL ANY)"
    ALL_COMPONENTS)
endforeach()

function(pgolens_install_help program)
  set(made "${CMAKE_CURRENT_BINARY_DIR}")
  install(FILES "${made}/man/${program}.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES completion/pgolens.bash DESTINATION "${data}/bash-completion/completions" RENAME ${program})
  install(FILES "${made}/completion/_${program}" DESTINATION "${data}/zsh/vendor-completions")
  install(FILES "${made}/completion/${program}.fish" DESTINATION "${data}/fish/vendor_completions.d")
endfunction()
pgolens_install_help(pgolens)

# What the archive of the command line leaves out.
block()
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME window)
  install(TARGETS pgolens-gui DESTINATION bin)
  install(FILES desktop/org.example.pgolens.desktop DESTINATION "${data}/applications")
  install(FILES desktop/org.example.pgolens.metainfo.xml DESTINATION "${data}/metainfo")
  install(FILES desktop/pgolens.xml DESTINATION "${data}/mime/packages")
  install(FILES "${PROJECT_SOURCE_DIR}/resources/icons/pgolens.svg" DESTINATION "${data}/icons/hicolor/scalable/apps")
  pgolens_install_help(pgolens-gui)
endblock()

include(cmake/DebianPackage.cmake)
include(cmake/Archives.cmake)
