#include "train/weights/hub.h"

#include "input/files.h"
#include "train/weights/safetensors.h"

#define CURL_DISABLE_TYPECHECK /* whose macros outgrow the linter */
#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define WEIGHTS_FILE "model.safetensors"

enum { PATIENCE_S = 60, MAX_DOWNLOAD_BYTES = 2000000000 };

bool hub_is_name(const char *text)
{
    return g_regex_match_simple("^\\w[\\w.-]{0,95}/\\w[\\w.-]{0,95}\\z", text, G_REGEX_RAW, 0) &&
           !g_regex_match_simple("\\.(safetensors|onnx|pth?|bin)\\z", text,
                                 G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static const char *setting(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value ? value : NULL;
}

static char *hub_cache_folder(void)
{
    if (setting("HF_HUB_CACHE"))
        return g_strdup(setting("HF_HUB_CACHE"));
    return setting("HF_HOME")
               ? g_build_filename(setting("HF_HOME"), "hub", NULL)
               : g_build_filename(g_get_user_cache_dir(), "huggingface", "hub", NULL);
}

/* Where the hub's own clients put it, if they did. */
static char *in_hub_cache(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", 2);
    g_autofree char *cache = hub_cache_folder();
    g_autofree char *model = g_strdup_printf("%s/models--%s--%s", cache, parts[0], parts[1]);
    g_autofree char *reference = g_build_filename(model, "refs", "main", NULL);
    g_autofree char *commit = file_text(reference, 1, NULL);
    if (!commit)
        return NULL;
    g_autofree char *path =
        g_build_filename(model, "snapshots", g_strstrip(commit), WEIGHTS_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

static bool is_offline(void)
{
    const char *value = setting("HF_HUB_OFFLINE");
    return value && g_regex_match_simple("^(1|on|yes|true)$", value, G_REGEX_CASELESS, 0);
}

static void set_limits(CURL *curl)
{
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_S);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_S);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)MAX_DOWNLOAD_BYTES);
}

static alight_status transfer(const char *name, FILE *stream, alight_error *error)
{
    const char *endpoint =
        setting("HF_ENDPOINT") ? setting("HF_ENDPOINT") : "https://huggingface.co";
    g_autofree char *url = g_build_path("/", endpoint, name, "resolve/main", WEIGHTS_FILE, NULL);
    const char *certificates = setting("SSL_CERT_FILE");
    char detail[CURL_ERROR_SIZE] = "";
    CURL *curl = curl_easy_init();
    if (!curl)
        return alight_fail(error, ALIGHT_NO_MEMORY, "%s: libcurl could not start", name);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https,http");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR,
                     g_str_has_prefix(url, "http:") ? "https,http" : "https");
    set_limits(curl);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "alight");
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, stream);
    if (certificates)
        curl_easy_setopt(curl, CURLOPT_CAINFO, certificates);
    const CURLcode code = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    if (code == CURLE_OK || code == CURLE_WRITE_ERROR) /* the stream tells of that */
        return ALIGHT_OK;
    return alight_fail(error, ALIGHT_IO_ERROR,
                       "%s: no such file, and it could not be downloaded (%s); check the name and "
                       "the network, or give a .safetensors file",
                       name, detail[0] ? detail : curl_easy_strerror(code));
}

static alight_status download_into(const char *name, const char *partial, FILE *stream,
                                   alight_error *error)
{
    const alight_status status = transfer(name, stream, error);
    if (status != ALIGHT_OK)
        return status;
    if (ferror(stream) || fflush(stream) != 0 || fsync(fileno(stream)) != 0)
        return file_unwritable(partial, g_strerror(errno), error);
    safetensors *file;
    if (safetensors_open(partial, &file, NULL) != ALIGHT_OK)
        return alight_fail(error, ALIGHT_IO_ERROR,
                           "%s: the server sent something other than weights; check the network "
                           "and HF_ENDPOINT, or give a .safetensors file",
                           name);
    safetensors_close(file);
    return ALIGHT_OK;
}

/* Each process writes a file of its own, which takes the name only when it is whole. */
static alight_status download(const char *name, const char *path, alight_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *partial = g_strconcat(path, ".XXXXXX.partial", NULL);
    const int descriptor = g_mkdir_with_parents(folder, 0777) == 0
                               ? g_mkstemp_full(partial, O_WRONLY | O_CLOEXEC, 0666)
                               : -1;
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream)
        return file_unwritable(folder, g_strerror(errno), error);
    alight_status status = download_into(name, partial, stream, error);
    (void)fclose(stream); /* all of it is on disk already, or it is given up */
    if (status == ALIGHT_OK && g_rename(partial, path) != 0)
        status = file_unwritable(path, g_strerror(errno), error);
    if (status != ALIGHT_OK)
        (void)g_remove(partial);
    return status;
}

char *hub_fetch(const char *name, alight_error *error)
{
    char *shared = in_hub_cache(name);
    if (shared)
        return shared;
    g_autofree char *path =
        g_strdup_printf("%s/alight/%s.safetensors", g_get_user_cache_dir(), name);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    if (is_offline()) {
        REFUSE(error,
               "%s: not in the cache, and HF_HUB_OFFLINE is set; unset it, or give a .safetensors "
               "file",
               name);
        return NULL;
    }
    return download(name, path, error) == ALIGHT_OK ? g_steal_pointer(&path) : NULL;
}
