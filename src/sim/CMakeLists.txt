find_package(embree 4 REQUIRED GLOBAL)
find_package(MPI REQUIRED COMPONENTS C GLOBAL)
find_package(assimp REQUIRED GLOBAL)
pkg_check_modules(SIM REQUIRED IMPORTED_TARGET GLOBAL cairo jansson libturbojpeg)

file(GLOB_RECURSE sim_sources CONFIGURE_DEPENDS *.c)
add_library(alight_sim STATIC ${sim_sources})
target_link_libraries(alight_sim PUBLIC alight_dataset assimp::assimp embree PkgConfig::SIM PRIVATE MPI::MPI_C)
