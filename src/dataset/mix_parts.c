#include "dataset/mix_parts.h"

#include "dataset/mix.h"
#include "dataset/reader.h"

#include <math.h>

enum { MIX_VERSION = 1, MAX_MEGABYTES = 1, DEFAULT_KEEP_PX = 1024 };

bool mix_is_file(const char *path)
{
    g_autofree char *text = file_text(path, MAX_MEGABYTES, NULL);
    return text && strstr(text, "\"" MIX_KEY "\"");
}

alight_status mix_part_blame(const mix_part *part, alight_error *error)
{
    g_autofree char *where = g_strdup_printf("part \"%.40s\"", part->name);
    return file_blame(where, error);
}

static alight_status check_keys(json_t *object, const char *const *known, alight_error *error)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (g_strv_contains(known, json_object_iter_key(at)))
            continue;
        g_autofree char *list = g_strjoinv(", ", (char **)known);
        return REFUSE(error, "has the unknown key \"%.40s\"; give only %s",
                      json_object_iter_key(at), list);
    }
    return ALIGHT_OK;
}

/* These leave *value as it is if the key is absent. */
static alight_status take_text(const json_t *object, const char *key, const char **value,
                               alight_error *error)
{
    const json_t *member = json_object_get(object, key);
    if (member && json_string_length(member) == 0)
        return REFUSE(error, "its \"%s\" is empty or not text; give text in double quotes", key);
    *value = member ? json_string_value(member) : *value;
    return ALIGHT_OK;
}

static alight_status take_number(const json_t *object, const char *key, double low, double high,
                                 double *value, alight_error *error)
{
    const json_t *member = json_object_get(object, key);
    *value = member ? reader_number(member) : *value;
    if (*value >= low && *value <= high)
        return ALIGHT_OK;
    return REFUSE(error, "its \"%s\" is out of range or no number; give one from %g to %g", key,
                  low, high);
}

static alight_status take_path(const json_t *object, const char *key, const char *folder,
                               char **value, alight_error *error)
{
    const char *text = NULL;
    if (take_text(object, key, &text, error) || !text)
        return json_object_get(object, key) ? ALIGHT_BAD_INPUT : ALIGHT_OK;
    *value = g_path_is_absolute(text) ? g_strdup(text) : g_build_filename(folder, text, NULL);
    if (g_file_test(*value, G_FILE_TEST_EXISTS))
        return ALIGHT_OK;
    return REFUSE(error, "its \"%s\", %.200s, is not there; give a path from the mix file's folder",
                  key, *value);
}

static alight_status take_choices(const json_t *object, mix_part *part, alight_error *error)
{
    const char *format = "", *origin = "", *split = "";
    if (take_text(object, "format", &format, error) ||
        take_text(object, "origin", &origin, error) || take_text(object, "split", &split, error))
        return ALIGHT_BAD_INPUT;
    part->format = format_from_name(format);
    part->origin = origin_from_name(origin);
    part->split = split_from_name(split);
    if (*format && !part->format)
        return REFUSE(error, "its \"format\" is \"%.40s\"; give coco, yolo, voc or csv", format);
    if (*origin && !part->origin)
        return REFUSE(error, "its \"origin\" is \"%.40s\"; give corner or centre", origin);
    if (*split && !part->split)
        return REFUSE(error, "its \"split\" is \"%.40s\"; give train, val or test", split);
    return ALIGHT_OK;
}

static alight_status take_classes(const json_t *object, mix_part *part, alight_error *error)
{
    part->rename = json_object_get(object, "rename");
    part->absent = json_object_get(object, "absent");
    bool sound = !part->rename || json_is_object(part->rename);
    for (void *at = json_object_iter(part->rename); at;
         at = json_object_iter_next(part->rename, at))
        sound = sound && json_is_string(json_object_iter_value(at)) &&
                !g_str_equal(json_string_value(json_object_iter_value(at)), "?");
    if (!sound)
        return REFUSE(error, "its \"rename\" does not pair names; give it as {\"old\": \"new\"}");
    sound = !part->absent || json_is_array(part->absent);
    for (size_t i = 0; i < json_array_size(part->absent); i++)
        sound = sound && json_string_length(json_array_get(part->absent, i)) > 0;
    return sound ? ALIGHT_OK
                 : REFUSE(error, "its \"absent\" is no list of names; give it as [\"person\"]");
}

static alight_status read_part(json_t *object, const char *folder, mix_part *part,
                               alight_error *error)
{
    static const char *const keys[] = {"name",    "data",    "share", "images", "format",
                                       "origin",  "classes", "split", "rename", "absent",
                                       "keep_px", "credit",  NULL};
    if (!json_is_object(object))
        return REFUSE(error, "is not an object; give it as {\"name\": ..., \"data\": ...}");
    if (take_text(object, "name", &part->name, error) || check_keys(object, keys, error) ||
        take_text(object, "credit", &part->credit, error) ||
        take_number(object, "share", 1e-6, 1e6, &part->share, error) ||
        take_number(object, "keep_px", 32, ALIGHT_MAX_SIDE_PX, &part->keep_px, error) ||
        take_choices(object, part, error) || take_classes(object, part, error) ||
        take_path(object, "data", folder, &part->data, error) ||
        take_path(object, "images", folder, &part->images, error) ||
        take_path(object, "classes", folder, &part->classes, error))
        return ALIGHT_BAD_INPUT;
    part->keep_px = round(part->keep_px);
    return part->name && part->data
               ? ALIGHT_OK
               : REFUSE(error, "has no \"%s\"; give it one", part->name ? "data" : "name");
}

static void clear_part(void *data)
{
    mix_part *part = data;
    g_free(part->data);
    g_free(part->images);
    g_free(part->classes);
}

static alight_status load(const char *path, json_t **file, alight_error *error)
{
    g_autofree char *text = file_text(path, MAX_MEGABYTES, error);
    json_error_t fault;
    if (!text)
        return ALIGHT_BAD_INPUT;
    *file = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!*file)
        return REFUSE(error, "line %d is not JSON (%s); correct it", fault.line, fault.text);
    if (file_check_version("a mix", reader_number(json_object_get(*file, MIX_KEY)), MIX_VERSION,
                           error) ||
        check_keys(*file, (const char *[]){MIX_KEY, "parts", NULL}, error))
        return ALIGHT_BAD_INPUT;
    return json_array_size(json_object_get(*file, "parts")) > 0
               ? ALIGHT_OK
               : REFUSE(error, "has no parts; give \"parts\": [{\"name\": ..., \"data\": ...}]");
}

GArray *mix_parts_read(const char *path, json_t **file, alight_error *error)
{
    if (load(path, file, error))
        return NULL;
    const json_t *listed = json_object_get(*file, "parts");
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) parts = g_array_new(FALSE, TRUE, sizeof(mix_part));
    g_array_set_clear_func(parts, clear_part);
    g_array_set_size(parts, (guint)json_array_size(listed));
    for (guint i = 0; i < parts->len; i++) {
        mix_part *part = &g_array_index(parts, mix_part, i);
        *part = (mix_part){.share = 1, .keep_px = DEFAULT_KEEP_PX};
        alight_status status = read_part(json_array_get(listed, i), folder, part, error);
        if (!status && !g_hash_table_add(names, (char *)part->name))
            status = REFUSE(error, "its name is used twice; give each part its own");
        if (!status)
            continue;
        if (part->name)
            mix_part_blame(part, error);
        else
            reader_blame_at("part", i + 1, error);
        return NULL;
    }
    return g_steal_pointer(&parts);
}
