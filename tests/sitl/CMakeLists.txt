alight_add_test(live alight_live)
target_sources(test_live PRIVATE ${PROJECT_SOURCE_DIR}/src/sim/live/module.c)

add_executable(sitl_judge judge.c)
target_link_libraries(sitl_judge PRIVATE alight_fly alight_live alight_mission)
set_target_properties(sitl_judge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# Each is skipped unless the variable of its name gives a binary.
foreach(autopilot ARDUCOPTER PX4)
  string(TOLOWER sitl_${autopilot} name)
  alight_add_peer_test(${name} fly_autopilot.py ${autopilot} $<TARGET_FILE:alight_program>
                       $<TARGET_FILE:sitl_judge>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 14400 RUN_SERIAL TRUE)
endforeach()
