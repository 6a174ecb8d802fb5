/* A row for each box, or for each picture if there are no box columns. */
#include "dataset/csv_cells.h"
#include "dataset/paths.h"
#include "dataset/reader.h"
#include "dataset/spelling.h"
#include "input/csv.h"
#include "input/numbers.h"

#include <math.h>
#include <string.h>

typedef struct {
    column_role role;
    const char *heading, *field;
} table_column;

typedef struct {
    dataset_reader *reader;
    csv_cursor cursor;
    csv_row *headings, *cells;
    table_column *columns;
    int at[COLUMN_ROLE_COUNT]; /* the column of each role, or -1 */
    column_role box[4];        /* where x, y, and the size or far corner are */
    bool has_boxes, in_shares;
    char decimal_mark; /* the first seen */
    GHashTable *image_by_name;
} box_table;

static const char *cell(const box_table *table, int column)
{
    return csv_cell(table->cells, column);
}

static bool is_key(const char *name)
{
    const char *field = NULL;
    return column_from_heading(name, &field) == COLUMN_IMAGE;
}

static bool has(const box_table *table, column_role first_of_pair)
{
    return table->at[first_of_pair] >= 0 && table->at[first_of_pair + 1] >= 0;
}

static alight_status place_columns(box_table *table, alight_error *error)
{
    for (int role = 0; role < COLUMN_ROLE_COUNT; role++)
        table->at[role] = -1;
    for (int i = 0; i < table->headings->count; i++) {
        table_column *column = &table->columns[i];
        column->heading = cell_text(csv_cell(table->headings, i));
        column->role = column_from_heading(column->heading, &column->field);
        for (int j = 0; j < i && *column->heading; j++)
            if (column->role == table->columns[j].role &&
                g_strcmp0(column->field, table->columns[j].field) == 0)
                return REFUSE(error,
                              "the columns \"%.40s\" and \"%.40s\" mean the same; remove "
                              "or rename one",
                              table->columns[j].heading, column->heading);
        table->at[column->role] = i;
    }
    return ALIGHT_OK;
}

static alight_status choose_box_columns(box_table *table, alight_error *error)
{
    const bool by_corners = has(table, COLUMN_RIGHT);
    /* Beside two corners, TensorFlow's tables have the picture's width and height. */
    for (int i = 0; by_corners && i < 2; i++)
        if (table->at[COLUMN_IMAGE_WIDTH + i] < 0 && table->at[COLUMN_WIDTH + i] >= 0 &&
            strlen(table->columns[table->at[COLUMN_WIDTH + i]].heading) > 1)
            table->at[COLUMN_IMAGE_WIDTH + i] = table->at[COLUMN_WIDTH + i];
    column_role first = has(table, COLUMN_CENTRE_X) && !by_corners ? COLUMN_CENTRE_X : COLUMN_X;
    first = has(table, COLUMN_LEFT) ? COLUMN_LEFT : first;
    const column_role second = by_corners ? COLUMN_RIGHT : COLUMN_WIDTH;
    for (int i = 0; i < 4; i++)
        table->box[i] = (column_role)((i < 2 ? first : second) + i % 2);
    for (int role = COLUMN_X; role <= COLUMN_WIDTH; role++)
        table->has_boxes = table->has_boxes || table->at[role] >= 0;
    if (table->has_boxes && !(has(table, first) && has(table, second)))
        return REFUSE(error,
                      "has only some of a box's columns; give x,y,w,h or xmin,ymin,xmax,ymax");
    if (!table->has_boxes && !table->reader->options->for_scoring)
        notes_remark(table->reader->notes, "the table has no box columns, such as x,y,w,h");
    /* What is left over is kept as a field. */
    for (int i = 0; i < table->headings->count; i++) {
        table_column *column = &table->columns[i];
        bool used = column->role == COLUMN_IMAGE || i == table->at[COLUMN_IMAGE_WIDTH] ||
                    i == table->at[COLUMN_IMAGE_HEIGHT] ||
                    (table->has_boxes && column->role >= COLUMN_CLASS);
        for (int k = 0; k < 4; k++)
            used = used || (table->has_boxes && column->role == table->box[k]);
        if (!used && !column->field)
            *column = (table_column){COLUMN_BOX_FIELD, column->heading, column->heading};
        if (!table->has_boxes && column->role == COLUMN_BOX_FIELD)
            column->role = COLUMN_IMAGE_FIELD;
    }
    return ALIGHT_OK;
}

