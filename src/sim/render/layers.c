#include "sim/render/layers.h"

#include "sim/render/filter.h"
#include "sim/render/paint.h"
#include "sim/scene/noise.h"
#include "sim/scene/parts.h"

/* Where the hits lie under one mapping, in its own units. */
typedef struct {
    const float *u, *v;
    _Alignas(64) float footprint[LANES];
} chart;

/* Layers are taken from the top down, so those that are covered need no look-up. */
typedef struct {
    const hit_packet *hits;
    chart charts[2];          /* by texture_mapping */
    lanes3 filter;            /* what the detail layers so far multiply by */
    float showing[LANES];     /* the share that is not yet covered */
    const layer_mask *mapped; /* whose map is in map_samples */
    texture_samples map_samples;
} layer_stack;

typedef struct {
    float uu, uv, vu, vv; /* repeats per unit of the chart */
} place_axes;

static place_axes axes_of(const texture_place *place)
{
    const float c = place->turn_cos, s = place->turn_sin;
    const float per_u = 1 / (float)place->size_m, per_v = 1 / (float)place->size_v_m;
    return (place_axes){c * per_u, s * per_u, -s * per_v, c * per_v};
}

static place_axes find_spots(const layer_stack *stack, const texture_place *place,
                             texture_spots *spots)
{
    const chart *on = &stack->charts[place->mapping];
    const place_axes axes = axes_of(place);
    const float scale = sqrtf(fabsf(axes.uu * axes.vv - axes.uv * axes.vu));
    const float u0 = (float)place->origin_m.x, v0 = (float)place->origin_m.y;
    EACH_LANE {
        const float u = on->u[i] - u0, v = on->v[i] - v0;
        spots->u[i] = axes.uu * u + axes.uv * v;
        spots->v[i] = axes.vu * u + axes.vv * v;
        spots->footprint[i] = on->footprint[i] * scale;
    }
    return axes;
}

/* A slow noise sorts the ground into patches, each with its own shift of the image, and neighbours
 * blend where they meet. */
static void sample_untiled(const sim_texture *image, const texture_spots *spots,
                           const float wanted[LANES], texture_samples *sums)
{
    texture_spots shifted[2];
    _Alignas(64) float weight[2][LANES];
    EACH_LANE {
        const float u = spots->u[i], v = spots->v[i];
        const float patch = 4 + 3 * noise_value(0.37F * u + 0.21F * v, 0.37F * v - 0.21F * u, 0, 7);
        const int lower = (int)patch, odd = lower & 1;
        const float upper_share = ease((patch - (float)lower) * 2.5F - 0.75F);
        const float odd_share = odd ? 1 - upper_share : upper_share;
        const float even_patch = (float)(lower + odd), odd_patch = (float)(lower + 1 - odd);
        shifted[0].u[i] = u + 0.618F * even_patch;
        shifted[0].v[i] = v + 0.277F * even_patch * even_patch;
        shifted[1].u[i] = u + 0.618F * odd_patch;
        shifted[1].v[i] = v + 0.277F * odd_patch * odd_patch;
        shifted[0].footprint[i] = shifted[1].footprint[i] = spots->footprint[i];
        weight[0][i] = wanted[i] * (1 - odd_share);
        weight[1][i] = wanted[i] * odd_share;
    }
    for (int k = 0; k < 2; k++)
        if (any_positive(weight[k]))
            filter_add(image, &shifted[k], weight[k], sums);
}

static bool same_map(const layer_mask *a, const layer_mask *b)
{
    const texture_place *p = &a->place, *q = &b->place;
    return a->map == b->map && p->mapping == q->mapping && p->size_m == q->size_m &&
           p->size_v_m == q->size_v_m && p->origin_m.x == q->origin_m.x &&
           p->origin_m.y == q->origin_m.y && p->turn_rad == q->turn_rad;
}

static void add_map(layer_stack *stack, const layer_mask *mask, float value[LANES])
{
    const texture_samples *samples = &stack->map_samples;
    if (!stack->mapped || !same_map(stack->mapped, mask)) {
        texture_spots spots;
        _Alignas(64) float wanted[LANES];
        find_spots(stack, &mask->place, &spots);
        EACH_LANE
            wanted[i] = stack->showing[i] > 0 ? 1.0F : 0.0F;
        stack->map_samples = (texture_samples){0};
        filter_add(mask->map, &spots, wanted, &stack->map_samples);
        stack->mapped = mask;
    }
    const float *const channels[] = {samples->root_colour.x, samples->root_colour.y,
                                     samples->root_colour.z, samples->alpha};
    const float *channel = channels[mask->channel];
    const float rooted = mask->channel < 3 ? 1.0F : 0.0F;
    EACH_LANE
        value[i] += channel[i] * mix(1, channel[i], rooted);
}

