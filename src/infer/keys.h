/* The metadata of Alight's own ONNX files. Values are text; lists of numbers are separated by
 * commas. A key that is left out takes the layout's value, or else the one given here. */
#ifndef ALIGHT_INFER_KEYS_H
#define ALIGHT_INFER_KEYS_H

#define KEY_FORMAT "alight_format" /* marks a file as Alight's; a higher number is refused */
#define MODEL_FORMAT "1"
#define KEY_TASK "alight_task" /* detect, slope, height, all or confirm */

/* Preprocessing: metadata_write_preprocessing writes these. */
#define KEY_FIT "alight_fit"           /* stretch, letterbox, letterbox-down or corner */
#define KEY_FILTER "alight_filter"     /* bilinear, nearest, smooth or bicubic */
#define KEY_CHANNELS "alight_channels" /* rgb or bgr */
#define KEY_MEAN "alight_mean"         /* three levels, of 0 to 255; 0,0,0 */
#define KEY_DIVISOR "alight_divisor"   /* 255,255,255 */
#define KEY_PAD "alight_pad"           /* a level; 114 */

/* Detectors. */
#define KEY_LAYOUT "alight_layout" /* a --layout value; required */
#define KEY_NAMES "names"          /* a JSON list, or Python's repr of a list or dict */
#define KEY_SCORE "alight_score"   /* the default threshold */
#define KEY_NMS_IOU "alight_nms_iou"
#define KEY_MAX_OBJECTS "alight_max_objects"
/* Numbers for the layout's decoder. For raw YOLO heads: width,height in input pixels of each
 * anchor, finest stride first. */
#define KEY_ANCHORS "alight_anchors"
/* The share, 0 to 1, of validation's people of 12 pixels or more that it found at its threshold.
 * Left out if there were none. */
#define KEY_PEOPLE_FOUND "alight_people_found"
/* Likewise, of the cells that are mostly water. */
#define KEY_WATER_FOUND "alight_water_found"
/* The same two, of validation's real pictures alone. Only these count outside the simulator. */
#define KEY_REAL_PEOPLE_FOUND "alight_real_people_found"
#define KEY_REAL_WATER_FOUND "alight_real_water_found"

/* Task all has the detectors' keys, and KEY_SIGMA: the deviation of the log of the ground's size on
 * photos that it never saw, beyond its own estimate; 0. */

/* A confirmer gives a logit, and needs KEY_SCORE: the probability under which it doubts a person.
 * Its two keys for people hold the share of validation's that reached that. */

/* Regressors; all that apply are required. The output is in degrees, or in metres. */
#define KEY_SIGMA "alight_sigma" /* RMS error in validation: degrees, or a share of the height */
#define KEY_CROP_PADDING                                                                           \
    "alight_crop_padding" /* slope: added on each side, as a share of the box */
/* Height: the output is for a camera whose input spans this much ground for each metre of height.
 */
#define KEY_VIEW "alight_view"

#endif
