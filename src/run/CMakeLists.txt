pkg_check_modules(RUN REQUIRED IMPORTED_TARGET GLOBAL jansson)
add_library(alight_run STATIC parallel.c scratch.c)
target_link_libraries(alight_run PUBLIC alight_input PkgConfig::RUN)

if(NOT ALIGHT_DATA_TOOLS)
  return()
endif()
target_sources(alight_run PRIVATE claim.c ranks.c sync.c)

# It lies beside the sibling programs that load it.
find_package(MPI REQUIRED COMPONENTS C GLOBAL)
add_library(alight_mpi MODULE mpi_module.c)
target_link_libraries(alight_mpi PRIVATE alight_core MPI::MPI_C)
set_target_properties(alight_mpi PROPERTIES PREFIX "" OUTPUT_NAME mpi
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/alight)
install(TARGETS alight_mpi DESTINATION lib/alight)
add_dependencies(alight_run alight_mpi)
set_source_files_properties(ranks.c PROPERTIES COMPILE_DEFINITIONS
                            ALIGHT_MPI_MODULE="mpi${CMAKE_SHARED_MODULE_SUFFIX}")
