#include "report/page/markup.h"

#include "input/files.h"
#include "report/outfile.h"
#include "report/text.h"

#include <errno.h>
#include <math.h>

void markup_text(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(out, escaped);
}

void markup_element(GString *out, const char *opening, const char *text)
{
    if (!text)
        return;
    MARKUP(out, "<%s>", opening);
    markup_text(out, text);
    MARKUP(out, "</%.*s>", (int)strcspn(opening, " "), opening);
}

void markup_number(GString *out, double value, int decimals)
{
    if (isnan(value)) {
        g_string_append(out, MARKUP_DASH);
        return;
    }
    const double size = fabs(value);
    g_autofree char *digits =
        size >= 1e12 ? g_strdup_printf("%.3g", size) : g_strdup_printf("%.*f", decimals, size);
    const bool is_zero = !digits[strspn(digits, "0.")];
    g_string_append(out, value < 0 && !is_zero ? "\u2212" : "");
    const size_t whole = strspn(digits, "0123456789");
    for (size_t i = 0; digits[i]; i++) {
        if (whole > 4 && i > 0 && i < whole && (whole - i) % 3 == 0)
            g_string_append_c(out, ',');
        g_string_append_c(out, digits[i]);
    }
}

int figure_width(const page *sheet)
{
    const guint depth = sheet->groups->len;
    const int columns = depth ? g_array_index(sheet->groups, int, depth - 1) : 0;
    return columns == 4 ? 280 : columns == 3 ? 340 : 440;
}

void figure_begin(page *sheet, const char *kind, const char *title, int width, int height)
{
    MARKUP(sheet->body, "<figure class=\"%s\">", kind);
    markup_element(sheet->body, "figcaption", title);
    MARKUP(sheet->body, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"", width, height);
    markup_text(sheet->body, title ? title : kind);
    g_string_append(sheet->body, "\">\n");
}

void figure_end_drawing(page *sheet)
{
    g_string_append(sheet->body, "</svg>\n");
}

void figure_end(page *sheet, const char *note)
{
    markup_element(sheet->body, "p class=\"note\"", note);
    g_string_append(sheet->body, "</figure>\n");
}

void markup_series_class(GString *out, const chart_series *all, int index)
{
    enum { COLOURS = 7 }; /* as in the style sheet; the next ones are dotted */
    int place = 0;
    for (int i = 1; i <= index; i++)
        place += all[i].name != NULL;
    const char *pattern = place / COLOURS % 2 ? " dotted" : "";
    MARKUP(out, "s%d%s", place % COLOURS, all[index].dashed ? " dashed" : pattern);
}

void markup_legend(GString *out, const chart_series *series, int count, bool filled)
{
    g_string_append(out, "<ul class=\"legend\">");
    for (int i = 0; i < count; i++) {
        if (!series[i].name)
            continue;
        g_string_append(out, "<li><i class=\"");
        markup_series_class(out, series, i);
        MARKUP(out, "%s\"></i>", filled ? " block" : series[i].mark == CHART_POINTS ? " dot" : "");
        markup_element(out, "span", series[i].name);
        g_string_append(out, "</li>");
    }
    g_string_append(out, "</ul>");
}

alight_status markup_save(const GString *text, const char *path, alight_error *error)
{
    outfile file;
    if (!outfile_claim(&file, path))
        return file_unwritable(path, g_strerror(errno), error);
    (void)fwrite(text->str, 1, text->len, file.stream);
    return outfile_commit(&file, error);
}
