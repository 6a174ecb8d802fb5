#include "dataset/ids.h"

#include "dataset/spelling.h"

#include <math.h>

id_table ids_create(void)
{
    return (id_table){g_hash_table_new(NULL, NULL),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void ids_clear(id_table *ids)
{
    g_clear_pointer(&ids->numbers, g_hash_table_unref);
    g_clear_pointer(&ids->texts, g_hash_table_unref);
}

char *id_spelled(const dataset_field *id)
{
    GString *text = g_string_new(NULL);
    spell_plain(text, id);
    return g_string_free(text, FALSE);
}

/* Nearly all ids are small whole numbers, which need no text to be looked up. */
static bool is_small(const dataset_field *id, int *small)
{
    const bool is_digits = id->kind == FIELD_TEXT && !id->text[strspn(id->text, "-0123456789")];
    double number = id->kind == FIELD_NUMBER ? id->number : NAN;
    number = is_digits ? spelled_number(id->text) : number;
    *small = fabs(number) < G_MAXINT ? (int)number : 0;
    return *small == number;
}

bool ids_add(id_table *ids, const dataset_field *id, int index)
{
    int small = 0;
    if (is_small(id, &small))
        return g_hash_table_insert(ids->numbers, GINT_TO_POINTER(small),
                                   GINT_TO_POINTER(index + 1));
    return g_hash_table_insert(ids->texts, id_spelled(id), GINT_TO_POINTER(index + 1));
}

int ids_find(const id_table *ids, const dataset_field *id)
{
    int small = 0;
    if (is_small(id, &small))
        return GPOINTER_TO_INT(g_hash_table_lookup(ids->numbers, GINT_TO_POINTER(small))) - 1;
    g_autofree char *text = id_spelled(id);
    return GPOINTER_TO_INT(g_hash_table_lookup(ids->texts, text)) - 1;
}
