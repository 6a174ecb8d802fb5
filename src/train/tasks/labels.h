/* What a dataset's fields mean to training. */
#ifndef ALIGHT_TRAIN_TASKS_LABELS_H
#define ALIGHT_TRAIN_TASKS_LABELS_H

#include "train/tasks/kind.h"
#include "train/tasks/targets.h"

target_role box_role(const dataset_box *box);

/* The field centre_px, or else the middle of the box. */
vec2 box_centre_px(const dataset_box *box);

/* Refuses a box that is empty or outside its picture. index is among the picture's boxes. */
alight_status box_check(const train_task *task, int image, int index, alight_error *error);

/* These refuse a value that cannot be. */
alight_status slope_check(double slope_deg, int index, alight_error *error);
alight_status height_check(double height_m, alight_error *error);

/* In the decoded picture's pixels. */
alight_box box_in_picture(const train_task *task, int image, int index);

/* Below the horizon: 90 looks straight down. NAN if the picture has no pitch_deg. */
double camera_angle_deg(const dataset_image *image);

#endif
