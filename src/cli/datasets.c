#include "cli/datasets.h"
#include "cli/progress.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "report/text.h"

bool datasets_parse(char **argv, command_syntax syntax, dataset_arguments *arguments)
{
    *arguments = (dataset_arguments){0};
    const GOptionEntry shared[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->inputs, NULL, NULL},
        arguments_text("out", &arguments->out_folder, "DIR", "A new or empty folder to write"),
        arguments_text("split", &arguments->split, "SHARES", "Such as 70/10/20 or 80/20"),
        arguments_text("split-by", &arguments->split_by, "WHAT",
                       "group (world or source photo), random, or a field (group)"),
        arguments_text("seed", &arguments->seed, "S", "Of the split (0)")};
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (const GOptionEntry *own = syntax.options; own->long_name; own++)
        g_array_append_vals(options, own, 1);
    syntax.options = (void *)g_array_append_vals(options, shared, G_N_ELEMENTS(shared))->data;
    if (!arguments_parse(argv, &syntax, &arguments->common))
        return false;
    const bool has_out = arguments->out_folder && *arguments->out_folder;
    if (arguments->common.answered || (arguments->inputs && has_out))
        return true;
    console_error("no %s given; see `alight %s --help`",
                  arguments->inputs ? "--out folder" : "input", argv[0]);
    return false;
}

bool datasets_read_split(const dataset_arguments *arguments, split_plan *plan)
{
    guint64 seed = 0;
    alight_error error;
    *plan = (split_plan){.by = arguments->split_by};
    if (!arguments->split && (arguments->split_by || arguments->seed)) {
        console_error("--split-by and --seed need --split; give it, such as --split 80/20");
    } else if (arguments->split && split_parse(arguments->split, plan, &error)) {
        console_error("%s", error.message);
    } else if (arguments->seed &&
               !g_ascii_string_to_unsigned(arguments->seed, 10, 0, G_MAXUINT32, &seed, NULL)) {
        console_error("--seed is \"%s\"; give a whole number from 0 to %u", arguments->seed,
                      G_MAXUINT32);
    } else {
        plan->seed = (guint32)seed;
        return true;
    }
    return false;
}

const char *datasets_read_options(const char *from, const char *origin, const char *size,
                                  dataset_read_options *options)
{
    *options = (dataset_read_options){.format = format_from_name(from ? from : ""),
                                      .origin = origin_from_name(origin ? origin : "")};
    if (from && !options->format)
        return "--from needs a format; give coco, yolo, voc or csv";
    if (origin && !options->origin)
        return "--origin says what x and y are; give corner or centre";
    if (size && !arguments_size(size, &options->width_px, &options->height_px))
        return "--size needs a width and height in pixels, such as 1920x1080";
    return NULL;
}

void datasets_clear(dataset_arguments *arguments)
{
    g_strfreev(arguments->inputs);
    g_free(arguments->out_folder);
    g_free(arguments->split);
    g_free(arguments->split_by);
    g_free(arguments->seed);
}

alight_status datasets_begin(const dataset_arguments *arguments, staging *stage,
                             alight_error *error)
{
    return staging_begin(stage, arguments->out_folder, progress_shown, error);
}

int datasets_fail(const alight_error *error)
{
    console_error("%s", error->message);
    return EXIT_FAILED;
}

json_t *datasets_json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static void print_json(const dataset *set, const int *sizes, const dataset_notes *notes,
                       json_t *more)
{
    json_t *lists[] = {json_array(), json_array()};
    for (guint i = 0; notes->items && i < notes->items->len; i++) {
        const dataset_note *note = notes->items->pdata[i];
        json_array_append_new(lists[note->is_loss],
                              json_pack("{so sI}", "what", datasets_json_text(note->text), "count",
                                        (json_int_t)note->count));
    }
    json_object_update_new(more, json_pack("{si si si s{si si si} so so}", "images",
                                           set->image_count, "boxes", set->box_count, "classes",
                                           set->class_count, "split", "train", sizes[SPLIT_TRAIN],
                                           "val", sizes[SPLIT_VAL], "test", sizes[SPLIT_TEST],
                                           "lost", lists[true], "notes", lists[false]));
    console_print_json(json_incref(more), JSON_ENSURE_ASCII);
}

void datasets_print_notes(const dataset_notes *notes, bool losses, const char *heading)
{
    for (guint i = 0; notes->items && i < notes->items->len; i++) {
        const dataset_note *note = notes->items->pdata[i];
        if (note->is_loss != losses)
            continue;
        g_autofree char *text = text_printable(note->text);
        console_print("%s%8ld  %s\n", heading, note->count, text);
        heading = "";
    }
}

void datasets_summarise(const dataset_arguments *arguments, const dataset *set,
                        const dataset_notes *notes, json_t *more)
{
    json_auto_t *summary = more;
    int sizes[SPLIT_COUNT] = {0};
    for (int i = 0; i < set->image_count; i++)
        sizes[set->images[i].split]++;
    if (arguments->common.json) {
        json_object_set_new(summary, "out", datasets_json_text(arguments->out_folder));
        print_json(set, sizes, notes, summary);
        return;
    }
    g_autofree char *folder = text_printable(arguments->out_folder);
    console_print("Wrote the labels of %d picture%s", set->image_count,
                  set->image_count == 1 ? "" : "s");
    if (set->class_count > 0)
        console_print(" (boxes: %d, classes: %d)", set->box_count, set->class_count);
    console_print(" to %s\n", folder);
    if (sizes[SPLIT_NONE] < set->image_count)
        console_print("Split: %d train, %d val, %d test\n", sizes[SPLIT_TRAIN], sizes[SPLIT_VAL],
                      sizes[SPLIT_TEST]);
    datasets_print_notes(notes, true, "Not kept:\n");
    datasets_print_notes(notes, false, "Notes:\n");
}

void datasets_free_texts(const GOptionEntry *options)
{
    for (; options->long_name; options++)
        if (options->arg == G_OPTION_ARG_FILENAME)
            g_clear_pointer((char **)options->arg_data, g_free);
}
