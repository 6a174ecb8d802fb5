cmake_minimum_required(VERSION 3.25)
project(alight VERSION 0.1.0 LANGUAGES C DESCRIPTION "Finds where a drone can land, from one camera")

option(ALIGHT_PROGRAM "Build the alight program; libalight alone needs only libm" ${PROJECT_IS_TOP_LEVEL})
option(ALIGHT_TESTS "Build the tests" ${ALIGHT_PROGRAM})
option(ALIGHT_WERROR "Treat compiler warnings as errors" OFF)
option(ALIGHT_SANITIZE "Build with ASan and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# No contraction, so that results do not depend on which vector unit a machine has.
add_compile_options(-g -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(ALIGHT_WERROR)
  add_compile_options(-Werror)
endif()
if(ALIGHT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(ALIGHT_PROGRAM)
  find_package(PkgConfig REQUIRED)
endif()
add_subdirectory(src)
if(ALIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
