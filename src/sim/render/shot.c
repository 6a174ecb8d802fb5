#include "sim/render/shot.h"

rigid shot_pose(vec3 position, double heading_deg, double pitch_deg, double roll_deg)
{
    const double heading = heading_deg * RAD_PER_DEG, pitch = pitch_deg * RAD_PER_DEG;
    const vec3 ahead = {sin(heading) * cos(pitch), cos(heading) * cos(pitch), -sin(pitch)};
    const vec3 right = {cos(heading), -sin(heading), 0};
    const mat3 level = mat3_transpose(mat3_from_rows(right, vec3_cross(ahead, right), ahead));
    return (rigid){mat3_mul(level, rotation_from_vector((vec3){0, 0, roll_deg * RAD_PER_DEG})),
                   position};
}

void light_set_hour(sim_light *light, double hour)
{
    const double latitude = 35 * RAD_PER_DEG, angle = (hour - 12) * 15 * RAD_PER_DEG;
    light->sun_elevation_deg = asin(cos(latitude) * cos(angle)) / RAD_PER_DEG;
    light->sun_azimuth_deg = 180 + atan2(sin(angle), sin(latitude) * cos(angle)) / RAD_PER_DEG;
}

sim_light light_clear(double hour)
{
    sim_light light = {.visibility_m = 30000};
    light_set_hour(&light, hour);
    return light;
}

sim_light light_random(random_stream *random)
{
    sim_light light = {0};
    light.sun_elevation_deg = 3 + 77 * pow(random_uniform(random, 0, 1), 0.9);
    light.sun_azimuth_deg = random_uniform(random, 0, 360);
    const bool dull = random_chance(random, 0.3);
    light.overcast =
        dull ? fmin(random_uniform(random, 0.5, 1.2), 1) : random_uniform(random, 0, 0.4);
    light.visibility_m = random_log_uniform(random, dull ? 5000 : 10000, 80000);
    return light;
}

sim_sensor sensor_clean(void)
{
    return (sim_sensor){.saturation = 1.05,
                        .contrast = 0.35,
                        .vignette = 0.08,
                        .sharpen = 0.1,
                        .noise = 0.004,
                        .exposure_s = 0.0005,
                        .jpeg_quality = 92};
}

sim_sensor sensor_random(random_stream *random)
{
    sim_sensor sensor = {0};
    sensor.exposure_ev = random_normal(random, 0, 0.3);
    sensor.warmth = random_normal(random, 0, 0.04);
    sensor.green = random_normal(random, -0.01, 0.03);
    sensor.saturation = random_uniform(random, 0.8, 1.25);
    sensor.contrast = random_uniform(random, 0.1, 0.7);
    sensor.vignette = random_uniform(random, 0, 0.3);
    sensor.sharpen = random_uniform(random, -0.6, 0.7);
    sensor.noise = random_log_uniform(random, 0.002, 0.016);
    sensor.exposure_s = random_log_uniform(random, 0.0003, 0.008);
    sensor.readout_s = random_chance(random, 0.7) ? random_uniform(random, 0.005, 0.03) : 0;
    sensor.jpeg_quality = 68 + random_below(random, 29);
    sensor.noise_seed = (uint32_t)random_bits(random);
    return sensor;
}

alight_camera lens_random(random_stream *random, int width_px, int height_px, double fov_deg)
{
    alight_camera camera = alight_camera_from_fov(width_px, height_px, fov_deg);
    camera.calibrated = true;
    camera.cx_px += random_uniform(random, -0.005, 0.005) * width_px;
    camera.cy_px += random_uniform(random, -0.005, 0.005) * height_px;
    /* Each term is sized by how far it moves the corners, so no lens folds over. */
    const double corner = 0.5 * hypot(width_px, height_px) / camera.fx_px;
    camera.distortion[0] = random_uniform(random, -0.06, 0.02) / square(corner);
    camera.distortion[1] = random_uniform(random, 0, 0.012) / square(square(corner));
    camera.distortion[2] = random_uniform(random, -5e-4, 5e-4) / corner;
    camera.distortion[3] = random_uniform(random, -5e-4, 5e-4) / corner;
    return camera;
}