/* "1,234" is 1.234 in one country and 1234 in another. */
static alight_status check_mark(box_table *table, int column, alight_error *error)
{
    const char *text = cell(table, column), *mark = strpbrk(text, ".,");
    if (!mark)
        return ALIGHT_OK;
    const size_t whole_digits = (size_t)(mark - text) - (*text == '-');
    const bool may_group = strlen(mark) == 4 && whole_digits >= 1 && whole_digits <= 3 &&
                           mark[-(long)whole_digits] != '0';
    const bool is_foreign = (*mark == ',') != (table->cursor.separator == ';');
    if (table->decimal_mark ? *mark != table->decimal_mark : may_group && is_foreign)
        return REFUSE(error,
                      "%.40s is \"%.40s\", where \"%c\" may mark thousands; write every "
                      "number with a decimal point and no grouping",
                      table->columns[column].heading, text, *mark);
    table->decimal_mark = *mark;
    return ALIGHT_OK;
}

static alight_status read_number(box_table *table, int column, double *number, alight_error *error)
{
    *number = csv_number(cell(table, column));
    if (isnan(*number))
        return REFUSE(error, "%.40s is \"%.40s\"; give a plain number",
                      table->columns[column].heading, cell(table, column));
    return check_mark(table, column, error);
}

static alight_status read_field(box_table *table, int column, dataset_field *field,
                                alight_error *error)
{
    const char *name = table->columns[column].field, *text = cell(table, column);
    *field = field_number(name, spelled_number(text));
    const bool has_decimal_comma =
        isnan(field->number) && isnan(text_number(text)) && !isnan(csv_number(text));
    if (has_decimal_comma || reader_is_label(name))
        return read_number(table, column, &field->number, error);
    if (!isnan(field->number))
        return check_mark(table, column, error);
    *field = cell_field(name, text);
    return ALIGHT_OK;
}

static bool same_value(const dataset_field *a, const dataset_field *b)
{
    return a->kind == b->kind &&
           (a->kind == FIELD_NUMBER ? a->number == b->number : g_str_equal(a->text, b->text));
}

static alight_status gather(box_table *table, column_role role, alight_error *error)
{
    for (int i = 0; i < table->cells->count; i++) {
        if (!*cell(table, i))
            continue;
        if (i >= table->headings->count || !*table->columns[i].heading)
            return REFUSE(error,
                          "\"%.40s\" is under no heading; name its column, and quote text "
                          "that has a \"%c\"",
                          cell(table, i), table->cursor.separator);
        dataset_field field;
        if (table->columns[i].role != role)
            continue;
        if (read_field(table, i, &field, error))
            return ALIGHT_BAD_INPUT;
        reader_gather(table->reader, field);
    }
    return ALIGHT_OK;
}

/* A later row of a picture may repeat what its first one said of it, or leave that out. */
static alight_status check_repeats(box_table *table, const dataset_image *image,
                                   alight_error *error)
{
    const dataset_fields again = reader_take_fields(table->reader);
    for (int i = 0; i < again.count; i++) {
        const dataset_field *field = &again.items[i];
        const dataset_field *first = fields_find(image->fields, field->name);
        g_autoptr(GString) text = g_string_new(NULL);
        spell_plain(text, field);
        bool same = first && same_value(first, field);
        if (!first && g_str_equal(field->name, "group"))
            same = g_strcmp0(image->group, text->str) == 0;
        else if (!first && g_str_equal(field->name, "split"))
            same = image->split && image->split == split_from_name(text->str);
        if (!same)
            return REFUSE(error, "%.40s differs from the first row of \"%.80s\"; make them agree",
                          field->name, image->name);
    }
    return ALIGHT_OK;
}

