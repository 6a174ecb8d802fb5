#include "report/page/scale.h"

#include "report/page/markup.h"

#include <math.h>

/* Beyond these, a range's width or a power of ten would leave what a double holds. */
#define LARGEST 1e100
#define SMALLEST 1e-100

scale scale_begin(chart_axis axis)
{
    return (scale){.axis = axis, .least = INFINITY, .most = -INFINITY, .whole = !axis.percent};
}

bool scale_can_show(const scale *along, double value)
{
    return value < LARGEST && value > (along->axis.log ? SMALLEST : -LARGEST);
}

void scale_include(scale *along, const double *values, int count)
{
    for (int i = 0; values && i < count; i++) {
        if (!scale_can_show(along, values[i]))
            continue;
        along->least = fmin(along->least, values[i]);
        along->most = fmax(along->most, values[i]);
        along->whole &= values[i] == rint(values[i]);
    }
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double span, int intervals)
{
    const double rough = span / intervals, power = pow(10, floor(log10(rough)));
    const double ratio = rough / power - 1e-9;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void add_tick(scale *along, double value)
{
    const double share = scale_share(along, value);
    if (share > -1e-9 && share < 1 + 1e-9 && along->tick_count < SCALE_MAX_TICKS)
        along->ticks[along->tick_count++] = value;
}

static void add_powers(scale *along, int intervals)
{
    const double decades = log10(along->high / along->low);
    const int stride = (int)ceil(decades / intervals);
    const int first = (int)floor(log10(along->low) / stride) * stride;
    for (int exponent = first; exponent <= log10(along->high) + 1e-9; exponent += stride) {
        const double power = pow(10, exponent);
        add_tick(along, power);
        if (decades * 3 <= intervals + 2) {
            add_tick(along, 2 * power);
            add_tick(along, 5 * power);
        }
    }
}

void scale_set(scale *along, double low, double high, int intervals)
{
    along->low = low;
    along->high = high;
    along->tick_count = 0;
    along->step = 0;
    if (along->axis.log && high >= 10 * low) {
        add_powers(along, intervals);
        return;
    }
    along->step = round_step(high - low, intervals);
    if (along->whole && high - low >= 2)
        along->step = fmax(along->step, 1);
    for (int i = 0; i <= intervals + 1; i++)
        add_tick(along, (floor(low / along->step) + i) * along->step);
}

void scale_fit(scale *along, int intervals)
{
    const chart_axis *axis = &along->axis;
    if (axis->high - axis->low > SMALLEST && scale_can_show(along, axis->low) &&
        scale_can_show(along, axis->high)) {
        scale_set(along, axis->low, axis->high, intervals);
        return;
    }
    double low = along->least, high = along->most;
    if (low > high) {
        low = axis->log ? 1 : 0;
        high = axis->log ? 10 : 1;
    }
    if (high - low <= fmax(1e-9 * fabs(high), SMALLEST)) {
        const double margin = fabs(high) > SMALLEST ? fabs(high) / 2 : 1;
        low -= low == 0 ? 0 : margin;
        high += margin;
    }
    if (axis->log) {
        const double margin = pow(high / low, 0.04);
        scale_set(along, low / margin, high * margin, intervals);
        return;
    }
    /* Out to a tick, unless that would leave much of the chart empty. */
    const double step = round_step(high - low, intervals), slack = (high - low) * 0.03;
    const double below = floor(low / step + 1e-9) * step, above = ceil(high / step - 1e-9) * step;
    const bool widen_low = low - below <= step / 2 || below == 0;
    scale_set(along, widen_low ? below : low - slack,
              above - high <= step / 2 ? above : high + slack, intervals + 1);
}

double scale_share(const scale *along, double value)
{
    if (!scale_can_show(along, value))
        return NAN;
    return along->axis.log ? log(value / along->low) / log(along->high / along->low)
                           : (value - along->low) / (along->high - along->low);
}

double scale_place(const scale *along, double value)
{
    const double share = scale_share(along, value);
    return along->start + CLAMP(share, -1000, 1000) * (along->end - along->start);
}

void scale_put_tick(GString *out, const scale *along, int index)
{
    const double factor = along->axis.percent ? 100 : 1, value = along->ticks[index] * factor;
    const double unit = along->step > 0 ? along->step * factor : value;
    const int decimals = (int)fmax(0, ceil(-log10(unit) - 1e-9));
    if (value != 0 && (fabs(value) >= 1e7 || (decimals > 4 && fabs(value) < 1e-3)))
        MARKUP(out, "%.6g", value);
    else
        markup_number(out, value, value == 0 ? 0 : decimals);
}

double scale_tick_width(const scale *along)
{
    glong longest = 1;
    g_autoptr(GString) figure = g_string_new(NULL);
    for (int i = 0; i < along->tick_count; i++) {
        scale_put_tick(g_string_truncate(figure, 0), along, i);
        longest = MAX(longest, g_utf8_strlen(figure->str, -1));
    }
    return SCALE_DIGIT_WIDTH * (double)longest;
}

void scale_draw_level(GString *out, const scale *along, double y)
{
    const double room = scale_tick_width(along) + 4;
    double last_x = -INFINITY;
    g_string_append(out, "<g class=\"middle ticks-x\">");
    for (int i = 0; i < along->tick_count; i++) {
        const double x = scale_place(along, along->ticks[i]);
        if (x - last_x < room)
            continue;
        last_x = x;
        MARKUP(out, "<text x=\"%.1f\" y=\"%.1f\">", x, y + 14);
        scale_put_tick(out, along, i);
        g_string_append(out, "</text>");
    }
    g_string_append(out, "</g>\n");
    scale_label_level(out, along->axis.label, (along->start + along->end) / 2, y + 30);
}

void scale_label_upright(GString *out, const char *label, double middle_y)
{
    g_autofree char *opening = g_strdup_printf(
        "text class=\"label middle\" transform=\"translate(10 %.1f) rotate(-90)\"", middle_y);
    markup_element(out, opening, label);
}

void scale_label_level(GString *out, const char *label, double middle_x, double y)
{
    g_autofree char *opening =
        g_strdup_printf("text class=\"label middle\" x=\"%.1f\" y=\"%.1f\"", middle_x, y);
    markup_element(out, opening, label);
}
