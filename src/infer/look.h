/* The part of an open model that only one of ALIGHT_TASK_ALL has. Messages do not name the file. */
#ifndef ALIGHT_INFER_LOOK_H
#define ALIGHT_INFER_LOOK_H

#include "infer/cells.h"
#include "infer/finder.h"

struct looker {
    double ground_sigma;          /* KEY_SIGMA */
    int surface_class, pad_class; /* -1 if it has none */
    /* Working memory. */
    find_list finds, coarse, gathered;
    alight_detail *details;
    int detail_capacity;
    float *hazards;
    int hazard_capacity;
};

/* After finder_open. Sets model->looker. */
alight_status look_open(alight_model *model, alight_error *error);
void look_close(looker *eye); /* accepts NULL */

/* One run of the network. It lasts until the next run at the same size. */
typedef struct {
    placement place; /* of the region, at the input's top left corner */
    network_result result;
    alight_image input; /* if the network takes bytes; else it has no pixels */
} glance;

/* The zoom at which a region is seen unless another is asked for. */
double look_usual_zoom(const alight_model *model, alight_box region);

alight_status glance_take(alight_model *model, const alight_image *image, alight_box region,
                          double zoom, glance *seen, alight_error *error);

/* Whether it may hold things that are too large for the network's field of view. */
bool glance_needs_coarser(const glance *fine);
/* The same region, small enough for anything in it to be seen whole. */
alight_status glance_take_coarser(alight_model *model, const alight_image *image,
                                  const glance *fine, glance *coarse, alight_error *error);

/* Leaves the objects in `finds`, in the image's pixels and cut to the region. */
alight_status glance_finds(const glance *seen, box_limits limits, find_list *finds,
                           alight_error *error);

/* Leaves the objects in looker->finds, with the large ones of a coarser glance if asked. */
alight_status look_finds(alight_model *model, const alight_image *image, const glance *fine,
                         bool find_large, box_limits limits, alight_error *error);

/* Makes finder->objects and looker->details of looker->finds. is_spared may be NULL. */
alight_status look_publish(alight_model *model, int max_count, class_test *is_spared, int *count,
                           alight_error *error);

/* Fills in the view's ground size and height. */
void look_at_ground(const looker *eye, const glance *seen, const alight_image *image,
                    const alight_look *look, alight_view *view);

/* The calls of the other tasks, after their checks. */
alight_status look_detect(alight_model *model, const alight_image *image, class_test *is_spared,
                          int *count, alight_error *error);
alight_status look_slopes(alight_model *model, const alight_image *image, const alight_box *boxes,
                          int count, alight_guess *slopes_deg, alight_error *error);

#endif
