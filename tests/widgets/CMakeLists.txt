pgolens_layer(widget_test_support tests/widgets USES app_gui test_support)
# QtTest defines macros that name each target's folder, so the tests' precompiled header does not fit here.
set_target_properties(widget_test_support PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
add_dependencies(widget_test_support pgolens-gui)
