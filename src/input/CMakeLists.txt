pkg_check_modules(STILLS REQUIRED IMPORTED_TARGET GLOBAL libjpeg libpng libtiff-4>=4.5)
pkg_check_modules(METADATA REQUIRED IMPORTED_TARGET GLOBAL libexif libxml-2.0 yaml-0.1 gmodule-no-export-2.0)

file(GLOB input_sources CONFIGURE_DEPENDS *.c)
add_library(alight_input STATIC ${input_sources})
target_link_libraries(alight_input PUBLIC alight_core PkgConfig::GLIB PRIVATE PkgConfig::STILLS PkgConfig::METADATA)

# The video reader has the same place relative to the program in the build tree and when installed.
set(module_dir lib/alight)
target_compile_definitions(alight_input PRIVATE
  ALIGHT_VIDEO_MODULE="../${module_dir}/video${CMAKE_SHARED_MODULE_SUFFIX}")
