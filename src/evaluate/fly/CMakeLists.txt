file(GLOB fly_sources CONFIGURE_DEPENDS *.c)
add_library(alight_fly STATIC ${fly_sources})
target_link_libraries(alight_fly PUBLIC alight_page alight_report alight_score alight_sim)
