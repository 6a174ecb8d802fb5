pkg_check_modules(SCORE REQUIRED IMPORTED_TARGET GLOBAL jansson)
add_library(alight_score STATIC boxes.c figures_json.c interval.c matches.c parallel.c precision.c ranking.c
                                values.c)
target_link_libraries(alight_score PUBLIC alight_core PkgConfig::GLIB PkgConfig::SCORE)
