set(CMAKE_AUTOMOC ON)
pgolens_layer(views views USES core_jobs Qt6::Widgets Qt6::Svg PRECOMPILED widgets)
file(GLOB icons CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ../resources/icons/*.svg)
qt_add_resources(views resources PREFIX /pgolens BASE ../resources FILES ../resources/style.qss ${icons})
