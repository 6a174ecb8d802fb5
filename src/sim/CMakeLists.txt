find_package(embree 4 REQUIRED GLOBAL)
find_package(assimp REQUIRED GLOBAL)
pkg_check_modules(SIM REQUIRED IMPORTED_TARGET GLOBAL cairo jansson libturbojpeg>=3)

file(GLOB_RECURSE sim_sources CONFIGURE_DEPENDS *.c)
list(FILTER sim_sources EXCLUDE REGEX "/live/[^/]*$")
add_library(alight_sim STATIC ${sim_sources})
target_link_libraries(alight_sim PUBLIC alight_dataset assimp::assimp embree PkgConfig::SIM)

add_subdirectory(live)
