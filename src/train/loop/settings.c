#include "train/loop/settings.h"

#include "dataset/split.h"
#include "input/files.h"
#include "input/numbers.h"

#include <alight/model.h>
#include <math.h>

#define AT(member) offsetof(train_settings, member)

const setting setting_table[] = {
    {"arch", "NAME", "The network; --list shows them", SETTING_TEXT, AT(arch), 0, 0, false},
    {"task", "all|detect|slope|height|confirm", "Follows from --arch", SETTING_CHOICE, AT(task), 0,
     0, false},
    {"data", "PATH", "A COCO, YOLO, VOC or CSV dataset, or a mix file", SETTING_PATH, AT(data), 0,
     0, true},
    {"format", "coco|yolo|voc|csv", "If its files do not tell", SETTING_CHOICE, AT(format), 0, 0,
     true},
    {"images", "DIR", "Where its pictures are", SETTING_PATH, AT(images), 0, 0, true},
    {"origin", "corner|centre", "What a CSV's x and y are", SETTING_CHOICE, AT(origin), 0, 0, true},
    {"classes", "FILE", "Class names, one on each line", SETTING_PATH, AT(classes), 0, 0, true},
    {"only", "NAME,...", "Learn these classes alone", SETTING_TEXT, AT(only), 0, 0, false},
    {"split", "SHARES", "Such as 70/10/20 (the data's own, or the paper's)", SETTING_TEXT,
     AT(split), 0, 0, false},
    {"split-by", "WHAT", "group (world or source photo), random, or a field", SETTING_TEXT,
     AT(split_by), 0, 0, false},
    {"split-seed", "S", "Of the split (0)", SETTING_WHOLE, AT(split_seed), 0, G_MAXINT, false},
    {"weights", "SOURCE", "imagenet, none, a timm file or a hub name", SETTING_TEXT, AT(weights), 0,
     0, false},
    {"from", "MODEL", "Fine-tune an Alight model, a run, or builtin", SETTING_PATH, AT(from), 0, 0,
     false},
    {"freeze", "LAYER", "Keep layers as they are up to this one, or backbone", SETTING_TEXT,
     AT(freeze), 0, 0, false},
    {"size", "WxH", "The network's input", SETTING_TEXT, AT(size), 0, 0, false},
    {"camera-angle", NULL, "Give a slope network the camera's angle", SETTING_FLAG,
     AT(camera_angle), 0, 0, false},
    {"crop-padding", "SHARE", "Around a slope network's box, on each side (0.15)", SETTING_NUMBER,
     AT(crop_padding), 0, 4, false},
    {"epochs", "N", "Passes over the data", SETTING_WHOLE, AT(epochs), 0, 1e6, false},
    {"epoch-steps", "N", "Steps in an epoch; 0 is one pass", SETTING_WHOLE, AT(epoch_steps), 0, 1e9,
     false},
    {"minutes", "M", "Fit the whole run into this time", SETTING_NUMBER, AT(minutes), 0, 1e6,
     false},
    {"batch", "N", "Samples in a step, over all ranks", SETTING_WHOLE, AT(batch), 1, 16384, false},
    {"optimiser", "adam|adamw|muon", "The last two decouple the weight decay", SETTING_CHOICE,
     AT(optimiser), 0, 0, false},
    {"rate", "R", "The learning rate at its peak", SETTING_NUMBER, AT(rate), 1e-30, 1e30, false},
    {"schedule", "cosine|linear|constant", "How the rate falls", SETTING_CHOICE, AT(schedule), 0, 0,
     false},
    {"warmup", "SHARE", "Of the run, while the rate rises", SETTING_NUMBER, AT(warmup), 0, 1,
     false},
    {"final-rate", "SHARE", "Of the peak, at the end", SETTING_NUMBER, AT(final_rate), 0, 1, false},
    {"beta1", "B", "The optimiser's momentum", SETTING_NUMBER, AT(beta1), 0, 0.9999, false},
    {"weight-decay", "D", "On weights, not on biases and norms", SETTING_NUMBER, AT(weight_decay),
     0, 1, false},
    {"clip", "NORM", "The longest gradient; 0 is no limit", SETTING_NUMBER, AT(clip), 0, 1e30,
     false},
    {"average", "KEEP", "Moving average of the weights; 0 is none", SETTING_NUMBER, AT(average), 0,
     0.999999, false},
    {"augment", "KIND,...", "Other than the paper's, or none", SETTING_TEXT, AT(augment), 0, 0,
     false},
    {"loss", "NAME", "A regressor's: squared, absolute or relative", SETTING_TEXT, AT(loss), 0, 0,
     false},
    {"seed", "S", "Of weights, order and augmentation (0)", SETTING_WHOLE, AT(seed), 0, G_MAXINT,
     false},
    {"precision", "auto|fp32|bf16", "auto is bf16 where the device has it", SETTING_CHOICE,
     AT(precision), 0, 0, false},
    {"device", "auto|cpu|cuda", "auto is CUDA where libtorch has it", SETTING_CHOICE, AT(device), 0,
     0, true},
    {"calibration", "N", "Samples that calibrate int8; 0 makes no int8 file (128)", SETTING_WHOLE,
     AT(calibration), 0, 1e6, true},
    {"checkpoint-steps", "N", "Save this often (1000); 0 only on Ctrl-C", SETTING_WHOLE,
     AT(checkpoint_steps), 0, 1e9, true},
    {"cache", "MB", "Memory for decoded pictures (4000)", SETTING_WHOLE, AT(cache_mb), 0, 1e7,
     true},
};

