include(${PROJECT_SOURCE_DIR}/cmake/mavlink.cmake)

file(GLOB link_sources CONFIGURE_DEPENDS *.c)
add_library(alight_link STATIC ${link_sources})
target_include_directories(alight_link SYSTEM PUBLIC ${mavlink_headers})
target_link_libraries(alight_link PUBLIC alight_core PkgConfig::GLIB)
