/* Each side of a pad's box, with the camera, makes a plane that touches the pad. On level ground at
 * unit height that is a line, whose distance from the centre is the radius of a round pad, and
 * 1 to 1.41 half sides of a square one, by its turn. The box cannot tell which, so the picture is
 * asked: the right outline has an edge all along it. */
#include "perceive/pad_size.h"

#include "base/statistics.h"

enum { SIDES = 4, TURNS = 30, ROUND = TURNS, PROBES = 16 };

static const double least_score = 0.45;
static const double edge_reach = 0.07;   /* of the pad's half size, each way from its outline */
static const double least_contrast = 18; /* levels, summed over three channels */
static const double box_share = 0.04, box_sigma_px = 1.0, centre_share = 0.06;

/* Points are on the level plane at unit height, from the pad's centre. */
typedef struct {
    const alight_image *picture;
    const lens *optics;
    vec3 centre, u, v; /* in the camera's frame */
    unsigned cut;
    vec2 normals[SIDES];
    double distances[SIDES];
} pad_view;

typedef struct {
    double half_size, contrast;
    int sides; /* that gave the size */
} outline;

static vec3 in_camera(const pad_view *pad, vec2 point)
{
    return vec3_step(vec3_step(pad->centre, pad->u, point.x), pad->v, point.y);
}

static void find_sides(pad_view *pad, alight_box box)
{
    static const double ends[SIDES][4] = {
        {0, 0.7, 0, 0.3}, {0.3, 0, 0.7, 0}, {1, 0.3, 1, 0.7}, {0.7, 1, 0.3, 1}};
    for (int i = 0; i < SIDES; i++) {
        const vec3 plane =
            vec3_cross(vec2_ray(lens_ideal(pad->optics, box_point(box, ends[i][2], ends[i][3]))),
                       vec2_ray(lens_ideal(pad->optics, box_point(box, ends[i][0], ends[i][1]))));
        const vec2 outward = {vec3_dot(plane, pad->u), vec3_dot(plane, pad->v)};
        const double length = hypot(outward.x, outward.y);
        pad->normals[i] = vec2_scale(outward, 1.0 / length);
        pad->distances[i] = -vec3_dot(plane, pad->centre) / length;
    }
}

static vec2 turned(vec2 point, vec2 by)
{
    return (vec2){by.x * point.x - by.y * point.y, by.y * point.x + by.x * point.y};
}

/* The point of a pad of half size 1 that lies farthest along a direction. A square's side that is
 * about across it gives its middle. */
static vec2 farthest_point(int shape, vec2 turn, vec2 along)
{
    if (shape == ROUND)
        return along;
    const vec2 own = turned(along, (vec2){turn.x, -turn.y});
    return turned((vec2){fmin(fmax(20.0 * own.x, -1.0), 1.0), fmin(fmax(20.0 * own.y, -1.0), 1.0)},
                  turn);
}

static const uint8_t *pixel_at(const pad_view *pad, vec2 point)
{
    const alight_image *picture = pad->picture;
    const vec3 ray = in_camera(pad, point);
    const vec2 pixel = lens_pixel(pad->optics, vec3_project(ray));
    const double x = (pixel.x + 0.5) * picture->width_px / pad->optics->camera.width_px;
    const double y = (pixel.y + 0.5) * picture->height_px / pad->optics->camera.height_px;
    if (!(ray.z > 0.0 && x >= 0.0 && y >= 0.0 && x < picture->width_px && y < picture->height_px))
        return NULL;
    return picture->pixels + (size_t)y * picture->stride_bytes +
           (size_t)x * (picture->format == ALIGHT_RGB8 ? 3 : 1);
}

/* What three quarters of the outline that shows have at least, all the same way: a wrong outline
 * may run along both sides of a ring. */
static double edge_contrast(const pad_view *pad, const vec2 *rim, vec2 turn, double half_size)
{
    const double reach =
        fmax(edge_reach, 1.5 * pad->centre.z / (half_size * pad->optics->camera.fx_px));
    const ptrdiff_t step = pad->picture->format == ALIGHT_RGB8;
    double contrasts[PROBES] = {0};
    int count = 0, steps[PROBES][3], sums[3] = {0};
    for (int i = 0; i < PROBES; i++) {
        const vec2 point = vec2_scale(turned(rim[i], turn), half_size);
        const uint8_t *in = pixel_at(pad, vec2_scale(point, 1.0 - reach));
        const uint8_t *out = pixel_at(pad, vec2_scale(point, 1.0 + reach));
        if (!in || !out)
            continue;
        for (ptrdiff_t k = 0; k < 3; k++) {
            steps[count][k] = in[k * step] - out[k * step];
            sums[k] += steps[count][k];
        }
        count++;
    }
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            contrasts[i] += sums[k] < 0 ? -steps[i][k] : steps[i][k];
    return count >= PROBES / 3 ? quantile(contrasts, count, 0.25) : 0.0;
}

