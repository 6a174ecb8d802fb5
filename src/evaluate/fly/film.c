#include "evaluate/fly/film.h"

#include "report/annotate.h"
#include "report/canvas.h"

enum { TEXT_PX = 18, STRIP_PX = 64 };

static char *guide_line(const alight_guide_output *output)
{
    g_autofree char *state = g_strdelimit(g_strdup(alight_state_name(output->state)), "_", ' ');
    return g_strconcat("Guide: ", state, output->reason ? " - " : NULL,
                       alight_reason_text(output->reason), NULL);
}

static char *truth_line(const trial_view *view)
{
    const landing_world *world = view->world;
    const vec3 at_m = view->vehicle->truth.position_m, off_m = vec3_sub(at_m, world->pad_m);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "Simulated truth: height %.2f m", landing_floor_m(world, at_m) - at_m.z);
    if (world->has_pad)
        g_string_append_printf(line, ", %.2f m off the pad's centre", hypot(off_m.x, off_m.y));
    g_string_append_printf(line, ", wind %.1f m/s", vec3_norm(view->vehicle->wind_mps));
    return g_string_free(line, FALSE);
}

/* Takes the scan's drawing, and returns a taller one. */
static cairo_surface_t *add_strip(cairo_surface_t *scan, const trial_view *view)
{
    const int width_px = cairo_image_surface_get_width(scan);
    const int top_px = cairo_image_surface_get_height(scan);
    cairo_surface_t *whole =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, width_px, top_px + STRIP_PX);
    cairo_t *cr = cairo_create(whole);
    cairo_set_source_surface(cr, scan, 0, 0);
    cairo_paint(cr);
    cairo_surface_destroy(scan);
    canvas_use_font(cr);
    g_autofree char *guide = guide_line(view->output);
    g_autofree char *truth = truth_line(view);
    const double room_px = width_px - 2 * TEXT_PX;
    canvas_text(cr, guide, TEXT_PX, top_px + 0.3 * STRIP_PX, 1.1 * TEXT_PX, room_px, CANVAS_WHITE);
    canvas_text(cr, truth, TEXT_PX, top_px + 0.72 * STRIP_PX, 0.9 * TEXT_PX, room_px, CANVAS_PALE);
    const bool is_drawn = cairo_status(cr) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(cr);
    cairo_surface_flush(whole);
    if (!is_drawn)
        g_clear_pointer(&whole, cairo_surface_destroy);
    return whole;
}

alight_status film_add(results_folder *folder, const trial_view *view, alight_error *error)
{
    if (!view->seen->scanned)
        return ALIGHT_OK;
    g_autofree char *name = g_strdup_printf("trial-%ld", view->result->number);
    const source_frame input = {.frame = *view->frame,
                                .colour = view->frame->image,
                                .path = name,
                                .name = name,
                                .is_video = true,
                                .frames_per_s = TRIAL_FRAMES_PER_S};
    const scan_record record = {.index = view->result->frames,
                                .elapsed_s = view->frame->pose.time_s,
                                .input = &input,
                                .result = &view->seen->result,
                                .lat_deg = NAN,
                                .lon_deg = NAN};
    const bool tints = view->world->target == LANDING_SITE; /* for a pad, no ground is judged */
    cairo_surface_t *scan = annotate(&record, tints ? alight_pilot_scanner(view->pilot) : NULL);
    return results_add(folder, &input, record.elapsed_s, scan ? add_strip(scan, view) : NULL,
                       error);
}
