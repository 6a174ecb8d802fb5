#include "dataset/names.h"

#include "dataset/paths.h"

#include <string.h>

char *name_confined(const char *name)
{
    enum { MAX_PART_BYTES = 200 }; /* leaves room for endings within a file system's 255 */
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(name, -1), "\\", '/');
    const bool absolute = *valid == '/' || strstr(valid, ":/");
    g_auto(GStrv) parts = g_strsplit(absolute ? path_leaf(valid) : valid, "/", -1);
    GString *confined = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        char *kept = g_strstrip(*part);
        const size_t length = strlen(kept);
        if (length > MAX_PART_BYTES)
            kept = g_strchug(g_utf8_find_next_char(kept + length - MAX_PART_BYTES, NULL));
        if (!kept[strspn(kept, ".")])
            continue;
        for (char *at = kept; *at; at++)
            if (g_ascii_iscntrl(*at) || (at == kept && *at == '.'))
                *at = '_';
        g_string_append(g_string_append(confined, confined->len ? "/" : ""), kept);
    }
    return g_string_free(confined->len ? confined : g_string_append(confined, "picture"), FALSE);
}

GHashTable *names_taken_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

char *name_unique(GHashTable *taken, const char *name)
{
    g_autofree char *stem = path_is_picture(name) ? path_stem(name) : g_strdup(name);
    g_autofree char *key = g_ascii_strdown(stem, -1);
    /* Each stem remembers its last number, so many of one name take linear time. */
    int copy = GPOINTER_TO_INT(g_hash_table_lookup(taken, key));
    if (copy++ == 0) {
        g_hash_table_insert(taken, g_steal_pointer(&key), GINT_TO_POINTER(copy));
        return g_strdup(name);
    }
    for (;; copy++) {
        g_autofree char *numbered = g_strdup_printf("%s-%d", key, copy);
        if (g_hash_table_contains(taken, numbered))
            continue;
        g_hash_table_insert(taken, g_steal_pointer(&numbered), GINT_TO_POINTER(1));
        g_hash_table_insert(taken, g_steal_pointer(&key), GINT_TO_POINTER(copy));
        return g_strdup_printf("%s-%d%s", stem, copy, name + strlen(stem));
    }
}

char *name_folded(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL);
    return g_strstrip(g_strdelimit(g_utf8_casefold(plain, -1), "._-", ' '));
}
