#include "report/marks.h"

#include "report/text.h"
#include "report/tint.h"

#include <glib.h>

enum { MAX_SLOPE_TAGS = 10, MAX_BOX_TAGS = 60, MAX_TAGS = 160, GRID = 64 };
enum { PERSON_COLOUR = 0xff7ad9 };

typedef struct {
    cairo_t *cr;
    double width_px, height_px, text_px;
    cairo_rectangle_t taken[MAX_TAGS + 1]; /* and the site's cross */
    int taken_count;
} sheet;

static bool overlap(cairo_rectangle_t a, cairo_rectangle_t b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/* Text on a plate, moved into the picture; left out where it would hide an earlier mark. */
static void draw_tag(sheet *on, const char *text, vec2 centre, double size_px, canvas_colour plate,
                     canvas_colour ink)
{
    const double margin_px = 0.4 * size_px;
    cairo_rectangle_t box = {.width = canvas_measure(on->cr, text, size_px) + 2 * margin_px,
                             .height = 1.5 * size_px};
    box.x = fmax(0, fmin(centre.x - box.width / 2, on->width_px - box.width));
    box.y = fmax(0, fmin(centre.y - box.height / 2, on->height_px - box.height));
    for (int i = 0; i < on->taken_count; i++)
        if (on->taken_count >= MAX_TAGS || overlap(box, on->taken[i]))
            return;
    on->taken[on->taken_count++] = box;
    canvas_use(on->cr, plate, 0.88);
    cairo_rectangle(on->cr, box.x, box.y, box.width, box.height);
    cairo_fill(on->cr);
    canvas_text(on->cr, text, box.x + margin_px, box.y + box.height / 2, size_px, box.width, ink);
}

/* White on a dark edge shows on any ground. */
static void stroke_boldly(const sheet *on, bool dashed)
{
    const double dashes_px[] = {0.9 * on->text_px, 0.45 * on->text_px};
    canvas_use(on->cr, CANVAS_DARK, 0.8);
    cairo_set_line_width(on->cr, 0.36 * on->text_px);
    cairo_stroke_preserve(on->cr);
    canvas_use(on->cr, CANVAS_WHITE, 1);
    cairo_set_line_width(on->cr, 0.2 * on->text_px);
    cairo_set_dash(on->cr, dashes_px, dashed ? 2 : 0, 0);
    cairo_stroke(on->cr);
    cairo_set_dash(on->cr, NULL, 0, 0);
}

static vec2 place(const sheet *on, const alight_camera *camera, double x_px, double y_px)
{
    const double far_px = 20000; /* Cairo's coordinates are fixed point */
    const vec2 at = {(x_px + 0.5) * on->width_px / camera->width_px,
                     (y_px + 0.5) * on->height_px / camera->height_px};
    return (vec2){CLAMP(at.x, -far_px, far_px), CLAMP(at.y, -far_px, far_px)};
}

static void draw_site(sheet *on, const alight_site *site, const alight_camera *camera)
{
    const vec2 centre = place(on, camera, site->place.x_px, site->place.y_px);
    const double arm_px = 0.55 * on->text_px;
    double top_y = centre.y - arm_px, bottom_y = centre.y + arm_px;
    for (int i = 0; i < ALIGHT_OUTLINE_POINTS; i++) {
        const vec2 rim = place(on, camera, site->outline_px[i][0], site->outline_px[i][1]);
        if (isnan(rim.x + rim.y))
            continue;
        cairo_line_to(on->cr, rim.x, rim.y);
        top_y = fmin(top_y, rim.y);
        bottom_y = fmax(bottom_y, rim.y);
    }
    cairo_close_path(on->cr);
    canvas_use(on->cr, CANVAS_WHITE, 0.16);
    cairo_fill_preserve(on->cr);
    stroke_boldly(on, !site->cleared);

    cairo_move_to(on->cr, centre.x - arm_px, centre.y);
    cairo_rel_line_to(on->cr, 2 * arm_px, 0);
    cairo_move_to(on->cr, centre.x, centre.y - arm_px);
    cairo_rel_line_to(on->cr, 0, 2 * arm_px);
    stroke_boldly(on, false);

    /* The tag goes above the disc, else below it, else inside it on the roomier side. */
    const double size_px = 1.2 * on->text_px, gap_px = 1.1 * size_px;
    vec2 tag = {centre.x, top_y - gap_px};
    if (tag.y < gap_px)
        tag.y = bottom_y + gap_px;
    if (tag.y > on->height_px - gap_px)
        tag.y = centre.y + copysign(2 * gap_px, on->height_px / 2 - centre.y);
    g_autofree char *status = g_ascii_strup(text_site_status(site), -1);
    draw_tag(on, status, tag, size_px, site->cleared ? tint_styles[TINT_SAFE].colour : CANVAS_WHITE,
             CANVAS_DARK);
    on->taken[on->taken_count++] =
        (cairo_rectangle_t){centre.x - 2 * arm_px, centre.y - 2 * arm_px, 4 * arm_px, 4 * arm_px};
}

typedef struct {
    vec2 centre;
    int side; /* in cells */
} square_of_cells;

/* The largest square inside each region of the mask, on a coarse grid. A surface's box will not do
 * for its tag: the middle of a lawn around a house is the house. */
static void find_squares(const uint8_t *mask, int width_px, int height_px,
                         square_of_cells squares[256])
{
    uint8_t cells[GRID + 1][GRID + 1] = {0}, sides[GRID + 1][GRID + 1] = {0};
    const double cell_x_px = (double)width_px / GRID, cell_y_px = (double)height_px / GRID;
    for (int y = 1; y <= GRID; y++)
        for (int x = 1; x <= GRID; x++) {
            const int row = (int)((y - 0.5) * cell_y_px), column = (int)((x - 0.5) * cell_x_px);
            const uint8_t own = cells[y][x] = mask[row * width_px + column];
            int side = 1; /* of the largest square that ends at this cell */
            if (cells[y - 1][x] == own && cells[y][x - 1] == own && cells[y - 1][x - 1] == own)
                side += min_int(sides[y - 1][x - 1], min_int(sides[y - 1][x], sides[y][x - 1]));
            sides[y][x] = (uint8_t)side;
            if (side > squares[own].side)
                squares[own] = (square_of_cells){
                    {(x - side / 2.0) * cell_x_px, (y - side / 2.0) * cell_y_px}, side};
        }
}

static void draw_slope(sheet *on, const alight_surface *surface, vec2 centre)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%.0f°", surface->slope_deg);
    if (surface->slope_sigma_deg >= 1.5)
        g_string_append_printf(text, " ±%.0f", surface->slope_sigma_deg);
    /* Says why level ground is marked unsafe. */
    if (surface->verdict == ALIGHT_UNSAFE && surface->why != ALIGHT_WHY_SLOPE)
        g_string_append_printf(text, " %s", alight_why_name(surface->why));
    draw_tag(on, text->str, centre, on->text_px, CANVAS_DARK, CANVAS_WHITE);
}

