/* What the readers of YAML settings share. */
#ifndef ALIGHT_INPUT_YAML_TEXT_H
#define ALIGHT_INPUT_YAML_TEXT_H

#include "input/files.h"
#include <yaml.h>

/* Refuses a text that is nested too deeply, has too many anchors, or is indented with tabs. */
alight_status yaml_text_check(const char *text, alight_error *error);

/* Checks that first. After success, the caller deletes the document. */
alight_status yaml_text_load(const char *text, yaml_document_t *document, alight_error *error);

/* NULL if the node is no scalar. */
const char *yaml_text_scalar(yaml_document_t *document, int index);

/* Fills an empty array from a list of class names, or a map from 0, 1, 2... in any order. */
alight_status yaml_text_names(yaml_document_t *document, const yaml_node_t *node, GPtrArray *names,
                              alight_error *error);

#endif
