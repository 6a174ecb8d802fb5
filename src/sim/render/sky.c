#include "sim/render/sky.h"

#include "sim/scene/noise.h"

/* What is left of sunlight after air and dust, with Kasten and Young's (1989) air mass. */
static float3 sun_transmission(double elevation_deg)
{
    const double air_mass =
        1 / (sin(elevation_deg * RAD_PER_DEG) + 0.50572 * pow(elevation_deg + 6.07995, -1.6364));
    return f3_from_vec3(
        (vec3){exp(-0.10 * air_mass), exp(-0.15 * air_mass), exp(-0.25 * air_mass)});
}

/* Successive points are nearly opposite, so any few in a row are spread out. */
static void spread_disc(sky_model *sky)
{
    const vec3 ahead = vec3_from_f3(sky->to_sun), right = vec3_perpendicular(ahead);
    const vec3 up = vec3_cross(ahead, right);
    for (int i = 0; i < 2 * LANES; i++) {
        const double radius = 0.267 * RAD_PER_DEG * sqrt((5 * i % LANES + 0.5) / LANES);
        const double angle = 2 * M_PI * 7 * i / LANES;
        const float3 point = f3_from_vec3(
            vec3_step(vec3_step(ahead, right, radius * cos(angle)), up, radius * sin(angle)));
        sky->to_disc[0][i] = point.x;
        sky->to_disc[1][i] = point.y;
        sky->to_disc[2][i] = point.z;
    }
}

sky_model sky_from_light(const sim_light *light)
{
    const double elevation_rad = light->sun_elevation_deg * RAD_PER_DEG;
    const double azimuth_rad = light->sun_azimuth_deg * RAD_PER_DEG;
    sky_model sky = {
        .to_sun = f3_from_vec3((vec3){cos(elevation_rad) * sin(azimuth_rad),
                                      cos(elevation_rad) * cos(azimuth_rad), sin(elevation_rad)}),
        .overcast = (float)light->overcast,
        .haze_per_m = (float)(3.912 / light->visibility_m), /* Koschmieder: 2 % contrast is left */
        .cloud_seed = (uint32_t)llround(fabs(light->overcast) * 1e6),
        .indoors = light->indoor_light > 0};
    if (sky.indoors) {
        sky.above = sky.zenith = sky.horizon = sky.cloud = f3_all((float)light->indoor_light);
        sky.below = f3_scale(sky.above, 0.6F);
        return sky;
    }
    spread_disc(&sky);
    const float3 clear_sun =
        f3_mul(sun_transmission(fmax(light->sun_elevation_deg, 0)), (float3){1.00F, 1.02F, 1.05F});
    const float day = (float)sqrt(fmax(sin(elevation_rad) + 0.05, 0.002));
    const float3 blue = f3_scale((float3){0.13F, 0.18F, 0.29F}, day);
    const float3 grey = f3_scale((float3){0.40F, 0.42F, 0.46F}, day * sqrtf(day));
    const float shade = ease(sky.overcast);
    sky.sun = f3_scale(clear_sun, elevation_rad > 0 ? 1 - shade : 0);
    sky.above = f3_mix(blue, grey, shade);
    sky.below = f3_mul(sky_daylight(&sky), (float3){0.20F, 0.19F, 0.14F});
    sky.zenith = f3_mix(f3_mul(blue, (float3){0.55F, 0.85F, 1.35F}), grey, shade);
    sky.horizon = f3_mix(f3_step(f3_scale(blue, 1.5F), clear_sun, 0.17F * day), grey, shade);
    sky.cloud = f3_step(f3_scale(sky.above, 1.1F), sky.sun, 0.4F * day);
    return sky;
}

ALIGHT_VECTORISED void sky_paint(const sky_model *sky, const lanes3 *direction, lanes3 *colour)
{
    _Alignas(64) float density[LANES] = {0};
    for (uint32_t octave = 0; octave < 5; octave++) {
        const float frequency = (float)(2 << octave), strength = 1 / frequency;
        EACH_LANE {
            const float reach = frequency / (max_float(direction->z[i], 0) + 0.12F);
            density[i] += strength * noise_value(direction->x[i] * reach, direction->y[i] * reach,
                                                 0, sky->cloud_seed + octave);
        }
    }
    EACH_LANE {
        const float3 toward = lane(direction, i);
        const float cover = ease(3 * density[i] + 4 * sky->overcast - 1.2F) * ease(8 * toward.z);
        const float3 cloud = f3_scale(sky->cloud, 1 - 0.35F * density[i]);
        set_lane(colour, i, f3_mix(sky_colour(sky, toward), cloud, cover));
    }
}
