/* One JSON object for each frame, in a list or not. A surface has no score, so it counts as a sure
 * detection. */
#include "evaluate/eval/predictions.h"

#include "dataset/reader.h"

#include <math.h>

typedef struct {
    ground_truth *truth;
    answer_set *answers;
    json_cursor cursor;
    GStringChunk *texts;
    GArray *slopes; /* of found_slope, in this frame */
    int picture;
} frame_file;

/* null is unknown, and so is an absent one. */
static alight_status read_guess(const json_token *value, const json_token *sigma,
                                alight_guess *guess, alight_error *error)
{
    *guess = (alight_guess){token_number(value), token_number(sigma)};
    if (isnan(guess->value) && value->kind != TOKEN_NUMBER && value->kind && *value->text != 'n')
        return REFUSE(error, "%.*s is no number; give one, or null", (int)MIN(value->length, 40),
                      value->text);
    return answers_check_guess(*guess, error);
}

static alight_status read_item(frame_file *file, json_cursor *cursor, bool is_surface,
                               alight_error *error)
{
    json_token name, other, kind = {0}, score = {0}, slope = {0}, sigma = {0};
    found_slope found = {0};
    bool has_box = false;
    for (bool more = cursor_enter(cursor, '{'); more; more = cursor_next(cursor, '}')) {
        cursor_name(cursor, &name);
        if (token_is(&name, "box"))
            has_box = cursor_box(cursor, &found.box);
        else if (token_is(&name, "class"))
            cursor_value(cursor, &kind);
        else if (token_is(&name, "score"))
            cursor_value(cursor, &score);
        else if (token_is(&name, "slope_deg"))
            cursor_value(cursor, &slope);
        else
            cursor_value(cursor, token_is(&name, "slope_sigma_deg") ? &sigma : &other);
    }
    const char *class_name = is_surface ? "surface" : token_text(&kind, file->texts);
    if (!has_box || !class_name)
        return REFUSE(error, "an object lacks its class or a box of four numbers; give both");
    if (read_guess(&slope, &sigma, &found.slope_deg, error))
        return ALIGHT_BAD_INPUT;
    file->answers->has_slopes = file->answers->has_slopes || slope.kind;
    if (slope.kind)
        g_array_append_val(file->slopes, found);
    return answers_add_named(file->answers, file->truth, file->picture, class_name, found.box,
                             is_surface && !score.kind ? 1 : token_number(&score), error);
}

static alight_status read_list(frame_file *file, const json_token *list, bool of_surfaces,
                               alight_error *error)
{
    if (!list->kind || *list->text == 'n')
        return ALIGHT_OK;
    file->answers->has_boxes = true;
    file->answers->has_slopes = file->answers->has_slopes || of_surfaces;
    json_cursor cursor = {file->cursor.start, list->text, list->text + list->length, NULL};
    for (bool more = cursor_enter(&cursor, '['); more; more = cursor_next(&cursor, ']'))
        if (read_item(file, &cursor, of_surfaces, error))
            return ALIGHT_BAD_INPUT;
    return cursor.fault ? REFUSE(error, "its objects or surfaces are no list; give one")
                        : ALIGHT_OK;
}

static alight_status read_frame(frame_file *file, alight_error *error)
{
    enum { SOURCE, HEIGHT, HEIGHT_SIGMA, OBJECTS, SURFACES, OTHER };
    static const char *const names[] = {"source", "height_m", "height_sigma_m", "objects",
                                        "surfaces"};
    json_cursor *cursor = &file->cursor;
    json_token name, values[OTHER + 1] = {0};
    for (bool more = cursor_enter(cursor, '{'); more; more = cursor_next(cursor, '}')) {
        cursor_name(cursor, &name);
        int i = 0;
        while (i < OTHER && !token_is(&name, names[i]))
            i++;
        cursor_value(cursor, &values[i]);
    }
    if (cursor->fault)
        return ALIGHT_BAD_INPUT;
    const char *source = token_text(&values[SOURCE], file->texts);
    if (!source)
        return REFUSE(error, "has no \"source\"; give what `detect --json` or `scan --json` "
                             "prints, a list of COCO results, or a table");
    answer_set *answers = file->answers;
    if (truth_find_picture(file->truth, source, &file->picture, error))
        return ALIGHT_BAD_INPUT;
    if (answers->mentioned[file->picture])
        return REFUSE(error, "\"%.80s\" comes a second time; give each picture once", source);
    answers->mentioned[file->picture] = true;
    answers->has_heights = answers->has_heights || values[HEIGHT].kind;
    if (read_guess(&values[HEIGHT], &values[HEIGHT_SIGMA], &answers->heights_m[file->picture],
                   error) ||
        read_list(file, &values[OBJECTS], false, error) ||
        read_list(file, &values[SURFACES], true, error))
        return ALIGHT_BAD_INPUT;
    answers_add_slopes(answers, file->truth, file->picture, (void *)file->slopes->data,
                       (int)file->slopes->len);
    return ALIGHT_OK;
}

alight_status frames_read(json_cursor cursor, ground_truth *truth, answer_set *answers,
                          alight_error *error)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 12);
    g_autoptr(GArray) slopes = g_array_new(FALSE, FALSE, sizeof(found_slope));
    frame_file file = {truth, answers, cursor, texts, slopes, 0};
    answers->lists_pictures = true;
    /* scan measures down to whatever is below, a roof or tree included. */
    if (truth_has_number(truth, "clearance_m"))
        answers->height_field = "clearance_m";
    const bool is_list = cursor_peek(&file.cursor) == '[';
    for (bool more = is_list ? cursor_enter(&file.cursor, '[') : cursor_peek(&file.cursor); more;
         more = is_list ? cursor_next(&file.cursor, ']') : cursor_peek(&file.cursor)) {
        cursor_peek(&file.cursor);
        const char *start = file.cursor.at;
        if (read_frame(&file, error) && !file.cursor.fault)
            return reader_blame_at("line", cursor_line(&cursor, start), error);
        g_array_set_size(slopes, 0);
        g_string_chunk_clear(texts);
    }
    return cursor_finish(&file.cursor, error);
}
