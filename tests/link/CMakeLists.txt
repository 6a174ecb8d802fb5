# alight_add_peer_test(NAME SCRIPT ARGUMENT...) runs a script of the calling folder that can import
# pymavlink and this folder's autopilot.py and wires.py.
function(alight_add_peer_test name script)
  add_test(NAME ${name} COMMAND "${ALIGHT_TEST_PYTHON}" ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 DISABLED $<NOT:$<BOOL:${ALIGHT_TEST_PYTHON}>>
    ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR}:${ALIGHT_PYMAVLINK};PYTHONPYCACHEPREFIX=${PROJECT_BINARY_DIR}/tests/pycache")
endfunction()
