#define _GNU_SOURCE
#include "fuzz.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static char *folder;
static GPtrArray *loans; /* freed after each input */

static void *lend(void *memory)
{
    g_ptr_array_add(loans, memory);
    return memory;
}

/* The sanitizers do not see a read past the end of a mapped file, so the parsers get a copy. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
char *__real_g_mapped_file_get_contents(GMappedFile *file);
ALIGHT_API char *__wrap_g_mapped_file_get_contents(GMappedFile *file);
char *__wrap_g_mapped_file_get_contents(GMappedFile *file)
{
    return lend(g_memdup2(__real_g_mapped_file_get_contents(file), g_mapped_file_get_length(file)));
}
/* NOLINTEND(bugprone-reserved-identifier) */

void fuzz_fail(const char *what, const char *file, int line)
{
    g_printerr("%s:%d: %s does not hold\n", file, line, what);
    abort();
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *facts,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

const char *fuzz_path(const char *name)
{
    if (!folder)
        folder = lend(g_dir_make_tmp("alight-fuzz-XXXXXX", NULL));
    REQUIRE(folder);
    return lend(g_build_filename(folder, name, NULL));
}

const char *fuzz_put(const char *name, byte_span bytes)
{
    const char *path = fuzz_path(name);
    REQUIRE(g_mkdir_with_parents(lend(g_path_get_dirname(path)), 0777) == 0);
    FILE *file = fopen(path, "wbe");
    REQUIRE(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
    return path;
}

byte_span fuzz_text(const char *text)
{
    return (byte_span){(const uint8_t *)text, strlen(text)};
}

char *fuzz_take_line(byte_span *input)
{
    const uint8_t *start = input->data, *end = memchr(start, '\n', input->size);
    const size_t length = end ? (size_t)(end - start) : input->size, taken = length + (end != NULL);
    *input = (byte_span){start + taken, input->size - taken};
    return lend(g_strndup((const char *)start, length));
}

alight_status fuzz_try(byte_span input, alight_error *error)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    loans = g_ptr_array_new_with_free_func(g_free);
    *error = (alight_error){0};
    const alight_status status = fuzz_one(input, error);
    REQUIRE(status == ALIGHT_OK || *error->message);
    REQUIRE(!folder || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0);
    folder = NULL;
    g_clear_pointer(&loans, g_ptr_array_unref);
    return status;
}
