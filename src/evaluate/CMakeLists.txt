pkg_check_modules(SCORE REQUIRED IMPORTED_TARGET GLOBAL jansson)
add_library(alight_score STATIC boxes.c figures_json.c interval.c matches.c parallel.c
                                precision.c ranking.c scratch.c values.c)
target_link_libraries(alight_score PUBLIC alight_core PkgConfig::GLIB PkgConfig::SCORE)

add_library(alight_detector STATIC detector.c)
target_link_libraries(alight_detector PUBLIC alight_core PkgConfig::GLIB)
add_subdirectory(baselines)
target_link_libraries(alight_detector PRIVATE alight_baselines)

if(ALIGHT_DATA_TOOLS)
  add_subdirectory(eval)
  add_subdirectory(fly)
  add_subdirectory(sweep)
endif()
