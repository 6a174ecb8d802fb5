file(GLOB mission_sources CONFIGURE_DEPENDS *.c)
add_library(alight_mission STATIC ${mission_sources})
target_link_libraries(alight_mission PUBLIC alight_input alight_link PkgConfig::REPORT)
set_source_files_properties(journal.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE) # fopencookie
