#include "perceive/sightings.h"

#include "infer/boxes.h"
#include "infer/class_names.h"

#include <string.h>
#include <strings.h>

thing_kind thing_of_class(const char *class_name)
{
    static const struct {
        const char *name;
        thing_kind kind;
    } known[] = {{"person", THING_PERSON},
                 {"surface", THING_SURFACE},
                 {"pad", THING_PAD},
                 {"flag", THING_FLAG}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcasecmp(class_name, known[i].name) == 0)
            return known[i].kind;
    return alight_class_is_person(class_name) ? THING_PERSON : THING_OTHER;
}

void sightings_empty(sightings *seen)
{
    seen->thing_count = seen->surface_count = seen->pass_count = 0;
    seen->hazards.columns = seen->hazards.rows = 0;
    seen->height_m = (alight_guess){NAN, NAN};
}

sighting sighting_of(alight_object object, int look)
{
    return (sighting){.object = object,
                      .centre_px = box_point(object.box, 0.5, 0.5),
                      .slope_deg = {NAN, NAN},
                      .look = look,
                      .kind = thing_of_class(object.class_name)};
}

static double area_px(const sighting *found)
{
    return found->object.box.width_px * found->object.box.height_px;
}

/* A tile may show only a piece of a person, so the smaller box may lie inside the larger. */
static bool same_thing(const sighting *a, const sighting *b)
{
    if (a->look == b->look || a->kind != b->kind || a->kind == THING_OTHER)
        return false;
    const scored_box first = corners_from_box(a->object.box),
                     second = corners_from_box(b->object.box);
    return a->kind == THING_PERSON && a->weak == b->weak
               ? shared_area(&first, &second) > 0.7 * fmin(area_px(a), area_px(b))
               : scored_box_iou(&first, &second) > 0.4;
}

static bool is_better(const sighting *a, const sighting *b)
{
    if (a->weak != b->weak)
        return b->weak;
    return a->kind == THING_PERSON ? area_px(a) > area_px(b) : a->object.score > b->object.score;
}

static int rank(const sighting *found)
{
    return found->weak ? 2 : found->kind != THING_PERSON;
}

void sightings_add(sightings *seen, sighting found)
{
    const bool is_surface = found.kind == THING_SURFACE;
    sighting *list = is_surface ? seen->surfaces : seen->things;
    int *count = is_surface ? &seen->surface_count : &seen->thing_count;
    const int room = is_surface ? ALIGHT_MAX_SURFACES : ALIGHT_MAX_OBJECTS;
    for (int i = 0; i < *count; i++) {
        if (!same_thing(&list[i], &found))
            continue;
        const bool replaces = is_better(&found, &list[i]);
        /* A person keeps the larger box, which may be the less sure. */
        found.object.score = list[i].object.score = fmax(found.object.score, list[i].object.score);
        if (!replaces)
            return;
        memmove(list + i, list + i + 1, (size_t)(--*count - i) * sizeof found);
        break;
    }
    int index = *count;
    while (index > 0 && rank(&list[index - 1]) > rank(&found))
        index--;
    if (index >= room)
        return;
    *count = min_int(*count + 1, room);
    memmove(list + index + 1, list + index, (size_t)(*count - 1 - index) * sizeof found);
    list[index] = found;
}

int sightings_objects(const sightings *seen, alight_object objects[ALIGHT_MAX_OBJECTS])
{
    int count = 0;
    for (; count < seen->thing_count && !seen->things[count].weak; count++)
        objects[count] = seen->things[count].object;
    return count;
}

unsigned box_cut_sides(alight_box box, alight_box region, double margin_px)
{
    const double gaps_px[] = {box.x_px - region.x_px, box.y_px - region.y_px,
                              region.x_px + region.width_px - box.x_px - box.width_px,
                              region.y_px + region.height_px - box.y_px - box.height_px};
    unsigned sides = 0;
    for (unsigned side = 0; side < 4; side++)
        sides |= (unsigned)(gaps_px[side] < margin_px) << side;
    return sides;
}
