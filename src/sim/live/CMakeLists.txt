add_library(alight_live STATIC address.c listener.c pace.c placement.c track.c truth.c)
target_link_libraries(alight_live PUBLIC alight_link alight_sim)

# `alight land` loads it for --video sim:WORLD.
add_library(alight_sim_camera MODULE module.c)
target_link_libraries(alight_sim_camera PRIVATE alight_live)
set_target_properties(alight_sim_camera PROPERTIES PREFIX "" OUTPUT_NAME sim_camera
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/alight)
install(TARGETS alight_sim_camera DESTINATION lib/alight)
