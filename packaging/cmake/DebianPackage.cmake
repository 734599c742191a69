set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pgolens authors <pgolens@example.org>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explorer and repair tool for LLVM profiles")
set(CPACK_PACKAGE_DESCRIPTION [[
pgolens shows what a compiler does with a profile, says why part of it is
lost, and wins that part back. It reads LLVM's instrumentation, sample and
MemProf profiles, and matches them to IR or to a compile database.

This package has the desktop explorer, the command line, an example, and a
CMake module that saves snapshots of the code during a build.]])
# Whatever the packager's umask is.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see: a font for graph labels, and the plug-in that draws SVG icons.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, libqt6svg6")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libclang-rt-22-dev, llvm-22, qt6-wayland")

string(TIMESTAMP package_date "%a, %d %b %Y %H:%M:%S +0000" UTC)
set(changelog "${CMAKE_CURRENT_BINARY_DIR}/changelog")
configure_file(debian/changelog.in "${changelog}" @ONLY)
execute_process(COMMAND gzip -9n INPUT_FILE "${changelog}" OUTPUT_FILE "${changelog}.gz" COMMAND_ERROR_IS_FATAL ANY)
install(FILES debian/copyright "${changelog}.gz" TYPE DOC)

include(CPack)
