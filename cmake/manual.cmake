# Man pages and shell completion for the commands that are built, written from their --help.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
get_property(siblings GLOBAL PROPERTY ALIGHT_SIBLINGS)
list(TRANSFORM siblings PREPEND alight- OUTPUT_VARIABLE sibling_targets)
string(JOIN , commands scan detect land ${siblings})

set(manual ${PROJECT_BINARY_DIR}/share)
add_custom_command(OUTPUT ${manual}/man/man1/alight.1
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${manual}
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/manual.py ${manual} ${commands}
                           ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:alight_program>
                   DEPENDS ${CMAKE_CURRENT_LIST_DIR}/manual.py alight_program ${sibling_targets} VERBATIM)
add_custom_target(alight_manual ALL DEPENDS ${manual}/man/man1/alight.1)
install(DIRECTORY ${manual}/man/ TYPE MAN)
install(DIRECTORY ${manual}/bash-completion ${manual}/fish ${manual}/zsh TYPE DATA)
