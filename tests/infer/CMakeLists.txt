alight_add_test(infer_pieces)

add_executable(resize_probe resize_probe.c)
target_link_libraries(resize_probe PRIVATE alight_core PkgConfig::GLIB)
add_executable(look_probe look_probe.c)
target_link_libraries(look_probe PRIVATE alight PkgConfig::GLIB)
set_target_properties(resize_probe look_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
alight_runnable(resize_probe look_probe)

# check_detect(NAME SCRIPT ARGUMENT...) runs a script here on the program.
function(check_detect name script)
  add_test(NAME detect_${name} COMMAND "${ALIGHT_TEST_PYTHON}" -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
           ${run_alight_program} ${ARGN})
  set_tests_properties(detect_${name} PROPERTIES SKIP_RETURN_CODE 77
                       DISABLED $<NOT:$<BOOL:${ALIGHT_TEST_PYTHON}>>)
endfunction()

check_detect(layouts check_layouts.py ${run_resize_probe})
check_detect(program check_detect.py ${PROJECT_SOURCE_DIR}/docs)
check_detect(own check_own.py ${run_look_probe} ${PROJECT_SOURCE_DIR}/model/alight.onnx)
foreach(model yolox-nano yolov5n-fp16 yolov8n-int8 yolo11n-int8 yolo26n-int8)
  check_detect(${model} check_trained.py ${PROJECT_SOURCE_DIR}/../shared/data ${model})
endforeach()
