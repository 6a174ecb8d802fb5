#include "report/report.h"

#include "report/annotate.h"
#include "report/results.h"
#include "report/sites.h"

#include <glib.h>

struct scan_report {
    results_folder results;
    sites_writer sites;
};

alight_status report_open(const char *folder, const char *const *inputs, int threads,
                          scan_report **out, alight_error *error)
{
    g_autofree scan_report *report = g_new0(scan_report, 1);
    const results_request request = {"scan", "sites.geojson", inputs, threads};
    const alight_status status = results_open(&report->results, folder, request, error);
    if (status == ALIGHT_OK)
        sites_begin(&report->sites, report->results.list.stream);
    *out = status == ALIGHT_OK ? g_steal_pointer(&report) : NULL;
    return status;
}

const char *report_folder(const scan_report *report)
{
    return report->results.path;
}

alight_status report_add(scan_report *report, const scan_record *record,
                         const alight_scanner *scanner, alight_error *error)
{
    sites_add(&report->sites, record);
    return results_add(&report->results, record->input, record->elapsed_s,
                       annotate(record, scanner), error);
}

alight_status report_close(scan_report *report, bool complete, alight_error *error)
{
    if (!report)
        return ALIGHT_OK;
    sites_end(&report->sites, complete); /* the file says so itself if the scan stopped early */
    const alight_status status = results_close(&report->results, true, error);
    g_free(report);
    return status;
}
