#include "sim/targets/marker_art.h"

#include "sim/targets/look.h"
#include "sim/worlds/pick.h"

enum {
    WHITE = 0xf4f4f0,
    BLACK = 0x1a1a1c,
    YELLOW = 0xf4cc1c,
    RED = 0xcc2420,
    ORANGE = 0xf86414,
    BLUE = 0x1c64c8,
    GREEN = 0x2f6c48,
    ASPHALT = 0x4c4c4e,
    CONCRETE = 0x9c9990
};

static const char other_letters[] = "AEFKLNPSTWXZ";

static double brightness(uint32_t colour)
{
    return sqrtf(rgb_luminance(rgb_hex(colour)));
}

marker_colours marker_pick_colours(random_stream *random, marker_kind kind)
{
    static const uint32_t papers[][2] = {{WHITE, BLACK},  {WHITE, BLACK},   {WHITE, BLACK},
                                         {WHITE, BLACK},  {WHITE, BLACK},   {BLACK, WHITE},
                                         {BLACK, WHITE},  {WHITE, RED},     {WHITE, BLUE},
                                         {YELLOW, BLACK}, {0xb89468, BLACK}};
    static const uint32_t mats[][2] = {
        {ORANGE, WHITE}, {ORANGE, BLACK},   {0xff8428, WHITE}, {0xf84828, BLACK}, {0xff5030, WHITE},
        {BLUE, WHITE},   {0x2890e0, WHITE}, {BLUE, YELLOW},    {0x2890e0, BLACK}, {YELLOW, BLACK},
        {BLACK, YELLOW}, {BLACK, WHITE},    {BLACK, ORANGE},   {RED, WHITE},      {WHITE, BLACK}};
    static const uint32_t pavings[][2] = {{ASPHALT, WHITE},  {ASPHALT, WHITE},  {ASPHALT, YELLOW},
                                          {CONCRETE, WHITE}, {CONCRETE, WHITE}, {CONCRETE, YELLOW},
                                          {GREEN, WHITE},    {RED, WHITE},      {0x2c5488, WHITE},
                                          {0xc4c0b8, RED},   {0xc4c0b8, BLACK}};
    static const uint32_t trims[] = {WHITE, YELLOW, YELLOW, RED, BLACK};
    const bool is_mat = kind == MARKER_ROUND_MAT || kind == MARKER_SQUARE_MAT ||
                        (kind == MARKER_BOARD && random_chance(random, 0.5));
    const uint32_t *pair = is_mat                  ? PICK(random, mats)
                           : kind < MARKER_HELIPAD ? PICK(random, papers)
                                                   : PICK(random, pavings);
    marker_colours colours = {pair[0], pair[1], 0};
    if (random_chance(random, 0.18))
        do {
            colours.ground = look_any_colour(random);
            colours.ink =
                random_chance(random, 0.6) ? look_any_colour(random) : PICK(random, trims);
        } while (fabs(brightness(colours.ground) - brightness(colours.ink)) < 0.2);
    colours.trim = random_chance(random, kind == MARKER_HELIPAD ? 0.5 : 0.15) ? PICK(random, trims)
                                                                              : colours.ink;
    return colours;
}

/* Of any weight and width: plain, with round ends, with serifs, slanted or outlined. */
static void draw_h(cairo_t *art, random_stream *random, double reach, bool in_circle,
                   uint32_t ground)
{
    const double wide = random_uniform(random, 0.55, 1.05);
    const double half_height = reach / (in_circle ? hypot(1, wide) : fmax(wide, 1));
    const double stroke = 2 * wide * half_height * random_log_uniform(random, 0.11, 0.36);
    const double x = wide * half_height - stroke / 2, style = random_uniform(random, 0, 1);
    const double bar = stroke * fmin(random_uniform(random, style < 0.12 ? 0.3 : 0.6, 1.3), 1);
    cairo_save(art);
    if (style > 0.95)
        cairo_transform(art, &(cairo_matrix_t){1, 0, -0.2, 1, 0, 0});
    art_bar(art, 0, 0, x, bar / 2);
    for (int side = -1; side <= 1; side += 2) {
        cairo_set_line_cap(art, style > 0.85 ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_SQUARE);
        cairo_set_line_width(art, stroke);
        cairo_move_to(art, side * x, stroke / 2 - half_height);
        cairo_line_to(art, side * x, half_height - stroke / 2);
        cairo_stroke(art);
        for (int end = -1; end <= 1 && style < 0.12; end += 2)
            art_bar(art, side * x, end * (half_height - bar / 4), fmin(stroke, 0.8 * x), bar / 4);
    }
    if (style > 0.8 && style < 0.85) {
        art_ink(art, ground);
        art_letter(art, 'H', x, half_height - stroke / 2, 0.45 * bar);
    }
    cairo_restore(art);
}

