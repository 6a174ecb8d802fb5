/* The folder that a run over frames writes: annotated pictures or video, and one list. */
#ifndef ALIGHT_REPORT_RESULTS_H
#define ALIGHT_REPORT_RESULTS_H

#include "report/movie.h"
#include "report/outfile.h"

typedef struct {
    char *path;
    outfile list; /* holding it is this run's claim on the folder */
    int threads;
    bool has_frames;
    movie *film;
} results_folder;

typedef struct {
    const char *command, *list_name;
    const char *const *inputs; /* ends with NULL */
    int threads;
} results_request;

/* Uses `path` itself, unless it holds an earlier list or one of the inputs: then a new COMMAND-2,
 * COMMAND-3 and so on inside it. After a failure there is nothing to close. */
alight_status results_open(results_folder *results, const char *path, results_request request,
                           alight_error *error);

/* Saves and frees the drawing of a frame. NULL stands for one that memory ran out for. */
alight_status results_add(results_folder *results, const source_frame *input, double elapsed_s,
                          cairo_surface_t *drawing, alight_error *error);

/* A run without a frame leaves no file. A list that is not whole stays NAME.partial. */
alight_status results_close(results_folder *results, bool list_is_whole, alight_error *error);

#endif
