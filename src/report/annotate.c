#include "report/annotate.h"

#include "image/resize.h"
#include "report/marks.h"
#include "report/text.h"
#include "report/tint.h"

#include <glib.h>

/* The banner and the legend are added above and below the ground, so they hide none of it. */
typedef struct {
    int width_px, banner_px, ground_px, legend_px;
    double text_px;
} layout;

static int even(double value)
{
    return 2 * max_int(1, (int)lround(value / 2));
}

static layout lay_out(const source_frame *input)
{
    const double width_px = input->colour.width_px, height_px = input->colour.height_px;
    /* Large enough to read the text, small enough to draw quickly. */
    const double long_px = fmax(width_px, height_px), most_px = input->is_video ? 1280 : 1600;
    const double scale = CLAMP(long_px, 960, most_px) / long_px;
    const double text_px = fmax(10, round(width_px * scale / 60));
    return (layout){even(width_px * scale), even(4.4 * text_px), even(height_px * scale),
                    even(2.2 * text_px), text_px};
}

static canvas_colour *ground_pixels(cairo_surface_t *surface, const layout *page)
{
    return (canvas_colour *)cairo_image_surface_get_data(surface) +
           page->banner_px * page->width_px;
}

static bool paint_photo(cairo_surface_t *surface, const alight_image *photo, const layout *page)
{
    const ptrdiff_t count = (ptrdiff_t)page->width_px * page->ground_px;
    g_autofree uint8_t *rgb = g_malloc_n(count, 3);
    /* Bilinear is several times faster, and skips no pixel down to half size. */
    const resize_style style = {.filter = 2 * page->width_px >= photo->width_px ? RESIZE_BILINEAR
                                                                                : RESIZE_SMOOTH};
    resizer work = {0};
    const bool resized =
        resize_into(&work, photo, (alight_box){0, 0, photo->width_px, photo->height_px},
                    (pixel_rect){0, 0, page->width_px, page->ground_px}, &style,
                    &(planes){rgb, page->width_px, page->ground_px, PLANES_UINT8, true});
    resizer_clear(&work);
    canvas_colour *to = ground_pixels(surface, page);
    for (ptrdiff_t i = 0; resized && i < count; i++)
        to[i] = (canvas_colour)(rgb[3 * i] << 16 | rgb[3 * i + 1] << 8 | rgb[3 * i + 2]);
    return resized;
}

/* A dark page with the photo on it, or NULL. */
static cairo_t *begin_page(const layout *page, const alight_image *photo)
{
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, page->width_px, page->banner_px + page->ground_px + page->legend_px);
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
        return NULL; /* Cairo's failed surfaces are static */

    cairo_t *cr = cairo_create(surface);
    canvas_use_font(cr);
    canvas_use(cr, CANVAS_DARK, 1);
    cairo_paint(cr);
    cairo_surface_flush(surface);
    if (!paint_photo(surface, photo, page))
        g_clear_pointer(&cr, cairo_destroy);
    cairo_surface_mark_dirty(surface);
    cairo_surface_destroy(surface);
    return cr;
}

static cairo_surface_t *end_page(cairo_t *cr)
{
    cairo_surface_t *surface = NULL;
    if (cairo_status(cr) == CAIRO_STATUS_SUCCESS) {
        surface = cairo_surface_reference(cairo_get_target(cr));
        cairo_surface_flush(surface);
    }
    cairo_destroy(cr);
    return surface;
}

/* Until cairo_restore. */
static void enter_ground(cairo_t *cr, const layout *page)
{
    cairo_save(cr);
    cairo_translate(cr, 0, page->banner_px);
    cairo_rectangle(cr, 0, 0, page->width_px, page->ground_px);
    cairo_clip(cr);
}

static void draw_ground(cairo_t *cr, const layout *page, const scan_record *record,
                        const alight_scanner *scanner)
{
    cairo_surface_t *surface = cairo_get_target(cr);
    uint8_t *mask = g_malloc_n(page->width_px, page->ground_px);
    if (scanner) {
        alight_scanner_mask(scanner, mask, page->width_px, page->ground_px);
        tint_ground(ground_pixels(surface, page), mask, page->width_px, page->ground_px,
                    record->result);
        cairo_surface_mark_dirty(surface);
    } else {
        memset(mask, ALIGHT_MASK_UNMEASURED, (size_t)page->width_px * (size_t)page->ground_px);
    }
    enter_ground(cr, page);
    marks_draw(cr, record, mask, page->width_px, page->ground_px, page->text_px);
    cairo_restore(cr);
    g_free(mask);
}

