/* A long list is cut where "},{" shows, and the slices are read at once. That is right if each
 * slice ends where the next began; if not, or at any fault, the list is read again as one. */
#include "evaluate/eval/predictions.h"

#include "base/simd.h"
#include "dataset/reader.h"
#include "run/parallel.h"
#include "run/scratch.h"

#include <math.h>

enum { SLICE_BYTES = 1 << 20, MIN_DETECTION_BYTES = 50 };

typedef struct {
    json_token token;
    int index;
} recent_id;

typedef struct {
    const ground_truth *truth;
    json_cursor cursor;
    const char *stop; /* where the next slice begins, or NULL */
    found_box *found;
    int count, capacity;
    recent_id picture, kind;
    GStringChunk *texts;
    bool is_read;
} result_slice;

/* Detections come picture after picture, so most ids are the one before. */
static alight_status look_up(result_slice *slice, bool of_class, const json_token *id,
                             alight_error *error)
{
    recent_id *recent = of_class ? &slice->kind : &slice->picture;
    if (id->kind == TOKEN_NUMBER && id->length < 15 && recent->token.kind == TOKEN_NUMBER &&
        id->number == recent->token.number)
        return ALIGHT_OK;
    const ground_truth *truth = slice->truth;
    const char *member = of_class ? "category_id" : "image_id";
    const dataset_field field = token_field(member, id, slice->texts);
    *recent =
        (recent_id){*id, ids_find(of_class ? &truth->class_ids : &truth->picture_ids, &field)};
    if (recent->index >= 0)
        return ALIGHT_OK;
    if (!id->kind)
        return REFUSE(error, "has no %s; give image_id, category_id, bbox and score", member);
    const dataset *set = truth->set;
    if (set->class_count == 0)
        return REFUSE(error, "the truth is empty: it has no categories; give one with boxes");
    g_autofree char *spelled = id_spelled(&field);
    g_autofree char *first =
        id_spelled(fields_find(of_class ? set->classes[0].fields : set->images[0].fields, "id"));
    return REFUSE(error, "its %s (%.40s) is not in the truth, whose first is %.40s; %s", member,
                  spelled, first,
                  of_class ? "give the truth's category ids, not the model's class numbers"
                           : "give the truth that these detections were made for");
}

static alight_status read_detection(result_slice *slice, alight_error *error)
{
    json_cursor *cursor = &slice->cursor;
    json_token image_id = {0}, class_id = {0}, score = {0}, name, other;
    found_box found = {0};
    bool has_box = false;
    for (bool more = cursor_enter(cursor, '{'); more; more = cursor_next(cursor, '}')) {
        cursor_name(cursor, &name);
        if (token_is(&name, "bbox"))
            has_box = cursor_box(cursor, &found.box);
        else if (token_is(&name, "image_id"))
            cursor_value(cursor, &image_id);
        else if (token_is(&name, "category_id"))
            cursor_value(cursor, &class_id);
        else
            cursor_value(cursor, token_is(&name, "score") ? &score : &other);
    }
    if (cursor->fault)
        return ALIGHT_BAD_INPUT;
    if (!has_box)
        return REFUSE(error, "has no bbox of four numbers; give [x, y, width, height] from a "
                             "detector, not a classifier's or segmenter's results");
    found.score = token_number(&score);
    if (look_up(slice, false, &image_id, error) || look_up(slice, true, &class_id, error) ||
        answers_check_box(&found.box, found.score, error) || slice->count == slice->capacity)
        return ALIGHT_BAD_INPUT;
    found.picture = slice->picture.index;
    found.class_index = slice->kind.index;
    slice->found[slice->count++] = found;
    return ALIGHT_OK;
}

static alight_status read_slice(result_slice *slice, alight_error *error)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 12);
    json_cursor *cursor = &slice->cursor;
    slice->texts = texts;
    do {
        if (slice->stop && cursor_peek(cursor) && cursor->at >= slice->stop)
            return cursor->at == slice->stop ? ALIGHT_OK : ALIGHT_BAD_INPUT;
        if (read_detection(slice, error) && !cursor->fault)
            return reader_blame_at("detection", slice->count + 1, error);
    } while (cursor_next(cursor, ']'));
    return slice->stop ? ALIGHT_BAD_INPUT : cursor_finish(cursor, error);
}

