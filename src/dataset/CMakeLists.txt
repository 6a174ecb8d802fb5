add_library(alight_dataset STATIC
  coco_read.c coco_write.c coco_writer.c csv_cells.c csv_read.c csv_write.c dataset.c hazards.c names.c notes.c
  paths.c pictures.c read.c reader.c spelling.c split.c staging.c voc_read.c voc_write.c write.c xml_fields.c
  ids.c json_cursor.c mix.c mix_parts.c picture_search.c yolo_config.c yolo_layout.c yolo_read.c yolo_write.c)
target_link_libraries(alight_dataset PUBLIC alight_run PRIVATE PkgConfig::METADATA)

# Apart from the formats, so that only `alight label` loads GDAL.
pkg_check_modules(LABEL REQUIRED IMPORTED_TARGET GLOBAL gdal libexif libturbojpeg)
add_library(alight_label STATIC label/copies.c label/copy.c label/copy_jpeg.c label/datum.c label/dem.c
                                label/label.c label/offline.c label/photos.c)
target_link_libraries(alight_label PUBLIC alight_dataset PkgConfig::LABEL)
