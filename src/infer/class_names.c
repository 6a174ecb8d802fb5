#include "infer/class_names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const *alight_coco_names(void)
{
    /* clang-format off */
    static const char *const names[COCO_CLASS_COUNT + 1] = {
        "person", "bicycle", "car", "motorcycle", "airplane", "bus", "train", "truck", "boat",
        "traffic light", "fire hydrant", "stop sign", "parking meter", "bench", "bird", "cat",
        "dog", "horse", "sheep", "cow", "elephant", "bear", "zebra", "giraffe", "backpack",
        "umbrella", "handbag", "tie", "suitcase", "frisbee", "skis", "snowboard", "sports ball",
        "kite", "baseball bat", "baseball glove", "skateboard", "surfboard", "tennis racket",
        "bottle", "wine glass", "cup", "fork", "knife", "spoon", "bowl", "banana", "apple",
        "sandwich", "orange", "broccoli", "carrot", "hot dog", "pizza", "donut", "cake", "chair",
        "couch", "potted plant", "bed", "dining table", "toilet", "tv", "laptop", "mouse",
        "remote", "keyboard", "cell phone", "microwave", "oven", "toaster", "sink", "refrigerator",
        "book", "clock", "vase", "scissors", "teddy bear", "hair drier", "toothbrush"};
    /* clang-format on */
    return names;
}

bool class_names_fill(class_names *list, const char *const *names, int count)
{
    list->names = (char **)calloc(count, sizeof *list->names);
    for (; list->names && list->count < count; list->count++) {
        char number[16];
        (void)snprintf(number, sizeof number, "%d", list->count);
        list->names[list->count] = strdup(names ? names[list->count] : number);
        if (!list->names[list->count])
            break;
    }
    return list->count == count;
}

void class_names_clear(class_names *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->names[i]);
    free(list->names);
    *list = (class_names){0};
}

static bool skip(const char **text, char mark)
{
    *text += strspn(*text, " \t\r\n");
    const bool found = **text == mark;
    *text += found;
    return found;
}

/* After a backslash. 0 if it is malformed. */
static unsigned long read_escape(const char **text)
{
    const char kind = **text;
    *text += kind != '\0';
    const size_t count = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
    if (!count)
        return kind && strchr("ntrbf", kind) ? ' ' : (unsigned char)kind;
    if (strspn(*text, "0123456789abcdefABCDEF") < count)
        return 0;
    char digits[9] = {0};
    memcpy(digits, *text, count);
    *text += count;
    return strtoul(digits, NULL, 16);
}

static char *put_utf8(char *to, unsigned long code)
{
    const int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)((extra ? 0xFF80U >> extra : 0) | code >> 6 * extra);
    for (int i = extra - 1; i >= 0; i--)
        *to++ = (char)(0x80 | (code >> 6 * i & 0x3F));
    return to;
}

/* `to` has room for the text, since an escape is never shorter than what it stands for. */
static bool read_string(const char **text, char *to)
{
    if (!skip(text, '"') && !skip(text, '\''))
        return false;
    const char quote = (*text)[-1];
    while (**text && **text != quote) {
        const char byte = *(*text)++;
        if (byte != '\\') {
            *to++ = byte;
            continue;
        }
        unsigned long code = read_escape(text);
        if (code >> 10 == 0xD800 >> 10 && skip(text, '\\')) /* JSON's surrogate pair */
            code = 0x10000 + ((code & 0x3FF) << 10) + (read_escape(text) & 0x3FF);
        if (code == 0 || code > 0x10FFFF)
            return false;
        to = put_utf8(to, code);
    }
    *to = '\0';
    return skip(text, quote);
}

/* -1 if it is not a number and a colon. */
static long read_key(const char **text)
{
    const bool quoted = skip(text, '"') || skip(text, '\'');
    char *end = NULL;
    const long key = isdigit((unsigned char)**text) ? strtol(*text, &end, 10) : -1;
    if (key < 0)
        return -1;
    *text = end;
    return (!quoted || skip(text, '"') || skip(text, '\'')) && skip(text, ':') ? key : -1;
}

/* The list starts with a place for every comma, and some of those may be inside names. */
static bool read_entries(class_names *list, const char *text, char *name)
{
    const bool keyed = skip(&text, '{');
    if (!keyed && !skip(&text, '['))
        return false;
    int count = 0;
    for (bool more = true; !skip(&text, keyed ? '}' : ']'); more = skip(&text, ','), count++) {
        const long index = keyed ? read_key(&text) : count;
        if (!more || count >= list->count || index < 0 || index >= list->count ||
            list->names[index] || !read_string(&text, name))
            return false;
        list->names[index] = strdup(name);
    }
    for (int i = 0; i < count; i++)
        if (!list->names[i])
            return false;
    list->count = count;
    return count > 0 && text[strspn(text, " \t\r\n")] == '\0';
}

bool class_names_parse(class_names *list, const char *text)
{
    int most = 1;
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ','))
        most++;
    list->names = (char **)calloc(most, sizeof *list->names);
    list->count = list->names ? most : 0;
    char *name = malloc(strlen(text) + 1);
    const bool parsed = list->names && name && read_entries(list, text, name);
    free(name);
    return parsed;
}

/* As a whole word, in any letter case, with or without a plural s. */
static bool class_name_has_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = text; *at; at++) {
        if ((at > text && isalpha((unsigned char)at[-1])) || strncasecmp(at, word, length) != 0)
            continue;
        const char *end = at + length + (tolower((unsigned char)at[length]) == 's');
        if (!isalpha((unsigned char)*end))
            return true;
    }
    return false;
}

bool alight_class_is_person(const char *class_name)
{
    static const char *const words[] = {"person", "people", "pedestrian", "human",   "man",
                                        "men",    "woman",  "women",      "child",   "children",
                                        "boy",    "girl",   "worker",     "swimmer", "cyclist"};
    for (size_t i = 0; class_name && i < sizeof words / sizeof *words; i++)
        if (class_name_has_word(class_name, words[i]))
            return true;
    return false;
}