/* Returns its outline, which lies outside the box so that it hides nothing of a small thing. */
static cairo_rectangle_t draw_box(const sheet *on, alight_box box, const alight_camera *camera,
                                  canvas_colour colour)
{
    const double line_px = 0.12 * on->text_px;
    const vec2 from = place(on, camera, box.x_px - 0.5, box.y_px - 0.5);
    const vec2 to =
        place(on, camera, box.x_px + box.width_px - 0.5, box.y_px + box.height_px - 0.5);
    const cairo_rectangle_t outline = {from.x - line_px, from.y - line_px,
                                       to.x - from.x + 2 * line_px, to.y - from.y + 2 * line_px};
    cairo_rectangle(on->cr, outline.x, outline.y, outline.width, outline.height);
    canvas_use(on->cr, CANVAS_DARK, 0.8);
    cairo_set_line_width(on->cr, 2 * line_px);
    cairo_stroke_preserve(on->cr);
    canvas_use(on->cr, colour, 1);
    cairo_set_line_width(on->cr, line_px);
    cairo_stroke(on->cr);
    return outline;
}

/* People have a colour of their own. None of these is a verdict's. */
static canvas_colour class_colour(const alight_object *object)
{
    static const canvas_colour others[] = {0x5fd4ff, 0xffffff, 0xc9b2ff, 0xffd9a8, 0xa8ffe6};
    return object->class_name && alight_class_is_person(object->class_name)
               ? PERSON_COLOUR
               : others[(unsigned)object->class_index % G_N_ELEMENTS(others)];
}

