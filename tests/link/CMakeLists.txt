# alight_add_peer_test(NAME SCRIPT ARGUMENT...) runs a script of the calling folder that can import
# pymavlink and this folder's autopilot.py and wires.py.
function(alight_add_peer_test name script)
  add_test(NAME ${name} COMMAND "${ALIGHT_TEST_PYTHON}" ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 DISABLED $<NOT:$<BOOL:${ALIGHT_TEST_PYTHON}>>
    ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR}:${ALIGHT_PYMAVLINK};PYTHONPYCACHEPREFIX=${PROJECT_BINARY_DIR}/tests/pycache")
endfunction()

alight_add_test(link_pieces alight_link)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(link_probe link_probe.c ${PROJECT_SOURCE_DIR}/src/mission/fields.c)
target_link_libraries(link_probe PRIVATE alight_link PkgConfig::JANSSON)
set_target_properties(link_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
alight_runnable(link_probe)

foreach(name control geometry settings telemetry wires)
  alight_add_peer_test(link_${name} check_${name}.py ${run_link_probe})
endforeach()
