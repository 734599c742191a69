# copy_licences(FOLDER file...)
# Puts in FOLDER the terms of each Debian package that owns one of the files, and a list of those packages.
# A file that no package owns is an error, as its terms are not known.
function(copy_licences folder)
  set(packages "")
  foreach(file IN LISTS ARGN)
    file(REAL_PATH "${file}" file)
    # dpkg knows some files of /usr/lib under /lib.
    string(REGEX REPLACE "^/usr/lib/" "*/lib/" pattern "${file}")
    execute_process(COMMAND dpkg-query --search "${pattern}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX REPLACE ": .*" "" owner "${owner}")
    list(APPEND packages "${owner}")
  endforeach()
  list(REMOVE_DUPLICATES packages)

  file(MAKE_DIRECTORY "${folder}/common-licenses")
  foreach(package IN LISTS packages)
    string(REGEX REPLACE ":.*" "" name "${package}")
    file(COPY_FILE "/usr/share/doc/${name}/copyright" "${folder}/${name}.txt")
  endforeach()
  file(COPY /usr/share/common-licenses DESTINATION "${folder}")

  execute_process(COMMAND dpkg-query --show [[--showformat=${Package;-28} ${source:Package}=${source:Version}\n]]
    ${packages} OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE "${folder}/README" [[
This archive holds files of the Debian packages below. Nothing in them is changed but the path on which a library looks
for others. The terms of each package are in PACKAGE.txt. Where they refer to /usr/share/common-licenses, see the folder
common-licenses here. On Debian, "apt-get source" with the second column gets a package's source code.

]] "${sources}")
endfunction()
