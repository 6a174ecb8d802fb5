/* Fields as XML elements, both ways. Nested elements are a JSON object and repeated ones an array.
 * A value that would read back as something else is written as JSON, with type="json". */
#ifndef ALIGHT_DATASET_XML_FIELDS_H
#define ALIGHT_DATASET_XML_FIELDS_H

#include "dataset/dataset.h"

#include <jansson.h>
#include <libxml/tree.h>

/* A new object with a member for each name among the element's children. The texts of elements
 * called name and filename stay text. */
json_t *xml_children_json(const xmlNode *element);

/* Whether an element can have this name. */
bool xml_holds_name(const char *name);

/* Appends lines. The field's name must be one that XML holds. */
void xml_put_field(GString *out, int depth, const dataset_field *field);

/* As xml_put_field, for text that is read as text whatever it spells. */
void xml_put_text(GString *out, int depth, const char *name, const char *text);

#endif
