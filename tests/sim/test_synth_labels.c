/* Labels against the scene's triangles, projected here without the renderer's camera code. */
#include "sim/scene/parts.h"
#include "sim/synth/frames.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    vec2 at; /* the picture's corner is 0, 0 */
    vec3 eye;
} sighting;

/* OpenCV's model, seen from where the camera is when the point's own row is exposed. */
static sighting project(const sim_shot *shot, vec3 point)
{
    const alight_camera *lens = &shot->camera;
    const double *k = lens->distortion, rate = vec3_norm(shot->spin_radps);
    const vec3 axis = vec3_scale(shot->spin_radps, 1 / (rate + 1e-30));
    sighting seen = {.at.y = 0.5 * lens->height_px};
    for (int round = shot->sensor.readout_s > 0 ? 4 : 1; round > 0; round--) {
        const double time_s =
            (CLAMP(seen.at.y / lens->height_px, 0, 1) - 0.5) * shot->sensor.readout_s;
        seen.eye = vec3_step(shot->world_from_camera.translation, shot->velocity_mps, time_s);
        const vec3 sight = vec3_sub(point, seen.eye);
        const double c = cos(-rate * time_s), s = sin(-rate * time_s);
        const vec3 unturned = vec3_step(vec3_step(vec3_scale(sight, c), vec3_cross(axis, sight), s),
                                        axis, (1 - c) * vec3_dot(axis, sight));
        const vec3 p = mat3_apply(mat3_transpose(shot->world_from_camera.rotation), unturned);
        const double x = p.x / p.z, y = p.y / p.z, r2 = x * x + y * y,
                     gain = 1 + k[0] * r2 + k[1] * r2 * r2;
        seen.at.x = lens->fx_px * (x * gain + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x)) +
                    lens->cx_px + 0.5;
        seen.at.y = lens->fy_px * (y * gain + 2 * k[3] * x * y + k[2] * (r2 + 2 * y * y)) +
                    lens->cy_px + 0.5;
    }
    return seen;
}

typedef struct {
    double left, top, right, bottom, least_deg, most_deg;
} extent;

static bool is_in_view(const synth_frame *frame, vec3 point)
{
    const sighting seen = project(&frame->shot, point);
    const vec3 sight = vec3_sub(point, seen.eye);
    return seen.at.x > 0 && seen.at.y > 0 && seen.at.x < frame->film->width_px &&
           seen.at.y < frame->film->height_px &&
           scene_cast(frame->scene, seen.eye, vec3_unit(sight)).distance_m >
               vec3_norm(sight) - 1e-3;
}

/* Takes in points along a triangle's sides. One shows if a pixel's length of the side does, which
 * leaves out glimpses between leaves that no picture holds. */
static void add_sides(const synth_frame *frame, const vec3 corners[3], extent *shown, extent *whole)
{
    enum { STEPS = 12 };
    const vec3 normal =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    if (vec3_norm(normal) < 1e-6)
        return;
    const double slope_deg = acos(fabs(vec3_unit(normal).z)) / RAD_PER_DEG;
    whole->least_deg = fmin(whole->least_deg, slope_deg);
    whole->most_deg = fmax(whole->most_deg, slope_deg);
    double length_px = 0;
    for (int i = 0; i < 3 * STEPS; i += length_px > 3 ? 1 : STEPS) {
        const vec3 from = corners[i / STEPS], to = corners[(i / STEPS + 1) % 3];
        const vec3 side = vec3_sub(to, from);
        const double share = (double)(i % STEPS) / STEPS;
        if (share == 0)
            length_px = vec2_distance(project(&frame->shot, from).at, project(&frame->shot, to).at);
        const sighting seen = project(&frame->shot, vec3_step(from, side, share));
        bool shows = true;
        for (int k = -2; k <= 2 && shows; k++)
            shows = is_in_view(
                frame, vec3_step(from, side, CLAMP(share + 0.25 * k / (length_px + 1e-9), 0, 1)));
        for (int k = 0; k <= shows; k++) {
            extent *grown = k ? shown : whole;
            grown->left = fmin(grown->left, seen.at.x);
            grown->top = fmin(grown->top, seen.at.y);
            grown->right = fmax(grown->right, seen.at.x);
            grown->bottom = fmax(grown->bottom, seen.at.y);
        }
    }
}

