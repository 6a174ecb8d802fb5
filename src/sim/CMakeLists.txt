find_package(embree 4 REQUIRED GLOBAL)
find_package(assimp REQUIRED GLOBAL)
find_package(MPI REQUIRED COMPONENTS C GLOBAL)
pkg_check_modules(SIM REQUIRED IMPORTED_TARGET GLOBAL cairo jansson libturbojpeg>=3)

file(GLOB_RECURSE sim_sources CONFIGURE_DEPENDS *.c)
list(FILTER sim_sources EXCLUDE REGEX "/mpi_module\\.c$|/live/[^/]*$")
add_library(alight_sim STATIC ${sim_sources})
target_link_libraries(alight_sim PUBLIC alight_dataset assimp::assimp embree PkgConfig::SIM)

# It lies beside the sibling programs that load it.
add_library(alight_mpi MODULE synth/mpi_module.c)
target_link_libraries(alight_mpi PRIVATE alight_core MPI::MPI_C)
set_target_properties(alight_mpi PROPERTIES PREFIX "" OUTPUT_NAME mpi
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/alight)
install(TARGETS alight_mpi DESTINATION lib/alight)
add_dependencies(alight_sim alight_mpi)
set_source_files_properties(synth/ranks.c PROPERTIES COMPILE_DEFINITIONS
                            ALIGHT_MPI_MODULE="mpi${CMAKE_SHARED_MODULE_SUFFIX}")

add_subdirectory(live)
