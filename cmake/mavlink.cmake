# Sets mavlink_headers to a folder of MAVLink 2's official C headers: ALIGHT_MAVLINK_HEADERS, or one
# that pymavlink fills. That happens while configuring, so that the linter finds them unbuilt.
set(ALIGHT_MAVLINK_HEADERS "" CACHE PATH "Holds ardupilotmega/mavlink.h; empty generates the headers")
set(ALIGHT_PYMAVLINK ${PROJECT_SOURCE_DIR}/.deps/mavlink CACHE PATH "Holds pymavlink, if Python does not")

if(ALIGHT_MAVLINK_HEADERS)
  set(mavlink_headers ${ALIGHT_MAVLINK_HEADERS})
  if(NOT EXISTS ${mavlink_headers}/ardupilotmega/mavlink.h)
    message(FATAL_ERROR "ALIGHT_MAVLINK_HEADERS: ${mavlink_headers} has no ardupilotmega/mavlink.h")
  endif()
  return()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(python ${CMAKE_COMMAND} -E env --modify PYTHONPATH=path_list_prepend:${ALIGHT_PYMAVLINK} --
           ${Python3_EXECUTABLE} -B)
execute_process(COMMAND ${python} -c "import pymavlink as p; print(p.__version__, *p.__path__, sep=';')"
                OUTPUT_VARIABLE pymavlink OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT pymavlink)
  message(FATAL_ERROR "MAVLink's headers need pymavlink: pip install -r requirements-mavlink.txt, or "
                      "set ALIGHT_MAVLINK_HEADERS to a copy of MAVLink's c_library_v2")
endif()
list(GET pymavlink 0 pymavlink_version)
list(GET pymavlink 1 pymavlink_folder)

set(mavlink_headers ${PROJECT_BINARY_DIR}/mavlink-${pymavlink_version})
if(NOT EXISTS ${mavlink_headers})
  message(STATUS "Generating MAVLink's headers with pymavlink ${pymavlink_version}")
  execute_process(COMMAND ${python} -m pymavlink.tools.mavgen --lang C --wire-protocol 2.0 --no-validate
                          -o ${mavlink_headers}.partial ${pymavlink_folder}/dialects/v20/ardupilotmega.xml
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME ${mavlink_headers}.partial ${mavlink_headers})
endif()
