# Real flights from ../shared/data. ALIGHT_ROWS=1 prints a row for each photo.
alight_add_test(flights alight_input alight_test_support PkgConfig::GLIB)
target_sources(test_flights PRIVATE ground.c replay.c table.c)
target_compile_definitions(test_flights PRIVATE ALIGHT_GROUND_LABELS="${CMAKE_CURRENT_SOURCE_DIR}")
