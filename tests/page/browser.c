#include "page/browser.h"

#include "page/devtools.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

enum { PHONE_WIDTH_PX = 360, DESK_WIDTH_PX = 1200 };

struct browser {
    devtools *link;
};

/* Gives a line for each fault in the document, with its folds opened for the while. */
static const char inspection[] =
    "(async () => {"
    "  const known = new Set(('html head meta link title style body header nav main footer h1 h2 '"
    "    + 'h3 p a b i small span div ul li details summary table caption thead tbody tr th td '"
    "    + 'figure figcaption svg g path rect circle text image').split(' '));"
    "  let faults = '';"
    "  for (const element of document.querySelectorAll('*')) {"
    "    if (!known.has(element.localName)) faults += `element: ${element.localName}\\n`;"
    "    for (const {name, value} of element.attributes) {"
    "      if (name.startsWith('on')) faults += `handler: ${name}\\n`;"
    "      if (name == 'href' && !/^(#|data:)/.test(value)) faults += `link: ${value}\\n`;"
    "    }"
    "  }"
    "  for (const image of document.querySelectorAll('image'))"
    "    await Object.assign(new Image(), {src: image.href.baseVal}).decode()"
    "      .catch(() => faults += 'picture: does not decode\\n');"
    "  const folds = document.querySelectorAll('details:not([open])');"
    "  folds.forEach(fold => fold.open = true);"
    "  const root = document.documentElement;"
    "  if (root.scrollWidth > root.clientWidth) faults += `width: ${root.scrollWidth} px\\n`;"
    "  folds.forEach(fold => fold.open = false);"
    "  return faults;"
    "})()";

static json_t *evaluate(browser *tab, const char *expression)
{
    json_t *reply = devtools_call(tab->link, "Runtime.evaluate",
                                  json_pack("{ss sb sb}", "expression", expression, "returnByValue",
                                            true, "awaitPromise", true));
    json_t *value = json_object_get(json_object_get(reply, "result"), "value");
    if (!value || json_object_get(reply, "exceptionDetails"))
        fail_msg("%s gave %s", expression, json_dumps(reply, 0));
    return value;
}

static void set_width(browser *tab, int width_px)
{
    devtools_call(tab->link, "Emulation.setDeviceMetricsOverride",
                  json_pack("{si si si sb}", "width", width_px, "height", 800, "deviceScaleFactor",
                            1, "mobile", false));
}

static void add_event_faults(GString *faults, json_t *events)
{
    int requests = 0; /* the first is for the page itself */
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *method = "", *text = "";
        json_t *details = NULL;
        (void)json_unpack(json_array_get(events, i), "{ss so}", "method", &method, "params",
                          &details);
        if (g_str_equal(method, "Network.requestWillBeSent")) {
            (void)json_unpack(details, "{s{ss}}", "request", "url", &text);
            if (!g_str_has_prefix(text, "data:") && ++requests > 1)
                g_string_append_printf(faults, "request: %s\n", text);
        } else if (g_str_equal(method, "Log.entryAdded") ||
                   g_str_equal(method, "Runtime.consoleAPICalled") ||
                   g_str_equal(method, "Runtime.exceptionThrown")) {
            (void)json_unpack(details, "{s{ss}}", "entry", "text", &text);
            g_string_append_printf(faults, "console: %s %s\n", method, text);
        }
    }
    if (requests == 0)
        g_string_append(faults, "request: not even the page's own was seen\n");
}

static browser *load(const char *html_path, char **found_faults)
{
    devtools *link = devtools_start();
    if (!link && g_getenv("ALIGHT_REQUIRE_BROWSER"))
        fail_msg("neither Chromium nor Chrome is installed");
    if (!link) {
        print_message("Skipped: install Chromium or Chrome, or name one in ALIGHT_BROWSER.\n");
        skip();
    }
    browser *tab = g_new(browser, 1);
    tab->link = link;
    const char *const domains[] = {"Page.enable", "Network.enable", "Log.enable", "Runtime.enable"};
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
        devtools_call(link, domains[i], NULL);
    set_width(tab, PHONE_WIDTH_PX);

    g_autofree char *path = g_canonicalize_filename(html_path, NULL);
    g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
    json_array_clear(devtools_events(link));
    if (json_object_get(devtools_call(link, "Page.navigate", json_pack("{ss}", "url", address)),
                        "errorText"))
        fail_msg("%s does not load", html_path);
    devtools_await(link, "Page.loadEventFired");
    GString *faults = g_string_new(json_string_value(evaluate(tab, inspection)));
    set_width(tab, DESK_WIDTH_PX);
    add_event_faults(faults, devtools_events(link));
    *found_faults = g_string_free(faults, FALSE);
    return tab;
}

char *browser_faults(const char *html_path)
{
    char *faults = NULL;
    browser_close(load(html_path, &faults));
    return faults;
}

browser *browser_open(const char *html_path)
{
    g_autofree char *faults = NULL;
    browser *tab = load(html_path, &faults);
    if (*faults)
        fail_msg("%s:\n%s", html_path, faults);
    return tab;
}

void browser_close(browser *tab)
{
    devtools_stop(tab->link);
    g_free(tab);
}

double browser_number(browser *tab, const char *expression)
{
    const json_t *value = evaluate(tab, expression);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

char *browser_text(browser *tab, const char *expression)
{
    const json_t *value = evaluate(tab, expression);
    assert_true(json_is_string(value));
    return g_strdup(json_string_value(value));
}

/* An expression: the array of elements that match, followed by `rest`. */
static char *about_matches(const char *selector, const char *rest)
{
    g_autofree char *escaped = g_strescape(selector, NULL);
    return g_strdup_printf("[...document.querySelectorAll(\"%s\")]%s", escaped, rest);
}

int browser_count(browser *tab, const char *selector)
{
    g_autofree char *expression = about_matches(selector, ".length");
    return (int)browser_number(tab, expression);
}

void browser_expect_text(browser *tab, const char *selector, const char *part)
{
    g_autofree char *expression = about_matches(selector, ".map(e => e.textContent).join('\\n')");
    g_autofree char *text = browser_text(tab, expression);
    if (!strstr(text, part))
        fail_msg("no %s holds \"%s\"; they hold:\n%.2000s", selector, part, text);
}
