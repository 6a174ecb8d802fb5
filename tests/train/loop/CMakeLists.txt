add_library(train_toy STATIC toy.c)
target_include_directories(train_toy PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(train_toy PUBLIC alight_cli_harness alight_nets)
target_compile_definitions(train_toy INTERFACE ALIGHT_PROGRAM="$<TARGET_FILE:alight_program>"
                                               ALIGHT_DOCS="${PROJECT_SOURCE_DIR}/docs")

alight_add_test(train_schedule alight_cli_harness alight_train)
foreach(topic usage resume ranks models overfit page)
  alight_add_test(train_${topic} train_toy)
  add_dependencies(test_train_${topic} alight_program alight-train)
endforeach()
target_link_libraries(test_train_page PRIVATE alight_browser)
set_tests_properties(train_page PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: install Chromium")
