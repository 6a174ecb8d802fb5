#include "script.h"

#include "image/turn.h"
#include <string.h>

static const double THRESHOLD = 0.3, LEAST_PERSON_PX = 11.5;

static void project(const trial *run, xyz point_m, double *x_px, double *y_px)
{
    const viewpoint view = optics_viewpoint(&run->pictured);
    const alight_camera *lens = &run->setup.lens;
    const xyz ray = xyz_along(point_m, view.centre_m, -1);
    const double depth = fmax(xyz_dot(ray, view.forward), 1e-3);
    *x_px = lens->cx_px + 0.5 + lens->fx_px * xyz_dot(ray, view.right) / depth;
    *y_px = lens->cy_px + 0.5 + lens->fy_px * xyz_dot(ray, view.down) / depth;
}

static bool is_person(const actor *who)
{
    return alight_class_is_person(who->class_name);
}

static xyz point_of(const actor *who, double bearing_deg, double share, double up_m)
{
    const double across_rad = remainder(bearing_deg, 90) * RAD_PER_DEG;
    const double half_m = is_person(who) ? 0.25 : who->size_m / 2;
    xyz point_m = xyz_along(who->at_m, xyz_bearing(bearing_deg + who->turn_deg),
                            share * half_m / (who->square ? cos(across_rad) : 1));
    point_m.z -= up_m;
    if (strcmp(who->class_name, "flag") == 0 && who->at_m.z < 0)
        return (xyz){who->at_m.x, point_m.y, who->at_m.z + 0.6 * (point_m.x - who->at_m.x)};
    return point_m;
}

/* Of the part in the region, so it may be empty. */
static alight_box true_box(const trial *run, const actor *who, alight_box region)
{
    const int rings = 24, step_deg = is_person(who) ? 15 : 3;
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (int ring = 0; ring <= rings; ring++)
        for (int bearing_deg = 0; bearing_deg < 360; bearing_deg += step_deg) {
            const double share = (double)ring / rings;
            double x = 0, y = 0;
            project(run,
                    is_person(who) ? point_of(who, bearing_deg, 1, 1.8 * share)
                                   : point_of(who, bearing_deg, share, 0),
                    &x, &y);
            if (x < region.x_px || y < region.y_px || x > region.x_px + region.width_px ||
                y > region.y_px + region.height_px)
                continue;
            left = fmin(left, x);
            right = fmax(right, x);
            top = fmin(top, y);
            bottom = fmax(bottom, y);
        }
    return right > left ? (alight_box){left, top, right - left, bottom - top} : (alight_box){0};
}

static alight_box on_sensor(const trial *run, const alight_image *image, alight_box box)
{
    return box_carried(box, image->width_px, image->height_px,
                       (4 - run->frame.turns_to_upright) % 4, run->setup.lens.width_px,
                       run->setup.lens.height_px);
}

static alight_box in_image(const trial *run, const alight_image *image, alight_box box)
{
    return box_carried(box, run->setup.lens.width_px, run->setup.lens.height_px,
                       run->frame.turns_to_upright, image->width_px, image->height_px);
}

static void find_actors(script *play, const alight_image *image, const alight_look *look,
                        alight_view *view)
{
    const trial *run = &play->run;
    for (const actor *who = play->actors; who < play->actors + SCRIPT_MOST; who++) {
        if (!who->class_name || who->missed ||
            who->score < THRESHOLD * (is_person(who) ? look->weak_share : 1))
            continue;
        const alight_box box =
            in_image(run, image, true_box(run, who, on_sensor(run, image, view->region)));
        if (fmax(box.width_px, box.height_px) * view->zoom < LEAST_PERSON_PX)
            continue;
        alight_box centre = {0};
        project(run, xyz_along(who->at_m, who->error_m, 1), &centre.x_px, &centre.y_px);
        centre = in_image(run, image, centre);
        play->objects[view->object_count] = (alight_object){box, who->score, 0, who->class_name};
        play->details[view->object_count++] =
            (alight_detail){centre.x_px - 0.5, centre.y_px - 0.5, who->slope_deg};
    }
}

static void find_patches(script *play, const alight_image *image, alight_view *view)
{
    const trial *run = &play->run;
    const int columns = image->width_px > image->height_px ? 40 : 30, rows = 70 - columns;
    view->hazards = (alight_hazard_map){play->shares, columns, rows, view->region};
    memset(play->shares, 0, sizeof play->shares);
    for (int row = 0; row < rows && play->patches[0].radius_m > 0; row++)
        for (int column = 0; column < columns; column++) {
            const alight_box at =
                on_sensor(run, image,
                          (alight_box){(column + 0.5) * image->width_px / columns,
                                       (row + 0.5) * image->height_px / rows, 0, 0});
            const xyz point_m = script_true_spot(play, &(alight_place){.x_px = at.x_px - 0.5,
                                                                       .y_px = at.y_px - 0.5})
                                    .point_m;
            for (const script_patch *p = play->patches; p < play->patches + SCRIPT_MOST; p++)
                if (level_gap_m(point_m, p->at_m) < p->radius_m)
                    play->shares[(p->kind * rows + row) * columns + column] = 0.9F;
        }
}