static alight_status read_image(box_table *table, int *index, alight_error *error)
{
    const char *name = cell_text(cell(table, table->at[COLUMN_IMAGE]));
    if (!*name)
        return REFUSE(error, "names no picture; fill that cell in, or remove the row");
    if (gather(table, COLUMN_IMAGE_FIELD, error))
        return ALIGHT_BAD_INPUT;
    void *found = NULL;
    if (g_hash_table_lookup_extended(table->image_by_name, name, NULL, &found)) {
        *index = GPOINTER_TO_INT(found);
        return check_repeats(table, &table->reader->set->images[*index], error);
    }
    double sides_px[2] = {0};
    for (int i = 0; i < 2; i++)
        if (*cell(table, table->at[COLUMN_IMAGE_WIDTH + i]) &&
            read_number(table, table->at[COLUMN_IMAGE_WIDTH + i], &sides_px[i], error))
            return ALIGHT_BAD_INPUT;
    *index =
        reader_add_image(table->reader, (dataset_image){.name = name,
                                                        .width_px = reader_side_px(sides_px[0]),
                                                        .height_px = reader_side_px(sides_px[1])});
    g_hash_table_insert(table->image_by_name, g_strdup(name), GINT_TO_POINTER(*index));
    return ALIGHT_OK;
}

static alight_status read_origin(const box_table *table, box_origin *origin, alight_error *error)
{
    const box_origin given = table->reader->options->origin;
    const char *term = table->reader->terms->origin;
    *origin = origin_from_name(cell(table, table->at[COLUMN_ORIGIN]));
    if (table->box[0] != COLUMN_X || table->box[2] == COLUMN_RIGHT)
        *origin = table->box[0] == COLUMN_CENTRE_X ? ORIGIN_CENTRE : ORIGIN_CORNER;
    if (*origin && given && *origin != given)
        return REFUSE(error, "the table itself says otherwise than %s; leave that out", term);
    *origin = *origin ? *origin : given;
    if (!*origin && *cell(table, table->at[COLUMN_ORIGIN]))
        return REFUSE(error, "origin is \"%.40s\"; give corner or centre, there or as %s",
                      cell(table, table->at[COLUMN_ORIGIN]), term);
    return *origin ? ALIGHT_OK
                   : REFUSE(error,
                            "x and y may be a box's top left corner or its centre; give "
                            "%s corner or %s centre",
                            term, term);
}

static alight_status read_box(box_table *table, int image_index, alight_error *error)
{
    const dataset_image *image = &table->reader->set->images[image_index];
    const char *class_name = cell_text(cell(table, table->at[COLUMN_CLASS]));
    bool is_empty = true;
    for (int i = 0; i < 4; i++)
        is_empty = is_empty && !*cell(table, table->at[table->box[i]]);
    if (gather(table, COLUMN_BOX_FIELD, error))
        return ALIGHT_BAD_INPUT;
    const bool is_short = table->cells->count <= table->at[table->box[3]];
    if (is_empty && is_short && !path_is_picture(image->name))
        return REFUSE(error, "is neither a box nor a picture's name; remove it");
    if (is_empty && !*class_name && table->reader->fields->len == 0)
        return ALIGHT_OK;
    if (table->in_shares && dataset_need_size(image, table->reader->terms, error))
        return ALIGHT_BAD_INPUT;
    double v[4];
    for (int i = 0; i < 4; i++) {
        if (read_number(table, table->at[table->box[i]], &v[i], error))
            return ALIGHT_BAD_INPUT;
        if (table->in_shares)
            v[i] *= i % 2 ? image->height_px : image->width_px;
    }
    box_origin origin = ORIGIN_UNKNOWN;
    if (read_origin(table, &origin, error))
        return ALIGHT_BAD_INPUT;
    for (int i = 0; i < 2; i++) {
        v[i + 2] -= table->box[2] == COLUMN_RIGHT ? v[i] : 0;
        v[i] -= origin == ORIGIN_CENTRE ? v[i + 2] / 2 : 0;
    }
    if (!*class_name && table->at[COLUMN_CLASS] >= 0)
        return REFUSE(error, "the box has no class; fill that cell in");
    const int class_index =
        dataset_class_named(table->reader->set, *class_name ? class_name : "surface");
    return reader_add_box(
        table->reader, image_index,
        (dataset_box){.box = {v[0], v[1], v[2], v[3]}, .class_index = class_index}, error);
}

