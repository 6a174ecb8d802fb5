pkg_check_modules(REPORT REQUIRED IMPORTED_TARGET GLOBAL
                  cairo fontconfig jansson libturbojpeg libavformat libavcodec libavutil libswscale)

add_library(alight_outfile STATIC outfile.c text.c)
target_link_libraries(alight_outfile PUBLIC alight_input)

add_library(alight_report STATIC annotate.c canvas.c marks.c movie.c picture.c record.c
                                 report.c results.c sites.c tint.c)
target_link_libraries(alight_report PUBLIC alight_outfile PkgConfig::GLIB PkgConfig::REPORT)

# Apart from the annotated pictures, so that writing a page loads neither Cairo nor FFmpeg.
if(ALIGHT_DATA_TOOLS)
  pkg_check_modules(PAGE REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg)
  file(GLOB page_sources CONFIGURE_DEPENDS page/*.c)
  add_library(alight_page STATIC ${page_sources})
  target_link_libraries(alight_page PUBLIC alight_outfile PRIVATE alight_dataset PkgConfig::PAGE)
endif()
