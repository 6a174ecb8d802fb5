#include "cli/eval_arguments.h"
#include "cli/progress.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/datasets.h"

static const char summary[] =
    "Scores a model, or a file of its predictions, against labelled pictures: boxes as\n"
    "COCO does, slopes and heights, each with a confidence interval. With neither\n"
    "--model nor --predictions it scores the built-in model.\n"
    "Predictions are COCO results, the lines of `detect --json` or `scan --json`, or CSV.\n"
    "Precision and recall count the detections from --min-score up (the model's, or 0.25).";

static const char examples[] =
    "Examples:\n"
    "  alight eval --truth roofs/\n"
    "  alight eval --truth instances.json --predictions results.json\n"
    "  alight eval --truth people/ --model yolo11n.onnx --by pose --by height --out report\n"
    "  alight eval --truth roofs/ --split test --model slope.onnx --by world+angle\n"
    "  alight eval --truth labels.csv --predictions heights.csv --by height_m:100,200,300\n\n"
    "Exit status: 0 done, 1 failed and nothing was written, 2 wrong usage.";

static GOptionEntry repeated(const char *name, char ***values, const char *unit, const char *help)
{
    return (GOptionEntry){name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)values, help, unit};
}

/* A comma parts fields, unless a number follows it: then it parts edges. */
static char **part_fields(char **typed)
{
    g_autofree char *all = g_strjoinv(",", typed);
    g_strfreev(typed);
    return g_regex_split_simple(",(?! *[-.0-9])", *all ? all : " ", G_REGEX_RAW, 0);
}

static const char *find_misuse(eval_arguments *arguments)
{
    assessment_request *request = &arguments->request;
    const guint sources = (arguments->predictions ? g_strv_length(arguments->predictions) : 0) +
                          (guint)arguments->models.count;
    if (arguments->strays)
        return "a file is given without its option; put --truth, --predictions or --model before "
               "it";
    if (!arguments->truth)
        return "no --truth given; see `alight eval --help`";
    if (sources != 1)
        return "give either one --predictions FILE or one --model FILE";
    if (arguments->out_folder && !*arguments->out_folder)
        return "--out is empty; give a new or empty folder";
    if (arguments->split && g_ascii_strcasecmp(arguments->split, "all") == 0)
        request->splits = (1U << SPLIT_COUNT) - 1;
    else if (arguments->split && split_from_name(arguments->split))
        request->splits = 1U << split_from_name(arguments->split);
    else if (arguments->split)
        return "--split names the pictures to score; give train, val, test or all";
    return datasets_read_options(arguments->from, arguments->origin, arguments->size,
                                 &request->reading);
}

/* Of a model's options, this one applies to predictions too. */
static bool take_min_score(const GOptionEntry *options, double *min_score)
{
    while (!g_str_equal(options->long_name, "min-score"))
        options++;
    g_autofree char *typed = g_steal_pointer((char **)options->arg_data);
    return arguments_number("min-score", typed, min_score);
}

int eval_arguments_read(char **argv, eval_arguments *arguments)
{
    *arguments = (eval_arguments){.request.min_score = NAN};
    const GOptionEntry own[] = {
        repeated(G_OPTION_REMAINING, &arguments->strays, NULL, NULL),
        arguments_text("truth", &arguments->truth, "PATH", "The labels: COCO, YOLO, VOC or CSV"),
        repeated("predictions", &arguments->predictions, "FILE",
                 "What a model said of the pictures"),
        arguments_text("out", &arguments->out_folder, "DIR",
                       "A new or empty folder for the report"),
        repeated("by", &arguments->by, "FIELD", "Also by a label: world, height_m:10,20, a+b"),
        arguments_text("split", &arguments->split, "NAME", "train, val, test or all"),
        repeated("class", &arguments->classes, "NAME[=ITS]",
                 "Score only this class, and what the model calls it"),
        arguments_text("images", &arguments->pictures, "DIR", "Where the pictures are"),
        arguments_text("from", &arguments->from, "FORMAT", "The truth's, if its files do not tell"),
        arguments_text("origin", &arguments->origin, "WHERE",
                       "What a CSV's x and y are: corner or centre"),
        arguments_text("classes", &arguments->class_file, "FILE",
                       "The labels' class names in order, one on each line"),
        arguments_text("size", &arguments->size, "WxH", "The size of absent pictures"),
        G_OPTION_ENTRY_NULL};
    g_autofree GOptionEntry *options = model_arguments_options(&arguments->models, own, true);
    if (!arguments_parse(argv, &(command_syntax){NULL, summary, examples, options},
                         &arguments->common))
        return EXIT_USAGE;
    if (arguments->common.answered)
        return EXIT_DONE;
    assessment_request *request = &arguments->request;
    if (!arguments->predictions)
        model_arguments_default(&arguments->models);
    if (!arguments->models.typed_models && !take_min_score(options, &request->min_score))
        return EXIT_USAGE;
    const int status = model_arguments_read(&arguments->models, 1, NULL);
    if (status != EXIT_DONE)
        return status;
    const char *misuse = find_misuse(arguments);
    if (misuse) {
        console_error("%s", misuse);
        return EXIT_USAGE;
    }
    arguments->by = arguments->by ? part_fields(arguments->by) : NULL;
    request->truth_path = arguments->truth;
    request->reading.pictures_folder = arguments->pictures;
    request->reading.classes_path = arguments->class_file;
    request->predictions_path = arguments->predictions ? arguments->predictions[0] : NULL;
    request->model = arguments->predictions ? NULL : &arguments->models.choices[0].spec;
    request->min_score = request->model ? request->model->options.min_score : request->min_score;
    request->classes = (const char *const *)arguments->classes;
    request->by = (const char *const *)arguments->by;
    request->for_report = arguments->out_folder;
    request->threads = arguments->common.threads;
    request->progress = progress_shown;
    return EXIT_DONE;
}

void eval_arguments_clear(eval_arguments *arguments)
{
    char *texts[] = {arguments->out_folder, arguments->truth,  arguments->split,
                     arguments->from,       arguments->origin, arguments->pictures,
                     arguments->class_file, arguments->size};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(arguments->predictions);
    g_strfreev(arguments->by);
    g_strfreev(arguments->classes);
    g_strfreev(arguments->strays);
    model_arguments_clear(&arguments->models);
}
