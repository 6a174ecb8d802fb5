#include "input/yaml_text.h"

#include "input/numbers.h"

#include <string.h>

enum { MAX_DEPTH = 16, MAX_MARKS = 100 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)

static void begin(yaml_parser_t *parser, const char *text)
{
    if (!yaml_parser_initialize(parser))
        g_error("out of memory"); /* as any of GLib's allocations would end */
    yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
}

/* libyaml's time goes with the square of the depth and of the number of anchors, and an alias
 * repeats text of any length. Other faults are left to the parser. */
alight_status yaml_text_check(const char *text, alight_error *error)
{
    g_auto(yaml_parser_t) parser = {0};
    begin(&parser, text);
    int depth = 0, marks = 0;
    for (yaml_token_t token; yaml_parser_scan(&parser, &token) && token.type != YAML_NO_TOKEN;) {
        const yaml_token_type_t type = token.type;
        const size_t line = token.start_mark.line + 1;
        yaml_token_delete(&token);
        const bool opens =
            type == YAML_BLOCK_SEQUENCE_START_TOKEN || type == YAML_BLOCK_MAPPING_START_TOKEN ||
            type == YAML_FLOW_SEQUENCE_START_TOKEN || type == YAML_FLOW_MAPPING_START_TOKEN;
        const bool closes = type == YAML_BLOCK_END_TOKEN || type == YAML_FLOW_SEQUENCE_END_TOKEN ||
                            type == YAML_FLOW_MAPPING_END_TOKEN;
        depth = MAX(depth + opens - closes, 0);
        marks += type == YAML_ANCHOR_TOKEN || type == YAML_ALIAS_TOKEN ||
                 type == YAML_TAG_DIRECTIVE_TOKEN;
        if (depth > MAX_DEPTH)
            return REFUSE(error, "line %zu is nested over %d levels deep; flatten it", line,
                          MAX_DEPTH);
        if (marks > MAX_MARKS)
            return REFUSE(error, "has over %d anchors and aliases; write their values out",
                          MAX_MARKS);
    }
    /* libyaml's own words for this do not name the tab. */
    if (parser.error == YAML_SCANNER_ERROR && *parser.buffer.pointer == '\t')
        return REFUSE(error, "line %zu is indented with a tab, which YAML forbids; use spaces",
                      parser.problem_mark.line + 1);
    return ALIGHT_OK;
}

alight_status yaml_text_load(const char *text, yaml_document_t *document, alight_error *error)
{
    if (yaml_text_check(text, error))
        return ALIGHT_BAD_INPUT;
    g_auto(yaml_parser_t) parser = {0};
    begin(&parser, text);
    return yaml_parser_load(&parser, document)
               ? ALIGHT_OK
               : REFUSE(error, "line %zu: is not YAML (%s); correct it",
                        parser.problem_mark.line + 1, parser.problem);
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
