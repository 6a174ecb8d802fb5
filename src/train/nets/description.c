/* An architecture and its options as a model file's metadata. */
#include "train/nets/nets.h"

#include "infer/keys.h"
#include "infer/model.h"

#include <glib.h>

static const char arch_key[] = "alight_arch", width_key[] = "alight_width_px",
                  height_key[] = "alight_height_px", angle_key[] = "alight_camera_angle";

void net_describe(const net_architecture *architecture, const net_options *options,
                  json_t *metadata)
{
    json_object_set_new(metadata, KEY_TASK, json_string(model_task_names[architecture->task]));
    json_object_set_new(metadata, arch_key, json_string(architecture->name));
    json_object_set_new(metadata, width_key, json_sprintf("%d", options->width_px));
    json_object_set_new(metadata, height_key, json_sprintf("%d", options->height_px));
    json_object_set_new(metadata, angle_key, json_sprintf("%d", options->camera_angle));
    if (architecture->layout)
        json_object_set_new(metadata, KEY_LAYOUT, json_string(architecture->layout));
    if (architecture->anchors_px) {
        g_autoptr(GString) list = g_string_new(NULL);
        for (int i = 0; i < NET_ANCHORS; i++)
            g_string_append_printf(list, "%s%.0f,%.0f", i ? "," : "",
                                   architecture->anchors_px[i][0], architecture->anchors_px[i][1]);
        json_object_set_new(metadata, KEY_ANCHORS, json_string(list->str));
    }
}

static bool read_number(const json_t *metadata, const char *key, int *number)
{
    const char *text = json_string_value(json_object_get(metadata, key));
    gint64 value;
    if (!text || !g_ascii_string_to_signed(text, 10, 0, ALIGHT_MAX_SIDE_PX, &value, NULL))
        return false;
    *number = (int)value;
    return true;
}

const net_architecture *net_described(const json_t *metadata, net_options *options)
{
    const char *name = json_string_value(json_object_get(metadata, arch_key));
    int angle;
    if (!name || !read_number(metadata, width_key, &options->width_px) ||
        !read_number(metadata, height_key, &options->height_px) ||
        !read_number(metadata, angle_key, &angle))
        return NULL;
    options->camera_angle = angle != 0;
    return net_find(name);
}
