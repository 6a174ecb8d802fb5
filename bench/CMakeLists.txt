# The rendered flights that the benchmark's scripts run. See the Makefile here.
add_executable(bench_flight flight.c)
target_link_libraries(bench_flight PRIVATE alight_test_support PkgConfig::GLIB)
set_target_properties(bench_flight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
