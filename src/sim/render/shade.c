#include "sim/render/shade.h"

#include "sim/render/layers.h"
#include "sim/scene/parts.h"

typedef struct {
    const sim_scene *scene;
    const ray_packet *rays;
    hit_packet *hits;
    surface_packet surface;
    lanes3 normal;  /* with the bumps */
    lanes3 diffuse; /* the light that arrives */
    lanes3 glints;  /* the light that leaves by reflection, before a metal tints it */
    bool glossy;
} shading;

static float reflectance(const surface_packet *surface, int i)
{
    return mix(0.04F * min_float(4 * surface->gloss[i], 1), 1, surface->metal[i]);
}

/* The GGX distribution (Walter and others, 2007) with Kelemen and Szirmay-Kalos's visibility. */
static void add_glints(shading *state, const lanes3 *to_light, const float weight[LANES],
                       float3 light)
{
    EACH_LANE {
        const float3 half = f3_step(lane(to_light, i), lane(&state->rays->direction, i), -1);
        const float half2 = f3_dot(half, half) + 0.05F;
        const float cosine = f3_dot(f3_unit(half), lane(&state->normal, i));
        const float rough = 1 - 0.88F * state->surface.gloss[i],
                    width2 = rough * rough * rough * rough;
        const float spread = min_float(cosine * cosine, 1) * (width2 - 1) + 1;
        const float peak = reflectance(&state->surface, i) * width2 / (spread * spread * half2);
        set_lane(&state->glints, i,
                 f3_step(lane(&state->glints, i), light, weight[i] * min_float(peak, 3)));
    }
}

/* Turns a light's strength at each hit into its weight there, shadows aside. */
static void face_light(const shading *state, const lanes3 *to_light, float weight[LANES])
{
    const hit_packet *hits = state->hits;
    EACH_LANE {
        const float cosine = f3_dot(lane(&state->normal, i), lane(to_light, i));
        const bool behind = f3_dot(lane(&hits->face_normal, i), lane(to_light, i)) < 0;
        const float through = state->surface.translucency[i] * fabsf(cosine);
        const float front = behind ? 0 : cosine;
        weight[i] *= hits->material[i] < 0 ? 0 : max_float(front, through);
    }
}

static void add_light(shading *state, const lanes3 *to_light, const float weight[LANES],
                      float3 light)
{
    EACH_LANE
        set_lane(&state->diffuse, i, f3_step(lane(&state->diffuse, i), light, weight[i]));
    if (state->glossy)
        add_glints(state, to_light, weight, light);
}

static void mark_shadows(hit_packet *hits, const float unshadowed[LANES], const float weight[LANES])
{
    EACH_LANE
        hits->facet[i] += weight[i] < unshadowed[i] ? 0x51ed270bU : 0;
}

/* Each round gives each lane another point of the sun. */
static void trace_sun(const shading *state, const sky_model *sky, int round,
                      const float unshadowed[LANES], float weight[LANES])
{
    lanes3 to_sun;
    _Alignas(64) float reach_m[LANES];
    EACH_LANE {
        set_lane(&to_sun, i, sky_disc_point(sky, i + round));
        reach_m[i] = INFINITY;
        weight[i] = unshadowed[i];
    }
    hits_shadow(state->scene, state->hits, &to_sun, reach_m, weight);
}

static int count_changes(const float a[LANES], const float b[LANES])
{
    int count = 0;
    EACH_LANE
        count += a[i] != b[i];
    return count;
}

/* One shadow ray is enough but for a packet on a shadow's edge, where a second tells a sharp edge,
 * which is left to anti-aliasing, from a wide penumbra, which takes more. */
static void add_sun(shading *state, const sky_model *sky)
{
    enum { PENUMBRA_ROUNDS = 7, PENUMBRA_LANES = 4 };
    lanes3 to_sun;
    _Alignas(64) float unshadowed[LANES], weight[LANES], again[LANES];
    EACH_LANE {
        set_lane(&to_sun, i, sky->to_sun);
        unshadowed[i] = 1;
    }
    face_light(state, &to_sun, unshadowed);
    trace_sun(state, sky, 0, unshadowed, weight);
    int rounds = 1;
    const int fewer =
        min_int(count_changes(weight, unshadowed), count_changes(weight, (float[LANES]){0}));
    if (state->rays->is_tile && fewer > 0) {
        trace_sun(state, sky, 1, unshadowed, again);
        rounds = count_changes(weight, again) >= min_int(fewer + 1, PENUMBRA_LANES)
                     ? PENUMBRA_ROUNDS
                     : 1;
    }
    if (rounds == 1)
        mark_shadows(state->hits, unshadowed, weight);
    for (int round = 1; round < rounds; round++) {
        if (round > 1)
            trace_sun(state, sky, round, unshadowed, again);
        const float share = 1.0F / (round + 1);
        EACH_LANE
            weight[i] = mix(weight[i], again[i], share);
    }
    add_light(state, &to_sun, weight, sky->sun);
}

