/* The run over a source's frames, for the commands that read photos and video. */
#ifndef ALIGHT_CLI_FRAME_LOOP_H
#define ALIGHT_CLI_FRAME_LOOP_H

#include "input/source.h"

typedef struct {
    frame_source *source;
    bool json;
    long frames; /* counted by the command */
    long refusals;
} frame_loop;

/* Fails only for what ends the run. */
typedef alight_status frame_handler(void *context, source_frame *input, alight_error *error);

/* Says what goes wrong. True if the input came to its end. A live camera's end is the request to
 * stop. */
bool frame_loop_run(frame_loop *loop, frame_handler *handle, void *context);

/* A sentence for people, kept out of JSON's way. */
void frame_loop_remark(const frame_loop *loop, const char *text);

/* The sentence that says where --out's files went. The caller frees it. */
char *frame_loop_where(const char *folder, const char *asked_folder, bool complete);

/* The exit status. If a signal stopped the run, it ends the program instead. */
int frame_loop_status(const frame_loop *loop, bool complete, bool saved);

#endif