/* "64" is "64x64". */
static bool read_size(const char *text, int *width_px, int *height_px)
{
    enum { MAX_SIDE_PX = 4096 };
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 2);
    guint64 width = 0, height = 0;
    const bool valid =
        sides[0] && g_ascii_string_to_unsigned(sides[0], 10, 1, MAX_SIDE_PX, &width, NULL) &&
        g_ascii_string_to_unsigned(sides[sides[1] != NULL], 10, 1, MAX_SIDE_PX, &height, NULL);
    *width_px = (int)width;
    *height_px = (int)height;
    return valid;
}

void settings_size(const train_settings *settings, int *width_px, int *height_px)
{
    read_size(settings->size, width_px, height_px);
}

static alight_status set_number(const setting *row, const char *text, void *member,
                                alight_error *error)
{
    const bool whole = row->kind == SETTING_WHOLE;
    const double value = text_number(text);
    if (!(value >= row->low && value <= row->high) || (whole && value != floor(value)))
        return REFUSE(error, "--%s is \"%.40s\"; give a %snumber from %.10g to %.10g", row->name,
                      text, whole ? "whole " : "", row->low, row->high);
    if (whole)
        *(int *)member = (int)value;
    else
        *(double *)member = value;
    return ALIGHT_OK;
}

/* One spelling for each meaning, so that a resumed run can compare them. NULL if it has none. */
static char *usual_spelling(const setting *row, const char *text, alight_error *error)
{
    int width_px = 0, height_px = 0;
    split_plan plan = {0};
    if (row->kind == SETTING_PATH)
        return row->offset == AT(from) && g_str_equal(text, ALIGHT_BUILTIN_MODEL)
                   ? g_strdup(text)
                   : g_canonicalize_filename(text, NULL);
    if (row->kind == SETTING_CHOICE) {
        g_auto(GStrv) words = g_strsplit(row->unit, "|", -1);
        for (char **word = words; *word; word++)
            if (g_ascii_strcasecmp(*word, text) == 0)
                return g_strdup(*word);
        g_autofree char *list = g_strjoinv(", ", words);
        REFUSE(error, "--%s is \"%.40s\"; give one of %s", row->name, text, list);
        return NULL;
    }
    if (row->offset == AT(size)) {
        if (read_size(text, &width_px, &height_px))
            return g_strdup_printf("%dx%d", width_px, height_px);
        REFUSE(error, "--size is \"%.40s\"; give pixels up to 4096, such as 320x240 or 64", text);
        return NULL;
    }
    if (row->offset == AT(split) && split_parse(text, &plan, error))
        return NULL;
    return row->offset == AT(arch) ? g_ascii_strdown(text, -1) : g_strdup(text);
}

static alight_status set_row(train_settings *settings, const setting *row, const char *text,
                             alight_error *error)
{
    void *member = (char *)settings + row->offset;
    if (row->kind == SETTING_WHOLE || row->kind == SETTING_NUMBER)
        return set_number(row, text, member, error);
    if (row->kind == SETTING_FLAG) {
        *(bool *)member = g_str_equal(text, "true");
        return ALIGHT_OK;
    }
    g_autofree char *usual = *text ? usual_spelling(row, text, error) : NULL;
    if (!*text)
        return REFUSE(error, "--%s is empty; give it a value", row->name);
    if (!usual)
        return ALIGHT_BAD_INPUT;
    if (!g_utf8_validate(usual, -1, NULL))
        return REFUSE(error, "--%s is not UTF-8, so the run could not record it; rename it",
                      row->name);
    *(const char **)member = g_intern_string(usual);
    return ALIGHT_OK;
}

alight_status settings_set(train_settings *settings, const char *name, const char *text,
                           alight_error *error)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        if (g_str_equal(setting_table[i].name, name))
            return set_row(settings, &setting_table[i], text, error);
    return REFUSE(error, "there is no setting \"%.40s\" in this version of Alight", name);
}

alight_status settings_apply(train_settings *settings, const typed_settings *typed,
                             alight_error *error)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        if (typed->texts[i] && set_row(settings, &setting_table[i], typed->texts[i], error))
            return ALIGHT_BAD_INPUT;
    return ALIGHT_OK;
}

static json_t *row_json(const train_settings *settings, const setting *row)
{
    const void *member = (const char *)settings + row->offset;
    switch (row->kind) {
    case SETTING_WHOLE:
        return json_integer(*(const int *)member);
    case SETTING_NUMBER:
        return json_real(*(const double *)member);
    case SETTING_FLAG:
        return json_boolean(*(const bool *)member);
    default:
        return json_pack("s?", *(const char *const *)member);
    }
}

json_t *settings_json(const train_settings *settings)
{
    json_t *object = json_object();
    for (int i = 0; i < SETTING_COUNT; i++)
        json_object_set_new(object, setting_table[i].name, row_json(settings, &setting_table[i]));
    return object;
}

alight_status settings_from_json(const json_t *object, train_settings *settings,
                                 alight_error *error)
{
    *settings = (train_settings){0};
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)object, name, value)
    {
        g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                                      : json_dumps(value, JSON_ENCODE_ANY);
        if (!json_is_null(value) && settings_set(settings, name, text, error))
            return ALIGHT_BAD_INPUT;
    }
    return ALIGHT_OK;
}

alight_status settings_require_same(const train_settings *begun, const train_settings *now,
                                    alight_error *error)
{
    for (int i = 0; i < SETTING_COUNT; i++) {
        const setting *row = &setting_table[i];
        json_auto_t *before = row_json(begun, row), *after = row_json(now, row);
        if (row->may_change || json_equal(before, after))
            continue;
        g_autofree char *was = json_dumps(before, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        g_autofree char *is = json_dumps(after, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        return REFUSE(error,
                      "--%s is %.60s, but was %.60s when the run began; leave it out, or start a "
                      "new run in another folder",
                      row->name, is, json_is_null(before) ? "not given" : was);
    }
    return ALIGHT_OK;
}
