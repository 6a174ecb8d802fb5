add_library(alight_cli_harness STATIC program.c survey.c)
target_link_libraries(alight_cli_harness PUBLIC alight_test_support alight_report PkgConfig::CMOCKA)
target_compile_definitions(alight_cli_harness
                           PRIVATE ALIGHT_PROGRAM="${run_alight_program}"
                                   ALIGHT_MPIEXEC="${MPIEXEC_EXECUTABLE}")

alight_add_test(report alight_cli_harness)
foreach(name usage printing out_folder)
  alight_add_test(${name} alight_cli_harness)
  add_dependencies(test_${name} alight_program)
endforeach()
target_compile_definitions(test_usage PRIVATE ALIGHT_VERSION="${PROJECT_VERSION}"
                                              ALIGHT_DOCS="${PROJECT_SOURCE_DIR}/docs")
