pkg_check_modules(STILLS REQUIRED IMPORTED_TARGET GLOBAL libjpeg libpng libtiff-4>=4.5)
pkg_check_modules(METADATA REQUIRED IMPORTED_TARGET GLOBAL libexif libxml-2.0 yaml-0.1 gmodule-no-export-2.0)
pkg_check_modules(VIDEO_INPUT REQUIRED IMPORTED_TARGET GLOBAL
                  libavformat>=59.27 libavcodec libavdevice libavutil libswscale)

file(GLOB input_sources CONFIGURE_DEPENDS *.c)
add_library(alight_input STATIC ${input_sources})
target_link_libraries(alight_input PUBLIC alight_core PkgConfig::GLIB PRIVATE PkgConfig::STILLS PkgConfig::METADATA)

# The video reader is loaded on first use. It has the same place relative to the program in the
# build tree and when installed.
set(module_dir lib/alight)
add_library(alight_video_reader MODULE video/decoder.c video/newest.c video/reader.c picture.c)
target_link_libraries(alight_video_reader PRIVATE alight_core PkgConfig::GLIB PkgConfig::VIDEO_INPUT)
set_target_properties(alight_video_reader PROPERTIES PREFIX "" OUTPUT_NAME video_reader
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_dir})
install(TARGETS alight_video_reader DESTINATION ${module_dir})
add_dependencies(alight_input alight_video_reader)
target_compile_definitions(alight_input PRIVATE
  ALIGHT_VIDEO_MODULE="../${module_dir}/video_reader${CMAKE_SHARED_MODULE_SUFFIX}"
  ALIGHT_SIM_CAMERA_MODULE="../${module_dir}/sim_camera${CMAKE_SHARED_MODULE_SUFFIX}")
