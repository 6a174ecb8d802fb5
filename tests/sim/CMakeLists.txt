# Each test_*.c is a test; the other sources are shared by them.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
set(helpers ${sources})
list(FILTER helpers EXCLUDE REGEX "^test_")
list(FILTER sources INCLUDE REGEX "^test_")
foreach(source ${sources})
  string(REGEX REPLACE "^test_(.*)\\.c$" "\\1" name ${source})
  alight_add_test(${name} alight_sim)
  target_sources(test_${name} PRIVATE ${helpers})
endforeach()

target_link_libraries(test_synth_program PRIVATE alight_cli_harness)
target_compile_definitions(test_synth_program PRIVATE ALIGHT_PROGRAM="$<TARGET_FILE:alight_program>"
                                                      ALIGHT_DOCS="${PROJECT_SOURCE_DIR}/docs")
add_dependencies(test_synth_program alight_program alight-synth)

# Each reference is run with the program and the shared data's folder.
set(ALIGHT_TEST_PYTHON "" CACHE FILEPATH "A Python with environment-test.yml's packages")
file(GLOB references CONFIGURE_DEPENDS ../reference/test_*.py ../reference/people*.py)
foreach(script ${references})
  cmake_path(GET script STEM name)
  add_test(NAME reference_${name} COMMAND "${ALIGHT_TEST_PYTHON}" ${script}
           $<TARGET_FILE:alight_program> ${PROJECT_SOURCE_DIR}/../shared/data)
  set_tests_properties(reference_${name} PROPERTIES SKIP_RETURN_CODE 77
                       DISABLED $<NOT:$<BOOL:${ALIGHT_TEST_PYTHON}>>)
endforeach()