static char *height_line(const alight_result *result)
{
    if (isnan(result->height_m))
        return g_strconcat("No height (", alight_why_text(result->why_no_height), ")", NULL);
    g_autofree char *height = text_interval(result->height_m, result->height_sigma_m, "±");
    return g_strconcat("Height ", height, " m",
                       result->height_from == ALIGHT_FROM_STILL ? " (a guess)"
                       : result->height_from == ALIGHT_FROM_PAD ? " (from the pad)"
                                                                : "",
                       NULL);
}

static char *site_line(const alight_result *result)
{
    if (!result->has_site)
        return g_strconcat("No site (", alight_why_text(result->why_no_site), ")", NULL);
    const alight_site *site = &result->site;
    g_autofree char *slope = text_interval(site->slope_deg, site->slope_sigma_deg, "±");
    g_autofree char *missing = text_missing(site->missing);
    GString *line = g_string_new(NULL);
    if (site->on_pad)
        g_string_append(line, site->cleared ? "Pad cleared to land" : "Candidate pad");
    else
        g_string_printf(line, "%s: slope %s°, clear radius %.1f m",
                        site->cleared ? "Site cleared to land" : "Candidate site", slope,
                        site->radius_m);
    if (!site->cleared)
        g_string_append_printf(line, "; not ruled out: %s", missing);
    return g_string_free(line, FALSE);
}

/* At the banner's top right. Returns the room that it leaves on that line. */
static double draw_source(cairo_t *cr, const layout *page, const source_frame *input,
                          double elapsed_s)
{
    g_autofree char *name = text_printable(input->name);
    /* A camera numbers its files at the end of the name. */
    const char *shortened = g_utf8_offset_to_pointer(name, MAX(0, g_utf8_strlen(name, -1) - 36));
    g_autofree char *clock = text_clock(elapsed_s);
    g_autofree char *source = g_strjoin("  ", shortened, input->is_video ? clock : NULL, NULL);
    const double em = page->text_px, room_px = page->width_px - 2 * em;
    const double source_px = canvas_measure(cr, source, 0.8 * em);
    canvas_text(cr, source, em + room_px - source_px, 1.35 * em, 0.8 * em, room_px, CANVAS_PALE);
    return room_px - source_px - em;
}

static void draw_banner(cairo_t *cr, const layout *page, const scan_record *record)
{
    const alight_result *result = record->result;
    const double em = page->text_px, room_px = page->width_px - 2 * em;
    g_autofree char *height = height_line(result);
    g_autofree char *site = site_line(result);
    const tint_kind kind = !result->has_site      ? TINT_UNSAFE
                           : result->site.cleared ? TINT_SAFE
                                                  : TINT_CANDIDATE;

    canvas_text(cr, height, em, 1.35 * em, (isnan(result->height_m) ? 1.1 : 1.6) * em,
                draw_source(cr, page, record->input, record->elapsed_s), CANVAS_WHITE);
    canvas_text(cr, site, em, 3.2 * em, 1.1 * em, room_px, tint_styles[kind].colour);
}

static void draw_legend(cairo_t *cr, const layout *page)
{
    const double em = page->text_px;
    const double y = page->banner_px + page->ground_px + page->legend_px / 2.0;
    double x = em;
    for (tint_kind kind = 0; kind < TINT_KINDS; kind++) {
        tint_swatch(cr, kind, x, y - 0.7 * em, 1.4 * em);
        x += 1.9 * em;
        x += canvas_text(cr, tint_styles[kind].legend, x, y, 0.8 * em, INFINITY, CANVAS_PALE);
        x += 1.5 * em;
    }
    canvas_text(cr, "5° = slope", x, y, 0.8 * em, INFINITY, CANVAS_PALE);
}

cairo_surface_t *annotate(const scan_record *record, const alight_scanner *scanner)
{
    layout page = lay_out(record->input);
    page.legend_px = scanner ? page.legend_px : 0;
    cairo_t *cr = begin_page(&page, &record->input->colour);
    if (!cr)
        return NULL;
    draw_ground(cr, &page, record, scanner);
    draw_banner(cr, &page, record);
    if (scanner)
        draw_legend(cr, &page);
    return end_page(cr);
}

cairo_surface_t *annotate_objects(const detect_record *record)
{
    layout page = lay_out(record->input);
    const double em = page.text_px;
    page.banner_px = even(2.7 * em);
    page.legend_px = 0;
    cairo_t *cr = begin_page(&page, &record->input->colour);
    if (!cr)
        return NULL;
    enter_ground(cr, &page);
    marks_draw_objects(cr, record, page.width_px, page.ground_px, em);
    cairo_restore(cr);
    g_autofree char *tally = text_tally(record->objects, record->object_count);
    canvas_text(cr, tally, em, 1.35 * em, 1.1 * em,
                draw_source(cr, &page, record->input, record->input->frame.pose.time_s),
                CANVAS_WHITE);
    return end_page(cr);
}