/* Squares of a code, a chessboard, or a window's panes. */
static void draw_squares(cairo_t *art, random_stream *random, double reach)
{
    const int style = random_below(random, 3),
              count = style == 0 ? 6 + random_below(random, 12) : 2 + random_below(random, 3);
    const double half = reach / count, filled = style == 2 ? 0.85 : 1.02;
    for (int row = 0; row < count; row++)
        for (int column = 0; column < count; column++)
            if (style == 2 || (style == 0 ? random_chance(random, 0.55) : (row + column) % 2))
                art_bar(art, (2 * column + 1) * half - reach, (2 * row + 1) * half - reach,
                        filled * half, filled * half);
}

static void draw_other(cairo_t *art, random_stream *random, double reach, uint32_t ink)
{
    const int sign = random_below(random, 12);
    const double stroke = reach * random_uniform(random, 0.14, 0.4), half = 0.75 * reach;
    if (sign < 5) {
        art_letter(art, other_letters[random_below(random, sizeof other_letters - 1)],
                   0.75 * half - stroke / 2, half - stroke / 2, stroke);
    } else if (sign < 7) {
        art_bar(art, 0, 0, reach, stroke / 2);
        art_bar(art, 0, 0, stroke / 2, reach);
    } else if (sign < 9) {
        draw_squares(art, random, half);
    } else if (sign == 9) {
        art_ring(art, random_uniform(random, 0.1, 0.8) * reach, stroke, ink);
    } else if (sign == 10) {
        art_star(art, 0, 0, reach);
    }
}

/* A made-up word, centred at (0, y); bent, it follows the circle through there. */
static void draw_word(cairo_t *art, random_stream *random, double y, double half_height, bool bent)
{
    const int count = 3 + random_below(random, 7);
    for (int i = 0; i < count; i++) {
        const double along = (i - (count - 1) / 2.0) * 2.1 * half_height;
        cairo_save(art);
        cairo_rotate(art, bent ? -along / y : 0);
        cairo_translate(art, bent ? 0 : along, y);
        art_letter(art, other_letters[random_below(random, sizeof other_letters - 1)],
                   0.6 * half_height, half_height, 0.45 * half_height);
        cairo_restore(art);
    }
}

/* Compass letters, arrows, ticks, words or reflective strips, between `inner` and the edge. */
static void draw_rim(cairo_t *art, random_stream *random, double inner)
{
    const int style = random_below(random, 6),
              count = style == 3 ? 8 << random_below(random, 3) : 4;
    const double y = -(inner + 0.97) / 2, half = 0.32 * (0.97 - inner), point = pick_sign(random);
    cairo_save(art);
    for (int i = 0; i < count; i++) {
        cairo_save(art);
        cairo_translate(art, 0, y);
        if (style == 0 || (style == 1 && i == 0)) {
            art_letter(art, "NESW"[i], 0.6 * half, 0.8 * half, 0.4 * half);
        } else if (style <= 2) {
            cairo_move_to(art, 0, point * half);
            cairo_line_to(art, 1.3 * half, -point * half);
            cairo_line_to(art, -1.3 * half, -point * half);
            cairo_fill(art);
        } else if (style <= 4) {
            art_bar(art, 0, 0, style == 3 ? 0.02 : 0.14, style == 3 ? half : half / 2);
        }
        cairo_restore(art);
        if (style == 5 && i % 2 == 0)
            draw_word(art, random, y, 0.7 * half, true);
        cairo_rotate(art, 2 * M_PI / count);
    }
    cairo_restore(art);
}

static void draw_border(cairo_t *art, random_stream *random, double half_length)
{
    const double width = random_log_uniform(random, 0.02, 0.14),
                 inset = width / 2 + fmax(random_uniform(random, -0.06, 0.08), 0);
    cairo_save(art);
    cairo_set_dash(art, (const double[]){0.16, 0.14}, random_chance(random, 0.2) ? 2 : 0, 0);
    cairo_set_line_width(art, width);
    cairo_rectangle(art, inset - 1, inset - half_length, 2 - 2 * inset, 2 * (half_length - inset));
    cairo_stroke(art);
    cairo_restore(art);
}

