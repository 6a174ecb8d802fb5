alight_add_test(engine alight_engine)

add_library(net_trial STATIC net_trial.c)
target_include_directories(net_trial PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(net_trial PUBLIC alight_nets)
foreach(topic export)
  alight_add_test(${topic} net_trial input_fixtures)
endforeach()
