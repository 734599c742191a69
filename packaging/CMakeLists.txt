install(TARGETS pgolens)
install(TARGETS pgolens-worker DESTINATION libexec/pgolens)

# The example has the same place, relative to the programs, in the build tree and in an installed one.
set(example "${PROJECT_SOURCE_DIR}/resources/example")
file(GLOB_RECURSE example_files CONFIGURE_DEPENDS RELATIVE "${example}" "${example}/old/*" "${example}/new/*")
foreach(file IN LISTS example_files)
  configure_file("${example}/${file}" "${PROJECT_BINARY_DIR}/share/pgolens/example/${file}" COPYONLY)
endforeach()
install(DIRECTORY "${example}/old" "${example}/new" DESTINATION share/pgolens/example)
