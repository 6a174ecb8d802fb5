/* Usage: resize_probe FILTER WIDTH HEIGHT NEW_WIDTH NEW_HEIGHT, with raw RGB in and out. */
#include "image/resize.h"

#include <glib.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int numbers[5] = {0};
    for (int i = 1; i < argc && i <= 5; i++)
        numbers[i - 1] = (int)g_ascii_strtoll(argv[i], NULL, 10);
    const size_t in_bytes = (size_t)3 * numbers[1] * numbers[2];
    const size_t out_bytes = (size_t)3 * numbers[3] * numbers[4];
    uint8_t *in = g_malloc(in_bytes);
    uint8_t *out = g_malloc(out_bytes);
    const alight_image image = {in, numbers[1], numbers[2], (size_t)3 * numbers[1], ALIGHT_RGB8};
    resizer work = {0};
    const bool done = fread(in, 1, in_bytes, stdin) == in_bytes &&
                      resize_into(&work, &image, (alight_box){0, 0, numbers[1], numbers[2]},
                                  (pixel_rect){0, 0, numbers[3], numbers[4]},
                                  &(resize_style){.filter = (resize_filter)numbers[0]},
                                  &(planes){out, numbers[3], numbers[4], PLANES_UINT8, true}) &&
                      fwrite(out, 1, out_bytes, stdout) == out_bytes;
    resizer_clear(&work);
    g_free(in);
    g_free(out);
    return !done;
}
