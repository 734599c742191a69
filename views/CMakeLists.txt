set(CMAKE_AUTOMOC ON)

# What the views share. Each folder may include only those before it.
set(shared theme text background explorer sources models widgets shell)
set(below core_jobs Qt6::Widgets Qt6::Svg)
foreach(folder IN LISTS shared)
  pgolens_component(views_${folder} views/${folder} USES ${below} PRECOMPILED widgets)
  set(below views_${folder})
endforeach()

list(JOIN shared "|" shared_pattern)
pgolens_component(views views USES ${below} EXCLUDE "/views/(${shared_pattern})/[^/]*$" PRECOMPILED widgets)
file(GLOB icons CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ../resources/icons/*.svg)
qt_add_resources(views resources PREFIX /pgolens BASE ../resources FILES ../resources/style.qss ${icons})
