#include "harness.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

const uint8_t quarter_levels[4] = {40, 90, 150, 200};

void check_near(double value, double expected, double tolerance, const char *what, int line)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("line %d: %s is %.10g, not %.10g", line, what, value, expected);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

int enter_scratch(void **state)
{
    *state = g_dir_make_tmp("alight-input-XXXXXX", NULL);
    return *state ? g_chdir(*state) : -1;
}

int leave_scratch(void **state)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, *state);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GDir) folder = g_dir_open(paths->pdata[i], 0, NULL);
        for (const char *name = folder ? g_dir_read_name(folder) : NULL; name;
             name = g_dir_read_name(folder))
            g_ptr_array_add(paths, g_build_filename(paths->pdata[i], name, NULL));
    }
    int status = g_chdir("/");
    for (guint i = paths->len; i > 0; i--)
        status |= g_remove(paths->pdata[i - 1]);
    return status;
}

const char *write_text(const char *path, const char *text)
{
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    return path;
}

const char *cut_short(const char *path, double share_kept)
{
    GStatBuf facts;
    assert_int_equal(g_stat(path, &facts), 0);
    assert_int_equal(truncate(path, (off_t)((double)facts.st_size * share_kept)), 0);
    return path;
}

uint8_t quarter_level(int x_px, int y_px, int width_px, int height_px)
{
    return quarter_levels[(x_px >= width_px / 2) + 2 * (y_px >= height_px / 2)];
}

source_options plain_options(void)
{
    return (source_options){.fov_deg = NAN, .threads = 1};
}

source_options with_fov(void)
{
    return (source_options){.fov_deg = 90.0, .threads = 1};
}

static const uint8_t *middle_of(const alight_image *image, int quarter)
{
    const size_t x_px = (size_t)image->width_px * (1 + 2 * (quarter % 2)) / 4;
    const size_t y_px = (size_t)image->height_px * (1 + 2 * (quarter / 2)) / 4;
    return image->pixels + y_px * image->stride_bytes +
           x_px * (image->format == ALIGHT_RGB8 ? 3 : 1);
}

seen_frame look_at(const frame_source *source, const source_frame *frame)
{
    seen_frame seen = {.given = *frame,
                       .camera = frame->frame.camera,
                       .pose = frame->frame.pose,
                       .progress = source_progress(source)};
    g_strlcpy(seen.name, frame->name, sizeof seen.name);
    assert_int_equal(frame->frame.image.format, ALIGHT_GREY8);
    for (int i = 0; i < 4; i++)
        seen.levels[i] = *middle_of(&frame->frame.image, i);
    for (int i = 0; i < 3 && frame->colour.pixels; i++)
        seen.colour[i] = middle_of(&frame->colour, 3)[i];
    if (!source_locate(source, seen.pose.north_m, seen.pose.east_m, &seen.lat_deg, &seen.lon_deg))
        seen.lat_deg = seen.lon_deg = NAN;
    return seen;
}

const outcome *scan_inputs(source_options options, const char *const *inputs)
{
    static outcome result;
    memset(&result, 0, sizeof result);
    frame_source *source = NULL;
    result.opened = source_open(inputs, (int)g_strv_length((char **)inputs), &options, &source,
                                result.refusals) == ALIGHT_OK;
    result.refusal_count = !result.opened;
    while (result.opened && result.count < MAX_SEEN && result.refusal_count < MAX_REFUSALS) {
        source_frame frame;
        const source_event event =
            source_next(source, &frame, &result.refusals[result.refusal_count]);
        if (event == SOURCE_END)
            break;
        if (event == SOURCE_FRAME)
            result.frames[result.count++] = look_at(source, &frame);
        else
            result.refusal_count++;
    }
    source_close(source);
    return &result;
}

seen_frame only_frame(source_options options, const char *path)
{
    const outcome *result = SCAN(options, path);
    if (result->refusal_count > 0)
        fail_msg("%s", result->refusals[0].message);
    assert_int_equal(result->count, 1);
    return result->frames[0];
}

void assert_refusal(const outcome *result, const char *file, const char *cause)
{
    if (result->refusal_count != 1)
        fail_msg("%d refusals of %s for \"%s\"", result->refusal_count, file, cause);
    const char *message = result->refusals[0].message;
    assert_contains(message, cause);
    assert_contains(message, "; ");
    if (!g_str_has_prefix(message, file) || strchr(message, '\n'))
        fail_msg("\"%s\" is not one line about %s", message, file);
}

void assert_upright(const seen_frame *frame, int tolerance)
{
    for (int i = 0; i < 4; i++)
        assert_near(frame->levels[i], quarter_levels[i], tolerance);
}

void assert_axes(const alight_pose *pose, vec3 view, vec3 picture_top)
{
    const mat3 ned_from_camera = attitude_ned_from_camera(pose);
    assert_false(isnan(pose->roll_deg + pose->pitch_deg));
    assert_near(vec3_angle_rad(mat3_apply(ned_from_camera, (vec3){0, 0, 1}), view), 0, 1e-3);
    assert_near(vec3_angle_rad(mat3_apply(ned_from_camera, (vec3){0, -1, 0}), picture_top), 0,
                1e-3);
}
