#include "cli/model_arguments.h"

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "input/class_list.h"

enum {
    LAYOUT,
    NAMES,
    MIN_SCORE,
    NMS_IOU,
    MAX_OBJECTS,
    TILE,
    INPUT_SIZE,
    PROVIDER,
    CONFIRMER,
    TEMPLATE
};

static const struct {
    const char *name, *unit, *help;
} options[MODEL_OPTION_COUNT] = {
    [LAYOUT] = {"layout", "NAME", "The model's family, where its file does not settle it"},
    [NAMES] = {"names", "LIST", "Class names in order: a file, a,b,c, or coco"},
    [MIN_SCORE] = {"min-score", "S", "Lowest score to keep, 0 to 1"},
    [NMS_IOU] = {"nms-iou", "IOU", "Overlap above which the weaker of two boxes goes"},
    [MAX_OBJECTS] = {"max-objects", "N", "Most boxes in a picture"},
    [TILE] = {"tile", "PX", "Also search overlapping tiles, for small things; or off"},
    [INPUT_SIZE] = {"input-size", "WxH", "The network's input, where its file leaves it free"},
    [PROVIDER] = {"provider", "NAME", "ONNX Runtime's provider, such as cuda (cpu)"},
    [CONFIRMER] = {"confirmer", "FILE", "A network that checks its people, builtin or none"},
    [TEMPLATE] = {"template", "FILE", "The picture that a baseline looks for"},
};

GOptionEntry *model_arguments_options(model_arguments *arguments, const GOptionEntry *own,
                                      bool baselines)
{
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (; own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    const GOptionEntry model = {.long_name = "model",
                                .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                .arg_data = (void *)&arguments->typed_models,
                                .description = baselines
                                                   ? "An ONNX file, builtin, template or features"
                                                   : "An ONNX file, or builtin",
                                .arg_description = "FILE"};
    g_array_append_val(entries, model);
    for (int i = 0; i < (baselines ? MODEL_OPTION_COUNT : TEMPLATE); i++) {
        const GOptionEntry entry =
            arguments_text(options[i].name, &arguments->typed[i], options[i].unit, options[i].help);
        g_array_append_val(entries, entry);
    }
    void *list = g_array_free(entries, FALSE);
    return list;
}

static bool is_key(const char *key, const char *const *own_keys)
{
    for (int i = 0; i < MODEL_OPTION_COUNT; i++)
        if (g_str_equal(key, options[i].name))
            return true;
    return own_keys && g_strv_contains(own_keys, key);
}

/* A comma that no KEY= follows belongs to the path or the value before it. */
static bool split_settings(const char *text, const char *const *own_keys, model_choice *choice)
{
    g_auto(GStrv) parts = g_file_test(text, G_FILE_TEST_EXISTS)
                              ? g_strdupv((char *[]){(char *)text, NULL})
                              : g_regex_split_simple(", *([a-z_-]+)=", text, G_REGEX_RAW, 0);
    if (!parts[0] || !*parts[0]) {
        console_error("--model names no file; give an ONNX file");
        return false;
    }
    choice->path = g_strdup(parts[0]);
    for (char **part = parts + 1; *part; part += part[1] ? 2 : 1) {
        if (!is_key(g_strdelimit(*part, "_", '-'), own_keys)) {
            console_error("--model has no setting \"%s\"; give an option's name, as in "
                          "FILE,layout=yolox",
                          *part);
            return false;
        }
        g_hash_table_insert(choice->settings, g_strdup(part[0]), g_strdup(part[1] ? part[1] : ""));
    }
    return true;
}

static bool read_count(int option, const char *text, int *value)
{
    guint64 count = 0;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, 1000000, &count, NULL)) {
        console_error("--%s is \"%s\"; give a whole number from 1 to 1000000", options[option].name,
                      text);
        return false;
    }
    *value = (int)count;
    return true;
}

static bool read_tile(const char *text, int *tile_px)
{
    *tile_px = ALIGHT_NO_TILES;
    return (text && (g_ascii_strcasecmp(text, "off") == 0 || g_str_equal(text, "0"))) ||
           read_count(TILE, text, tile_px);
}

