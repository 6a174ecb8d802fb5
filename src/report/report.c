#include "report/report.h"

#include "base/status.h"
#include "input/files.h"
#include "report/annotate.h"
#include "report/movie.h"
#include "report/outfile.h"
#include "report/picture.h"
#include "report/sites.h"

#include <errno.h>
#include <glib.h>
#include <sys/stat.h>

struct scan_report {
    char *folder;
    int threads;
    bool has_frames;
    outfile sites_file; /* holding it is this run's claim on the folder */
    sites_writer sites;
    movie *film;
};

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

static bool claim_sites_file(scan_report *report)
{
    g_autofree char *path = g_build_filename(report->folder, "sites.geojson", NULL);
    return outfile_claim(&report->sites_file, path);
}

/* False with errno. */
static bool claim_folder(scan_report *report, const char *folder, const char *const *inputs)
{
    report->folder = g_strdup(folder);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return false;
    if (!holds_input(folder, inputs)) {
        if (claim_sites_file(report))
            return true;
        if (errno != EEXIST)
            return false;
    }
    for (int run = 2;; run++) {
        g_autofree char *name = g_strdup_printf("scan-%d", run);
        g_free(report->folder);
        report->folder = g_build_filename(folder, name, NULL);
        if (mkdir(report->folder, 0777) == 0)
            return claim_sites_file(report);
        if (errno != EEXIST)
            return false;
    }
}

alight_status report_open(const char *folder, const char *const *inputs, int threads,
                          scan_report **out, alight_error *error)
{
    scan_report *report = g_new0(scan_report, 1);
    report->threads = threads;
    if (!claim_folder(report, folder, inputs)) {
        const alight_status status = file_unwritable(report->folder, g_strerror(errno), error);
        g_free(report->folder);
        g_free(report);
        *out = NULL;
        return status;
    }
    sites_begin(&report->sites, report->sites_file.stream);
    *out = report;
    return ALIGHT_OK;
}

const char *report_folder(const scan_report *report)
{
    return report->folder;
}

static alight_status save_drawing(scan_report *report, const scan_record *record,
                                  cairo_surface_t *drawing, alight_error *error)
{
    const source_frame *input = record->input;
    alight_status status = ALIGHT_OK;
    if (input->starts_flight || !input->is_video)
        status = movie_close(g_steal_pointer(&report->film), error);
    if (status != ALIGHT_OK)
        return status;
    if (!input->is_video)
        return picture_save(drawing, report->folder, input->name, error);
    if (!report->film)
        status = movie_open(drawing, report->folder, input, report->threads, &report->film, error);
    return report->film ? movie_add(report->film, drawing, record->elapsed_s, error) : status;
}

alight_status report_add(scan_report *report, const scan_record *record,
                         const alight_scanner *scanner, alight_error *error)
{
    report->has_frames = true;
    sites_add(&report->sites, record);
    cairo_surface_t *drawing = annotate(record, scanner);
    if (!drawing)
        return alight_fail(error, ALIGHT_NO_MEMORY,
                           "%s: no memory left to draw it; scan without --out",
                           record->input->path);
    const alight_status status = save_drawing(report, record, drawing, error);
    cairo_surface_destroy(drawing);
    return status;
}

alight_status report_close(scan_report *report, bool complete, alight_error *error)
{
    if (!report)
        return ALIGHT_OK;
    const alight_status film_status = movie_close(report->film, error);
    alight_status status = ALIGHT_OK;
    sites_end(&report->sites, complete);
    if (report->has_frames)
        status = outfile_commit(&report->sites_file, error);
    else
        outfile_discard(&report->sites_file);
    g_free(report->folder);
    g_free(report);
    return status == ALIGHT_OK ? film_status : status;
}
