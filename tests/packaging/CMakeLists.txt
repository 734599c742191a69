add_dependencies(InstallTest pgolens-gui)
