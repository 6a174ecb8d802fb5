/* A fully connected network on the pixels. */
#include "train/nets/parts.h"

int define_mlp(graph *net, int image, const net_options *options)
{
    const int pixels = part_centred(net, image);
    part_regressor(net, pixels, "slope_deg", (const int[]){512, 256, 128, 0}, options);
    return pixels;
}