/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*, misc-use-internal-linkage): the linker's names */
const alight_model_info *__wrap_alight_model_describe(const alight_model *model);
alight_status __wrap_alight_model_look(alight_model *model, const alight_image *image,
                                       const alight_look *look, alight_view *view,
                                       alight_error *error);

const alight_model_info *__wrap_alight_model_describe(const alight_model *model)
{
    return &((const script *)model)->info;
}

alight_status __wrap_alight_model_look(alight_model *model, const alight_image *image,
                                       const alight_look *look, alight_view *view,
                                       alight_error *error)
{
    (void)error;
    script *play = (script *)model;
    const bool whole = look->region.width_px == 0;
    const double height_m = play->guess_factor * trial_true_height_m(&play->run);
    *view = (alight_view){
        .objects = play->objects,
        .details = play->details,
        .region = whole ? (alight_box){0, 0, image->width_px, image->height_px} : look->region,
        .zoom =
            whole ? fmin(sqrt(640.0 * 480 / image->width_px / image->height_px), 1) : look->zoom,
        .min_score = THRESHOLD,
        .height_m = {height_m, play->guess_share * height_m}};
    play->looks++;
    play->input_px += view->region.width_px * view->region.height_px * view->zoom * view->zoom;
    find_actors(play, image, look, view);
    if (whole)
        find_patches(play, image, view);
    return ALIGHT_OK;
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*, misc-use-internal-linkage) */

script *script_open(scene *world, trial_setup setup)
{
    return script_open_stating(world, setup, 0.8);
}

script *script_open_stating(scene *world, trial_setup setup, double people_found)
{
    static const char *const names[] = {"surface", "person", "pad", "flag"};
    script *play = calloc(1, sizeof *play);
    assert_non_null(play);
    setup.options.models[0] = (alight_model *)play;
    play->info = (alight_model_info){.task = ALIGHT_TASK_ALL,
                                     .class_names = names,
                                     .class_count = 4,
                                     .people_found = people_found,
                                     .water_found = ALIGHT_LEAST_WATER_FOUND};
    play->world = world;
    play->guess_factor = NAN;
    play->colour = calloc(setup.lens.width_px, setup.lens.height_px);
    play->run = trial_open(world, &setup);
    return play;
}

void script_close(script *play)
{
    trial_close(&play->run);
    free(play->colour);
    free(play->world);
    free(play);
}

/* Pale on dark, and only around its box. */
static void paint_pad(script *play)
{
    const alight_camera *lens = &play->run.setup.lens;
    const actor *pad = play->actors;
    const alight_box box =
        true_box(&play->run, pad, (alight_box){0, 0, lens->width_px, lens->height_px});
    const xyz along = xyz_bearing(pad->turn_deg), across = xyz_bearing(pad->turn_deg + 90);
    memset(play->colour, 60, (size_t)lens->width_px * lens->height_px);
    for (int y = (int)fmax(box.y_px - 9, 0);
         y < fmin(box.y_px + box.height_px + 9, lens->height_px); y++)
        for (int x = (int)fmax(box.x_px - 9, 0);
             x < fmin(box.x_px + box.width_px + 9, lens->width_px); x++) {
            const xyz off_m =
                xyz_along(script_true_spot(play, &(alight_place){.x_px = x, .y_px = y}).point_m,
                          pad->at_m, -1);
            const double out_m =
                pad->square ? fmax(fabs(xyz_dot(off_m, along)), fabs(xyz_dot(off_m, across)))
                            : hypot(off_m.x, off_m.y);
            play->colour[y * lens->width_px + x] = out_m < pad->size_m / 2 ? 200 : 60;
        }
}

/* Black on white. x and y are in half sizes; the answer is negative off the pad. */
static int mark_level(script_mark mark, double x, double y)
{
    const double out = hypot(x, y);
    const bool boxed = fabs(x) < 0.355 && fabs(y) < 0.475;
    const bool marks[] = {[MARK_H] = boxed && (fabs(x) > 0.185 || fabs(y) < 0.085),
                          [MARK_Z] = boxed && (fabs(y) > 0.305 || fabs(x + 0.7 * y) < 0.1),
                          [MARK_X] = boxed && fabs(fabs(x) - 0.7 * fabs(y)) < 0.1,
                          [MARK_BULLSEYE] = fabs(out - 0.4) < 0.1};
    const bool inked = fabs(out - 0.8) < 0.06 || marks[mark];
    return fmax(fabs(x), fabs(y)) > 1 ? -1 : inked ? 30 : 215;
}

