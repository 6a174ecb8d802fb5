pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)

# alight_add_test(NAME [LIBRARY...]) builds test_NAME.c in the calling folder.
function(alight_add_test name)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE ${ARGN} alight_core PkgConfig::CMOCKA)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE ALIGHT_SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(input)
add_subdirectory(cli)
add_subdirectory(scenes)
add_subdirectory(flights)
