# Rendered flights through the public API. ALIGHT_SEED=N draws other worlds and other noise.
add_library(alight_test_tally STATIC tally.c)
target_link_libraries(alight_test_tally PUBLIC alight_test_support PkgConfig::CMOCKA)

foreach(topic truth slope height turns hazards continuity cameras refusals faults people)
  alight_add_test(scene_${topic} alight_test_tally)
  set_tests_properties(scene_${topic} PROPERTIES LABELS scenes)
endforeach()

# The same with a model that reads its answers from the truth.
add_library(alight_test_script STATIC landing.c script.c)
target_link_libraries(alight_test_script PUBLIC alight_test_tally alight_core)
target_link_options(alight_test_script INTERFACE LINKER:--wrap=alight_model_look,--wrap=alight_model_describe)

foreach(topic fusion pads clearing landing targets bystanders paths)
  alight_add_test(scene_${topic} alight_test_script)
  set_tests_properties(scene_${topic} PROPERTIES LABELS scenes)
endforeach()

alight_add_test(scene_ground)
alight_add_test(scene_doubt alight_test_tally alight_core PkgConfig::GLIB)
