#include "input/yaml_text.h"

#include <string.h>

alight_status yaml_text_load(const char *text, yaml_document_t *document, alight_error *error)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory; close other programs");
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    const alight_status status = yaml_parser_load(&parser, document)
                                     ? ALIGHT_OK
                                     : REFUSE(error, "line %zu: is not YAML (%s); correct it",
                                              parser.problem_mark.line + 1, parser.problem);
    yaml_parser_delete(&parser);
    return status;
}

const char *yaml_text_scalar(yaml_document_t *document, int index)
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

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
        const double index =
            is_list ? (double)i : text_number(yaml_text_scalar(document, pairs[i].key));
        const char *name = yaml_text_scalar(document, is_list ? items[i] : pairs[i].value);
        if (!(index >= 0 && index < (double)count) || !name || !*name || names->pdata[(long)index])
            return false;
        names->pdata[(long)index] = g_strdup(name);
    }
    return true;
}

alight_status yaml_text_names(yaml_document_t *document, const yaml_node_t *node, GPtrArray *names,
                              alight_error *error)
{
    return read_names(document, node, names)
               ? ALIGHT_OK
               : REFUSE(error, "its names are not numbered 0, 1, 2 and so on; list each once");
}
