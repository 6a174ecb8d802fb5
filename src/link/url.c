#include "link/url.h"

#include "base/status.h"

#include <glib.h>
#include <string.h>

enum { DEFAULT_BAUD = 57600, MAX_BAUD = 4000000, MAX_PORT = 65535 };

/* The first of each kind is the name that is shown. */
static const struct {
    const char *name;
    url_kind kind;
} schemes[] = {
    {"serial", URL_SERIAL}, {"udpin", URL_UDP_IN}, {"udp", URL_UDP_IN},     {"udpout", URL_UDP_OUT},
    {"tcpin", URL_TCP_IN},  {"tcp", URL_TCP_OUT},  {"tcpout", URL_TCP_OUT},
};

static bool is_number(const char *text)
{
    return *text && text[strspn(text, "0123456789")] == '\0';
}

static int number_up_to(const char *text, int most)
{
    guint64 value = 0;
    return g_ascii_string_to_unsigned(text, 10, 1, most, &value, NULL) ? (int)value : 0;
}

/* These three give what is wrong, or NULL. */

static const char *parse_device(char *text, link_url *url)
{
    /* Names under /dev/serial/by-path hold colons, but do not end in one and a number. */
    char *comma = strrchr(text, ','), *mark = comma ? comma : strrchr(text, ':');
    url->number = DEFAULT_BAUD;
    if (mark && (comma || is_number(mark + 1))) {
        *mark = '\0';
        url->number = number_up_to(g_strchug(mark + 1), MAX_BAUD);
    }
    if (!url->number)
        return "its baud rate is not one; write it as in /dev/ttyAMA0:921600";
    if (!*text)
        return "it names no device; write it as in /dev/ttyAMA0:921600";
    g_strlcpy(url->place, text, sizeof url->place);
    return NULL;
}

static const char *parse_host(char *text, link_url *url)
{
    if (strchr(text, '@'))
        return "it has two ends; give one, as udpin:PORT or udpout:HOST:PORT";
    if (g_str_has_suffix(text, "/"))
        text[strlen(text) - 1] = '\0';
    char *colon = strrchr(text, ':');
    url->number = number_up_to(colon ? colon + 1 : text, MAX_PORT);
    if (!url->number)
        return "it must end in a port from 1 to 65535, as in udpin:14550 or tcp:127.0.0.1:5760";
    *(colon ? colon : text) = '\0';
    if (text[0] == '[' && g_str_has_suffix(text, "]")) {
        text[strlen(text) - 1] = '\0';
        text++;
    } else if (strchr(text, ':')) {
        return "an IPv6 address needs brackets, as in udpin:[::1]:14550";
    }
    g_strlcpy(url->place, *text ? text : "127.0.0.1", sizeof url->place);
    return NULL;
}

static const char *parse(char *text, link_url *url)
{
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        const size_t length = strlen(schemes[i].name);
        if (g_ascii_strncasecmp(text, schemes[i].name, length) != 0 || text[length] != ':')
            continue;
        char *rest = text + length + 1;
        rest += g_str_has_prefix(rest, "//") ? 2 : 0;
        url->kind = schemes[i].kind;
        return url->kind == URL_SERIAL ? parse_device(rest, url) : parse_host(rest, url);
    }
    url->kind = text[0] == '/' || text[0] == '.' ? URL_SERIAL : URL_UDP_IN;
    if (url->kind == URL_SERIAL)
        return parse_device(text, url);
    if (g_regex_match_simple("^([0-9.]+|localhost|\\[.*\\]):[0-9]+$", text, 0, 0))
        return parse_host(text, url);
    return "give a device such as /dev/ttyAMA0:921600, or udpin:PORT, udpout:HOST:PORT, "
           "tcp:HOST:PORT or tcpin:PORT";
}

alight_status url_parse(const char *text, link_url *url, alight_error *error)
{
    *url = (link_url){0};
    char copy[sizeof url->place];
    if (g_strlcpy(copy, text, sizeof copy) >= sizeof copy)
        return alight_fail(error, ALIGHT_BAD_INPUT, "a link's address has at most %zu characters",
                           sizeof copy - 1);
    const char *fault = parse(g_strstrip(copy), url);
    if (fault)
        return alight_fail(error, ALIGHT_BAD_INPUT, "\"%s\" is not a link: %s", text, fault);

    size_t scheme = 0;
    while (schemes[scheme].kind != url->kind)
        scheme++;
    const bool ipv6 = url->kind != URL_SERIAL && strchr(url->place, ':');
    g_snprintf(url->name, sizeof url->name, "%s:%s%s%s:%d", schemes[scheme].name, ipv6 ? "[" : "",
               url->place, ipv6 ? "]" : "", url->number);
    return ALIGHT_OK;
}
