/* Noise told from obstacles in a landing disc, on sheets that are written by hand. */
#include "perceive/footing.h"

#include "tally.h"
#include <glib.h>

enum { SIDE = 61, MIDDLE = SIDE * SIDE / 2 };

/* Level ground 10 m below, in cells of 0.1 m, with `count` bad ones in a row through the middle, or
 * in several rows. The landing disc holds about 700 cells. */
static bool is_doubt(int count, cell_state state, double rise_m, double sigma_m)
{
    g_autofree sheet *layer = g_new0(sheet, 1);
    g_autofree uint8_t *footings = g_new0(uint8_t, RELIEF_MAX_CELLS);
    relief *ground = &layer->ground;
    ground->grid = (cell_grid){SIDE, SIDE, {-0.3, -0.3}, 0.01};
    ground->nearest_ratio = 1;
    layer->view.plane = (vec3){0, 0, 0.1};
    for (int i = 0; i < count; i++) {
        const int cell = MIDDLE + i / 10 * SIDE + i % 10 - 5;
        footings[cell] = FOOTING_BAD;
        ground->states[cell] = state;
        ground->inverse_depths[cell] = (float)(1 / (10 - rise_m));
        ground->sigmas[cell] = (float)(sigma_m / 100);
    }
    return footing_is_only_doubtful(layer, footings, (stance){{0, 0, 10}, {0, 0, 0.1}, {0, 0, 1}},
                                    1.5, 0.15);
}

static void a_few_unmatched_low_or_noisy_cells_are_a_doubt(void **state)
{
    (void)state;
    assert_true(is_doubt(40, CELL_UNMATCHED, 0, 0));
    assert_true(is_doubt(40, CELL_MEASURED, 0.12, 0.02));
    assert_true(is_doubt(40, CELL_MEASURED, 0.4, 0.2));
    assert_true(is_doubt(4, CELL_MEASURED, 0.4, 0.02));
}

static void many_cells_a_sure_obstacle_a_pit_or_a_change_are_more(void **state)
{
    (void)state;
    assert_false(is_doubt(80, CELL_UNMATCHED, 0, 0));
    assert_false(is_doubt(12, CELL_MEASURED, 0.2, 0.02));
    assert_false(is_doubt(12, CELL_MEASURED, -0.2, 0.02));
    assert_false(is_doubt(1, CELL_CHANGED, 0, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_unmatched_low_or_noisy_cells_are_a_doubt),
        cmocka_unit_test(many_cells_a_sure_obstacle_a_pit_or_a_change_are_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
