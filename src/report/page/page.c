#include "report/page/page.h"

#include "report/page/markup.h"
#include "report/page/style.h"

/* Declares `text`, from the arguments that follow `format`. */
#define FORMATTED(text, format)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *(text) = g_strdup_vprintf(format, arguments);                                 \
    va_end(arguments)

page *page_new(const char *title, const char *subtitle)
{
    page *sheet = g_new(page, 1);
    *sheet = (page){.head = g_string_new(NULL),
                    .contents = g_string_new(NULL),
                    .body = g_string_new(NULL),
                    .groups = g_array_new(FALSE, FALSE, sizeof(int))};
    g_string_append(sheet->head,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "img-src data:; style-src 'unsafe-inline'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<link rel=\"icon\" href=\"data:,\">\n");
    markup_element(sheet->head, "title", title);
    MARKUP(sheet->head, "\n<style>\n%s%s</style>\n</head>\n<body>\n<header>", style_of_text,
           style_of_figures);
    markup_element(sheet->head, "h1", title);
    markup_element(sheet->head, "p", subtitle);
    g_string_append(sheet->head, "</header>\n");
    return sheet;
}

void page_free(page *sheet)
{
    if (!sheet)
        return;
    g_string_free(sheet->head, TRUE);
    g_string_free(sheet->contents, TRUE);
    g_string_free(sheet->body, TRUE);
    g_array_unref(sheet->groups);
    g_free(sheet);
}

alight_status page_save(page *sheet, const char *path, alight_error *error)
{
    while (sheet->groups->len)
        page_end(sheet);
    g_autoptr(GString) whole = g_string_new(sheet->head->str);
    if (sheet->section_count >= 3)
        MARKUP(whole, "<nav>%s</nav>\n", sheet->contents->str);
    MARKUP(whole, "<main>\n%s</main>\n<footer>Alight %s</footer>\n</body>\n</html>\n",
           sheet->body->str, alight_version());
    return markup_save(whole, path, error);
}

static void add_line(page *sheet, const char *opening, const char *text)
{
    markup_element(sheet->body, opening, text);
    g_string_append_c(sheet->body, '\n');
}

void page_section(page *sheet, const char *format, ...)
{
    FORMATTED(text, format);
    const int number = ++sheet->section_count;
    g_autofree char *link = g_strdup_printf("a href=\"#section-%d\"", number);
    g_autofree char *heading = g_strdup_printf("h2 id=\"section-%d\"", number);
    markup_element(sheet->contents, link, text);
    add_line(sheet, heading, text);
}

void page_subsection(page *sheet, const char *format, ...)
{
    FORMATTED(text, format);
    add_line(sheet, "h3", text);
}

void page_text(page *sheet, const char *format, ...)
{
    FORMATTED(text, format);
    add_line(sheet, "p", text);
}

void page_note(page *sheet, const char *format, ...)
{
    FORMATTED(text, format);
    add_line(sheet, "p class=\"note\"", text);
}

void page_finding(page *sheet, const char *subject, const char *format, ...)
{
    FORMATTED(text, format);
    g_string_append(sheet->body, "<p class=\"finding\">");
    markup_element(sheet->body, "b", subject);
    g_string_append_c(sheet->body, ' ');
    markup_text(sheet->body, text);
    g_string_append(sheet->body, "</p>\n");
}

void page_headlines(page *sheet, const page_headline *figures, int count)
{
    GString *out = sheet->body;
    g_string_append(out, "<div class=\"headlines\">\n");
    for (int i = 0; i < count; i++) {
        g_string_append(out, "<div class=\"headline\">");
        markup_element(out, "span", figures[i].label);
        g_string_append(out, " <b>");
        markup_number(out, figures[i].value, figures[i].decimals);
        g_string_append_c(out, ' ');
        markup_element(out, "small", figures[i].unit);
        g_string_append(out, "</b> ");
        markup_element(out, "span class=\"note\"", figures[i].note);
        g_string_append(out, "</div>\n");
    }
    g_string_append(out, "</div>\n");
}

void page_begin_grid(page *sheet, int columns)
{
    const int shown = CLAMP(columns, 2, 4);
    g_array_append_val(sheet->groups, shown);
    MARKUP(sheet->body, "<div class=\"grid of-%d\">\n", shown);
}

void page_begin_fold(page *sheet, const char *format, ...)
{
    FORMATTED(text, format);
    const int no_columns = 0;
    g_array_append_val(sheet->groups, no_columns);
    g_string_append(sheet->body, "<details>");
    add_line(sheet, "summary", text);
}

void page_end(page *sheet)
{
    g_assert(sheet->groups->len > 0);
    const guint last = sheet->groups->len - 1;
    g_string_append(sheet->body,
                    g_array_index(sheet->groups, int, last) ? "</div>\n" : "</details>\n");
    g_array_set_size(sheet->groups, last);
}