static void draw_objects(sheet *on, const alight_object *objects, int count,
                         const alight_camera *camera)
{
    cairo_rectangle_t outlines[MAX_BOX_TAGS];
    for (int i = count - 1; i >= 0; i--) /* the best on top */
        outlines[MIN(i, MAX_BOX_TAGS - 1)] =
            draw_box(on, objects[i].box, camera, class_colour(&objects[i]));
    const double size_px = 0.75 * on->text_px;
    for (int i = 0; i < MIN(count, MAX_BOX_TAGS); i++) {
        g_autofree char *name = text_printable(objects[i].class_name ? objects[i].class_name : "");
        g_autofree char *shortened = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 24));
        g_autofree char *text = g_strdup_printf("%s %.2f", shortened, objects[i].score);
        const cairo_rectangle_t box = outlines[i];
        const bool fits_above = box.y >= 1.5 * size_px || box.height > 6 * size_px;
        const vec2 centre = {box.x + box.width / 2, fits_above
                                                        ? box.y - 0.75 * size_px
                                                        : box.y + box.height + 0.75 * size_px};
        draw_tag(on, text, centre, size_px, class_colour(&objects[i]), CANVAS_DARK);
    }
}

/* A detector's surfaces have a box, and no place in the mask. */
static void draw_guessed_surfaces(sheet *on, const alight_result *result,
                                  const alight_camera *camera)
{
    for (int i = 0, tags = 0; i < result->surface_count; i++) {
        const alight_surface *surface = &result->surfaces[i];
        if (surface->slope_from == ALIGHT_FROM_MOTION)
            continue;
        const cairo_rectangle_t box =
            draw_box(on, surface->box, camera, tint_styles[tint_of_surface(surface)].colour);
        if (isfinite(surface->slope_deg) && tags++ < MAX_BOX_TAGS)
            draw_slope(on, surface, (vec2){box.x + box.width / 2, box.y + box.height / 2});
    }
}

/* A ring around where each may be by now. */
static void draw_missed_people(sheet *on, const alight_result *result, const alight_camera *camera)
{
    const double dashes_px[] = {0.5 * on->text_px, 0.3 * on->text_px};
    for (int i = 0; i < result->person_count; i++) {
        const alight_track *person = &result->people[i];
        const vec2 centre = place(on, camera, person->place.x_px, person->place.y_px);
        const double radius_px = person->radius_m / person->place.camera_m[2] * camera->fx_px *
                                 on->width_px / camera->width_px;
        if (person->unseen_s == 0.0 || person->place.camera_m[2] <= 0.0)
            continue;
        cairo_new_sub_path(on->cr);
        cairo_arc(on->cr, centre.x, centre.y,
                  fmin(fmax(radius_px, 0.5 * on->text_px), on->width_px), 0, 2 * M_PI);
    }
    canvas_use(on->cr, PERSON_COLOUR, 1);
    cairo_set_line_width(on->cr, 0.12 * on->text_px);
    cairo_set_dash(on->cr, dashes_px, 2, 0);
    cairo_stroke(on->cr);
    cairo_set_dash(on->cr, NULL, 0, 0);
}

