#include "dataset/json_cursor.h"

#include "dataset/spelling.h"
#include "input/numbers.h"

#include <math.h>

#define MAX_DEPTH 512

static const char not_utf8[] = "UTF-8";

json_cursor cursor_begin(byte_span bytes)
{
    const char *text = (const char *)bytes.data;
    const bool marked = bytes.size >= 3 && memcmp(text, "\uFEFF", 3) == 0;
    return (json_cursor){text, text + (marked ? 3 : 0), text + bytes.size, NULL};
}

bool cursor_fail(json_cursor *cursor, const char *expected)
{
    const size_t left = (size_t)(cursor->end - cursor->at);
    if (!cursor->fault)
        cursor->fault = memchr(cursor->at, 0, MIN(left, 4)) ? not_utf8 : expected;
    cursor->end = cursor->at;
    return false;
}

bool cursor_enter(json_cursor *cursor, char opening)
{
    if (!cursor_take(cursor, opening))
        return cursor_fail(cursor, opening == '[' ? "'['" : "'{'");
    return !cursor_take(cursor, opening == '[' ? ']' : '}');
}

static json_t *load(const json_token *token)
{
    return json_loadb(token->text, token->length, JSON_DECODE_ANY, NULL);
}

/* Text with escapes or bytes past ASCII, which Jansson checks. */
static void read_unusual_text(json_cursor *cursor, json_token *token)
{
    const char *at = cursor->at + 1;
    for (; at < cursor->end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < cursor->end;
    const json_token text = {TOKEN_TEXT, true, cursor->at, (size_t)(at + 1 - cursor->at), NAN};
    json_auto_t *value = at < cursor->end ? load(&text) : NULL;
    *token = value ? text : (json_token){0};
    if (value)
        cursor->at = at + 1;
    else
        cursor_fail(cursor, g_utf8_validate_len(text.text, text.length - 1, NULL) ? "valid text"
                                                                                  : not_utf8);
}

static inline void read_text(json_cursor *cursor, json_token *token)
{
    const char *start = cursor->at, *at = start + 1, *end = cursor->end;
    while (at < end && *at != '"' && *at != '\\' && (signed char)*at >= ' ')
        at++;
    if (at == end || *at != '"') {
        read_unusual_text(cursor, token);
        return;
    }
    *token = (json_token){TOKEN_TEXT, false, start, (size_t)(at + 1 - start), NAN};
    cursor->at = at + 1;
}

void cursor_name(json_cursor *cursor, json_token *name)
{
    *name = (json_token){0};
    if (cursor_peek(cursor) == '"')
        read_text(cursor, name);
    if (!name->kind || !cursor_take(cursor, ':'))
        cursor_fail(cursor, "a name and ':'");
}

static void read_word(json_cursor *cursor, json_token *token)
{
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const size_t length = strlen(words[i]);
        if ((size_t)(cursor->end - cursor->at) >= length &&
            memcmp(cursor->at, words[i], length) == 0) {
            *token = (json_token){TOKEN_WORD, false, cursor->at, length, NAN};
            cursor->at += length;
            return;
        }
    }
    *token = (json_token){0};
    cursor_fail(cursor, "a value");
}

static inline void read_plain(json_cursor *cursor, json_token *token, bool wants_number)
{
    if (cursor_peek(cursor) == '"') {
        read_text(cursor, token);
        return;
    }
    *token = (json_token){.kind = TOKEN_NUMBER, .text = cursor->at};
    const char *after =
        json_number_read(cursor->at, cursor->end, wants_number ? &token->number : NULL);
    if (!after) {
        read_word(cursor, token);
        return;
    }
    token->length = (size_t)(after - cursor->at);
    cursor->at = after;
}

