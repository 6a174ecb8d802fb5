#include "report/results.h"

#include "input/files.h"
#include "report/picture.h"

#include <errno.h>
#include <sys/stat.h>

static bool same_file(const char *a, const char *b)
{
    struct stat of_a, of_b;
    return stat(a, &of_a) == 0 && stat(b, &of_b) == 0 && of_a.st_dev == of_b.st_dev &&
           of_a.st_ino == of_b.st_ino;
}

/* Pictures put among the inputs would be taken for inputs the next time. */
static bool holds_input(const char *folder, const char *const *inputs)
{
    for (; *inputs; inputs++) {
        g_autofree char *parent = g_path_get_dirname(*inputs);
        if (same_file(folder, g_file_test(*inputs, G_FILE_TEST_IS_DIR) ? *inputs : parent))
            return true;
    }
    return false;
}

static bool claim_list(results_folder *results, const char *name)
{
    g_autofree char *path = g_build_filename(results->path, name, NULL);
    return outfile_claim(&results->list, path);
}

/* False with errno. */
static bool claim_folder(results_folder *results, const char *path, const results_request *request)
{
    if (g_mkdir_with_parents(path, 0777) != 0)
        return false;
    if (!holds_input(path, request->inputs)) {
        if (claim_list(results, request->list_name))
            return true;
        if (errno != EEXIST)
            return false;
    }
    for (int run = 2;; run++) {
        g_autofree char *name = g_strdup_printf("%s-%d", request->command, run);
        g_free(results->path);
        results->path = g_build_filename(path, name, NULL);
        if (mkdir(results->path, 0777) == 0)
            return claim_list(results, request->list_name);
        if (errno != EEXIST)
            return false;
    }
}

alight_status results_open(results_folder *results, const char *path, results_request request,
                           alight_error *error)
{
    *results = (results_folder){.path = g_strdup(path), .threads = request.threads};
    if (claim_folder(results, path, &request))
        return ALIGHT_OK;
    const alight_status status = file_unwritable(results->path, g_strerror(errno), error);
    g_clear_pointer(&results->path, g_free);
    return status;
}

static alight_status save(results_folder *results, const source_frame *input, double elapsed_s,
                          cairo_surface_t *drawing, alight_error *error)
{
    alight_status status = ALIGHT_OK;
    if (input->starts_flight || !input->is_video)
        status = movie_close(g_steal_pointer(&results->film), error);
    if (status != ALIGHT_OK)
        return status;
    if (!input->is_video)
        return picture_save(drawing, results->path, input->name, error);
    if (!results->film)
        status = movie_open(drawing, results->path, input, results->threads, &results->film, error);
    return results->film ? movie_add(results->film, drawing, elapsed_s, error) : status;
}

alight_status results_add(results_folder *results, const source_frame *input, double elapsed_s,
                          cairo_surface_t *drawing, alight_error *error)
{
    results->has_frames = true;
    if (!drawing)
        return alight_fail(error, ALIGHT_NO_MEMORY,
                           "%s: no memory left to draw it; leave out --out", input->path);
    const alight_status status = save(results, input, elapsed_s, drawing, error);
    cairo_surface_destroy(drawing);
    return status;
}

alight_status results_close(results_folder *results, bool list_is_whole, alight_error *error)
{
    const alight_status film_status = movie_close(g_steal_pointer(&results->film), error);
    alight_status status = ALIGHT_OK;
    if (!results->has_frames)
        outfile_discard(&results->list);
    else if (list_is_whole)
        status = outfile_commit(&results->list, error);
    else
        outfile_leave(&results->list);
    g_clear_pointer(&results->path, g_free);
    return status == ALIGHT_OK ? film_status : status;
}
