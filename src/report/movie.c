#include "report/movie.h"

#include "input/files.h"
#include "input/module.h"
#include "report/encoder.h"
#include "report/outfile.h"

#include <glib.h>

struct movie {
    outfile file;
    const encoder_functions *functions;
    video_encoder *encoder;
    bool failed;
};

static alight_status check(movie *film, int code, alight_error *error)
{
    if (code >= 0)
        return ALIGHT_OK;
    char cause[128];
    (void)film->functions->describe(code, cause, sizeof cause);
    film->failed = true;
    return file_unwritable(film->file.path, cause, error);
}

static encoder_picture picture_of(cairo_surface_t *drawing)
{
    return (encoder_picture){
        cairo_image_surface_get_data(drawing), cairo_image_surface_get_width(drawing),
        cairo_image_surface_get_height(drawing), cairo_image_surface_get_stride(drawing)};
}

alight_status movie_open(cairo_surface_t *first, const char *folder, const source_frame *input,
                         int threads, movie **out, alight_error *error)
{
    *out = NULL;
    const encoder_functions *(*functions)(void) = NULL;
    if (module_load("the video writer", ALIGHT_ENCODER_MODULE, "alight_encoder_functions",
                    (void **)&functions, error))
        return ALIGHT_BAD_INPUT;
    const double frames_per_s = input->frames_per_s > 0 ? CLAMP(input->frames_per_s, 0.1, 240) : 30;
    movie *film = g_new0(movie, 1);
    film->functions = functions();
    alight_status status = outfile_open(&film->file, folder, input->name, "mp4", error);
    if (status == ALIGHT_OK) {
        const int code = film->functions->open(film->file.partial_path, picture_of(first),
                                               frames_per_s, threads, &film->encoder);
        status = check(film, code, error);
    }
    film->failed = status != ALIGHT_OK;
    if (film->failed)
        movie_close(g_steal_pointer(&film), NULL);
    *out = film;
    return status;
}

alight_status movie_add(movie *film, cairo_surface_t *drawing, double time_s, alight_error *error)
{
    return check(film, film->functions->add(film->encoder, picture_of(drawing), time_s), error);
}

alight_status movie_close(movie *film, alight_error *error)
{
    if (!film)
        return ALIGHT_OK;
    alight_status status =
        film->failed ? ALIGHT_OK : check(film, film->functions->finish(film->encoder), error);
    if (film->failed)
        outfile_discard(&film->file);
    else
        status = outfile_commit(&film->file, error);
    if (film->encoder)
        film->functions->close(film->encoder);
    g_free(film);
    return status;
}
