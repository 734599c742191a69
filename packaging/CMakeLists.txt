install(TARGETS pgolens)
install(TARGETS pgolens-worker DESTINATION libexec/pgolens)