/* A lamp fades out where it adds less than a fiftieth to the diffuse light. */
static void add_lamp(shading *state, const sky_model *sky, const sim_lamp *lamp)
{
    const float faint = 0.02F * sky->above.y / rgb_luminance(lamp->intensity);
    const float3 position = f3_from_vec3(lamp->position);
    lanes3 to_lamp;
    _Alignas(64) float reach_m[LANES], strength[LANES];
    EACH_LANE {
        const float3 offset = f3_step(position, lane(&state->hits->position, i), -1);
        const float distance2 = f3_dot(offset, offset);
        set_lane(&to_lamp, i, f3_unit(offset));
        reach_m[i] = max_float(sqrtf(distance2) - 0.02F, 0);
        strength[i] = max_float(1 / (distance2 + 0.05F) - faint, 0);
    }
    if (!any_positive(strength))
        return;
    face_light(state, &to_lamp, strength);
    _Alignas(64) float weight[LANES];
    memcpy(weight, strength, sizeof weight);
    hits_shadow(state->scene, state->hits, &to_lamp, reach_m, weight);
    mark_shadows(state->hits, strength, weight);
    add_light(state, &to_lamp, weight, f3_from_rgb(lamp->intensity));
}

/* The sky alone is mirrored, by Schlick's approximation of Fresnel's law. */
static void add_mirrored_sky(shading *state, const sky_model *sky, const float openness[LANES])
{
    EACH_LANE {
        const float3 view = lane(&state->rays->direction, i), normal = lane(&state->normal, i);
        const float cosine = fabsf(f3_dot(view, normal)), gloss = state->surface.gloss[i];
        const float3 mirrored = f3_unit(f3_step(view, normal, 2 * cosine));
        const float slant = 1 - cosine, slant2 = slant * slant;
        const float share =
            mix(reflectance(&state->surface, i), 1, gloss * gloss * slant2 * slant2 * slant);
        const float3 sharp =
            f3_mix(sky->below, sky_colour(sky, mirrored), ease(5 * mirrored.z + 1));
        const float3 seen = f3_mix(lane(&state->diffuse, i), f3_scale(sharp, openness[i]), gloss);
        set_lane(&state->glints, i, f3_step(lane(&state->glints, i), seen, share));
    }
}

ALIGHT_VECTORISED void shade(const sim_scene *scene, const sky_model *sky, const ray_packet *rays,
                             hit_packet *hits, const float openness[LANES], lanes3 *colour)
{
    shading state;
    state.scene = scene;
    state.rays = rays;
    state.hits = hits;
    layers_evaluate(scene, hits, &state.surface);
    const surface_packet *surface = &state.surface;
    state.glossy = any_positive(surface->gloss) || any_positive(surface->metal);
    int misses = 0;
    EACH_LANE {
        const float3 smooth = lane(&hits->normal, i), bump = lane(&surface->bump, i);
        const float lean = f3_dot(smooth, bump);

        const float3 normal = f3_unit(f3_step(f3_scale(smooth, 1 + lean), bump, -1));
        set_lane(&state.normal, i, normal);
        set_lane(&state.diffuse, i,
                 f3_scale(f3_mix(sky->below, sky->above, 0.5F + 0.5F * normal.z), openness[i]));
        set_lane(&state.glints, i, f3_all(0));
        misses += hits->material[i] < 0;
    }
    if (sky->sun.x > 0)
        add_sun(&state, sky);
    for (guint k = 0; k < scene->lamps->len; k++)
        add_lamp(&state, sky, &g_array_index(scene->lamps, sim_lamp, k));
    if (state.glossy)
        add_mirrored_sky(&state, sky, openness);
    EACH_LANE {
        const float3 albedo = lane(&surface->albedo, i), view = lane(&rays->direction, i);
        const float metal = surface->metal[i];
        float3 light = f3_step(lane(&surface->emission, i), f3_mul(albedo, lane(&state.diffuse, i)),
                               1 - metal);
        light = f3_add(light, f3_mul(lane(&state.glints, i), f3_mix(f3_all(1), albedo, metal)));
        const float depth = sky->haze_per_m * hits->distance_m[i];
        const float clear =
            1 / (1 + depth * (1 + depth * (0.5F + 0.25F * depth))); /* exp(-depth) */
        const float3 haze = sky_colour(sky, (float3){view.x, view.y, 0});
        /* Also keeps a material's negative or NAN colour out of the exposure meter. */
        set_lane(colour, i, f3_mix(haze, f3_clamp(light, 0, 1000), clear));
    }
    if (misses) {
        lanes3 background;
        sky_paint(sky, &rays->direction, &background);
        EACH_LANE
            set_lane(colour, i,
                     f3_choose(hits->material[i] < 0, lane(&background, i), lane(colour, i)));
    }
}
