# The rendered flights that the benchmark's scripts run. See the Makefile here.
add_executable(bench_flight flight.c)
target_link_libraries(bench_flight PRIVATE alight_test_support alight_input)
set_target_properties(bench_flight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

if(ALIGHT_DATA_TOOLS)
  add_executable(bench_simulate simulate.c simulate_export.c)
  target_link_libraries(bench_simulate PRIVATE alight_sim)
  add_executable(bench_landing landing.c)
  target_link_libraries(bench_landing PRIVATE alight_fly)
  target_link_options(bench_landing PRIVATE
                      LINKER:--wrap=alight_pilot_sense,--wrap=alight_pilot_see,--wrap=alight_pilot_step)
  set_target_properties(bench_simulate bench_landing PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endif()

add_executable(bench_detect detect.c)
target_link_libraries(bench_detect PRIVATE alight_report)
target_include_directories(bench_detect SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
target_link_options(bench_detect PRIVATE LINKER:--wrap=OrtGetApiBase)
set_target_properties(bench_detect PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

if(ALIGHT_TRAIN)
  add_executable(bench_networks networks.c)
  target_link_libraries(bench_networks PRIVATE net_trial)
  set_target_properties(bench_networks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endif()
