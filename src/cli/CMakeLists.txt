# The target is not called alight, which is the library.
add_executable(alight_program arguments.c console.c main.c scan.c scan_arguments.c scan_table.c
                              signals.c)
set_target_properties(alight_program PROPERTIES OUTPUT_NAME alight)
target_link_libraries(alight_program PRIVATE alight_report alight_input)
install(TARGETS alight_program)
