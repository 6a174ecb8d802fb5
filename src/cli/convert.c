/* `alight convert`: a dataset from one format into another. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/datasets.h"
#include "cli/signals.h"
#include "dataset/write.h"

static const char summary[] =
    "Converts a dataset between COCO, YOLO, VOC and CSV, and splits it.\n"
    "DATASET is its folder, or the file that describes it. Pictures that are found\n"
    "are copied. What the new format cannot hold is listed.";

static const char examples[] =
    "Examples:\n"
    "  alight convert annotations.json --to yolo --out yolo --split 70/10/20\n"
    "  alight convert labelimg/ --to coco --out coco\n"
    "  alight convert slopes.csv --origin centre --images photos --to voc --out voc\n\n"
    "Exit status: 0 done, 1 failed and nothing was written, 2 wrong usage.";

typedef struct {
    dataset_arguments shared;
    char *to, *from, *origin, *pictures, *classes, *sizes_from, *size;
    gboolean labels_only;
} convert_arguments;

static const char *find_misuse(const convert_arguments *arguments, dataset_read_options *options)
{
    if (arguments->shared.inputs[1])
        return "more than one dataset given; give one folder or file";
    if (!arguments->to || !format_from_name(arguments->to))
        return "--to needs a format; give coco, yolo, darknet, voc or csv";
    const char *misuse =
        datasets_read_options(arguments->from, arguments->origin, arguments->size, options);
    options->pictures_folder = arguments->pictures;
    options->classes_path = arguments->classes;
    return misuse;
}

static alight_status read_input(const convert_arguments *arguments, dataset_read_options *options,
                                dataset **set, dataset_notes *notes, alight_error *error)
{
    g_autoptr(dataset) sized = NULL;
    dataset_notes unheeded = {0};
    alight_status status = ALIGHT_OK;
    if (arguments->sizes_from)
        status =
            dataset_read(arguments->sizes_from, &(dataset_read_options){.origin = options->origin},
                         &sized, &unheeded, error);
    notes_clear(&unheeded);
    options->sizes_from = sized;
    return status ? status : dataset_read(arguments->shared.inputs[0], options, set, notes, error);
}

static int convert(const convert_arguments *arguments)
{
    dataset_read_options options;
    split_plan split;
    const char *misuse = find_misuse(arguments, &options);
    if (misuse)
        console_error("%s", misuse);
    if (misuse || !datasets_read_split(&arguments->shared, &split))
        return EXIT_USAGE;

    const dataset_format to = format_from_name(arguments->to);
    g_autoptr(dataset) set = NULL;
    dataset_notes notes = {0};
    staging stage;
    alight_error error;
    alight_status status = datasets_begin(&arguments->shared, &stage, &error);
    status = status ? status : read_input(arguments, &options, &set, &notes, &error);
    status = status ? status : split_apply(set, &split, &notes, &error);
    status =
        status ? status : dataset_write(set, to, !arguments->labels_only, &stage, &notes, &error);
    status = staging_end(&stage, status, &error);
    if (status == ALIGHT_OK)
        datasets_summarise(
            &arguments->shared, set, &notes,
            json_pack("{ss ss}", "from", format_name(options.format), "to", format_name(to)));
    notes_clear(&notes);
    return status ? datasets_fail(&error) : EXIT_DONE;
}

int command_convert(char **argv)
{
    convert_arguments arguments = {0};
    const GOptionEntry options[] = {
        arguments_text("to", &arguments.to, "FORMAT", "coco, yolo, darknet, voc or csv"),
        arguments_text("from", &arguments.from, "FORMAT", "If the files do not tell"),
        arguments_text("origin", &arguments.origin, "WHERE",
                       "What a CSV's x and y are: corner or centre"),
        arguments_text("images", &arguments.pictures, "DIR", "Where the pictures are"),
        arguments_text("classes", &arguments.classes, "FILE",
                       "Class names in order, one on each line"),
        arguments_text("sizes-from", &arguments.sizes_from, "DATASET",
                       "Has the sizes of absent pictures"),
        arguments_text("size", &arguments.size, "WxH", "The size of absent pictures"),
        {"labels-only", 0, 0, G_OPTION_ARG_NONE, &arguments.labels_only, "Copy no pictures", NULL},
        G_OPTION_ENTRY_NULL};
    int status = EXIT_USAGE;
    if (datasets_parse(argv, (command_syntax){"DATASET", summary, examples, options},
                       &arguments.shared))
        status = arguments.shared.common.answered ? EXIT_DONE : convert(&arguments);
    datasets_clear(&arguments.shared);
    datasets_free_texts(options);
    signals_pass_on();
    return status;
}
