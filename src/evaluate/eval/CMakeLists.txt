file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(alight_eval STATIC ${sources})
target_link_libraries(alight_eval PUBLIC alight_score alight_detector alight_dataset alight_page)