/* A side of the box touches the whole pad only if the point where it would is in the picture. */
static outline try_shape(const pad_view *pad, int shape, const vec2 *rim)
{
    const double turn_rad = 0.5 * M_PI * shape / TURNS;
    const vec2 turn = {cos(turn_rad), sin(turn_rad)};
    outline out = {0};
    for (unsigned i = 0; i < SIDES; i++) {
        const vec2 normal = pad->normals[i], touch = farthest_point(shape, turn, normal);
        const double half_size = pad->distances[i] / (touch.x * normal.x + touch.y * normal.y);
        if ((pad->cut >> i & 1U) || !(half_size > 0.0) ||
            (pad->cut && !pixel_at(pad, vec2_scale(touch, half_size))))
            continue;
        out.half_size += half_size;
        out.sides++;
    }
    out.half_size = out.sides ? out.half_size / out.sides : NAN;
    out.contrast = out.sides ? edge_contrast(pad, rim, turn, out.half_size) : 0.0;
    return out;
}

/* The middle of the sizes that the picture leaves open, and their spread as a share. */
static estimate find_half_size(const pad_view *pad, int *sides)
{
    vec2 circle[PROBES], square_rim[PROBES];
    for (int i = 0; i < PROBES; i++) {
        const double angle_rad = 2.0 * M_PI * (i + 0.5) / PROBES;
        circle[i] = (vec2){cos(angle_rad), sin(angle_rad)};
        square_rim[i] = vec2_scale(circle[i], 1.0 / fmax(fabs(circle[i].x), fabs(circle[i].y)));
    }
    outline outlines[TURNS + 1];
    double best = 0.0, low = INFINITY, high = 0.0;
    for (int shape = 0; shape <= ROUND; shape++) {
        outlines[shape] = try_shape(pad, shape, shape == ROUND ? circle : square_rim);
        best = fmax(best, outlines[shape].contrast);
    }
    *sides = SIDES;
    for (const outline *o = outlines; o <= outlines + ROUND; o++) {
        if (o->sides == 0 || (best >= least_contrast && o->contrast < 0.6 * best))
            continue;
        low = fmin(low, o->half_size);
        high = fmax(high, o->half_size);
        *sides = min_int(*sides, o->sides);
    }
    return (estimate){high > 0.0 ? sqrt(low * high) : NAN, 0.3 * log(high / low)};
}

estimate pad_size_height_m(const sightings *seen, const alight_image *picture, const lens *optics,
                           gravity level, double size_m)
{
    const sighting *surest = NULL;
    for (const sighting *s = seen->things; s < seen->things + seen->thing_count; s++)
        if (s->kind == THING_PAD &&
            s->object.score >= (surest ? surest->object.score : least_score))
            surest = s;
    const vec3 ray = vec2_ray(surest ? lens_ideal(optics, surest->centre_px) : (vec2){NAN, NAN});
    if (!surest || isnan(size_m) || !(vec3_dot(ray, level.down) > 0.2))
        return (estimate){NAN, NAN};
    const alight_box box = surest->object.box;
    const double side_px = fmax(box.width_px, box.height_px);
    pad_view pad = {.picture = picture,
                    .optics = optics,
                    .centre = vec3_scale(ray, 1.0 / vec3_dot(ray, level.down)),
                    .u = vec3_perpendicular(level.down),
                    .cut = box_cut_sides(box, camera_box(&optics->camera), 2.0 + 0.02 * side_px)};
    pad.v = vec3_cross(level.down, pad.u);
    find_sides(&pad, box);
    int sides = 0;
    const estimate half_size = find_half_size(&pad, &sides);
    const double aside = level_distance(pad.centre, (vec3){0, 0, 0}, level.down);
    const double share =
        sqrt(square(half_size.sigma) + square(box_share) +
             square(box_sigma_px / (side_px * (surest->zoom > 0.0 ? surest->zoom : 1.0))) +
             square(centre_share * (SIDES - sides) / 2.0) + square(lens_focal_sigma(optics)) +
             square(aside) * (square(2.0 * level.sigma_rad) + square(UNSEEN_SLOPE_SIGMA)) +
             square(square(level.sigma_rad)));
    const double height_m = 0.5 * size_m / half_size.value;
    return (estimate){height_m, share * height_m};
}
