#include "dataset/notes.h"

static void free_note(void *note)
{
    g_free(((dataset_note *)note)->text);
    g_free(note);
}

G_GNUC_PRINTF(3, 0)
static void add(dataset_notes *notes, bool is_loss, const char *format, va_list arguments)
{
    if (!notes->items) {
        notes->items = g_ptr_array_new_with_free_func(free_note);
        notes->by_text = g_hash_table_new(g_str_hash, g_str_equal);
    }
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    dataset_note *note = g_hash_table_lookup(notes->by_text, text);
    if (!note) {
        note = g_new(dataset_note, 1);
        *note = (dataset_note){.text = g_steal_pointer(&text), .is_loss = is_loss};
        g_ptr_array_add(notes->items, note);
        g_hash_table_insert(notes->by_text, note->text, note);
    }
    note->count++;
}

void notes_remark(dataset_notes *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(notes, false, format, arguments);
    va_end(arguments);
}

void notes_loss(dataset_notes *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(notes, true, format, arguments);
    va_end(arguments);
}

void notes_lose_fields(dataset_notes *notes, const char *owner, dataset_fields fields)
{
    for (int i = 0; i < fields.count; i++)
        if (!field_is_empty(&fields.items[i]))
            notes_loss(notes, "the %s field \"%s\"", owner, fields.items[i].name);
}

void notes_clear(dataset_notes *notes)
{
    g_clear_pointer(&notes->by_text, g_hash_table_unref);
    g_clear_pointer(&notes->items, g_ptr_array_unref);
}
