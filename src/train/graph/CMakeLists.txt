add_library(alight_graph STATIC graph.c layers.c shapes.c)
target_link_libraries(alight_graph PUBLIC alight_core PkgConfig::GLIB)

# libtorch's own CMake files want the CUDA toolkit if it has CUDA, and the bridge needs none of it.
# Not cached, so that another prefix takes effect in a folder that is configured already.
find_library(torch_library torch NO_CACHE)
if(NOT torch_library)
  message(FATAL_ERROR "libtorch was not found; add its folder to CMAKE_PREFIX_PATH, or set ALIGHT_TRAIN=OFF")
endif()
cmake_path(GET torch_library PARENT_PATH torch_dir)
find_path(torch_headers ATen/Context.h HINTS ${torch_dir}/../include NO_CMAKE_PATH NO_CACHE REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Shared, so that everything else is linked as C and sees none of libtorch's dependencies.
add_library(alight-bridge SHARED bridge.cpp)
target_include_directories(alight-bridge PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(alight-bridge SYSTEM PRIVATE ${torch_headers})
target_compile_features(alight-bridge PRIVATE cxx_std_20)
# It only passes calls on. libtorch's own inline functions are no business of the sanitizers.
target_compile_options(alight-bridge PRIVATE -O1 -g0 -fno-sanitize=all ${OpenMP_CXX_FLAGS})
target_link_options(alight-bridge PRIVATE -fno-sanitize=all ${OpenMP_CXX_FLAGS})
# The library `torch` has no code; it loads the CUDA kernels, if there are any.
target_link_libraries(alight-bridge PRIVATE -Wl,--no-as-needed ${torch_library} ${torch_dir}/libtorch_cpu.so
                      ${torch_dir}/libc10.so)
set_target_properties(alight-bridge PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/alight
                      BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS alight-bridge DESTINATION lib/alight) # beside alight-train

file(GLOB engine_sources CONFIGURE_DEPENDS *.c)
list(FILTER engine_sources EXCLUDE REGEX "/(graph|layers|shapes)\\.c$")
add_library(alight_engine STATIC ${engine_sources})
target_link_libraries(alight_engine PUBLIC alight_graph PRIVATE alight-bridge)
target_link_options(alight_engine INTERFACE LINKER:--allow-shlib-undefined)
# Like libtorch's kernels, these may round differently on another kind of processor.
set_source_files_properties(fused_norm.c winograd.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