static void find_extents(const synth_frame *frame, int object, extent *shown, extent *whole)
{
    *shown = *whole = (extent){INFINITY, INFINITY, -INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (guint p = 0; p < frame->scene->placements->len; p++) {
        const scene_placement *placement = scene_placement_at(frame->scene, p);
        const scene_model_data *model = scene_model_at(frame->scene, placement->model);
        if (!model->names_objects && placement->object != object)
            continue;
        for (guint f = 0; f < model->mesh->faces->len; f++) {
            const mesh_face *face = mesh_face_at(model->mesh, f);
            if (object_of_face(placement, face) != object)
                continue;
            vec3 corners[3];
            for (int k = 0; k < 3; k++)
                corners[k] = placement_apply(placement, mesh_corner(model->mesh, face, k));
            add_sides(frame, corners, shown, whole);
        }
    }
}

/* How far a reaches out of b. */
static double overhang_px(extent a, extent b)
{
    return fmax(fmax(b.left - a.left, b.top - a.top), fmax(a.right - b.right, a.bottom - b.bottom));
}

typedef struct {
    int boxes, exact_boxes, slopes;
    double worst_px, worst_deg;
} agreement;

/* A box holds all of the outline that shows, and nothing outside the whole outline. Where nothing
 * is hidden, those are the same. */
static void compare(const synth_frame *frame, const seen_object *object, agreement *sum)
{
    extent shown, whole;
    find_extents(frame, object->instance, &shown, &whole);
    const alight_box *box = &object->box;
    const extent labelled = {box->x_px, box->y_px, box->x_px + box->width_px,
                             .bottom = box->y_px + box->height_px};
    sum->boxes++;
    sum->exact_boxes += overhang_px(whole, shown) < 0.25;
    sum->worst_px =
        fmax(sum->worst_px, fmax(overhang_px(shown, labelled), overhang_px(labelled, whole)));
    if (object->label->kind == CLASS_SURFACE) {
        sum->slopes += whole.most_deg - whole.least_deg < 0.005;
        sum->worst_deg = fmax(sum->worst_deg, fmax(whole.least_deg - object->slope_deg,
                                                   object->slope_deg - whole.most_deg));
    }
    if (object->label->has_centre)
        assert_true(vec2_distance(project(&frame->shot, object->label->centre).at,
                                  object->centre_px) < 0.01);
}

static agreement check_recipe(const char *recipe, const char *world, int frames)
{
    synth_options options = synth_defaults();
    options.recipe = recipe;
    options.world = world;
    options.width_px = 322;
    options.height_px = 241;
    options.quality = QUALITY_DRAFT;
    synth_source *source = synth_open(&options, NULL);
    assert_non_null(source);
    synth_worker *worker = synth_worker_new(source);
    agreement sum = {0};
    for (long index = 0; index < frames; index++) {
        synth_frame frame;
        assert_int_equal(synth_stage(worker, index, &frame, NULL), ALIGHT_OK);
        if (index % 2) { /* the rolling shutter then moves the last row by about 5 pixels */
            frame.shot.sensor.readout_s = 0.03;
            frame.shot.spin_radps = (vec3){0.9, -0.6, 0.8};
            frame.shot.velocity_mps = (vec3){-6, 8, 1};
        }
        assert_int_equal(synth_render(worker, &frame, NULL), ALIGHT_OK);
        for (int i = 0; i < frame.object_count; i++)
            compare(&frame, &frame.objects[i], &sum);
    }
    synth_worker_free(worker);
    synth_close(source);
    print_message("%s: %d boxes (%d unhidden) within %.2f px, %d slopes within %.4f degrees\n",
                  recipe, sum.boxes, sum.exact_boxes, sum.worst_px, sum.slopes, sum.worst_deg);
    assert_true(sum.worst_px <= 1);
    assert_true(sum.worst_deg <= 0.01);
    return sum;
}

static void roofs_agree(void **state)
{
    (void)state;
    const agreement sum = check_recipe("roofs", NULL, 32);
    assert_true(sum.exact_boxes >= 20 && sum.slopes >= 50);
}

static void slabs_agree(void **state)
{
    (void)state;
    const agreement sum = check_recipe("slabs", "desert", 6);
    assert_true(sum.exact_boxes >= 5 && sum.slopes >= 5);
}

static void people_and_pads_agree(void **state)
{
    (void)state;
    assert_true(check_recipe("people", "desert", 3).exact_boxes >= 1);
    assert_true(check_recipe("pads", "desert", 10).exact_boxes >= 1);
    assert_true(check_recipe("mixed", "desert", 2).exact_boxes >= 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(roofs_agree), cmocka_unit_test(slabs_agree),
                                       cmocka_unit_test(people_and_pads_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
