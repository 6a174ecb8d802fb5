find_package(ZLIB REQUIRED)
add_library(alight_tasks STATIC
  all.c all_assign.c all_ground.c all_loss.c all_samples.c all_score.c tile.c wear.c
  ciou.c confirm.c detect.c detect_samples.c detect_score.c height.c labels.c paint.c pictures.c regress.c slope.c
  ssd_loss.c studied.c task.c yolo_assign.c yolo_loss.c)
target_link_libraries(alight_tasks PUBLIC alight_dataset alight_nets alight_score alight_sim PRIVATE ZLIB::ZLIB)