/* Pegs, stones or tape that hold it down. */
static void draw_corners(cairo_t *art, random_stream *random, double out, double half_length)
{
    const double radius = random_uniform(random, 0.03, 0.11);
    const uint32_t colour = look_random_dye(random);
    for (int corner = 0; corner < 4; corner++) {
        cairo_save(art);
        cairo_translate(art, corner & 1 ? out : -out, half_length * (corner & 2 ? out : -out));
        art_disc(art, radius, colour);
        cairo_restore(art);
    }
}

/* Folds, seams and scuffs, and the edge of a shadow. */
static void draw_marks(cairo_t *art, random_stream *random)
{
    cairo_set_line_width(art, random_uniform(random, 0.006, 0.02));
    const int folds = random_below(random, 8) - 3;
    for (int i = 1; i < folds; i++) {
        cairo_set_source_rgba(art, 0.3, 0.3, 0.3, 0.4);
        art_bar(art, 2.0 * i / folds - 1, 0, 0.006, 2);
        art_bar(art, 0, 2.0 * i / folds - 1, 2, 0.006);
    }
    for (int left = random_below(random, 7) - 3; left > 0; left--) {
        const double level = random_chance(random, 0.4),
                     strength = random_uniform(random, 0.1, 0.45);
        cairo_set_source_rgba(art, level, level, level, strength);
        cairo_rotate(art, random_uniform(random, 0, 2 * M_PI));
        const double half = random_log_uniform(random, 0.01, 0.7);
        art_bar(art, random_uniform(random, 0, 1), 0, half, 3);
    }
}

cairo_t *marker_draw(const marker_look *look, const mat_shape *shape, marker_colours colours,
                     random_stream *random)
{
    const bool is_mat = look->kind == MARKER_ROUND_MAT || look->kind == MARKER_SQUARE_MAT;
    const bool ringed = random_chance(random, shape->round                 ? 0.85
                                              : look->kind == MARKER_PAPER ? 0.5
                                                                           : 0.7);
    const bool on_disc = ringed && random_chance(random, 0.2);
    const double half_length = 1 + shape->longer,
                 ring = random_uniform(random, 0.58, is_mat ? 0.84 : 0.92);
    const double width = random_log_uniform(random, 0.03, 0.16);
    cairo_t *art = art_begin(look->side_px, on_disc ? colours.ink : colours.ground);
    cairo_scale(art, 1, 1 / half_length);
    const uint32_t outer_ink = on_disc ? colours.ground : colours.trim;
    if (on_disc)
        art_disc(art, ring, colours.ground);
    else if (ringed)
        art_ring(art, ring, width, colours.trim);
    art_ink(art, outer_ink);
    if (ringed && ring < 0.82 && random_chance(random, is_mat ? 0.75 : 0.2))
        draw_rim(art, random, ring + width / 2);
    else if (ringed && ring < 0.82 && random_chance(random, 0.3))
        art_ring(art, 0.93, width / 2, outer_ink);
    if (!shape->round && random_chance(random, 0.4))
        draw_border(art, random, half_length);
    if (shape->longer > 0.2 && random_chance(random, 0.25))
        draw_word(art, random, half_length - 0.15, 0.06, false);

    double reach = ringed ? (ring - width / 2) * random_uniform(random, 0.62, 0.98)
                          : random_uniform(random, 0.5, 0.92);
    art_ink(art, colours.ink);
    if (look->kind == MARKER_HELIPAD && random_chance(random, 0.15)) { /* a hospital's */
        art_ink(art, WHITE);
        art_bar(art, 0, 0, reach, reach / 3);
        art_bar(art, 0, 0, reach / 3, reach);
        art_ink(art, look->is_pad ? RED : WHITE);
        reach *= 0.45;
    }
    cairo_save(art);
    cairo_rotate(art, random_chance(random, 0.25) ? M_PI / 2 : 0);
    if (look->is_pad)
        draw_h(art, random, reach, ringed || shape->round, colours.ground);
    else
        draw_other(art, random, reach, colours.ink);
    cairo_restore(art);
    if (look->kind == MARKER_ROUND_MAT && random_chance(random, 0.75)) /* the sprung rim */
        art_ring(art, 1, random_uniform(random, 0.05, 0.13),
                 random_chance(random, 0.7) ? BLACK : colours.trim);
    if (random_chance(random, 0.25))
        draw_corners(art, random, shape->round ? 0.66 : 0.9, half_length);
    draw_marks(art, random);
    return art;
}
