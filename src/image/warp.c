#include "image/warp.h"

#include "base/simd.h"

/* Three loops, so that only the loads are left unvectorised. */
ALIGHT_VECTORISED void warp_sample(grey source, const float *restrict x_px,
                                   const float *restrict y_px, int count, uint8_t *restrict out)
{
    ALIGHT_ALIGNED uint32_t offsets[GREY_MAX_SIDE_PX];
    ALIGHT_ALIGNED uint32_t right_shares[GREY_MAX_SIDE_PX], lower_shares[GREY_MAX_SIDE_PX];
    ALIGHT_ALIGNED uint32_t corners[GREY_MAX_SIDE_PX];
    const float last_x = (float)source.width_px - 1.01F, last_y = (float)source.height_px - 1.01F;
    for (int i = 0; i < count; i++) {
        const int x = (int)(clamp_float(x_px[i], 0.0F, last_x) * 256.0F);
        const int y = (int)(clamp_float(y_px[i], 0.0F, last_y) * 256.0F);
        offsets[i] = (y >> 8) * source.width_px + (x >> 8);
        right_shares[i] = x & 255;
        lower_shares[i] = y & 255;
    }
    const uint8_t *next_row = source.pixels + source.width_px;
#pragma GCC unroll 16
    for (int i = 0; i < count; i++) {
        const uint8_t *upper = source.pixels + offsets[i], *lower = next_row + offsets[i];
        corners[i] = (uint16_t)(upper[0] | upper[1] << 8) |
                     (uint32_t)(uint16_t)(lower[0] | lower[1] << 8) << 16;
    }
    for (int i = 0; i < count; i++) {
        /* The upper and the lower row at once, in the two halves of a word. */
        const uint32_t rows = (corners[i] & 0xFF00FFU) * (256 - right_shares[i]) +
                              (corners[i] >> 8 & 0xFF00FFU) * right_shares[i];
        out[i] =
            ((rows & 0xFFFFU) * (256 - lower_shares[i]) + (rows >> 16) * lower_shares[i] + 32768) >>
            16;
    }
}

/* One coordinate of every output pixel along a row of the mesh. */
static inline void spread_nodes(const float *restrict nodes, int columns, int pitch_px,
                                float *restrict out)
{
    const float level_scale = (float)pitch_px / MESH_PITCH_PX;
    for (int i = 0; i < columns - 1; i++) {
        const float left = (nodes[i] + 0.5F) * level_scale - 0.5F;
        const float step = (nodes[i + 1] - nodes[i]) * (1.0F / MESH_PITCH_PX);
        for (int k = 0; k < pitch_px; k++)
            out[i * pitch_px + k] = left + ((float)k + 0.5F) * step;
    }
}

static inline grey warp_at_pitch(grey source, mesh positions, int pitch_px, uint8_t *storage)
{
    const grey out = {storage, (positions.columns - 1) * pitch_px, (positions.rows - 1) * pitch_px};
    ALIGHT_ALIGNED float x_px[GREY_MAX_SIDE_PX] = {0}, y_px[GREY_MAX_SIDE_PX] = {0};
    ALIGHT_ALIGNED float row_x_px[2][GREY_MAX_SIDE_PX] = {0}, row_y_px[2][GREY_MAX_SIDE_PX] = {0};
    for (ptrdiff_t row = 0; row < positions.rows; row++) {
        float *below_x = row_x_px[row % 2], *below_y = row_y_px[row % 2];
        const float *above_x = row_x_px[1 - row % 2], *above_y = row_y_px[1 - row % 2];
        spread_nodes(positions.x_px + row * positions.columns, positions.columns, pitch_px,
                     below_x);
        spread_nodes(positions.y_px + row * positions.columns, positions.columns, pitch_px,
                     below_y);
        for (int k = 0; row > 0 && k < pitch_px; k++) {
            const float share = ((float)k + 0.5F) / (float)pitch_px;
            for (int x = 0; x < out.width_px; x++) {
                x_px[x] = above_x[x] + share * (below_x[x] - above_x[x]);
                y_px[x] = above_y[x] + share * (below_y[x] - above_y[x]);
            }
            warp_sample(source, x_px, y_px, out.width_px,
                        grey_row(out, ((int)row - 1) * pitch_px + k));
        }
    }
    return out;
}

ALIGHT_VECTORISED grey warp_by_mesh(grey source, int level, mesh positions, uint8_t *storage)
{
    return level == 0 ? warp_at_pitch(source, positions, MESH_PITCH_PX, storage)
                      : warp_at_pitch(source, positions, MESH_PITCH_PX / 2, storage);
}
