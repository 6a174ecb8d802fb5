#include "dataset/xml_fields.h"

#include "dataset/spelling.h"

#include <math.h>
#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): libxml2 and Jansson bound the depth of what they parse. */

static json_t *plain_json(const char *text)
{
    const double number = spelled_number(text);
    if (!isnan(number))
        return strpbrk(text, ".eE") ? json_real(number) : json_integer((json_int_t)number);
    if (g_str_equal(text, "true") || g_str_equal(text, "false"))
        return json_boolean(*text == 't');
    return json_string(text);
}

static json_t *element_json(const xmlNode *element)
{
    if (xmlFirstElementChild((xmlNode *)element))
        return xml_children_json(element);
    char *text = (char *)xmlNodeGetContent(element);
    xmlChar *type = xmlGetProp(element, (const xmlChar *)"type");
    const char *trimmed = text ? g_strstrip(text) : "", *name = (const char *)element->name;
    json_t *value = NULL;
    if (g_strcmp0((const char *)type, "json") == 0)
        value = json_loads(trimmed, JSON_DECODE_ANY, NULL);
    if (!value)
        value = g_str_equal(name, "name") || g_str_equal(name, "filename") ? json_string(trimmed)
                                                                           : plain_json(trimmed);
    xmlFree(type);
    xmlFree(text);
    return value;
}

json_t *xml_children_json(const xmlNode *element)
{
    json_t *members = json_object();
    for (const xmlNode *child = element->children; child; child = child->next) {
        if (child->type != XML_ELEMENT_NODE)
            continue;
        const char *name = (const char *)child->name;
        if (!json_object_get(members, name))
            json_object_set_new(members, name, json_array());
        json_array_append_new(json_object_get(members, name), element_json(child));
    }
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at))
        if (json_array_size(json_object_iter_value(at)) == 1)
            json_object_iter_set(members, at, json_array_get(json_object_iter_value(at), 0));
    return members;
}

bool xml_holds_name(const char *name)
{
    return xmlValidateNCName((const xmlChar *)name, 0) == 0;
}

static bool xml_holds_text(const char *text)
{
    if (!*text)
        return true;
    for (const char *at = text; *at; at++)
        if ((guchar)*at < ' ')
            return false;
    return *text != ' ' && text[strlen(text) - 1] != ' ' && !strstr(text, "\xEF\xBF\xBE") &&
           !strstr(text, "\xEF\xBF\xBF");
}

static void put_tag(GString *out, int depth, const char *before, const char *name,
                    const char *after)
{
    for (int i = 0; i < depth; i++)
        g_string_append_c(out, '\t');
    g_string_append(g_string_append(g_string_append(out, before), name), after);
}

static void put_leaf(GString *out, int depth, const char *name, const char *type, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    put_tag(out, depth, "<", name, type);
    g_string_append(out, escaped);
    put_tag(out, 0, "</", name, ">\n");
}

static bool nests(json_t *value)
{
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!xml_holds_name(json_object_iter_key(at)))
            return false;
    return json_object_size(value) > 0;
}

static bool repeats(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!nests(json_array_get(value, i)))
            return false;
    return json_array_size(value) > 1;
}

static bool reads_back_plain(const char *name, const json_t *value)
{
    if (!json_is_string(value))
        return !g_str_has_suffix(name, "name") &&
               (json_is_boolean(value) ||
                (json_is_number(value) && fabs(json_number_value(value)) < 1e15));
    json_auto_t *again = plain_json(json_string_value(value));
    return json_is_string(again) && xml_holds_text(json_string_value(value));
}

static void put_value(GString *out, int depth, const char *name, json_t *value, bool may_repeat)
{
    if (may_repeat && repeats(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            put_value(out, depth, name, json_array_get(value, i), false);
    } else if (nests(value)) {
        put_tag(out, depth, "<", name, ">\n");
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
            put_value(out, depth + 1, json_object_iter_key(at), json_object_iter_value(at), true);
        put_tag(out, depth, "</", name, ">\n");
    } else {
        const bool plain = reads_back_plain(name, value);
        char *json = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_ENSURE_ASCII);
        put_leaf(out, depth, name, plain ? ">" : " type=\"json\">",
                 plain && json_is_string(value) ? json_string_value(value) : json);
        free(json);
    }
}

/* NOLINTEND(misc-no-recursion) */

void xml_put_text(GString *out, int depth, const char *name, const char *text)
{
    json_auto_t *unfit = xml_holds_text(text) ? NULL : json_string(text);
    if (unfit)
        put_value(out, depth, name, unfit, false);
    else
        put_leaf(out, depth, name, ">", text);
}

void xml_put_field(GString *out, int depth, const dataset_field *field)
{
    g_autoptr(GString) json = g_string_new(NULL);
    spell_json(json, field);
    if (field->kind == FIELD_NUMBER && isfinite(field->number)) {
        xml_put_text(out, depth, field->name, json->str);
        return;
    }
    json_auto_t *value = json_loads(json->str, JSON_DECODE_ANY, NULL);
    put_value(out, depth, field->name, value, true);
}
