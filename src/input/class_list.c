#include "input/class_list.h"

#include "input/csv.h"
#include "input/numbers.h"
#include "input/yaml_text.h"
#include <alight/model.h>

#include <string.h>

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static alight_status read_yaml(const char *text, GPtrArray *names, alight_error *error)
{
    yaml_document_t document;
    if (yaml_text_load(text, &document, error))
        return ALIGHT_BAD_INPUT;
    const yaml_node_t *top = yaml_document_get_root_node(&document), *list = top;
    if (top && top->type == YAML_MAPPING_NODE)
        for (const yaml_node_pair_t *pair = top->data.mapping.pairs.start;
             pair < top->data.mapping.pairs.top; pair++) {
            const char *key = yaml_text_scalar(&document, pair->key);
            if (key && g_ascii_strcasecmp(key, "names") == 0)
                list = yaml_document_get_node(&document, pair->value);
        }
    const alight_status status = list ? yaml_text_names(&document, list, names, error) : ALIGHT_OK;
    yaml_document_delete(&document);
    return status;
}

/* Adds the cells of a row that are not empty. */
static alight_status add_cells(const char *row, GPtrArray *names, alight_error *error)
{
    csv_cursor cursor = {.rest = row, .separator = row[strcspn(row, ",;\t")]};
    cursor.separator = (char)(cursor.separator ? cursor.separator : ',');
    g_auto(csv_row) cells = csv_row_new();
    if (csv_next_row(&cursor, &cells))
        for (int i = 0; i < cells.count; i++)
            if (*csv_cell(&cells, i))
                g_ptr_array_add(names, g_strdup(csv_cell(&cells, i)));
    return csv_check_end(&cursor, error);
}

/* "0 person", "1: bicycle" or "2,car". What stands above the first such line is a heading. */
static bool read_numbered(char **lines, GPtrArray *names, alight_error *error)
{
    g_autoptr(GRegex) form =
        g_regex_new("^\"?([0-9]{1,6})\"?(?:[.)] | *[:,;=\t ]) *(.+)", G_REGEX_RAW, 0, NULL);
    int first = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_regex_split(form, *line, 0);
        const int number = parts[1] ? (int)text_number(parts[1]) : -1;
        if (names->len == 0 && (number < 0 || number > 1))
            continue;
        first = names->len ? first : number;
        const guint count = names->len;
        if (number == first + (int)count && add_cells(parts[2], names, error))
            return false;
        if (names->len == count) {
            REFUSE(error, "\"%.40s\" is not class %d and its name; number the classes in order",
                   *line, first + (int)count);
            return false;
        }
        g_ptr_array_set_size(names, (int)count + 1); /* further columns are not the name */
    }
    return true;
}

static alight_status read_lines(const char *text, GPtrArray *names, alight_error *error)
{
    g_autoptr(GRegex) number_last = g_regex_new("^([^0-9,;\t\n][^,;\t\n]*)[,;\t] *([0-9]+) *$",
                                                G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *number_first = g_regex_replace(number_last, text, -1, 0, "\\2,\\1", 0, NULL);
    g_auto(GStrv) all = g_strsplit(strchr(text, '\n') ? number_first : text, "\n", -1);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (char **line = all; *line; line++)
        if (*g_strstrip(*line) != '#' && (*line)[strspn(*line, ",;\t \"")] &&
            (lines->len ||
             !matches("^(sep=.|\"?((class[ _])?names?|class(es)?|labels?)\"?)$", *line)))
            g_ptr_array_add(lines, *line);
    if (lines->len > 1 && !read_numbered((char **)lines->pdata, names, error))
        return ALIGHT_BAD_INPUT;
    for (guint i = 0, numbered = names->len; !numbered && i < lines->len; i++) {
        if (add_cells(lines->pdata[i], names, error))
            return ALIGHT_BAD_INPUT;
        if (lines->len > 1 && names->len != i + 1)
            return REFUSE(error, "\"%.40s\" is not one name; put each on a line of its own",
                          (char *)lines->pdata[i]);
    }
    return ALIGHT_OK;
}

static alight_status read_text(const char *text, GPtrArray *names, alight_error *error)
{
    const alight_status status = matches("^\\s*([\\[{]|- )|(^|\n)names *:", text)
                                     ? read_yaml(text, names, error)
                                     : read_lines(text, names, error);
    return status || names->len ? status : REFUSE(error, "names no class; give one name for each");
}

GPtrArray *class_list_read(const char *source, alight_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (g_ascii_strcasecmp(source, "coco") == 0) {
        for (const char *const *name = alight_coco_names(); *name; name++)
            g_ptr_array_add(names, g_strdup(*name));
        return g_steal_pointer(&names);
    }
    /* A mistyped path must not become the name of a class. */
    const bool is_file = g_file_test(source, G_FILE_TEST_IS_REGULAR) ||
                         matches("^[^,]*(/[^,]*|\\.[a-z]{3,6})$", source);
    g_autofree char *text = is_file ? file_text(source, 4, error) : g_utf8_make_valid(source, -1);
    if (text && read_text(text, names, error) == ALIGHT_OK)
        return g_steal_pointer(&names);
    if (is_file)
        file_blame(source, error);
    return NULL;
}