/* Octaves that are finer than the footprint fade out. */
static void add_noise(const layer_stack *stack, const layer_mask *mask, float value[LANES])
{
    const chart *on = &stack->charts[mask->place.mapping];
    float c = 0.96F / (float)mask->noise_size_m, s = 0.28F / (float)mask->noise_size_m;
    float frequency = 1 / (float)mask->noise_size_m, strength = 0.5F * (float)mask->noise;
    for (uint32_t octave = 0; octave < 4; octave++) {
        const uint32_t seed = mask->noise_seed + octave;
        EACH_LANE {
            const float x = clamp_float(c * on->u[i] + s * on->v[i], -1e9F, 1e9F);
            const float y = clamp_float(c * on->v[i] - s * on->u[i], -1e9F, 1e9F);
            const float fade = clamp_float(2 - 2.5F * frequency * on->footprint[i], 0, 1);
            value[i] += strength * fade * noise_value(x, y, 0, seed);
        }
        const float next_c = 2.2F * (0.8F * c - 0.6F * s);
        s = 2.2F * (0.6F * c + 0.8F * s);
        c = next_c;
        frequency *= 2.2F;
        strength *= 0.55F;
    }
}

/* Whether a term of at most `reach` either way could bring any lane that shows under the layer. */
static bool could_cover(const layer_stack *stack, const layer_mask *mask, const float value[LANES],
                        double reach, float wanted[LANES])
{
    const float sign = mask->high > mask->low ? 1.0F : -1.0F;
    const float bar = sign * (float)mask->low - (float)reach;
    EACH_LANE
        wanted[i] = ((stack->showing[i] > 0) & (sign * value[i] > bar)) ? 1.0F : 0.0F;
    return any_positive(wanted);
}

/* All of the mask's value but the relief. False if the layer cannot show. */
static bool read_mask(layer_stack *stack, const layer_mask *mask, float value[LANES],
                      float wanted[LANES])
{
    const hit_packet *hits = stack->hits;
    const float height = (float)mask->height, steep = (float)mask->steep;
    EACH_LANE
        value[i] = height * hits->position.z[i];
    if (steep != 0)
        EACH_LANE
            value[i] += steep * sqrtf(max_float(1 - hits->normal.z[i] * hits->normal.z[i], 0));
    if (mask->map)
        add_map(stack, mask, value);
    const double relief_reach = 0.5 * fabs(mask->relief);
    if (mask->noise != 0 &&
        could_cover(stack, mask, value, relief_reach + fabs(mask->noise), wanted))
        add_noise(stack, mask, value);
    return could_cover(stack, mask, value, relief_reach, wanted);
}

static void add_bump(const layer_stack *stack, const material_layer *layer, place_axes axes,
                     const texture_samples *samples, const float cover[LANES], lanes3 *bump)
{
    const bool world = layer->place.mapping == MAP_WORLD;
    const float bump_m = (float)layer->bump_m, on_world = world ? 1.0F : 0.0F;
    EACH_LANE {
        const float rise_m = bump_m * cover[i] * stack->showing[i];
        const float du = samples->alpha_per_u[i] * rise_m, dv = samples->alpha_per_v[i] * rise_m;
        const float per_u = du * axes.uu + dv * axes.vu, per_v = du * axes.uv + dv * axes.vv;
        const float3 on_mesh = f3_step(f3_scale(lane(&stack->hits->u_gradient, i), per_u),
                                       lane(&stack->hits->v_gradient, i), per_v);
        set_lane(bump, i,
                 f3_add(lane(bump, i), f3_mix(on_mesh, (float3){per_u, per_v, 0}, on_world)));
    }
}

static void add_layer(layer_stack *stack, const material_layer *layer, surface_packet *out)
{
    const layer_mask *mask = &layer->mask;
    const bool masked = mask->low != mask->high;
    _Alignas(64) float value[LANES], wanted[LANES], cover[LANES];
    if (masked && !read_mask(stack, mask, value, wanted))
        return;
    texture_samples samples;
    const float plain = layer->image ? 0.0F : 1.0F, opacity = (float)layer->opacity;
    EACH_LANE {
        set_lane(&samples.root_colour, i, f3_all(plain));
        samples.alpha[i] = 0.5F * plain;
        samples.alpha_per_u[i] = samples.alpha_per_v[i] = 0;
        cover[i] = opacity;
    }
    if (!masked)
        EACH_LANE
            wanted[i] = stack->showing[i] > 0 ? 1.0F : 0.0F;
    place_axes axes = {0};
    if (layer->image) {
        texture_spots spots;
        axes = find_spots(stack, &layer->place, &spots);
        if (layer->untile)
            sample_untiled(layer->image, &spots, wanted, &samples);
        else
            filter_add(layer->image, &spots, wanted, &samples);
    }
    if (masked) {
        const float low = (float)mask->low, gain = 1 / (float)(mask->high - mask->low);
        const float relief = (float)mask->relief;
        EACH_LANE
            cover[i] *=
                wanted[i] * ease((value[i] + relief * (samples.alpha[i] - 0.5F) - low) * gain);
    }
    if (layer->image && layer->bump_m != 0)
        add_bump(stack, layer, axes, &samples, cover, &out->bump);

    float3 tint = f3_from_rgb(layer->tint);
    if (layer->blend == BLEND_DETAIL) {
        const rgb mean = layer->image ? layer->image->mean.colour : rgb_grey(1);
        tint = f3_mul(tint,
                      (float3){1 / (mean.r + 1e-6F), 1 / (mean.g + 1e-6F), 1 / (mean.b + 1e-6F)});
        EACH_LANE {
            const float3 root = lane(&samples.root_colour, i);
            const float3 factor = f3_mix(f3_all(1), f3_mul(tint, f3_mul(root, root)), cover[i]);
            set_lane(&stack->filter, i, f3_mul(lane(&stack->filter, i), factor));
        }
        return;
    }
    EACH_LANE {
        const float3 root = lane(&samples.root_colour, i);
        const float3 colour = f3_mul(f3_mul(tint, lane(&stack->filter, i)), f3_mul(root, root));
        set_lane(&out->albedo, i,
                 f3_step(lane(&out->albedo, i), colour, cover[i] * stack->showing[i]));
        stack->showing[i] *= 1 - cover[i];
    }
}

