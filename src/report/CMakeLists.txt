pkg_check_modules(REPORT REQUIRED IMPORTED_TARGET GLOBAL
                  cairo fontconfig jansson libturbojpeg libavformat libavcodec libavutil libswscale)

add_library(alight_report STATIC annotate.c canvas.c marks.c movie.c outfile.c picture.c record.c
                                 report.c sites.c text.c tint.c)
target_link_libraries(alight_report PUBLIC alight_input PkgConfig::GLIB PkgConfig::REPORT)
