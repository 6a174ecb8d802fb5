#include "report/text.h"

#include <glib.h>
#include <math.h>

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(printable, g_unichar_isprint(character) ? character : '?');
    }
    return g_string_free(printable, FALSE);
}

char *text_interval(double value, double sigma, const char *plus_minus)
{
    if (isnan(value))
        return g_strdup("unknown");
    const int decimals = sigma < 0.095 ? 2 : 1;
    return g_strdup_printf("%.*f %s %.*f", decimals, value, plus_minus, decimals,
                           sigma < 0.01 ? 0.01 : sigma);
}

char *text_clock(double seconds)
{
    const double tenths = round(seconds * 10);
    return g_strdup_printf("%.0f:%04.1f", floor(tenths / 600), fmod(tenths, 600) / 10);
}

const char *text_site_status(const alight_site *site)
{
    return site->cleared ? "cleared" : "candidate";
}

char *text_missing(unsigned missing)
{
    GString *text = g_string_new(NULL);
    for (unsigned bit = 1; bit <= ALIGHT_MISSING_PAD; bit *= 2) {
        if (!(missing & bit))
            continue;
        missing &= ~bit;
        if (text->len > 0)
            g_string_append(text, missing ? ", " : " and ");
        g_string_append(text, alight_missing_text((alight_missing)bit));
    }
    return g_string_free(text, FALSE);
}

char *text_tally(const alight_object *objects, int count)
{
    enum { MAX_CLASSES = 6 };
    const char *names[MAX_CLASSES];
    int counts[MAX_CLASSES + 1] = {0}, classes = 0;
    for (int i = 0; i < count; i++) {
        int at = 0;
        while (at < classes && !g_str_equal(names[at], objects[i].class_name))
            at++;
        if (at == classes && classes < MAX_CLASSES)
            names[classes++] = objects[i].class_name;
        counts[at]++;
    }
    g_autoptr(GString) text = g_string_new(count ? "" : "nothing");
    for (int i = 0; i < classes; i++)
        g_string_append_printf(text, "%s%d x %s", i ? ", " : "", counts[i], names[i]);
    if (counts[MAX_CLASSES])
        g_string_append_printf(text, " and %d more", counts[MAX_CLASSES]);
    return text_printable(text->str);
}
