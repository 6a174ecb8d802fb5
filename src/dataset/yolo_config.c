#include "dataset/yolo_config.h"

#include "dataset/paths.h"
#include "input/yaml_text.h"

#include <string.h>

static void add_place(yolo_config *config, const char *key, const char *place)
{
    const dataset_split split = split_from_name(key);
    if (split && place && *place && !g_str_equal(place, "null"))
        g_ptr_array_add(config->places[split], g_strdelimit(g_strdup(place), "\\", '/'));
}

static void read_darknet(const char *text, yolo_config *config)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *value = strchr(*line, '=');
        if (!value)
            continue;
        *value++ = '\0';
        add_place(config, g_strstrip(*line), g_strstrip(value));
        if (g_ascii_strcasecmp(*line, "names") == 0 && !config->names_file)
            config->names_file = g_strdelimit(g_strdup(value), "\\", '/');
    }
}

static alight_status read_settings(yaml_document_t *document, yolo_config *config,
                                   alight_error *error)
{
    const yaml_node_t *top = yaml_document_get_root_node(document);
    if (!top || top->type != YAML_MAPPING_NODE)
        return REFUSE(error, "has no settings; give a file with train, val and names");
    for (const yaml_node_pair_t *pair = top->data.mapping.pairs.start;
         pair < top->data.mapping.pairs.top; pair++) {
        const char *written = yaml_text_scalar(document, pair->key);
        g_autofree char *key = written ? g_ascii_strdown(written, -1) : NULL;
        const yaml_node_t *value = yaml_document_get_node(document, pair->value);
        if (!key)
            continue;
        if (g_str_equal(key, "names") && yaml_text_names(document, value, config->names, error))
            return ALIGHT_BAD_INPUT;
        if (g_str_equal(key, "path") && !config->root)
            config->root = g_strdup(yaml_text_scalar(document, pair->value));
        config->has_keypoints = config->has_keypoints || g_str_equal(key, "kpt_shape");
        add_place(config, key, yaml_text_scalar(document, pair->value));
        if (value->type == YAML_SEQUENCE_NODE)
            for (const yaml_node_item_t *item = value->data.sequence.items.start;
                 item < value->data.sequence.items.top; item++)
                add_place(config, key, yaml_text_scalar(document, *item));
    }
    return ALIGHT_OK;
}

static alight_status read_yaml(const char *text, yolo_config *config, alight_error *error)
{
    yaml_document_t document;
    if (yaml_text_load(text, &document, error))
        return ALIGHT_BAD_INPUT;
    const alight_status status = read_settings(&document, config, error);
    yaml_document_delete(&document);
    return status;
}

alight_status yolo_config_read(const char *path, yolo_config *config, alight_error *error)
{
    *config = (yolo_config){.names = g_ptr_array_new_with_free_func(g_free)};
    for (int i = 0; i < SPLIT_COUNT; i++)
        config->places[i] = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = path ? reader_text(path, DATASET_MAX_NAMES_MEGABYTES, error) : NULL;
    if (!text)
        return path ? ALIGHT_BAD_INPUT : ALIGHT_OK;
    if (path_ends_in(path, ".data"))
        read_darknet(text, config);
    else if (read_yaml(text, config, error))
        return file_blame(path, error);
    return ALIGHT_OK;
}

void yolo_config_clear(yolo_config *config)
{
    for (int i = 0; i < SPLIT_COUNT; i++)
        g_ptr_array_unref(config->places[i]);
    g_ptr_array_unref(config->names);
    g_free(config->root);
    g_free(config->names_file);
}
