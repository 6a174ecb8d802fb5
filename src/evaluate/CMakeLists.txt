add_library(alight_score STATIC boxes.c figures_json.c interval.c matches.c precision.c
                                ranking.c values.c)
target_link_libraries(alight_score PUBLIC alight_run)

add_library(alight_detector STATIC detector.c)
target_link_libraries(alight_detector PUBLIC alight_core PkgConfig::GLIB)
add_subdirectory(baselines)
target_link_libraries(alight_detector PRIVATE alight_baselines)

if(ALIGHT_DATA_TOOLS)
  add_subdirectory(eval)
  add_subdirectory(fly)
  add_subdirectory(sweep)
endif()
