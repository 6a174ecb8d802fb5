/* A target as the suite calls it, on each file of a folder. Those named bad-* must be refused, and
 * all others accepted. */
#include "fuzz.h"

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    g_autoptr(GDir) seeds = g_dir_open(argv[1], 0, NULL);
    REQUIRE(seeds);
    int count = 0, wrong = 0;
    for (const char *name; (name = g_dir_read_name(seeds)); count++) {
        g_autofree char *path = g_build_filename(argv[1], name, NULL), *text = NULL;
        gsize size = 0;
        REQUIRE(g_file_get_contents(path, &text, &size, NULL) && size > 0);
        g_autofree uint8_t *bytes = g_memdup2(text, size); /* with no zero after it */
        g_printerr("%s: ", name);
        alight_error error;
        const bool refused = fuzz_try((byte_span){bytes, size}, &error) != ALIGHT_OK;
        const bool right = refused == g_str_has_prefix(name, "bad-");
        g_printerr("%s%s\n", right ? "" : "WRONG: ", refused ? error.message : "accepted");
        wrong += !right;
    }
    return count == 0 || wrong > 0;
}