static void pass_nested(json_cursor *cursor)
{
    char closings[MAX_DEPTH];
    int depth = 0;
    json_token unused;
    do {
        if (depth > 0 && closings[depth - 1] == '}')
            cursor_name(cursor, &unused);
        const char first = cursor_peek(cursor);
        if (first != '[' && first != '{') {
            read_plain(cursor, &unused, false);
        } else if (depth == MAX_DEPTH) {
            cursor_fail(cursor, "nesting of up to " G_STRINGIFY(MAX_DEPTH) " levels");
        } else if (cursor_enter(cursor, first)) {
            closings[depth++] = first == '[' ? ']' : '}';
            continue;
        }
        while (depth > 0 && !cursor_next(cursor, closings[depth - 1]))
            depth--;
    } while (depth > 0);
}

void cursor_value(json_cursor *cursor, json_token *value)
{
    const char first = cursor_peek(cursor), *start = cursor->at;
    if (first != '[' && first != '{') {
        read_plain(cursor, value, true);
        return;
    }
    pass_nested(cursor);
    *value = (json_token){TOKEN_NESTED, false, start, (size_t)(cursor->at - start), NAN};
}

bool cursor_box(json_cursor *cursor, alight_box *box)
{
    json_token token;
    if (cursor_peek(cursor) != '[') {
        cursor_value(cursor, &token);
        return false;
    }
    double numbers[5] = {0};
    int count = 0;
    for (bool more = cursor_enter(cursor, '['); more; more = cursor_next(cursor, ']')) {
        cursor_value(cursor, &token);
        numbers[MIN(count, 4)] = token_number(&token);
        count += count < 5;
    }
    *box = (alight_box){numbers[0], numbers[1], numbers[2], numbers[3]};
    return count == 4;
}

long cursor_line(const json_cursor *cursor, const char *place)
{
    long line = 1;
    for (const char *at = cursor->start; at < place; at++)
        line += *at == '\n';
    return line;
}

alight_status cursor_check(const json_cursor *cursor, alight_error *error)
{
    if (!cursor->fault)
        return ALIGHT_OK;
    const long line = cursor_line(cursor, cursor->at);
    if (cursor->fault == not_utf8)
        return REFUSE(error,
                      "line %ld: is binary, UTF-16 or otherwise not UTF-8; save it as UTF-8 "
                      "text",
                      line);
    return REFUSE(error, "line %ld: is cut short or not JSON (%s expected); export it again", line,
                  cursor->fault);
}

alight_status cursor_finish(json_cursor *cursor, alight_error *error)
{
    cursor_peek(cursor);
    if (cursor->at < cursor->end)
        cursor_fail(cursor, "the end");
    return cursor_check(cursor, error);
}

double token_number(const json_token *token)
{
    if (token->kind != TOKEN_TEXT)
        return token->kind == TOKEN_NUMBER ? token->number : NAN;
    g_autofree char *text = g_strndup(token->text + 1, token->length - 2);
    return text_number(text);
}

const char *token_text(const json_token *token, GStringChunk *texts)
{
    if (token->kind != TOKEN_TEXT)
        return NULL;
    if (!token->has_escapes)
        return g_string_chunk_insert_len(texts, token->text + 1, (gssize)token->length - 2);
    json_auto_t *value = load(token);
    return g_string_chunk_insert(texts, json_string_value(value));
}

dataset_field token_field(const char *name, const json_token *token, GStringChunk *texts)
{
    if (token->kind == TOKEN_TEXT)
        return field_text(name, token_text(token, texts));
    if (token->kind == TOKEN_NUMBER &&
        !(isfinite(token->number) && fabs(token->number) >= EXACT_LIMIT))
        return field_number(name, token->number);
    json_auto_t *value = token->kind ? load(token) : NULL;
    if (value)
        return field_from_json(name, value, texts);
    /* A whole number past 64 bits, or a NaN inside an array: kept as it is written. */
    return token->kind ? field_text(name, g_string_chunk_insert_len(texts, token->text,
                                                                    (gssize)token->length))
                       : field_json(name, "null");
}
