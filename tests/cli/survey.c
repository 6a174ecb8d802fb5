#include "survey.h"

#include "program.h"
#include "support/trial.h"

#include <cairo.h>

static void write_png(const alight_image *grey, const char *path)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, grey->width_px, grey->height_px);
    uint32_t *to = (uint32_t *)cairo_image_surface_get_data(surface);
    for (int y = 0; y < grey->height_px; y++)
        for (int x = 0; x < grey->width_px; x++)
            *to++ = grey->pixels[y * grey->stride_bytes + x] * 0x010101U;
    cairo_surface_mark_dirty(surface);
    assert_int_equal(cairo_surface_write_to_png(surface, path), CAIRO_STATUS_SUCCESS);
    cairo_surface_destroy(surface);
}

static void save(const char *path, GString *text)
{
    assert_true(g_file_set_contents(path, text->str, (gssize)text->len, NULL));
    g_string_free(text, TRUE);
}

static void write_photos(trial *flight)
{
    const trial_leg leg = {.frames = SURVEY_PHOTOS, .seconds = SURVEY_PHOTOS, .move_m = {24, 0, 0}};
    GString *local = g_string_new("image,north_m,east_m,down_m,roll_deg,pitch_deg,yaw_deg\n");
    GString *gps = g_string_new("image,lat,lon,alt_m,roll_deg,pitch_deg,yaw_deg\n");
    assert_int_equal(g_mkdir_with_parents("photos", 0777), 0);
    for (int i = 0; i < leg.frames; i++) {
        trial_advance(flight, &leg);
        const alight_pose *at = &flight->truth;
        g_autofree char *path = g_strdup_printf("photos/p%d.png", i);
        write_png(&flight->frame.image, path);
        g_string_append_printf(local, "p%d.png,%f,%f,%f,%f,%f,%f\n", i, at->north_m, at->east_m,
                               at->down_m, at->roll_deg, at->pitch_deg, at->yaw_deg);
        g_string_append_printf(gps, "p%d.png,%.9f,%.9f,%f,%f,%f,%f\n", i,
                               SURVEY_LAT_DEG + at->north_m / SURVEY_M_PER_LAT_DEG,
                               SURVEY_LON_DEG + at->east_m / SURVEY_M_PER_LON_DEG, 250 - at->down_m,
                               at->roll_deg, at->pitch_deg, at->yaw_deg);
    }
    save("local.csv", local);
    save("gps.csv", gps);
}

static void write_video(trial *flight)
{
    const trial_leg leg = {.frames = SURVEY_VIDEO_FRAMES,
                           .seconds = (double)SURVEY_VIDEO_FRAMES / SURVEY_FRAMES_PER_S,
                           .move_m = {18, 0, 0}};
    GString *log = g_string_new("time_s,north_m,east_m,down_m,roll_deg,pitch_deg,yaw_deg\n");
    GString *video = g_string_new(NULL);
    g_string_printf(video, "YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 Cmono\n", SURVEY_WIDTH_PX,
                    SURVEY_HEIGHT_PX, SURVEY_FRAMES_PER_S);
    for (int i = 0; i < leg.frames; i++) {
        trial_advance(flight, &leg);
        const alight_pose *at = &flight->truth;
        const alight_image *grey = &flight->frame.image;
        g_string_append(video, "FRAME\n");
        for (int y = 0; y < grey->height_px; y++)
            g_string_append_len(video, (const char *)grey->pixels + y * grey->stride_bytes,
                                grey->width_px);
        g_string_append_printf(log, "%f,%f,%f,%f,%f,%f,%f\n", (double)i / SURVEY_FRAMES_PER_S,
                               at->north_m, at->east_m, at->down_m, at->roll_deg, at->pitch_deg,
                               at->yaw_deg);
    }
    save("clip.y4m", video);
    save("clip.csv", log);
}

int survey_enter(void **state)
{
    if (scratch_enter(state) != 0)
        return -1;
    scene *world = scene_create(7, 0, 0);
    scene_add_house(world, (scene_plot){20, 8, 9, 7, 0}, 2.5, 30);
    const trial_setup setup = trial_defaults(7, SURVEY_HEIGHT_M);
    void (*const writers[])(trial *) = {write_photos, write_video};
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) {
        trial flight = trial_open(world, &setup);
        writers[i](&flight);
        trial_close(&flight);
    }
    free(world);
    return 0;
}
