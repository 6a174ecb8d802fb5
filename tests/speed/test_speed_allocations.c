/* Counts the whole process's allocations, by standing in for glibc's functions. */
#include "scenes/tally.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

#define STANDS_IN __attribute__((visibility("default"), noinline))

void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *old, size_t size) __asm__("__libc_realloc");
void *glibc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
extern const char code_start[] __asm__("__executable_start"), code_end[] __asm__("etext");

/* The library is linked into this program; ONNX Runtime is not. */
static atomic_long own_count, other_count, other_bytes;

static void note(const void *caller, size_t size)
{
    const bool own =
        (uintptr_t)caller >= (uintptr_t)code_start && (uintptr_t)caller < (uintptr_t)code_end;
    own_count += own;
    other_count += !own;
    other_bytes += own ? 0 : (long)size;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */
STANDS_IN void *malloc(size_t size)
{
    note(__builtin_return_address(0), size);
    return glibc_malloc(size);
}

STANDS_IN void *calloc(size_t count, size_t size)
{
    note(__builtin_return_address(0), count * size);
    return glibc_calloc(count, size);
}

STANDS_IN void *realloc(void *old, size_t size)
{
    note(__builtin_return_address(0), size);
    return glibc_realloc(old, size);
}

STANDS_IN void *aligned_alloc(size_t alignment, size_t size)
{
    note(__builtin_return_address(0), size);
    return glibc_memalign(alignment, size);
}

STANDS_IN int posix_memalign(void **out, size_t alignment, size_t size)
{
    note(__builtin_return_address(0), size);
    *out = glibc_memalign(alignment, size);
    return *out ? 0 : ENOMEM;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

typedef struct {
    long frames, own, other, other_bytes;
} allocations;

static void count_leg(allocations *sum, trial *run, trial_leg leg)
{
    for (int frame = 0; frame < leg.frames; frame++) {
        trial_advance(run, &leg);
        own_count = other_count = other_bytes = 0;
        const alight_status status = trial_scan(run);
        *sum = (allocations){sum->frames + 1, sum->own + own_count, sum->other + other_count,
                             sum->other_bytes + other_bytes};
        assert_int_equal(status, ALIGHT_OK);
    }
}

/* Video, a lost picture and photos, after some frames that are not counted. */
static allocations count_flight(bool with_model, int threads, int uncounted_frames)
{
    trial_setup setup = tally_setup(9300, 20);
    setup.colour = setup.options.builtin_model = with_model;
    setup.options.threads = threads;
    scene *world = tally_ground(&setup, 0);
    scene_add_house(world, (scene_plot){3, 2, 9, 7, 20}, 3, 30);
    own_count = 0;
    trial run = trial_open(world, &setup);
    assert_true(own_count > 0); /* the count works */

    allocations uncounted = {0}, sum = {0};
    trial_leg one = tally_video(&setup, 1.0 / 30, 8);
    for (int frame = 0; frame < uncounted_frames; frame++)
        count_leg(&uncounted, &run, one);
    count_leg(&sum, &run, tally_video(&setup, 1.2, 8));
    one.picture = PICTURE_BLACK;
    count_leg(&sum, &run, one);
    count_leg(&sum, &run, tally_photos(&setup, 2, 4));
    assert_true(run.result.surface_count > 0);
    trial_close(&run);
    free(world);
    return sum;
}

static void motion_allocates_nothing(void **state)
{
    (void)state;
    const allocations sum = count_flight(false, 1, 0);
    assert_int_equal(sum.own + sum.other, 0);
}

/* The first frame gives the size of the network's buffers. */
static void with_the_model_only_the_runtime_allocates(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 2; threads++) {
        const allocations sum = count_flight(true, threads, 1);
        printf("%d threads: ONNX Runtime makes %.0f allocations a frame, of %.0f KiB in all\n",
               threads, (double)sum.other / (double)sum.frames,
               (double)sum.other_bytes / (double)sum.frames / 1024);
        assert_int_equal(sum.own, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(motion_allocates_nothing),
        cmocka_unit_test(with_the_model_only_the_runtime_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
