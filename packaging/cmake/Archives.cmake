# A CPack configuration for each relocatable archive. Each starts from that of the Debian package.
find_file(flatbuffers_header flatbuffers/flatbuffers.h REQUIRED)

function(pgolens_archive archive component)
  configure_file(archive/CPackConfig.cmake.in "${PROJECT_BINARY_DIR}/archives/${archive}.cmake" @ONLY)
endfunction()

pgolens_archive(pgolens-cli Unspecified)
pgolens_archive(pgolens-gui ALL)
