add_library(alight_cli STATIC arguments.c console.c guide_arguments.c lens_arguments.c limit_arguments.c model_arguments.c progress.c signals.c)
target_link_libraries(alight_cli PUBLIC alight_report)

add_library(alight_cli_models STATIC scan_models.c)
target_link_libraries(alight_cli_models PUBLIC alight_cli alight_detector)
add_library(alight_cli_land STATIC land.c land_arguments.c land_output.c)
target_link_libraries(alight_cli_land PUBLIC alight_cli_models alight_mission)

# The target is not called alight, which is the library.
add_executable(alight_program detect.c detect_table.c frame_loop.c main.c scan.c scan_arguments.c scan_table.c)
set_target_properties(alight_program PROPERTIES OUTPUT_NAME alight)
target_link_libraries(alight_program PRIVATE alight_cli_land alight_cli_models)
install(TARGETS alight_program)

# Siblings have the same place relative to the program in the build tree and when installed.
set(sibling_dir lib/alight)
target_compile_definitions(alight_program PRIVATE ALIGHT_SIBLING_PREFIX="../${sibling_dir}/alight-")

# alight_add_sibling(NAME LIBRARY...) builds command_NAME, from NAME*.c, as the target alight-NAME.
function(alight_add_sibling name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}*.c)
  add_executable(alight-${name} sibling.c ${sources})
  target_compile_definitions(alight-${name} PRIVATE ALIGHT_COMMAND=${name})
  target_link_libraries(alight-${name} PRIVATE alight_cli ${ARGN})
  target_link_options(alight-${name} PRIVATE LINKER:--as-needed)
  set_target_properties(alight-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${sibling_dir})
  install(TARGETS alight-${name} DESTINATION ${sibling_dir})
  set_property(GLOBAL APPEND PROPERTY ALIGHT_SIBLINGS ${name})
endfunction()

if(ALIGHT_DATA_TOOLS)
  alight_add_sibling(synth alight_sim)
  alight_add_sibling(sweep alight_sweep)
  alight_add_sibling(fly alight_cli_models alight_fly)
  add_library(alight_cli_datasets STATIC datasets.c)
  target_link_libraries(alight_cli_datasets PUBLIC alight_cli alight_dataset)
  alight_add_sibling(convert alight_cli_datasets)
  alight_add_sibling(eval alight_cli_datasets alight_eval)
  alight_add_sibling(label alight_cli_datasets alight_label)
endif()
if(ALIGHT_TRAIN)
  alight_add_sibling(train alight_train)
  # Its own libraries lie beside it. Room kept for another path would be an empty entry, which
  # searches the current folder.
  set_target_properties(alight-train PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
endif()
