/* The results folder of a scan: annotated pictures or video, and sites.geojson. */
#ifndef ALIGHT_REPORT_REPORT_H
#define ALIGHT_REPORT_REPORT_H

#include "report/record.h"

typedef struct scan_report scan_report;

/* Uses `folder` itself, unless it holds an earlier scan or one of the inputs (a NULL-terminated
 * list): then a new scan-2, scan-3 and so on inside it. */
alight_status report_open(const char *folder, const char *const *inputs, int threads,
                          scan_report **out, alight_error *error);

const char *report_folder(const scan_report *report); /* the one in use */

/* The record's input needs its colour picture, and the scanner must not have scanned since. */
alight_status report_add(scan_report *report, const scan_record *record,
                         const alight_scanner *scanner, alight_error *error);

/* Finishes the files and frees the report, which may be NULL. `complete` is false if the scan
 * stopped early. A report without a frame leaves no file. */
alight_status report_close(scan_report *report, bool complete, alight_error *error);

#endif
