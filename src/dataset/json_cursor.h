/* Reads JSON in one pass and builds nothing: a tree takes ten times a file's size, and twenty times
 * as long. After a fault every call does nothing, so one check at the end is enough. */
#ifndef ALIGHT_DATASET_JSON_CURSOR_H
#define ALIGHT_DATASET_JSON_CURSOR_H

#include "dataset/dataset.h"
#include "input/files.h"

#include <string.h>

typedef struct {
    const char *start, *at, *end;
    const char *fault; /* what was expected at `at`, or NULL */
} json_cursor;

typedef enum { TOKEN_NONE, TOKEN_NUMBER, TOKEN_TEXT, TOKEN_WORD, TOKEN_NESTED } token_kind;

/* A value, as it is written. Python's NaN and Infinity are numbers. Zero is an absent one. */
typedef struct {
    token_kind kind;
    bool has_escapes;
    const char *text; /* with its quotation marks or brackets */
    size_t length;
    double number;
} json_token;

/* Passes over a byte order mark. */
json_cursor cursor_begin(byte_span bytes);

/* The next character but for white space; 0 at the end, and after a fault. */
static inline char cursor_peek(json_cursor *cursor)
{
    const char *at = cursor->at;
    while (at < cursor->end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    cursor->at = at;
    return (char)(at < cursor->end ? *at : 0);
}

static inline bool cursor_take(json_cursor *cursor, char mark)
{
    const bool found = cursor_peek(cursor) == mark;
    cursor->at += found;
    return found;
}

/* Keeps the first fault. Returns false. */
bool cursor_fail(json_cursor *cursor, const char *expected);

/* Whether another element or member follows:
 *   for (bool more = cursor_enter(cursor, '['); more; more = cursor_next(cursor, ']')) */
bool cursor_enter(json_cursor *cursor, char opening);

static inline bool cursor_next(json_cursor *cursor, char closing)
{
    if (cursor_take(cursor, ','))
        return true;
    return !cursor_take(cursor, closing) &&
           cursor_fail(cursor, closing == ']' ? "',' or ']'" : "',' or '}'");
}

/* A member's name and its colon. */
void cursor_name(json_cursor *cursor, json_token *name);

/* Any value. An array or object is checked and passed over. */
void cursor_value(json_cursor *cursor, json_token *value);

/* Whether the value is an array of four; an element that spells no number becomes NAN. */
bool cursor_box(json_cursor *cursor, alight_box *box);

long cursor_line(const json_cursor *cursor, const char *place);

/* ALIGHT_OK, or the fault with its line. */
alight_status cursor_check(const json_cursor *cursor, alight_error *error);

/* As cursor_check, but anything that is left is a fault too. */
alight_status cursor_finish(json_cursor *cursor, alight_error *error);

/* For names that need no escapes. */
static inline bool token_is(const json_token *token, const char *name)
{
    return token->length == strlen(name) + 2 && memcmp(token->text + 1, name, strlen(name)) == 0;
}

/* A number, or text that spells one; else NAN. */
double token_number(const json_token *token);

/* Kept in texts. NULL if it is not text. */
const char *token_text(const json_token *token, GStringChunk *texts);

/* As field_from_json. An absent value is null. */
dataset_field token_field(const char *name, const json_token *token, GStringChunk *texts);

#endif
