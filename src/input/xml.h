#ifndef ALIGHT_INPUT_XML_H
#define ALIGHT_INPUT_XML_H

#include "input/files.h"
#include <libxml/parser.h>

/* Quietly, and without loading anything that the document names. NULL if there is no XML. */
static inline xmlDoc *xml_parse(byte_span bytes, int more_options)
{
    return xmlReadMemory((const char *)bytes.data, (int)MIN(bytes.size, G_MAXINT), NULL, "UTF-8",
                         XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | more_options);
}

/* The next node in document order, or NULL. */
static inline const xmlNode *xml_next(const xmlNode *node)
{
    if (node->type == XML_ELEMENT_NODE && node->children)
        return node->children;
    while (node && !node->next)
        node = node->parent;
    return node ? node->next : NULL;
}

/* The text of an element's or attribute's first child, or NULL. */
static inline const char *xml_text(const xmlNode *children)
{
    return children && children->type == XML_TEXT_NODE ? (const char *)children->content : NULL;
}

#endif
