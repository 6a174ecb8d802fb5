/* The part of an open model that only a detector has. Messages do not name the file. */
#ifndef ALIGHT_INFER_FINDER_H
#define ALIGHT_INFER_FINDER_H

#include "infer/class_names.h"
#include "infer/layout.h"
#include "infer/model.h"
#include "infer/tiles.h"

/* The usual limit for all tiles together, and the one for classes that are spared. */
enum { FINDER_MANY_OBJECTS = 10000 };

struct box_finder {
    const detector_layout *layout;
    float anchors[LAYOUT_MAX_ANCHOR_NUMBERS];
    int anchor_count;
    class_names classes;
    box_limits limits; /* for each pass of the network */
    int stride_px;     /* the input shrinks to a multiple of this around the picture; 0: never */
    int tile_px;
    box_limits merged; /* for all tiles together */
    /* Working memory. */
    box_list boxes;
    tile_finds finds;
    alight_object *objects;
    int object_capacity;
};

/* Sets model->finder, model->steps and the rest of model->info. layout_name may be NULL. */
alight_status finder_open(alight_model *model, const char *layout_name,
                          const alight_model_options *options, alight_error *error);
void finder_close(box_finder *finder); /* accepts NULL */

/* Runs the network on the picture that was fed to it, which shows `from`. */
alight_status finder_run(alight_model *model, alight_box from, network_result *result,
                         alight_error *error);

/* A box of the network's input in the picture's pixels, cut to what the input showed. */
scored_box finder_box_in_picture(const placement *place, scored_box found);

/* Lays tiles over the image and empties finder->finds. Too many tiles are refused. */
alight_status finder_begin_tiles(box_finder *finder, const alight_image *image, int side_px,
                                 tiling *grid, alight_error *error);

/* Fills finder->objects. */
alight_status finder_name_objects(box_finder *finder, const box_list *boxes, alight_error *error);

#endif
