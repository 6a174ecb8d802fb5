#include "infer/ground_scale.h"

#include "base/simd.h"
#include "base/vec.h"
#include "infer/cells.h"

/* Weighted sums for the fit of a plane, value = a + b x + c y. */
typedef struct {
    double weight, x, y, value, xx, xy, yy, x_value, y_value;
    int count;
} moments;

static void add_cell(moments *sums, double x_px, double y_px, double value, double weight)
{
    sums->count++;
    sums->weight += weight;
    sums->x += weight * x_px;
    sums->y += weight * y_px;
    sums->value += weight * value;
    sums->xx += weight * x_px * x_px;
    sums->xy += weight * x_px * y_px;
    sums->yy += weight * y_px * y_px;
    sums->x_value += weight * x_px * value;
    sums->y_value += weight * y_px * value;
}

static double steepest_trend(const moments *sums)
{
    const double total = sums->weight;
    const double x = sums->x / total, y = sums->y / total, value = sums->value / total;
    /* The square pixel that is added lets a single row or column have a trend along it. */
    const double xx = sums->xx / total - x * x + 1, yy = sums->yy / total - y * y + 1;
    const double xy = sums->xy / total - x * y;
    const double x_value = sums->x_value / total - x * value;
    const double y_value = sums->y_value / total - y * value;
    return hypot(yy * x_value - xy * y_value, xx * y_value - xy * x_value) / (xx * yy - xy * xy);
}

pooled_scale ground_scale_pool(const tensor *scale, alight_box shown, relative_depth *depth,
                               const void *context)
{
    const int rows = (int)scale->dims[2], columns = (int)scale->dims[3], cells = rows * columns;
    moments sums = {0};
    for (int cell = 0; cell < cells; cell++) {
        const int column = cell % columns, row = cell / columns;
        const double x_px = (column + 0.5) * CELLS_SCALE_STRIDE_PX;
        const double y_px = (row + 0.5) * CELLS_SCALE_STRIDE_PX;
        if (x_px < shown.x_px || x_px > shown.x_px + shown.width_px || y_px < shown.y_px ||
            y_px > shown.y_px + shown.height_px)
            continue;
        const double value = scale->values[SCALE_LOG_SIZE * cells + cell] - SCALE_LOG_OFFSET -
                             (depth ? log(depth(context, x_px, y_px)) : 0);
        const float log_sigma = scale->values[SCALE_LOG_SIGMA * cells + cell];
        if (isfinite(value) && !isnan(log_sigma))
            add_cell(&sums, x_px, y_px, value, expf(-2 * clamp_float(log_sigma, -5, 5)));
    }
    if (sums.count == 0)
        return (pooled_scale){NAN, NAN, NAN};
    /* Cells see much the same ground and are misled alike, so together they count as one. */
    const double sigma = sqrt(sums.count / sums.weight);
    /* Their errors alone make a trend of up to about three deviations across the picture. */
    const double chance_per_px = 3 * sigma / fmax(shown.width_px, shown.height_px);
    return (pooled_scale){sums.value / sums.weight, sigma,
                          sqrt(fmax(square(steepest_trend(&sums)) - square(chance_per_px), 0))};
}
