pkg_check_modules(DATASET REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_library(alight_dataset STATIC coco_writer.c dataset.c spelling.c)
target_link_libraries(alight_dataset PUBLIC alight_input PkgConfig::DATASET PRIVATE PkgConfig::METADATA)
