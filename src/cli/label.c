/* `alight label`: photos and an elevation model in, labelled copies out. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/label_arguments.h"
#include "cli/signals.h"
#include "dataset/label/offline.h"

/* Neighbours with one reason share a line, so that a refused flight is not hundreds of them. */
static void print_refusals(const photo_list *photos)
{
    enum { MOST_NAMED = 12 };
    for (int start = 0, end = 0; start < photos->count; start = end) {
        const label_photo *first = &photos->items[start];
        while (end < photos->count && g_strcmp0(photos->items[end].refusal, first->refusal) == 0)
            end++;
        if (first->refusal && end - start > MOST_NAMED)
            console_error("%s to %s (%d photos), each: %s", first->path,
                          photos->items[end - 1].path, end - start, first->refusal);
        else
            for (int i = start; first->refusal && i < end; i++)
                console_error("%s: %s", photos->items[i].path, first->refusal);
    }
}

static json_t *list_refusals(const photo_list *photos)
{
    json_t *list = json_array();
    for (int i = 0; i < photos->count; i++)
        if (photos->items[i].refusal)
            json_array_append_new(list, json_pack("{so so}", "photo",
                                                  datasets_json_text(photos->items[i].path), "why",
                                                  datasets_json_text(photos->items[i].refusal)));
    return list;
}

static int label(const label_arguments *arguments)
{
    const dataset_arguments *shared = &arguments->shared;
    label_result result = {0};
    staging stage;
    alight_error error;
    alight_status status = datasets_begin(shared, &stage, &error);
    if (status == ALIGHT_OK && !arguments->allow_network)
        status = offline_begin(&error);
    if (status == ALIGHT_OK)
        status = label_photos((const char *const *)shared->inputs, &arguments->options, &stage,
                              &result, &error);
    status = staging_end(&stage, status, &error);
    print_refusals(&result.photos);
    json_auto_t *refused = list_refusals(&result.photos);
    const int refusals = (int)json_array_size(refused), labelled = result.photos.count - refusals;
    if (status == ALIGHT_OK && !shared->common.json)
        console_print("Labelled %d of %d photos\n", labelled, result.photos.count);
    if (status == ALIGHT_OK)
        datasets_summarise(shared, result.set, &result.notes,
                           json_pack("{si si sO}", "photos", result.photos.count, "labelled",
                                     labelled, "refused", refused));
    label_result_clear(&result);
    if (status)
        return datasets_fail(&error);
    return refusals ? EXIT_FAILED : EXIT_DONE;
}

int command_label(char **argv)
{
    label_arguments arguments;
    int status = EXIT_USAGE;
    if (label_arguments_parse(argv, &arguments))
        status = arguments.shared.common.answered ? EXIT_DONE : label(&arguments);
    label_arguments_clear(&arguments);
    signals_pass_on();
    return status;
}
