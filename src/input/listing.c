#include "input/listing.h"

#include "input/matching.h"
#include <string.h>

static void clear_item(void *data)
{
    input_item *item = data;
    g_free(item->address);
    g_free(item->path);
    g_free(item->folder);
    g_free(item->refusal);
}

/* Passwords are typed unescaped, so everything up to the last '@' goes. Some cameras take theirs in
 * the path, as "/user=admin&password=...", so that goes from the first part with a '=' in it. */
char *listing_public_address(const char *address)
{
    const char *host = strstr(address, "://");
    const char *user_end = strrchr(address, '@');
    const bool mistyped = user_end && address + strcspn(address, ":") < user_end &&
                          !g_file_test(address, G_FILE_TEST_EXISTS);
    if (!host && !mistyped)
        return g_strdup(address);
    host = host ? host + 3 : address;
    const int scheme_length = (int)(host - address);
    if (user_end && (user_end < host || host + strcspn(host, "=") < user_end))
        return g_strdup_printf("%.*s...", user_end < host ? 0 : scheme_length, address);
    host = user_end ? user_end + 1 : host;
    size_t length = strcspn(host, "?#=");
    if (host[length] == '=')
        while (length > 0 && host[length] != '/')
            length--;
    return g_strdup_printf("%.*s%.*s", scheme_length, address, (int)length, host);
}

static input_item *add(GArray *items, input_kind kind, const char *address, const char *refusal)
{
    const input_item item = {.kind = kind,
                             .address = g_strdup(address),
                             .path = listing_public_address(address),
                             .refusal = g_strdup(refusal),
                             .still.tags = tags_unknown()};
    g_array_append_val(items, item);
    return item_at(items, items->len - 1);
}

static void add_still(GArray *items, const char *path)
{
    input_item *item = add(items, INPUT_STILL, path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    item->folder = g_canonicalize_filename(folder, NULL);
    alight_error error;
    if (still_read_header(path, &item->still, &error))
        item->refusal = g_strdup(error.message);
}

/* Runs of digits compare as numbers and letters without case, whatever the locale. */
static int compare_names(const void *left, const void *right)
{
    const char *const first = *(const char *const *)left, *const second =
                                                              *(const char *const *)right;
    for (const char *a = first, *b = second; *a || *b;) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            const size_t digits = strspn(a, "0123456789"), other_digits = strspn(b, "0123456789");
            const int order =
                digits == other_digits ? strncmp(a, b, digits) : (int)digits - (int)other_digits;
            if (order)
                return order;
            a += digits;
            b += digits;
        } else {
            const int order = (guchar)g_ascii_tolower(*a++) - (guchar)g_ascii_tolower(*b++);
            if (order)
                return order;
        }
    }
    return strcmp(first, second);
}

static void add_folder(GArray *items, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = folder ? g_dir_read_name(folder) : NULL; name;
         name = g_dir_read_name(folder))
        if (*name != '.' && still_has_extension(name))
            g_ptr_array_add(files, g_build_filename(path, name, NULL));
    if (files->len == 0)
        add(items, INPUT_STILL, path,
            folder ? "the folder has no JPEG, PNG or TIFF files; give the folder that holds the "
                     "photos, or name each video"
                   : "the folder cannot be read; check its permissions");
    g_ptr_array_sort(files, compare_names);
    for (guint i = 0; i < files->len; i++)
        add_still(items, g_ptr_array_index(files, i));
}

static bool is_camera_device(const char *path)
{
    return g_str_has_prefix(path, "/dev/video") || g_str_has_prefix(path, "/dev/v4l/");
}

static void add_input(GArray *items, const char *input)
{
    size_t size_bytes = 0;
    alight_error error;
    if (g_ascii_strncasecmp(input, "rtsp://", 7) == 0 ||
        g_ascii_strncasecmp(input, "rtsps://", 8) == 0 || is_camera_device(input))
        add(items, INPUT_LIVE, input, NULL);
    else if (strstr(input, "://"))
        add(items, INPUT_LIVE, input,
            "this kind of address is not read; give a file, rtsp://... or /dev/videoN");
    else if (g_file_test(input, G_FILE_TEST_IS_DIR))
        add_folder(items, input);
    else if (still_has_extension(input) || still_has_signature(input))
        add_still(items, input);
    else if (file_check(input, &size_bytes, &error))
        add(items, INPUT_STILL, input, error.message);
    else
        add(items, INPUT_VIDEO, input, NULL);
}

static int compare_times(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const double first_s = ((const input_item *)a)->sort_time_s;
    const double second_s = ((const input_item *)b)->sort_time_s;
    return (first_s > second_s) - (first_s < second_s);
}

/* Sorts each run of stills from one folder. The sort is stable, and a photo without a time stays
 * behind the one before it. */
static void sort_stills(GArray *items)
{
    for (guint start = 0, end = 0; start < items->len; start = MAX(end, start + 1)) {
        const char *folder = item_at(items, start)->folder;
        g_autoptr(GArray) run = g_array_new(FALSE, FALSE, sizeof(input_item));
        double time_s = -INFINITY;
        for (end = start;
             folder && end < items->len && g_strcmp0(item_at(items, end)->folder, folder) == 0;
             end++) {
            input_item *item = item_at(items, end);
            if (!isnan(item->still.tags.pose.of[TIME_S]))
                time_s = item->still.tags.pose.of[TIME_S];
            item->sort_time_s = time_s;
            g_array_append_val(run, *item);
        }
        g_array_sort_with_data(run, compare_times, NULL);
        for (guint i = 0; i < run->len; i++)
            *item_at(items, start + i) = *item_at(run, i);
    }
}

GArray *listing_make(const char *const *inputs, int input_count, const telemetry_log *log)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(input_item));
    g_array_set_clear_func(items, clear_item);
    for (int i = 0; i < input_count; i++)
        add_input(items, inputs[i]);
    if (log)
        matching_apply(items, log);
    sort_stills(items);
    return items;
}