static bool read_input_size(const char *text, alight_model_options *model)
{
    if (!text || arguments_size(text, &model->input_width_px, &model->input_height_px))
        return true;
    g_autofree char *square = g_strconcat(text, "x", text, NULL);
    if (arguments_size(square, &model->input_width_px, &model->input_height_px))
        return true;
    console_error("--input-size is \"%s\"; give WIDTHxHEIGHT, such as 640x480", text);
    return false;
}

static int read_choice(const model_arguments *arguments, int threads, model_choice *choice)
{
    const char *typed[MODEL_OPTION_COUNT];
    for (int i = 0; i < MODEL_OPTION_COUNT; i++) {
        const char *own = g_hash_table_lookup(choice->settings, options[i].name);
        typed[i] = own ? own : arguments->typed[i];
    }
    choice->spec = (detector_spec){choice->path, typed[TEMPLATE], alight_model_defaults()};
    alight_model_options *model = &choice->spec.options;
    model->layout = typed[LAYOUT];
    model->provider = typed[PROVIDER];
    model->confirmer = typed[CONFIRMER];
    model->threads = threads;
    if (!arguments_number("min-score", typed[MIN_SCORE], &model->min_score) ||
        !arguments_number("nms-iou", typed[NMS_IOU], &model->nms_iou) ||
        !read_count(MAX_OBJECTS, typed[MAX_OBJECTS], &model->max_objects) ||
        !read_tile(typed[TILE], &model->tile_px) || !read_input_size(typed[INPUT_SIZE], model))
        return EXIT_USAGE;
    alight_error error;
    if (alight_model_check(model, &error) != ALIGHT_OK) {
        console_error("%s", error.message);
        return EXIT_USAGE;
    }
    if (!typed[NAMES])
        return EXIT_DONE;
    choice->names = class_list_read(typed[NAMES], &error);
    if (!choice->names) {
        console_error("--names: %s", error.message);
        return EXIT_FAILED;
    }
    model->class_names = (const char *const *)choice->names->pdata;
    model->class_count = (int)choice->names->len;
    return EXIT_DONE;
}

void model_arguments_default(model_arguments *arguments)
{
    if (!arguments->typed_models)
        arguments->typed_models = g_strdupv((char *[]){ALIGHT_BUILTIN_MODEL, NULL});
}

int model_arguments_read(model_arguments *arguments, int threads, const char *const *own_keys)
{
    const int count = arguments->typed_models ? (int)g_strv_length(arguments->typed_models) : 0;
    for (int i = 0; count == 0 && i < MODEL_OPTION_COUNT; i++) {
        if (arguments->typed[i]) {
            console_error("--%s is a model's setting; give --model FILE too", options[i].name);
            return EXIT_USAGE;
        }
    }
    arguments->choices = g_new0(model_choice, count);
    int status = EXIT_DONE;
    for (; status == EXIT_DONE && arguments->count < count; arguments->count++) {
        model_choice *choice = &arguments->choices[arguments->count];
        choice->settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        status = split_settings(arguments->typed_models[arguments->count], own_keys, choice)
                     ? read_choice(arguments, threads, choice)
                     : EXIT_USAGE;
    }
    return status;
}

void model_remark_on_names(const char *path, const alight_model_info *info)
{
    if (info->names_from == ALIGHT_NAMES_COCO)
        console_error("%s names no classes and has 80, so they are called as in COCO; --names "
                      "gives others",
                      path);
    else if (info->names_from == ALIGHT_NAMES_NUMBERS)
        console_error("%s names no classes, so they are numbered; --names gives them names, and "
                      "--names coco those of COCO",
                      path);
}

void model_arguments_clear(model_arguments *arguments)
{
    for (int i = 0; i < arguments->count; i++) {
        g_free(arguments->choices[i].path);
        g_hash_table_unref(arguments->choices[i].settings);
        g_clear_pointer(&arguments->choices[i].names, g_ptr_array_unref);
    }
    g_free(arguments->choices);
    g_strfreev(arguments->typed_models);
    for (int i = 0; i < MODEL_OPTION_COUNT; i++)
        g_free(arguments->typed[i]);
    *arguments = (model_arguments){0};
}
