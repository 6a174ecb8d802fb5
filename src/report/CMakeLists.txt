pkg_check_modules(REPORT REQUIRED IMPORTED_TARGET GLOBAL cairo fontconfig jansson libturbojpeg)
pkg_check_modules(VIDEO_OUTPUT REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)

add_library(alight_outfile STATIC outfile.c text.c)
target_link_libraries(alight_outfile PUBLIC alight_input)

add_library(alight_report STATIC annotate.c canvas.c marks.c movie.c picture.c record.c
                                 report.c results.c sites.c tint.c)
target_link_libraries(alight_report PUBLIC alight_outfile PkgConfig::GLIB PkgConfig::REPORT)

# Loaded on first use, like the video reader.
set(module_dir lib/alight)
add_library(alight_video_writer MODULE video/encoder.c)
target_link_libraries(alight_video_writer PRIVATE alight_core PkgConfig::GLIB PkgConfig::VIDEO_OUTPUT)
set_target_properties(alight_video_writer PROPERTIES PREFIX "" OUTPUT_NAME video_writer
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_dir})
install(TARGETS alight_video_writer DESTINATION ${module_dir})
add_dependencies(alight_report alight_video_writer)
set_source_files_properties(movie.c PROPERTIES COMPILE_DEFINITIONS
  ALIGHT_ENCODER_MODULE="../${module_dir}/video_writer${CMAKE_SHARED_MODULE_SUFFIX}")

# Apart from the annotated pictures, so that writing a page does not load Cairo.
if(ALIGHT_DATA_TOOLS)
  pkg_check_modules(PAGE REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg)
  file(GLOB page_sources CONFIGURE_DEPENDS page/*.c)
  add_library(alight_page STATIC ${page_sources})
  target_link_libraries(alight_page PUBLIC alight_outfile PRIVATE alight_dataset PkgConfig::PAGE)
endif()
