/* Which layout a file has. It is never guessed. */
#ifndef ALIGHT_INFER_IDENTIFY_H
#define ALIGHT_INFER_IDENTIFY_H

#include "infer/layout.h"
#include "infer/session.h"

/* Refuses a name that no layout has, and lists those that there are. */
alight_status identify_check_name(const char *name, alight_error *error);

/* The layout called name, or with NULL the one that metadata and shapes settle. NULL if there is
 * none, and the message then lists those that fit. *class_count is 0 if the shapes do not tell. */
const detector_layout *identify_layout(const onnx_session *session, const network_result *shapes,
                                       const char *name, int *class_count, alight_error *error);

#endif
