#include "report/page/photo.h"

#include "image/resize.h"
#include "report/page/markup.h"

#include <math.h>
#include <turbojpeg.h>

enum { MAX_SIDE_PX = 640, MIN_VIEW_PX = 96, QUALITY = 82 };

static const struct {
    const char *name, *meaning;
} roles[] = {[PHOTO_TRUTH] = {"truth", "truth"},
             [PHOTO_MISS] = {"miss", "missed"},
             [PHOTO_HIT] = {"hit", "found"},
             [PHOTO_FALSE] = {"false", "false alarm"}};

static bool has_size(alight_box box)
{
    return box.width_px > 0 && box.height_px > 0 &&
           isfinite(box.x_px + box.y_px + box.width_px + box.height_px);
}

/* Whole pixels, inside the picture. Around a focus it is 4 by 3, so that a grid of them is even. */
static alight_box view_of(const photo *shown)
{
    const alight_box focus = shown->focus;
    const double all_x = shown->image.width_px, all_y = shown->image.height_px;
    if (!has_size(focus))
        return (alight_box){0, 0, all_x, all_y};
    const double wanted = fmax(MIN_VIEW_PX, 2.5 * fmax(focus.width_px * 0.75, focus.height_px));
    const double width = fmin(ceil(wanted / 0.75), all_x);
    const double height = fmin(ceil(fmin(wanted, fmax(all_x * 0.75, focus.height_px + 2))), all_y);
    const double x = rint(focus.x_px + (focus.width_px - width) / 2);
    const double y = rint(focus.y_px + (focus.height_px - height) / 2);
    return (alight_box){CLAMP(x, 0, all_x - width), CLAMP(y, 0, all_y - height), width, height};
}

/* The view as a JPEG in base 64. Like GLib, it gives up if memory runs out. */
static char *encode(const alight_image *image, alight_box view, double most_px)
{
    const double factor = fmin(1, most_px / fmax(view.width_px, view.height_px));
    const int width = (int)ceil(view.width_px * factor),
              height = (int)ceil(view.height_px * factor);
    g_autofree uint8_t *pixels = g_malloc_n((gsize)width * (gsize)height, 3);
    const resize_style style = {.filter = RESIZE_SMOOTH, .divisor = {1, 1, 1}};
    resizer work = {0};
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    tjhandle encoder = tjInitCompress();
    if (!encoder ||
        !resize_into(&work, image, view, (pixel_rect){0, 0, width, height}, &style,
                     &(planes){pixels, width, height, PLANES_UINT8, true}) ||
        tjCompress2(encoder, pixels, width, 0, height, TJPF_RGB, &jpeg, &size, TJSAMP_444, QUALITY,
                    0) != 0)
        g_error("out of memory for a picture of %d by %d pixels", width, height);
    char *text = g_base64_encode(jpeg, size);
    tjFree(jpeg);
    tjDestroy(encoder);
    resizer_clear(&work);
    return text;
}

/* False if none of it is in view. */
static bool draw_box(GString *out, const photo_box *mark, alight_box view, double zoom)
{
    const double x = (mark->box.x_px - view.x_px) * zoom, y = (mark->box.y_px - view.y_px) * zoom;
    const double width = mark->box.width_px * zoom, height = mark->box.height_px * zoom;
    const double right = view.width_px * zoom, bottom = view.height_px * zoom;
    if (!has_size(mark->box) || x >= right || y >= bottom || x + width <= 0 || y + height <= 0)
        return false;
    const char *const layers[] = {"halo", roles[mark->role].name};
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++)
        MARKUP(out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
               layers[i], x, y, width, height);

    /* Truth is named above its box and a detection below, since the two often coincide. */
    const bool is_truth = mark->role == PHOTO_TRUTH || mark->role == PHOTO_MISS;
    const bool leftward = x > right * 0.6;
    g_autofree char *opening =
        g_strdup_printf("text class=\"%s%s\" x=\"%.1f\" y=\"%.1f\"", roles[mark->role].name,
                        leftward ? " end" : "", leftward ? fmin(x + width, right - 3) : fmax(x, 3),
                        is_truth ? fmax(y - 4, 12) : fmin(y + height + 12, bottom - 4));
    markup_element(out, opening, mark->label);
    return true;
}

void page_photo(page *sheet, const photo *shown)
{
    GString *out = sheet->body;
    const alight_box view = view_of(shown);
    const int room = figure_width(sheet);
    const double zoom = room / fmax(view.width_px, view.height_px);
    g_autofree char *jpeg = encode(&shown->image, view, fmin(1.5 * room, MAX_SIDE_PX));

    figure_begin(sheet, "photo", shown->title, room, (int)ceil(view.height_px * zoom));
    MARKUP(out,
           "<image width=\"%.1f\" height=\"%.1f\" preserveAspectRatio=\"none\" "
           "href=\"data:image/jpeg;base64,%s\"/>\n",
           view.width_px * zoom, view.height_px * zoom, jpeg);
    bool drawn[G_N_ELEMENTS(roles)] = {0};
    for (int i = 0; i < shown->box_count; i++)
        drawn[shown->boxes[i].role] |= draw_box(out, &shown->boxes[i], view, zoom);
    figure_end_drawing(sheet);
    g_string_append(out, "<ul class=\"legend\">");
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (drawn[i])
            MARKUP(out, "<li><i class=\"%s\"></i>%s</li>", roles[i].name, roles[i].meaning);
    g_string_append(out, "</ul>");
    figure_end(sheet, shown->note);
}
