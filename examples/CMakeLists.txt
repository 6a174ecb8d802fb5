# Part of Alight's build, and also a project of its own that uses libalight: an installed one, or with
# -DALIGHT_GIT_URL=URL one that it fetches and builds.
cmake_minimum_required(VERSION 3.25)
project(alight_examples LANGUAGES C)
if(ALIGHT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(alight GIT_REPOSITORY ${ALIGHT_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(alight)
elseif(NOT TARGET alight::alight)
  find_package(alight REQUIRED)
endif()

add_executable(fly_over fly_over.c)
target_link_libraries(fly_over PRIVATE alight::alight m)
set_target_properties(fly_over PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_test(NAME example COMMAND fly_over)