static void add_paint(const layer_stack *stack, const sim_material *material, surface_packet *out)
{
    const hit_packet *hits = stack->hits;
    const int first = first_positive(stack->showing);
    const float3 position = lane(&hits->position, first), normal = lane(&hits->normal, first);
    const float3 chart_spot = {hits->u[first], hits->v[first], hits->footprint_m[first]};
    paint_spots spots;
    spots.time_s = hits->time_s;
    EACH_LANE {
        const bool wanted = stack->showing[i] > 0;
        const float3 own = {hits->u[i], hits->v[i], hits->footprint_m[i]};
        const float3 on_chart = f3_choose(wanted, own, chart_spot);
        set_lane(&spots.position, i, f3_choose(wanted, lane(&hits->position, i), position));
        set_lane(&spots.normal, i, f3_choose(wanted, lane(&hits->normal, i), normal));
        spots.u[i] = on_chart.x;
        spots.v[i] = on_chart.y;
        spots.pixel_m[i] = on_chart.z;
        spots.wanted[i] = stack->showing[i];
    }
    paint_coats coats;
    material->paint(&spots, material->paint_context, &coats);
    EACH_LANE {
        const float here = stack->showing[i];
        const float3 albedo = f3_mul(lane(&coats.albedo, i), lane(&hits->colour, i));
        set_lane(&out->albedo, i, f3_step(lane(&out->albedo, i), albedo, here));
        set_lane(&out->bump, i, f3_step(lane(&out->bump, i), lane(&coats.tilt, i), -here));
        out->gloss[i] = mix(out->gloss[i], coats.gloss[i], here);
    }
}

static void add_material(layer_stack *stack, const sim_material *material, surface_packet *out)
{
    const float gloss = (float)material->gloss, metal = (float)material->metal;
    const float translucency = (float)material->translucency;
    const float3 emission = f3_from_rgb(material->emission);
    EACH_LANE {
        const float here = stack->showing[i];
        out->gloss[i] += here * gloss;
        out->metal[i] += here * metal;
        out->translucency[i] += here * translucency;
        set_lane(&out->emission, i, f3_step(lane(&out->emission, i), emission, here));
        set_lane(&stack->filter, i, lane(&stack->hits->colour, i));
    }
    if (material->paint) {
        add_paint(stack, material, out);
        return;
    }
    stack->mapped = NULL;
    int count = 0;
    while (count < MATERIAL_MAX_LAYERS && material->layers[count].opacity > 0)
        count++;
    while (count-- > 0 && any_positive(stack->showing))
        add_layer(stack, &material->layers[count], out);
    /* Under the bottom layer lies white. */
    EACH_LANE
        set_lane(&out->albedo, i,
                 f3_step(lane(&out->albedo, i), lane(&stack->filter, i), stack->showing[i]));
}

ALIGHT_VECTORISED void layers_evaluate(const sim_scene *scene, const hit_packet *hits,
                                       surface_packet *out)
{
    layer_stack stack;
    stack.hits = hits;
    stack.charts[MAP_UV].u = hits->u;
    stack.charts[MAP_UV].v = hits->v;
    stack.charts[MAP_WORLD].u = hits->position.x;
    stack.charts[MAP_WORLD].v = hits->position.y;
    _Alignas(64) int left[LANES];
    EACH_LANE {
        const float3 area = f3_cross(lane(&hits->u_gradient, i), lane(&hits->v_gradient, i));
        stack.charts[MAP_UV].footprint[i] = hits->footprint_m[i] * sqrtf(sqrtf(f3_dot(area, area)));
        stack.charts[MAP_WORLD].footprint[i] = hits->footprint_m[i];
        left[i] = hits->material[i];
        set_lane(&out->albedo, i, f3_all(0));
        set_lane(&out->emission, i, f3_all(0));
        set_lane(&out->bump, i, f3_all(0));
        out->gloss[i] = out->metal[i] = out->translucency[i] = 0;
    }
    for (;;) {
        int material = -1;
        EACH_LANE
            material = max_int(material, left[i]);
        if (material < 0)
            return;
        EACH_LANE {
            stack.showing[i] = left[i] == material ? 1.0F : 0.0F;
            left[i] = left[i] == material ? -1 : left[i];
        }
        add_material(&stack, scene_material_at(scene, material), out);
    }
}
