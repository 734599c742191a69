# Tests spend their time in the product, so they are compiled for a quick build.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# QtTest also defines macros that name each target's folder, which would rule out shared precompiled headers.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)
pgolens_precompile(tests HEADERS ${basic_headers} <QtCore> <QTest> USES Qt6::Test)
pgolens_precompile(widget_tests HEADERS ${basic_headers} <QtWidgets> <QTest> USES Qt6::Test Qt6::Widgets)

pgolens_component(test_support tests/support USES core_jobs Qt6::Test PRECOMPILED tests)
set_property(SOURCE support/Paths.cpp PROPERTY COMPILE_DEFINITIONS
  PGOLENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PGOLENS_BUILD_DIR="${PROJECT_BINARY_DIR}")

# Every NameTest.cpp is one program and one CTest test, both called NameTest.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *Test.cpp)
foreach(source IN LISTS test_sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  set_target_properties(${name} PROPERTIES AUTOMOC ON)
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} pgolens)
  if(source MATCHES "^(views|app/gui)/")
    target_link_libraries(${name} PRIVATE widget_test_support)
    target_precompile_headers(${name} REUSE_FROM precompiled_widget_tests)
  else()
    target_precompile_headers(${name} REUSE_FROM precompiled_tests)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  # Tests keep out of the user's own cache and settings.
  set(home "${CMAKE_CURRENT_BINARY_DIR}/home")
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=900000;XDG_CACHE_HOME=${home}/cache;XDG_CONFIG_HOME=${home}/${name};XDG_DATA_HOME=${home}/${name}")
endforeach()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
