add_library(alight_browser STATIC browser.c devtools.c)
target_include_directories(alight_browser PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(alight_browser PUBLIC PkgConfig::GLIB PkgConfig::RUN PkgConfig::CMOCKA)

foreach(name page_files page_browser)
  alight_add_test(${name} alight_page alight_browser alight_cli_harness)
endforeach()
set_tests_properties(page_browser PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: install Chromium")
