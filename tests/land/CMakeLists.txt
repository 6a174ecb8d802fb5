alight_add_test(land_camera input_video_fixtures)
alight_add_test(land_mounting alight_mission alight_test_support input_fixtures)
alight_add_test(land_log alight_mission alight_cli_harness)
alight_add_test(land_usage alight_cli_harness)
add_dependencies(test_land_log alight_program)
add_dependencies(test_land_usage alight_program)
target_compile_definitions(test_land_log PRIVATE ALIGHT_KEPT_LOG="${CMAKE_CURRENT_SOURCE_DIR}/version-1.jsonl")
target_compile_definitions(test_land_usage PRIVATE ALIGHT_DOCS="${PROJECT_SOURCE_DIR}/docs")

add_executable(rigged_land rigged_land.c)
target_link_libraries(rigged_land PRIVATE alight_cli_land)
target_link_options(rigged_land PRIVATE LINKER:--wrap=alight_model_look,--wrap=alight_model_describe)
set_target_properties(rigged_land PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
alight_runnable(rigged_land)

foreach(case advice landing person blindness early_faults stop take_off full_disk check check_plan futile pad
             endurance)
  alight_add_peer_test(land_${case} test_land.py ${run_alight_program} ${run_rigged_land} ${case})
  set_property(TEST land_${case} APPEND PROPERTY ENVIRONMENT
               LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt)
endforeach()
set_tests_properties(land_endurance PROPERTIES TIMEOUT 86400)