/* Whether every box is given in shares of its picture, which no box in pixels could be. */
static bool is_in_shares(box_table *table)
{
    bool any = false;
    for (csv_cursor cursor = table->cursor; csv_next_row(&cursor, table->cells);)
        for (int i = 0; i < 4; i++) {
            const double number = csv_number(cell(table, table->at[table->box[i]]));
            if (number > DATASET_MAX_SHARE)
                return false;
            any = any || (number > 0.0 && number < 1.0);
        }
    if (any)
        notes_remark(table->reader->notes,
                     "no number of a box is over %g, so they were read as shares of the picture",
                     DATASET_MAX_SHARE);
    return any;
}

static bool is_blank_or_header(const box_table *table)
{
    bool blank = true, header = true;
    for (int i = 0; i < table->cells->count; i++) {
        blank = blank && !*cell(table, i);
        header = header && i < table->headings->count &&
                 g_str_equal(cell(table, i), csv_cell(table->headings, i));
    }
    return blank || header;
}

static alight_status read_rows(box_table *table, alight_error *error)
{
    if (place_columns(table, error) || choose_box_columns(table, error))
        return ALIGHT_BAD_INPUT;
    table->in_shares = table->has_boxes && table->at[COLUMN_ORIGIN] < 0 && is_in_shares(table);
    table->cursor.keeps_quoted_spaces = true;
    for (;;) {
        const long line = table->cursor.lines_read + 1;
        const char *start = table->cursor.rest;
        if (!csv_next_row(&table->cursor, table->cells))
            return csv_check_end(&table->cursor, error);
        if (is_blank_or_header(table))
            continue;
        int quotes = 0, image_index = 0;
        for (const char *at = start; !*table->cursor.rest && *at; at++)
            quotes += *at == '"';
        if (quotes % 2 && *cell(table, table->cells->count - 1) == '"') {
            REFUSE(error, "a quotation mark is never closed; close it");
            return reader_blame_at("line", line, error);
        }
        if (read_image(table, &image_index, error) ||
            (table->has_boxes && read_box(table, image_index, error)))
            return reader_blame_at("line", line, error);
    }
}

alight_status csv_read(dataset_reader *reader, alight_error *error)
{
    g_autofree char *classes = g_build_filename(reader->folder, "classes.txt", NULL);
    g_autofree char *text = reader_text(reader->file, DATASET_MAX_MEGABYTES, error);
    if (!text || reader_add_class_list(reader, classes, error))
        return ALIGHT_BAD_INPUT;
    g_auto(csv_row) headings = csv_row_new();
    g_auto(csv_row) cells = csv_row_new();
    g_autoptr(GHashTable) images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    box_table table = {
        .reader = reader, .headings = &headings, .cells = &cells, .image_by_name = images};
    if (!csv_find_header(&table.cursor, text, is_key, &headings) ||
        headings.count > DATASET_MAX_FIELDS) {
        REFUSE(error,
               "has no header of up to %d columns that names the pictures; start it with "
               "image_name,x,y,w,h,angle",
               DATASET_MAX_FIELDS);
        return file_blame(reader->file, error);
    }
    g_autofree table_column *columns = g_new0(table_column, headings.count);
    table.columns = columns;
    return read_rows(&table, error) ? file_blame(reader->file, error) : ALIGHT_OK;
}
