# Rendered flights with exact truth. It shares no code with the scanner, only the public header.
add_library(alight_test_support STATIC figures.c judge.c optics.c render.c scene.c texture.c trace.c
                                       trial.c)
target_include_directories(alight_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(alight_test_support PUBLIC alight_core)
# Sanitizers would stop these loops over fixed-size tiles from being vectorised.
set_source_files_properties(texture.c trace.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")
