# pgolens finds its worker and its example relative to bin/, so those places are fixed, and a build tree has them too.
install(TARGETS pgolens pgolens-gui DESTINATION bin)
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

install(FILES desktop/org.example.pgolens.desktop DESTINATION "${data}/applications")
install(FILES desktop/org.example.pgolens.metainfo.xml DESTINATION "${data}/metainfo")
install(FILES desktop/pgolens.xml DESTINATION "${data}/mime/packages")
install(FILES "${PROJECT_SOURCE_DIR}/resources/icons/pgolens.svg" DESTINATION "${data}/icons/hicolor/scalable/apps")
foreach(program IN ITEMS pgolens pgolens-gui)
  install(FILES completion/pgolens.bash DESTINATION "${data}/bash-completion/completions" RENAME ${program})
endforeach()

# Made while installing, so that a build of the two programs alone is enough to install.
set(pages "${CMAKE_CURRENT_BINARY_DIR}/man1")
install(CODE "execute_process(COMMAND [[${CMAKE_CURRENT_SOURCE_DIR}/man/generate]] [[${CMAKE_RUNTIME_OUTPUT_DIRECTORY}]]
  [[${pages}]] COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY "${pages}" TYPE MAN)

include(cmake/DebianPackage.cmake)
