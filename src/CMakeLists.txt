# ONNX Runtime's builds differ in where they put the header, and not all come with a CMake package.
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_c_api.h REQUIRED
          PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
find_package(Threads REQUIRED)

# alight_core holds what flies. The program and the tests link it whole; libalight exports only
# the public API.
file(GLOB core_sources CONFIGURE_DEPENDS base/*.c geometry/*.c image/*.c infer/*.c motion/*.c perceive/*.c
     guide/*.c)
add_library(alight_core STATIC ${core_sources})
target_include_directories(alight_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(alight_core PRIVATE ALIGHT_VERSION="${PROJECT_VERSION}")
target_include_directories(alight_core SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
target_link_libraries(alight_core PUBLIC m PRIVATE ${ONNXRUNTIME_LIBRARY} Threads::Threads)

# The shipped model is built in, so that it is found wherever the library is.
set(model_dir ${PROJECT_SOURCE_DIR}/model)
set_source_files_properties(infer/builtin.c PROPERTIES
                            OBJECT_DEPENDS "${model_dir}/alight.onnx;${model_dir}/confirmer.onnx"
                            COMPILE_DEFINITIONS ALIGHT_MODEL_DIR="${model_dir}")

add_library(alight SHARED $<TARGET_OBJECTS:alight_core>)
add_library(alight::alight ALIAS alight)
target_include_directories(alight PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(alight PRIVATE m ${ONNXRUNTIME_LIBRARY} Threads::Threads)
target_link_options(alight PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(alight PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(ALIGHT_PROGRAM)
  pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0 gio-2.0)
  add_subdirectory(input)
  add_subdirectory(link)
  add_subdirectory(run)
  add_subdirectory(report)
  if(ALIGHT_DATA_TOOLS)
    add_subdirectory(dataset)
    add_subdirectory(sim)
  endif()
  add_subdirectory(evaluate)
  if(ALIGHT_TRAIN)
    add_subdirectory(train)
  endif()
  add_subdirectory(mission)
  add_subdirectory(cli)
endif()
