/* `alight land` with a model that no training changes. It takes all that is white for the pad, and
 * is trusted to find people and water. Files rig it, for as long as they exist: with `hang` it
 * hangs, with `person` it sees someone on the pad, with `no-people` it has no such class, and with
 * `no-water` it found none in validation. */
#include "cli/commands.h"
#include "cli/signals.h"
#include <alight/model.h>

#include <glib.h>
#include <math.h>

static bool is_rigged(const char *trigger)
{
    return g_file_test(trigger, G_FILE_TEST_EXISTS);
}

/* False if there is none, or the picture cuts it off. */
static bool find_white(const alight_image *image, alight_box *box)
{
    const size_t channels = image->format == ALIGHT_RGB8 ? 3 : 1;
    int left = image->width_px, top = image->height_px, right = -1, bottom = -1;
    for (int y = 0; y < image->height_px; y++)
        for (int x = 0; x < image->width_px; x++)
            if (image->pixels[(size_t)y * image->stride_bytes + (size_t)x * channels] > 215) {
                left = MIN(left, x);
                right = MAX(right, x);
                top = MIN(top, y);
                bottom = y;
            }
    const double margin_px = 0.5 + 0.013 * (right - left); /* its black edge */
    *box = (alight_box){left - margin_px, top - margin_px, right - left + 1 + 2 * margin_px,
                        bottom - top + 1 + 2 * margin_px};
    return right > left && left > 0 && top > 0 && right < image->width_px - 1 &&
           bottom < image->height_px - 1;
}

/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*, misc-use-internal-linkage): the linker's names */
__typeof__(alight_model_look) __wrap_alight_model_look;
__typeof__(alight_model_describe) __real_alight_model_describe, __wrap_alight_model_describe;

const alight_model_info *__wrap_alight_model_describe(const alight_model *model)
{
    static _Thread_local alight_model_info info;
    info = *__real_alight_model_describe(model);
    static const char *const only_pads[] = {"pad"}, *const only_people[] = {"person"};
    info.people_found = 1.0;
    info.water_found = is_rigged("no-water") ? 0.0 : 1.0;
    if (is_rigged("no-people") || is_rigged("only-people")) {
        info.class_names = is_rigged("no-people") ? only_pads : only_people;
        info.class_count = 1;
    }
    return &info;
}

alight_status __wrap_alight_model_look(G_GNUC_UNUSED alight_model *model, const alight_image *image,
                                       const alight_look *look, alight_view *view,
                                       G_GNUC_UNUSED alight_error *error)
{
    static const float no_hazards[ALIGHT_HAZARD_KINDS];
    static alight_object objects[] = {{.score = 0.9, .class_name = "pad"},
                                      {.score = 0.9, .class_name = "person"}};
    static alight_detail details[G_N_ELEMENTS(objects)];
    while (is_rigged("hang"))
        g_usleep(20000);
    const bool whole = look->region.width_px == 0;
    const alight_box region =
        whole ? (alight_box){0, 0, image->width_px, image->height_px} : look->region;
    const bool found = whole && find_white(image, &objects[0].box);
    const alight_box pad = objects[0].box;
    objects[1].box = (alight_box){pad.x_px, pad.y_px, 0.6 * pad.width_px, 0.6 * pad.height_px};
    *view = (alight_view){.objects = objects,
                          .details = details,
                          .object_count = found ? 1 + is_rigged("person") : 0,
                          .hazards = {no_hazards, 1, 1, region},
                          .region = region,
                          .zoom = whole ? 1.0 : look->zoom,
                          .min_score = 0.3,
                          .ground_m_per_px = {NAN, NAN},
                          .height_m = {NAN, NAN}};
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        const alight_box box = objects[i].box;
        details[i] = (alight_detail){.centre_x_px = box.x_px + 0.5 * box.width_px - 0.5,
                                     .centre_y_px = box.y_px + 0.5 * box.height_px - 0.5,
                                     .slope_deg = {NAN, NAN}};
    }
    return ALIGHT_OK;
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*, misc-use-internal-linkage) */

int main(G_GNUC_UNUSED int argc, char **argv)
{
    signals_catch();
    return command_land(argv + 1);
}