static void draw_vetoes(sheet *on, const alight_result *result, const alight_camera *camera)
{
    for (int i = 0; i < result->pad_count; i++) {
        const alight_track *pad = &result->pads[i];
        const vec2 centre = place(on, camera, pad->place.x_px, pad->place.y_px);
        g_autofree char *text = g_strconcat("VETOED: ", alight_why_name(pad->veto), NULL);
        if (pad->veto != ALIGHT_WHY_NONE && (pad->confirmed || pad->unseen_s == 0.0) &&
            centre.x >= 0 && centre.y >= 0 && centre.x < on->width_px && centre.y < on->height_px)
            draw_tag(on, text, (vec2){centre.x, centre.y + 2 * on->text_px}, on->text_px,
                     tint_styles[TINT_UNSAFE].colour, CANVAS_DARK);
    }
}

/* A surface's slope in the middle of its box, and a dot on a centre that it would not hide. */
static void draw_detail(sheet *on, const alight_object *object, const alight_detail *detail,
                        const alight_camera *camera)
{
    const alight_box box = object->box;
    if (!isnan(detail->slope_deg.value)) {
        g_autofree char *text = g_strdup_printf("%.0f\u00b0", detail->slope_deg.value);
        draw_tag(on, text,
                 place(on, camera, box.x_px + box.width_px / 2, box.y_px + box.height_px / 2),
                 0.75 * on->text_px, CANVAS_DARK, CANVAS_WHITE);
    }
    if (isnan(detail->centre_x_px) ||
        box.width_px * on->width_px / camera->width_px < 2 * on->text_px)
        return;
    const vec2 centre = place(on, camera, detail->centre_x_px, detail->centre_y_px);
    cairo_new_sub_path(on->cr);
    cairo_arc(on->cr, centre.x, centre.y, 0.15 * on->text_px, 0, 2 * M_PI);
    stroke_boldly(on, false);
}

void marks_draw_objects(cairo_t *cr, const detect_record *record, int width_px, int height_px,
                        double text_px)
{
    sheet on = {.cr = cr, .width_px = width_px, .height_px = height_px, .text_px = text_px};
    const alight_camera *camera = &record->input->frame.camera;
    draw_objects(&on, record->objects, record->object_count, camera);
    for (int i = 0; record->details && i < record->object_count; i++)
        draw_detail(&on, &record->objects[i], &record->details[i], camera);
}

void marks_draw(cairo_t *cr, const scan_record *record, const uint8_t *mask, int width_px,
                int height_px, double text_px)
{
    const int min_side = 4; /* cells; a tag would hide anything smaller */
    const alight_result *result = record->result;
    sheet on = {.cr = cr, .width_px = width_px, .height_px = height_px, .text_px = text_px};
    const alight_camera *camera = &record->input->frame.camera;
    draw_missed_people(&on, result, camera);
    draw_vetoes(&on, result, camera);
    if (result->has_site)
        draw_site(&on, &result->site, camera);
    draw_objects(&on, result->objects, result->object_count, camera);

    square_of_cells squares[256] = {0};
    find_squares(mask, width_px, height_px, squares);
    for (int i = 0, tags = 0; i < result->surface_count && tags < MAX_SLOPE_TAGS; i++)
        if (squares[i].side >= min_side && isfinite(result->surfaces[i].slope_deg)) {
            draw_slope(&on, &result->surfaces[i], squares[i].centre);
            tags++;
        }
    for (int kind = 0; kind < ALIGHT_MASK_OBSTACLE - ALIGHT_MASK_WATER; kind++)
        if (squares[ALIGHT_MASK_WATER + kind].side >= min_side / 2)
            draw_tag(&on, alight_why_name((alight_why)(ALIGHT_WHY_WATER + kind)),
                     squares[ALIGHT_MASK_WATER + kind].centre, 0.85 * text_px, CANVAS_DARK,
                     tint_styles[TINT_HAZARD].colour);
    draw_guessed_surfaces(&on, result, camera);
}
