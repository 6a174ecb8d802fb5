add_library(alight_baselines STATIC baseline.c consensus.c correlation.c features.c method.c ncc.c)
target_link_libraries(alight_baselines PUBLIC alight_input)
