#include "table.h"

GArray *table_read(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        g_error("cannot read %s", path);
    GArray *table = g_array_new(FALSE, FALSE, sizeof(table_row));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    for (guint line = 1; line < g_strv_length(lines); line++) {
        g_auto(GStrv) cells = g_strsplit_set(lines[line], ", ", -1);
        table_row row = {.count = (int)g_strv_length(cells) - 1};
        if (row.count < 1 || row.count > (int)G_N_ELEMENTS(row.values))
            g_error("%s: line %u has %d numbers", path, line + 1, row.count);
        g_strlcpy(row.key, cells[0], sizeof row.key);
        for (int i = 0; i < row.count; i++)
            row.values[i] = g_ascii_strtod(cells[i + 1], NULL);
        g_array_append_val(table, row);
    }
    return table;
}

const table_row *table_find(const GArray *table, const char *key)
{
    for (guint i = 0; i < table->len; i++)
        if (g_str_equal(g_array_index(table, table_row, i).key, key))
            return &g_array_index(table, table_row, i);
    return NULL;
}