static void read_slice_quietly(void *context, int index, int worker)
{
    (void)worker;
    result_slice *slices = context, own = slices[index]; /* its neighbours share cache lines */
    own.is_read = read_slice(&own, NULL) == ALIGHT_OK;
    slices[index] = own;
}

/* Each detection opens a brace, so there are no more of them than braces. */
ALIGHT_VECTORISED static void size_slice(void *context, int index, int worker)
{
    (void)worker;
    result_slice *slice = (result_slice *)context + index;
    const char *at = slice->cursor.at, *end = slice->stop ? slice->stop : slice->cursor.end;
    const long most = (end - at) / MIN_DETECTION_BYTES + 1;
    long braces = 0;
    while (at < end) {
        const int run = (int)MIN(end - at, 192);
        uint8_t in_run = 0;
        for (int i = 0; i < run; i++)
            in_run += at[i] == '{';
        braces += in_run;
        at += run;
    }
    slice->capacity = (int)MIN(braces, most);
}

static const char *find_cut(json_cursor cursor, const char *from)
{
    for (cursor.at = from;
         (cursor.at = memchr(cursor.at, '}', (size_t)(cursor.end - cursor.at)));) {
        cursor.at++;
        if (cursor_take(&cursor, ',') && cursor_peek(&cursor) == '{')
            return cursor.at;
    }
    return NULL;
}

static bool read_in_slices(json_cursor cursor, const ground_truth *truth, int threads,
                           answer_set *answers)
{
    g_autofree result_slice *slices =
        SCRATCH(result_slice, (cursor.end - cursor.at) / SLICE_BYTES + 1);
    int count = 0, capacity = 0;
    do {
        const char *stop =
            cursor.end - cursor.at > SLICE_BYTES ? find_cut(cursor, cursor.at + SLICE_BYTES) : NULL;
        slices[count++] = (result_slice){.truth = truth, .cursor = cursor, .stop = stop};
        cursor.at = stop;
    } while (cursor.at);
    parallel_run(threads, count, size_slice, slices);
    for (int i = 0; i < count; i++)
        capacity += slices[i].capacity;
    answers->found = g_new(found_box, capacity + 1);
    for (int i = 0, first = 0; i < count; first += slices[i++].capacity)
        slices[i].found = answers->found + first;
    parallel_run(threads, count, read_slice_quietly, slices);
    for (int i = 0; i < count; i++) {
        if (!slices[i].is_read)
            return false;
        found_box *next = answers->found + answers->found_count;
        if (next != slices[i].found)
            memmove(next, slices[i].found, (size_t)slices[i].count * sizeof *next);
        answers->found_count += slices[i].count;
    }
    return true;
}

static alight_status read_as_one(json_cursor cursor, const ground_truth *truth, answer_set *answers,
                                 alight_error *error)
{
    result_slice whole = {.truth = truth, .cursor = cursor};
    size_slice(&whole, 0, 0);
    whole.found = answers->found = g_renew(found_box, answers->found, whole.capacity + 1);
    const alight_status status = read_slice(&whole, error);
    answers->found_count = whole.count;
    return status;
}

alight_status results_read(json_cursor cursor, const ground_truth *truth, int threads,
                           answer_set *answers, alight_error *error)
{
    answers->has_boxes = true;
    if (!cursor_enter(&cursor, '['))
        return cursor_finish(&cursor, error);
    if (!truth->has_ids)
        return REFUSE(error, "names pictures and classes by COCO's ids, and the truth has none; "
                             "give the COCO file that these detections were made for");
    if (!read_in_slices(cursor, truth, threads, answers) &&
        read_as_one(cursor, truth, answers, error))
        return ALIGHT_BAD_INPUT;
    answers->found_capacity = answers->found_count;
    for (int i = 0; i < answers->found_count; i++)
        answers->mentioned[answers->found[i].picture] = true;
    return ALIGHT_OK;
}
