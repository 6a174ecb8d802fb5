#include "dataset/yolo_config.h"

#include "dataset/paths.h"

#include <math.h>
#include <string.h>
#include <yaml.h>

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
        if (g_str_equal(*line, "names") && !config->names_file)
            config->names_file = g_strdelimit(g_strdup(value), "\\", '/');
    }
}

static const char *scalar(yaml_document_t *document, int index)
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

/* A list, or a map from 0, 1, 2... in any order. */
static bool read_names(yaml_document_t *document, const yaml_node_t *node, GPtrArray *names)
{
    const bool is_list = node->type == YAML_SEQUENCE_NODE;
    if (!is_list && node->type != YAML_MAPPING_NODE)
        return false;
    const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
    const yaml_node_item_t *items = node->data.sequence.items.start;
    const long count =
        is_list ? node->data.sequence.items.top - items : node->data.mapping.pairs.top - pairs;
    g_ptr_array_set_size(names, (int)count);
    for (long i = 0; i < count; i++) {
        const double index = is_list ? (double)i : text_number(scalar(document, pairs[i].key));
        const char *name = scalar(document, is_list ? items[i] : pairs[i].value);
        if (!(index >= 0 && index < (double)count) || !name || !*name || names->pdata[(long)index])
            return false;
        names->pdata[(long)index] = g_strdup(name);
    }
    return true;
}

static alight_status read_settings(yaml_document_t *document, yolo_config *config,
                                   alight_error *error)
{
    const yaml_node_t *top = yaml_document_get_root_node(document);
    if (!top || top->type != YAML_MAPPING_NODE)
        return REFUSE(error, "has no settings; give a file with train, val and names");
    for (const yaml_node_pair_t *pair = top->data.mapping.pairs.start;
         pair < top->data.mapping.pairs.top; pair++) {
        const char *key = scalar(document, pair->key);
        const yaml_node_t *value = yaml_document_get_node(document, pair->value);
        if (!key)
            continue;
        if (g_str_equal(key, "names") && !read_names(document, value, config->names))
            return REFUSE(error, "its names are not numbered 0, 1, 2 and so on; list each once");
        if (g_str_equal(key, "path") && !config->root)
            config->root = g_strdup(scalar(document, pair->value));
        config->has_keypoints = config->has_keypoints || g_str_equal(key, "kpt_shape");
        add_place(config, key, scalar(document, pair->value));
        if (value->type == YAML_SEQUENCE_NODE)
            for (const yaml_node_item_t *item = value->data.sequence.items.start;
                 item < value->data.sequence.items.top; item++)
                add_place(config, key, scalar(document, *item));
    }
    return ALIGHT_OK;
}

static alight_status read_yaml(const char *text, yolo_config *config, alight_error *error)
{
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser))
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory; close other programs");
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    alight_status status = ALIGHT_OK;
    if (yaml_parser_load(&parser, &document)) {
        status = read_settings(&document, config, error);
        yaml_document_delete(&document);
    } else {
        status = REFUSE(error, "line %zu: is not YAML (%s); correct it",
                        parser.problem_mark.line + 1, parser.problem);
    }
    yaml_parser_delete(&parser);
    return status;
}

alight_status yolo_config_read(const char *path, yolo_config *config, alight_error *error)
{
    *config = (yolo_config){.names = g_ptr_array_new_with_free_func(g_free)};
    for (int i = 0; i < SPLIT_COUNT; i++)
        config->places[i] = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = path ? reader_text(path, error) : NULL;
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
