alight_add_test(commands dataset_fixtures alight_cli_harness)
target_compile_definitions(test_commands PRIVATE ALIGHT_KEPT_LOG="${PROJECT_SOURCE_DIR}/tests/land/version-1.jsonl"
                                                 ALIGHT_TRAIN=$<BOOL:${ALIGHT_TRAIN}> ALIGHT_VERSION="${PROJECT_VERSION}")
get_property(siblings GLOBAL PROPERTY ALIGHT_SIBLINGS)
list(TRANSFORM siblings PREPEND alight-)
add_dependencies(test_commands alight_program ${siblings})
