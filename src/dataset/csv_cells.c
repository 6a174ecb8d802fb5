#include "dataset/csv_cells.h"

#include "dataset/spelling.h"
#include "input/csv.h"

#include <math.h>
#include <string.h>

static bool is_json_word(const char *text)
{
    return g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0 ||
           g_str_equal(text, "null");
}

static bool needs_apostrophe(const char *text)
{
    text += strspn(text, "'"); /* so that an apostrophe of the text's own is never taken off */
    const char *start = text + strspn(text, " ");
    if (!*start)
        return false;
    const bool is_numeric =
        strpbrk(start, "0123456789") && !start[strspn(start, "0123456789 .,:/-+%eE$()")];
    return strchr("=+-@\t\r\n[{", *start) || is_numeric || is_json_word(start) ||
           ((guchar)*start > 127 && (g_str_has_prefix(start, "\u2212") || /* full-width signs */
                                     g_str_has_prefix(start, "\xEF\xBC")));
}

static void put_quoted_if_needed(GString *row, bool apostrophe, const char *text)
{
    const bool quoted =
        strpbrk(text, ",;|\"\t\r\n") ||
        (*text && (g_ascii_isspace(*text) || g_ascii_isspace(text[strlen(text) - 1])));
    g_string_append(row, quoted ? "\"" : "");
    g_string_append(row, apostrophe ? "'" : "");
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            g_string_append_c(row, '"');
        g_string_append_c(row, *at);
    }
    g_string_append(row, quoted ? "\"" : "");
}

void cell_put_text(GString *row, const char *text)
{
    put_quoted_if_needed(row, needs_apostrophe(text), text);
}

void cell_put_field(GString *row, const dataset_field *field)
{
    if (!field || field_is_empty(field))
        return;
    if (field->kind == FIELD_NUMBER)
        spell_number(row, field->number);
    else if (field->kind == FIELD_TEXT)
        cell_put_text(row, field->text);
    else
        put_quoted_if_needed(row, false, field->text);
}

const char *cell_text(const char *cell)
{
    return cell + (*cell == '\'' && needs_apostrophe(cell));
}

dataset_field cell_field(const char *name, const char *cell)
{
    if (is_json_word(cell) && g_ascii_tolower(*cell) != 'n')
        return field_json(name, g_ascii_tolower(*cell) == 't' ? "true" : "false");
    json_auto_t *value =
        strchr("[{-123456789", *cell) ? json_loads(cell, JSON_DECODE_ANY, NULL) : NULL;
    return value ? field_json(name, cell) : field_text(name, cell_text(cell));
}

static const struct {
    const char *headings; /* tidy, without underscores, each between spaces */
    column_role role;
    const char *field;
} known[] = {
    {" imagename image filename file imagepath imagefile img imgname ", COLUMN_IMAGE, NULL},
    {" x xpx ", COLUMN_X, NULL},
    {" y ypx ", COLUMN_Y, NULL},
    {" xmin left x1 ", COLUMN_LEFT, NULL},
    {" ymin top y1 ", COLUMN_TOP, NULL},
    {" cx xc xcenter xcentre centerx centrex ", COLUMN_CENTRE_X, NULL},
    {" cy yc ycenter ycentre centery centrey ", COLUMN_CENTRE_Y, NULL},
    {" xmax right x2 ", COLUMN_RIGHT, NULL},
    {" ymax bottom y2 ", COLUMN_BOTTOM, NULL},
    {" w width wpx widthpx ", COLUMN_WIDTH, NULL},
    {" h height hpx heightpx ", COLUMN_HEIGHT, NULL},
    {" imagewidth imgwidth ", COLUMN_IMAGE_WIDTH, NULL},
    {" imageheight imgheight ", COLUMN_IMAGE_HEIGHT, NULL},
    {" class label category classname ", COLUMN_CLASS, NULL},
    {" origin ", COLUMN_ORIGIN, NULL},
    {" angle angledeg slope slopedeg inclination ", COLUMN_BOX_FIELD, "slope_deg"},
    {" iscrowd ", COLUMN_BOX_FIELD, "iscrowd"},
    {" difficult ", COLUMN_BOX_FIELD, "difficult"},
    {" group ", COLUMN_IMAGE_FIELD, "group"},
    {" split ", COLUMN_IMAGE_FIELD, "split"},
    {" world ", COLUMN_IMAGE_FIELD, "world"},
    {" worldid ", COLUMN_IMAGE_FIELD, "world_id"},
    {" heightm ", COLUMN_IMAGE_FIELD, "height_m"},
    {" adjustedheightm ", COLUMN_IMAGE_FIELD, "adjusted_height_m"},
};

column_role column_from_heading(const char *heading, const char **field)
{
    const bool of_image = g_str_has_prefix(heading, "image.");
    if (of_image || g_str_has_prefix(heading, "box.")) {
        *field = strchr(heading, '.') + 1;
        return of_image ? COLUMN_IMAGE_FIELD : COLUMN_BOX_FIELD;
    }
    g_autofree char *tidy = g_strdup(heading);
    csv_tidy_name(tidy);
    g_autoptr(GString) word = g_string_new(" ");
    g_string_append_printf(word, "%s ", tidy);
    g_string_replace(word, "_", "", 0);
    *field = heading;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (strstr(known[i].headings, word->str)) {
            *field = known[i].field;
            return known[i].role;
        }
    return COLUMN_BOX_FIELD;
}

char *column_heading(const char *field, bool of_image)
{
    const char *read_as = NULL;
    const column_role role = column_from_heading(field, &read_as);
    const bool plain = role == (of_image ? COLUMN_IMAGE_FIELD : COLUMN_BOX_FIELD) && *field &&
                       g_str_equal(read_as, field);
    const char *prefix = of_image ? "image." : "box.";
    return g_strconcat(plain ? "" : prefix, field, NULL);
}
