pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl>=7.85)
find_library(ALIGHT_PROTOBUF_C protobuf-c REQUIRED)
find_path(ALIGHT_PROTOBUF_C_HEADERS protobuf-c.h PATH_SUFFIXES protobuf-c REQUIRED)
find_program(ALIGHT_PROTOC protoc REQUIRED)
find_program(ALIGHT_PROTOC_C protoc-gen-c REQUIRED)
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib/python3*/site-packages/onnx OUTPUT_VARIABLE packages)
file(GLOB packages ${packages})
find_path(ALIGHT_ONNX_PROTO onnx.proto HINTS ${packages} PATH_SUFFIXES onnx REQUIRED)

# protobuf-c is copied out of its folders, whose other libraries would hide those of the same name
# that the rest of the program uses.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(COPY ${ALIGHT_PROTOBUF_C_HEADERS}/protobuf-c.h DESTINATION ${generated}/protobuf-c)
file(COPY ${ALIGHT_PROTOBUF_C} DESTINATION ${PROJECT_BINARY_DIR}/lib/alight FOLLOW_SYMLINK_CHAIN)
install(CODE "file(INSTALL \"${ALIGHT_PROTOBUF_C}\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/lib/alight\"
              FOLLOW_SYMLINK_CHAIN)")
cmake_path(GET ALIGHT_PROTOBUF_C FILENAME protobuf_c)

# Generated while configuring, so that the linter finds the header.
if(${ALIGHT_ONNX_PROTO}/onnx.proto IS_NEWER_THAN ${generated}/onnx.pb-c.c)
  file(WRITE ${generated}/.clang-tidy "Checks: '-*,bugprone-assert-side-effect'\n")
  execute_process(COMMAND ${ALIGHT_PROTOC} --plugin=${ALIGHT_PROTOC_C} --c_out=${generated}
                          -I${ALIGHT_ONNX_PROTO} onnx.proto COMMAND_ERROR_IS_FATAL ANY)
endif()

# The architectures, their export and their weights.
file(GLOB sources CONFIGURE_DEPENDS *.c ../export/*.c ../weights/*.c)
add_library(alight_nets STATIC ${sources} ${generated}/onnx.pb-c.c)
target_include_directories(alight_nets SYSTEM PUBLIC ${generated})
target_link_libraries(alight_nets PUBLIC alight_engine alight_input alight_score
                      PRIVATE PkgConfig::CURL ${PROJECT_BINARY_DIR}/lib/alight/${protobuf_c})
