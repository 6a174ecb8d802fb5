file(GLOB sweep_sources CONFIGURE_DEPENDS *.c)
add_library(alight_sweep STATIC ${sweep_sources})
target_link_libraries(alight_sweep PUBLIC alight_detector alight_page alight_score alight_sim)
