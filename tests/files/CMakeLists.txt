set(kept ${CMAKE_CURRENT_SOURCE_DIR}/version-1)

foreach(topic kept killed limits)
  alight_add_test(files_${topic} dataset_fixtures alight_cli_harness)
  target_compile_definitions(test_files_${topic} PRIVATE ALIGHT_KEPT="${kept}")
  add_dependencies(test_files_${topic} alight_program alight-convert alight-eval alight-fly)
endforeach()

if(ALIGHT_TRAIN)
  alight_add_test(files_trained train_toy)
  target_compile_definitions(test_files_trained PRIVATE ALIGHT_KEPT="${kept}" ALIGHT_CMAKE="${CMAKE_COMMAND}")
  add_dependencies(test_files_trained alight_program alight-eval alight-train)
endif()
