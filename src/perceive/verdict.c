#include "perceive/verdict.h"

alight_verdict verdict_against(estimate figure, double limit)
{
    if (figure.value + INTERVAL_SIGMAS * figure.sigma <= limit)
        return ALIGHT_SAFE;
    return figure.value - INTERVAL_SIGMAS * figure.sigma > limit ? ALIGHT_UNSAFE : ALIGHT_UNKNOWN;
}

estimate verdict_slope_deg(const frame_view *view, const sheet *layer, vec3 plane,
                           double shape_sigma_rad)
{
    /* A wrong focal length stretches the scene along the view, which turns what is oblique to it.
     */
    const double oblique_rad = vec3_angle_rad(plane, (vec3){0, 0, 1});
    /* A typed field of view is often the diagonal one, and a slope must bear that. */
    const double focal_sigma =
        hypot(lens_focal_sigma(&view->optics), view->optics.camera.calibrated ? 0.0 : 0.08);
    const double focal_sigma_rad = 0.5 * sin(2.0 * oblique_rad) * focal_sigma;
    const double sigma_rad = sqrt(square(shape_sigma_rad) + square(view->world->tilt_sigma_rad) +
                                  square(layer->turn_sigma_rad) + square(focal_sigma_rad));
    const double slope_rad = vec3_angle_rad(plane, view_down_sheet(view, layer));
    return (estimate){slope_rad / RAD_PER_DEG, fmin(sigma_rad / RAD_PER_DEG, 90.0)};
}

static alight_why doubt_about(const frame_view *view, const facet *face, estimate slope_deg,
                              alight_verdict by_roughness, bool has_room)
{
    const alight_options *limits = view->limits;
    const double unit_m = view->metres_per_unit;
    if (verdict_against(slope_deg, limits->max_slope_deg) != ALIGHT_SAFE) {
        const double gravity_sigma_deg = view->world->tilt_sigma_rad / RAD_PER_DEG;
        return 2.0 * INTERVAL_SIGMAS * gravity_sigma_deg > limits->max_slope_deg
                   ? ALIGHT_WHY_GRAVITY
                   : ALIGHT_WHY_SLOPE;
    }
    if (face->likeness_percent < FIRM_LIKENESS_PERCENT)
        return ALIGHT_WHY_TEXTURE;
    if (isnan(unit_m))
        return ALIGHT_WHY_SCALE;
    if (!has_room)
        return ALIGHT_WHY_SIZE;
    /* An obstacle as wide as it is tall must fill a cell and stand clear of the noise. */
    if (fmax(face->cell_size, 4.0 * face->noise) * unit_m > limits->max_obstacle_m)
        return ALIGHT_WHY_RESOLUTION;
    return by_roughness == ALIGHT_SAFE ? ALIGHT_WHY_NONE : ALIGHT_WHY_ROUGHNESS;
}

alight_surface verdict_on_facet(const frame_view *view, const sheet *layer, const facet *face,
                                bool has_room)
{
    const double unit_m = view->metres_per_unit;
    const estimate slope_deg = verdict_slope_deg(
        view, layer, face->plane, hypot(face->fit_sigma_rad, face->motion_sigma_rad));
    const estimate roughness_m = {
        face->roughness * unit_m,
        hypot(face->roughness_sigma, face->roughness * view->world->scale_sigma) * unit_m};
    const alight_verdict by_roughness = verdict_against(roughness_m, view->limits->max_roughness_m);
    alight_surface surface = {.slope_deg = slope_deg.value,
                              .slope_sigma_deg = slope_deg.sigma,
                              .slope_from = ALIGHT_FROM_MOTION,
                              .roughness_m = roughness_m.value,
                              .roughness_sigma_m = roughness_m.sigma,
                              .verdict = ALIGHT_UNSAFE};
    if (verdict_against(slope_deg, view->limits->max_slope_deg) == ALIGHT_UNSAFE) {
        surface.why = ALIGHT_WHY_SLOPE;
    } else if (by_roughness == ALIGHT_UNSAFE) {
        surface.why = ALIGHT_WHY_ROUGHNESS;
    } else {
        surface.why = doubt_about(view, face, slope_deg, by_roughness, has_room);
        surface.verdict = surface.why == ALIGHT_WHY_NONE ? ALIGHT_SAFE : ALIGHT_UNKNOWN;
        surface.candidate = surface.why == ALIGHT_WHY_NONE ||
                            surface.why == ALIGHT_WHY_RESOLUTION ||
                            surface.why == ALIGHT_WHY_ROUGHNESS;
    }
    return surface;
}

alight_surface verdict_on_guess(const alight_options *limits, alight_box box, estimate slope_deg)
{
    const bool steep = verdict_against(slope_deg, limits->max_slope_deg) == ALIGHT_UNSAFE;
    return (alight_surface){.box = box,
                            .slope_deg = slope_deg.value,
                            .slope_sigma_deg = slope_deg.sigma,
                            .slope_from =
                                isnan(slope_deg.value) ? ALIGHT_FROM_NOTHING : ALIGHT_FROM_STILL,
                            .roughness_m = NAN,
                            .roughness_sigma_m = NAN,
                            .verdict = steep ? ALIGHT_UNSAFE : ALIGHT_UNKNOWN,
                            .why = steep ? ALIGHT_WHY_SLOPE : ALIGHT_WHY_GUESS};
}
