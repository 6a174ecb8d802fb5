/* Ground size and height from the network's scale output. A cell gives depth / focal length. Level
 * ground at a height h lies at the depth h / dot(down, ray), for the ray that reaches z = 1. */
#include "infer/look.h"

#include "geometry/camera.h"
#include "infer/ground_scale.h"

static const double least_dip_deg = 15;   /* of a ray under the horizon, for its cell to count */
static const double most_tilt_deg = 25;   /* that the cells may show, to pass as seen from above */
static const double widest_sigma = M_LN2; /* a factor of two */
static const double nominal_fov_deg = 70; /* along the long side, to judge tilt with no camera */

typedef struct {
    const placement *place;
    alight_camera lens; /* at the image's size */
    vec3 down;
} ground_view;

static double depth_per_height(vec3 down, vec3 ray)
{
    const double drop = vec3_dot(down, ray);
    return drop >= vec3_norm(ray) * sin(least_dip_deg * RAD_PER_DEG) ? 1 / drop : NAN;
}

static double depth_of_cell(const void *context, double x_px, double y_px)
{
    const ground_view *view = context;
    const alight_box at = placement_to_picture(view->place, (alight_box){x_px, y_px, 0, 0});
    const vec2 ideal = camera_ideal_from_pixel(&view->lens, (vec2){at.x_px - 0.5, at.y_px - 0.5});
    return depth_per_height(view->down, vec2_ray(ideal));
}

static alight_guess guess_of(double value, double log_sigma)
{
    return value > 0 && isfinite(value) ? (alight_guess){value, value * log_sigma}
                                        : (alight_guess){NAN, NAN};
}

void look_at_ground(const looker *eye, const glance *seen, const alight_image *image,
                    const alight_look *look, alight_view *view)
{
    const placement *place = &seen->place;
    ground_view ground = {place,
                          .down = vec3_unit((vec3){look->down[0], look->down[1], look->down[2]})};
    double focal_px =
        max_int(image->width_px, image->height_px) / 2.0 / tan(nominal_fov_deg * RAD_PER_DEG / 2);
    if (look->camera) {
        ground.lens = camera_resized(look->camera, image->width_px, image->height_px);
        focal_px = sqrt(ground.lens.fx_px * ground.lens.fy_px);
    }
    const bool knows_down = look->camera && isfinite(vec3_norm(ground.down));
    const alight_box shown = {0, 0, place->to.width_px, place->to.height_px};
    const pooled_scale pooled = ground_scale_pool(&seen->result.outputs[CELLS_SCALE_OUTPUT], shown,
                                                  knows_down ? depth_of_cell : NULL, &ground);

    /* A trend that is left is a hillside, or a tilt that is not known. Either puts the ground below
     * at another depth than the mean of what is in view. */
    const double zoom = sqrt(place->scale_x * place->scale_y);
    const double tan_tilt = pooled.trend_per_px * zoom * focal_px;
    const double sigma =
        sqrt(square(pooled.sigma) + square(eye->ground_sigma) + square(square(tan_tilt) / 2));
    if (!(sigma <= widest_sigma) || (!knows_down && tan_tilt > tan(most_tilt_deg * RAD_PER_DEG)))
        return;
    const double m_per_px = exp(pooled.log_m_per_px) * zoom;
    const double on_axis = knows_down ? depth_per_height(ground.down, (vec3){0, 0, 1}) : 1;
    view->ground_m_per_px = guess_of(m_per_px * on_axis, sigma);
    if (look->camera)
        view->height_m = guess_of(m_per_px * focal_px, sigma);
}