static void paint_mark(script *play)
{
    trial *run = &play->run;
    const alight_camera *lens = &run->setup.lens;
    const viewpoint view = optics_viewpoint(&run->pictured);
    const actor *pad = play->actors;
    const xyz along = xyz_bearing(pad->turn_deg), across = xyz_bearing(pad->turn_deg + 90);
    const alight_box box = true_box(run, pad, (alight_box){0, 0, lens->width_px, lens->height_px});
    const int margin_px = 4 + (int)(0.1 * box.width_px);
    for (size_t y = 0; y < (size_t)lens->height_px; y++)
        memcpy(play->colour + y * lens->width_px,
               run->frame.image.pixels + y * run->frame.image.stride_bytes, lens->width_px);
    run->frame.image = run->frame.colour;
    run->frame.colour = (alight_image){0};
    for (int y = (int)fmax(box.y_px - margin_px, 0);
         y < fmin(box.y_px + box.height_px + margin_px, lens->height_px); y++)
        for (int x = (int)fmax(box.x_px - margin_px, 0);
             x < fmin(box.x_px + box.width_px + margin_px, lens->width_px); x++) {
            uint8_t *pixel = &play->colour[y * lens->width_px + x];
            int sum = 0;
            for (int k = 0; k < 4; k++) {
                const double right = (x - lens->cx_px + (k & 1 ? 0.25 : -0.25)) / lens->fx_px;
                const double down = (y - lens->cy_px + (k & 2 ? 0.25 : -0.25)) / lens->fy_px;
                const xyz ray =
                    xyz_along(xyz_along(view.forward, view.right, right), view.down, down);
                const xyz off_m = xyz_along(xyz_along(view.centre_m, pad->at_m, -1), ray,
                                            (pad->at_m.z - view.centre_m.z) / ray.z);
                const bool smudged =
                    level_gap_m(off_m, xyz_along((xyz){0}, across, 0.15)) < play->smudge_m;
                const int level =
                    smudged ? 120
                            : mark_level(play->mark, 2 * xyz_dot(off_m, along) / pad->size_m,
                                         2 * xyz_dot(off_m, across) / pad->size_m);
                sum += level < 0 ? *pixel : level + *pixel % 4; /* the remainder is noise */
            }
            *pixel = (uint8_t)(sum / 4);
        }
}

const alight_result *script_step(script *play, const trial_leg *leg)
{
    trial *run = &play->run;
    const alight_camera *lens = &run->setup.lens;
    trial_advance(run, leg);
    run->frame.colour =
        (alight_image){play->colour, lens->width_px, lens->height_px, lens->width_px, ALIGHT_GREY8};
    if (play->shows_pad)
        paint_pad(play);
    if (play->mark != MARK_NONE)
        paint_mark(play);
    if (play->shows_ground)
        run->frame.colour = (alight_image){0};
    play->looks = 0;
    play->input_px = 0;
    if (trial_scan(run) != ALIGHT_OK)
        fail_msg("a good frame was refused: %s", run->error.message);
    assert_true(run->result.has_site == (run->result.why_no_site == ALIGHT_WHY_NONE));
    assert_true(!run->result.has_site || run->result.site.cleared == !run->result.site.missing);
    return &run->result;
}

const alight_result *script_fly(script *play, trial_leg leg)
{
    for (int frame = 0; frame < leg.frames; frame++)
        script_step(play, &leg);
    return &play->run.result;
}

trace_hit script_true_spot(const script *play, const alight_place *place)
{
    return trace_pixel(play->world, &play->run.setup.lens, &play->run.pictured, place->x_px,
                       place->y_px);
}

trial_leg script_leg(double seconds, xyz move_m)
{
    return (trial_leg){.frames = (int)lround(10 * seconds), .seconds = seconds, .move_m = move_m};
}

trial_leg script_leg_to(const script *play, double seconds, xyz point_m, double height_m)
{
    const alight_pose *from = &play->run.course;
    return script_leg(seconds, (xyz){point_m.x - from->north_m, point_m.y - from->east_m,
                                     point_m.z - height_m - from->down_m});
}

xyz script_place_m(const script *play, const alight_place *place)
{
    return xyz_along((xyz){place->north_m, place->east_m, place->down_m},
                     play->run.setup.telemetry.origin_m, -1);
}
