#include "sim/scene/texture.h"

#include <glib.h>

typedef struct {
    texture_maker *make;
    int variant;
    GMutex painting;
    sim_texture *texture;
} stored_texture;

struct texture_store {
    GMutex lock;
    GPtrArray *entries;
};

static void free_entry(void *data)
{
    stored_texture *entry = data;
    texture_free(entry->texture);
    g_mutex_clear(&entry->painting);
    g_free(entry);
}

texture_store *texture_store_new(void)
{
    texture_store *store = g_new0(texture_store, 1);
    g_mutex_init(&store->lock);
    store->entries = g_ptr_array_new_with_free_func(free_entry);
    return store;
}

void texture_store_free(texture_store *store)
{
    g_ptr_array_unref(store->entries);
    g_mutex_clear(&store->lock);
    g_free(store);
}

static stored_texture *entry_for(texture_store *store, texture_maker *make, int variant)
{
    for (guint i = 0; i < store->entries->len; i++) {
        stored_texture *entry = store->entries->pdata[i];
        if (entry->make == make && entry->variant == variant)
            return entry;
    }
    stored_texture *entry = g_new(stored_texture, 1);
    *entry = (stored_texture){.make = make, .variant = variant};
    g_mutex_init(&entry->painting);
    g_ptr_array_add(store->entries, entry);
    return entry;
}

const sim_texture *texture_store_get(texture_store *store, texture_maker *make, int variant)
{
    g_mutex_lock(&store->lock);
    stored_texture *entry = entry_for(store, make, variant);
    g_mutex_unlock(&store->lock);

    g_mutex_lock(&entry->painting);
    if (!entry->texture)
        entry->texture = make(variant);
    g_mutex_unlock(&entry->painting);
    return entry->texture;
}
