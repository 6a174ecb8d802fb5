#include "perceive/close_look.h"

/* In the network's pixels. The overlap holds someone who lies. */
static const double photo_tile_px = 640, video_tile_px = 320, overlap_px = 56;
static const double most_photo_pixels = 16e6;

static const double lying_span_m = 1.7;
static const double spare = 1.1; /* the height will have changed, and the ground is not level */

static double zoom_for_people(const alight_camera *camera, double depth_m)
{
    return PERSON_LEAST_PX / PERSON_SPAN_M * depth_m / fmin(camera->fx_px, camera->fy_px);
}

static int tiles_along(double length_px, double tile_px, double zoom)
{
    const double shared_px = overlap_px / zoom;
    return (int)fmax(ceil((length_px - shared_px) / (tile_px - shared_px) - 1e-6), 1.0);
}

static tile_plan cover(alight_box region, double zoom, double tile_px)
{
    return (tile_plan){region,
                       zoom,
                       fmin(tile_px / zoom, region.width_px),
                       fmin(tile_px / zoom, region.height_px),
                       tiles_along(region.width_px, tile_px / zoom, zoom),
                       tiles_along(region.height_px, tile_px / zoom, zoom)};
}

static tile_plan plan_photo(const alight_camera *camera, double height_m, double whole_zoom,
                            double full_zoom)
{
    const double most =
        fmin(full_zoom, sqrt(most_photo_pixels / ((double)camera->width_px * camera->height_px)));
    const double needed = zoom_for_people(camera, height_m); /* NAN asks for the most */
    const double zoom = fmin(spare * needed, most);
    if (needed <= whole_zoom || zoom < spare * whole_zoom ||
        zoom * lying_span_m < needed * PERSON_SPAN_M)
        return (tile_plan){0};
    return cover(camera_box(camera), zoom, photo_tile_px);
}

/* Moved into the picture and not cut by it, so that the network's input keeps its size. */
static alight_box square_around(const alight_camera *camera, vec2 centre_px, double side_px)
{
    const double width_px = fmin(side_px, camera->width_px);
    const double height_px = fmin(side_px, camera->height_px);
    return (alight_box){fmin(fmax(centre_px.x - width_px / 2, 0), camera->width_px - width_px),
                        fmin(fmax(centre_px.y - height_px / 2, 0), camera->height_px - height_px),
                        width_px, height_px};
}

static tile_plan plan_video(const look_wish *wish, const alight_camera *camera, double whole_zoom,
                            double full_zoom)
{
    const double needed = zoom_for_people(camera, wish->site_depth_m);
    if (isnan(wish->site_px.x + needed) || spare * needed <= whole_zoom || needed > full_zoom ||
        full_zoom < spare * whole_zoom)
        return (tile_plan){0};
    const double zoom = fmin(spare * needed, full_zoom);
    const double side_px = 2.0 * wish->reach_m * camera->fx_px / wish->site_depth_m;
    tile_plan plan =
        cover(square_around(camera, wish->site_px, fmax(side_px, video_tile_px / zoom)), zoom,
              video_tile_px);
    plan.region = close_look_tile(&plan, (int)(wish->turn % (unsigned)(plan.columns * plan.rows)));
    plan.columns = plan.rows = 1;
    return plan;
}

tile_plan close_look_plan(const look_wish *wish, const alight_camera *camera, alight_guess guess_m,
                          double whole_zoom, double full_zoom)
{
    if (wish->video)
        return plan_video(wish, camera, whole_zoom, full_zoom);
    const double guessed_m = guess_m.value * exp(guess_m.sigma / guess_m.value);
    return plan_photo(camera, isnan(wish->height_m) ? guessed_m : wish->height_m, whole_zoom,
                      full_zoom);
}

alight_box close_look_tile(const tile_plan *plan, int index)
{
    const int column = index % plan->columns, row = index / plan->columns;
    const alight_box all = plan->region;
    return (alight_box){
        all.x_px + (all.width_px - plan->width_px) * column / max_int(plan->columns - 1, 1),
        all.y_px + (all.height_px - plan->height_px) * row / max_int(plan->rows - 1, 1),
        plan->width_px, plan->height_px};
}
