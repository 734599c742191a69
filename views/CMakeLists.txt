set(CMAKE_AUTOMOC ON)
pgolens_layer(views views USES core_workspace Qt6::Widgets Qt6::Svg Qt6::Concurrent PRECOMPILED widgets)
qt_add_resources(views resources PREFIX /pgolens BASE ../resources
  FILES ../resources/style.qss ../resources/icons/pgolens.svg)
