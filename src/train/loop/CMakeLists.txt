find_package(ZLIB REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(alight_train STATIC ${sources})
target_link_libraries(alight_train PUBLIC alight_nets alight_tasks alight_page alight_score alight_sim
                      PRIVATE ZLIB::ZLIB)
