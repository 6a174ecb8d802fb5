#include "input/prefetch.h"

enum { MAX_SLOTS = 4 };

typedef struct {
    const input_item *item; /* being decoded, or decoded and not yet taken */
    bool want_colour;
    GThread *thread;
    picture pixels;
    alight_status status;
    alight_error error;
} slot;

struct still_prefetch {
    const GArray *items;
    guint slot_count;
    slot slots[MAX_SLOTS]; /* an item's is its index modulo slot_count */
};

static void *decode(void *data)
{
    slot *work = data;
    work->status = still_decode(work->item->address, &work->item->still, work->want_colour,
                                &work->pixels, &work->error);
    return NULL;
}

still_prefetch *prefetch_create(const GArray *items, const source_options *options)
{
    still_prefetch *prefetch = g_new0(still_prefetch, 1);
    prefetch->items = items;
    prefetch->slot_count = (guint)CLAMP(options->threads, 1, MAX_SLOTS);
    for (int i = 0; i < MAX_SLOTS; i++)
        prefetch->slots[i] =
            (slot){.want_colour = options->want_colour,
                   .pixels = {.full_size = options->full_colour, .no_grey = options->full_colour}};
    return prefetch;
}

void prefetch_destroy(still_prefetch *prefetch)
{
    for (int i = 0; prefetch && i < MAX_SLOTS; i++) {
        if (prefetch->slots[i].thread)
            g_thread_join(prefetch->slots[i].thread);
        picture_clear(&prefetch->slots[i].pixels);
    }
    g_free(prefetch);
}

const picture *prefetch_take(still_prefetch *prefetch, guint index, alight_error *error)
{
    for (guint ahead = index + 1; ahead < MIN(index + prefetch->slot_count, prefetch->items->len);
         ahead++) {
        const input_item *item = item_at(prefetch->items, ahead);
        slot *work = &prefetch->slots[ahead % prefetch->slot_count];
        if (item->kind == INPUT_STILL && !item->refusal && !work->item) {
            work->item = item;
            work->thread = g_thread_try_new("decode", decode, work, NULL);
        }
    }
    slot *work = &prefetch->slots[index % prefetch->slot_count];
    if (work->thread) {
        g_thread_join(g_steal_pointer(&work->thread));
    } else {
        work->item = item_at(prefetch->items, index);
        decode(work);
    }
    work->item = NULL;
    if (work->status)
        alight_fail(error, work->status, "%s", work->error.message);
    return work->status ? NULL : &work->pixels;
}
