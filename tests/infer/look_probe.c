/* Usage: look_probe MODEL LOOK...
 *
 * Prints one line of JSON for each LOOK, which is "FILE WIDTH HEIGHT", raw RGB, and then the look's
 * region, zoom, find_large, weak_share, the camera's field of view (0 for none), k1, and down. */
#include <alight/model.h>

#include <glib.h>
#include <math.h>

enum {
    WIDTH,
    HEIGHT,
    X,
    Y,
    ACROSS,
    ALONG,
    ZOOM,
    LARGE,
    WEAK,
    FOV,
    K1,
    DOWN_X,
    DOWN_Y,
    DOWN_Z,
    NUMBERS
};

static void print_list(const char *before, const double *values, int count)
{
    g_print("%s[", before);
    for (int i = 0; i < count; i++)
        g_print(isnan(values[i]) ? "%sNaN" : "%s%.9g", i ? "," : "", values[i]);
    g_print("]");
}

static void print_view(const alight_view *view, alight_guess from_above_m)
{
    g_print("{\"objects\": [");
    for (int i = 0; i < view->object_count; i++) {
        const alight_object *object = &view->objects[i];
        const alight_detail detail = view->details[i];
        print_list(i ? "," : "",
                   (double[]){object->box.x_px, object->box.y_px, object->box.width_px,
                              object->box.height_px, object->score, object->class_index,
                              detail.centre_x_px, detail.centre_y_px, detail.slope_deg.value,
                              detail.slope_deg.sigma},
                   10);
    }
    const alight_hazard_map map = view->hazards;
    g_print("], \"hazards\": [");
    for (int i = 0; i < ALIGHT_HAZARD_KINDS * map.rows * map.columns; i++)
        g_print("%s%g", i ? "," : "", map.shares[i]);
    print_list("], \"grid\": ",
               (double[]){map.rows, map.columns, map.box.x_px, map.box.y_px, map.box.width_px,
                          map.box.height_px},
               6);
    print_list(", \"zoom\": ", &view->zoom, 1);
    print_list(", \"ground\": ", &view->ground_m_per_px.value, 1);
    print_list(", \"height\": ", (double[]){view->height_m.value, view->height_m.sigma}, 2);
    print_list(", \"from_above\": ", &from_above_m.value, 1);
    g_print("}\n");
}

static void look_once(alight_model *model, const char *request)
{
    g_auto(GStrv) words = g_strsplit(request, " ", -1);
    g_autofree char *pixels = NULL;
    if (g_strv_length(words) != 1 + NUMBERS || !g_file_get_contents(*words, &pixels, NULL, NULL))
        g_error("cannot use \"%s\"", request);
    double given[NUMBERS];
    for (int i = 0; i < NUMBERS; i++)
        given[i] = g_ascii_strtod(words[1 + i], NULL);
    const int width_px = (int)given[WIDTH], height_px = (int)given[HEIGHT];
    const alight_image image = {(uint8_t *)pixels, width_px, height_px, (size_t)3 * width_px,
                                ALIGHT_RGB8};
    alight_camera camera = alight_camera_from_fov(2 * width_px, 2 * height_px, given[FOV]);
    camera.distortion[0] = given[K1];
    const alight_look look = {.region = {given[X], given[Y], given[ACROSS], given[ALONG]},
                              .zoom = given[ZOOM],
                              .find_large = given[LARGE] > 0,
                              .weak_share = given[WEAK],
                              .camera = given[FOV] > 0 ? &camera : NULL,
                              .down = {given[DOWN_X], given[DOWN_Y], given[DOWN_Z]}};
    alight_guess from_above_m = {NAN, NAN};
    alight_error error;
    alight_view view;
    if ((look.camera && alight_model_height(model, &image, &camera, &from_above_m, &error)) ||
        alight_model_look(model, &image, &look, &view, &error))
        g_print("{\"error\": \"%s\"}\n", error.message);
    else
        print_view(&view, from_above_m);
}

int main(int argc, char **argv)
{
    const alight_model_options options = alight_model_defaults();
    alight_model *model;
    alight_error error;
    if (argc < 2 || alight_model_open(*argv[1] ? argv[1] : NULL, &options, &model, &error))
        g_error("%s", argc < 2 ? "give a model" : error.message);
    for (int i = 2; i < argc; i++)
        look_once(model, argv[i]);
    alight_model_close(model);
    return 0;
}
