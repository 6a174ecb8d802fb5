# Rendered flights through the public API. ALIGHT_SEED=N draws other worlds and other noise.
add_library(alight_test_tally STATIC tally.c)
target_link_libraries(alight_test_tally PUBLIC alight_test_support PkgConfig::CMOCKA)

foreach(topic truth slope height turns hazards continuity cameras refusals faults people)
  alight_add_test(scene_${topic} alight_test_tally)
  set_tests_properties(scene_${topic} PROPERTIES LABELS scenes)
endforeach()
