/* libalight from end to end: draws a mottled field, flies over it, and prints what the scanner
 * measures. In flight software the pixels come from the camera and the pose from the autopilot. */
#include <alight/alight.h>

#include <math.h>
#include <stdio.h>

enum { WIDTH_PX = 640, HEIGHT_PX = 480, FRAMES = 12 };
static const double flying_height_m = 20.0;

/* A repeatable value from 0 to 1 for each corner of a grid. */
static double corner(double row, double column)
{
    uint32_t bits = (uint32_t)(int)row * 73856093U ^ (uint32_t)(int)column * 19349663U;
    bits = (bits ^ bits >> 15) * 2654435761U;
    return (bits >> 24) / 255.0;
}

/* Smooth blotches, one unit across. */
static double blotches(double north, double east)
{
    const double row = floor(north), column = floor(east), v = north - row, u = east - column;
    return (1 - v) * ((1 - u) * corner(row, column) + u * corner(row, column + 1)) +
           v * ((1 - u) * corner(row + 1, column) + u * corner(row + 1, column + 1));
}

/* Looking straight down with north at the top of the picture. */
static void photograph(const alight_camera *camera, double camera_north_m, uint8_t *pixels)
{
    for (int y = 0; y < HEIGHT_PX; y++) {
        const double north_m =
            camera_north_m - (y - camera->cy_px) / camera->fy_px * flying_height_m;
        for (int x = 0; x < WIDTH_PX; x++) {
            const double east_m = (x - camera->cx_px) / camera->fx_px * flying_height_m;
            pixels[y * WIDTH_PX + x] = (uint8_t)(80 * blotches(north_m / 2.3, east_m / 2.3) +
                                                 80 * blotches(north_m / 0.7, east_m / 0.7) +
                                                 90 * blotches(north_m / 0.2, east_m / 0.2));
        }
    }
}

static void print_result(int index, const alight_result *result)
{
    printf("frame %2d: ", index);
    if (isnan(result->height_m))
        printf("no height (%s); ", alight_why_text(result->why_no_height));
    else
        printf("%.2f +/- %.2f m up; ", result->height_m, result->height_sigma_m);
    if (result->has_site)
        printf("%s site at %.1f m north, %.1f m east, slope %.1f degrees\n",
               result->site.cleared ? "cleared" : "candidate", result->site.place.north_m,
               result->site.place.east_m, result->site.slope_deg);
    else
        printf("no site (%s)\n", alight_why_text(result->why_no_site));
}

int main(void)
{
    static uint8_t pixels[WIDTH_PX * HEIGHT_PX];
    alight_frame frame = {
        .camera = alight_camera_from_fov(WIDTH_PX, HEIGHT_PX, 70.0),
        .image = {pixels, WIDTH_PX, HEIGHT_PX, WIDTH_PX, ALIGHT_GREY8},
        .pose = alight_pose_unknown(),
    };
    frame.camera.calibrated = true; /* this lens is exactly what it says */
    frame.pose.east_m = 0.0;
    frame.pose.down_m = -3.0; /* any zero will do: height comes from the pictures */
    frame.pose.roll_deg = frame.pose.pitch_deg = frame.pose.yaw_deg = 0.0;
    frame.pose.horizontal_sigma_m = frame.pose.vertical_sigma_m = 0.1;

    const alight_options options = alight_options_defaults();
    alight_scanner *scanner = NULL;
    alight_result result = {0};
    alight_error error;
    alight_status status = alight_scanner_create(&options, &scanner, &error);
    for (int i = 0; i < FRAMES && status == ALIGHT_OK; i++) {
        frame.pose.time_s = 0.5 * i;
        frame.pose.north_m = 2.0 * i;
        photograph(&frame.camera, frame.pose.north_m, pixels);
        status = alight_scanner_scan(scanner, &frame, &result, &error);
        if (status == ALIGHT_OK)
            print_result(i, &result);
    }
    alight_scanner_destroy(scanner);
    if (status != ALIGHT_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    /* The field is level and its distance is known, so the answer can be checked. */
    return result.has_site && fabs(result.height_m / flying_height_m - 1) < 0.02 ? 0 : 1;
}
