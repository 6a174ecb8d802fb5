/* What must hold for any sequence of inputs. A vehicle that obeys at once flies through seeded
 * mishaps, and a second guide gets the same inputs by way of the lists of fields. */
#include "base/random.h"
#include "bench.h"
#include "core/checks.h"

#include <string.h>

enum { FLIGHTS = 400, MOST_STEPS = 6000 };

static size_t size_of(alight_field_type type)
{
    return type == ALIGHT_FIELD_DOUBLE ? sizeof(double)
           : type == ALIGHT_FIELD_INT  ? sizeof(int)
                                       : sizeof(bool);
}

static void copy_fields(void *to, const void *from, const alight_field *fields)
{
    for (const alight_field *f = fields; f->name; f++)
        memcpy((char *)to + f->offset, (const char *)from + f->offset, size_of(f->type));
}

static void assert_same_fields(const void *a, const void *b, const alight_field *fields)
{
    for (const alight_field *f = fields; f->name; f++)
        if (memcmp((const char *)a + f->offset, (const char *)b + f->offset, size_of(f->type)) != 0)
            fail_msg("%s differs", f->name);
}

static alight_guide_options draw_options(random_stream *random)
{
    alight_guide_options options = alight_guide_defaults();
    options.control = random_chance(random, 0.85);
    options.target = options.control ? (alight_target)random_below(random, 3) : ALIGHT_TARGET_PAD;
    options.take_off = options.control && random_chance(random, 0.3);
    options.tilting = random_chance(random, 0.3);
    options.mount_pitch_deg =
        options.target != ALIGHT_TARGET_SITE && random_chance(random, 0.3) ? 45.0 : 0.0;
    options.ceiling_m = random_chance(random, 0.3) ? 4.0 : 40.0;
    options.max_hold_s = random_uniform(random, 3.0, 40.0);
    return options;
}

/* Each begins at its own rate, and most are over within a second or two. */
static void draw_mishaps(bench *b, random_stream *random, double rate)
{
    alight_vehicle *v = &b->input.vehicle;
    alight_sight *sight = &b->input.sight;
    const bool mend = random_chance(random, 0.04);
    b->has_pictures = (b->has_pictures || mend) && !random_chance(random, rate);
    b->has_telemetry = (b->has_telemetry || mend) && !random_chance(random, rate);
    sight->frozen = (sight->frozen && !mend) || random_chance(random, rate);
    v->overridden = random_chance(random, 0.03 * rate);
    v->mode = random_chance(random, 0.03 * rate)      ? (alight_mode)random_below(random, 3)
              : b->out.command == ALIGHT_COMMAND_LAND ? ALIGHT_MODE_LAND
                                                      : ALIGHT_MODE_OFFERED;
    v->battery -= random_chance(random, 0.1 * rate) ? 0.3 : 0.0;
    v->resets += random_chance(random, 0.1 * rate);
    v->roll_deg = random_chance(random, rate) ? NAN : random_normal(random, 0, 3);
    if (!b->has_pictures)
        return;
    if (mend || random_chance(random, 3.0 * rate))
        bench_veto(b, mend ? ALIGHT_WHY_NONE
                           : (alight_why)random_below(random, ALIGHT_WHY_NOT_A_PAD + 1));
    if (mend || random_chance(random, 2.0 * rate))
        sight->site_missing = mend ? 0 : random_below(random, 16);
    sight->clearance_m = random_chance(random, rate) ? random_uniform(random, -2, 30) : NAN;
    sight->search_range_m = random_chance(random, rate) ? NAN : 17.0;
    sight->flags[0] =
        (alight_mark){random_chance(random, rate) ? 0 : 7, 4, 3, -2, 0.4, .confirmed = true};
    sight->person =
        (alight_mark){9, random_chance(random, 0.5) ? NAN : 2.0, 1, 0, 0.5, .confirmed = true};
}

static void obey(bench *b)
{
    alight_vehicle *v = &b->input.vehicle;
    const double step_s = 1.0 / ALIGHT_GUIDE_RATE_HZ;
    v->north_m += step_s * (v->north_mps = b->out.north_mps);
    v->east_m += step_s * (v->east_mps = b->out.east_mps);
    /* In Land an autopilot sinks by itself. */
    const double down_mps = v->mode == ALIGHT_MODE_LAND ? 0.25 : b->out.down_mps;
    v->down_m = fmin(v->down_m + step_s * down_mps, -0.1);
    v->yaw_deg += step_s * b->out.yaw_rate_dps;
    v->on_ground = v->down_m >= -0.1;
}

/* What the test itself knows, apart from the guide. */
typedef struct {
    alight_sight believed; /* the newest frame that is not frozen */
    bool had_control, was_taken_over;
    double control_s;
    alight_guide_output last;
} witness;

static void check_limits(const alight_guide_options *options, const bench *b)
{
    const alight_guide_output *out = &b->out;
    assert_true(hypot(out->north_mps, out->east_mps) <= options->max_speed_mps + 1e-9);
    assert_true(out->down_mps >= -options->max_climb_mps && out->down_mps <= options->max_sink_mps);
    assert_true(fabs(out->yaw_rate_dps) <= 90.0 && isfinite(out->mount_pitch_deg));
    assert_true(-b->input.vehicle.down_m <= options->ceiling_m + 0.2);
    assert_true(options->control ? !out->advise : out->command == ALIGHT_COMMAND_NONE);
    assert_true(options->take_off || out->command != ALIGHT_COMMAND_TAKE_OFF);
}

static void check_descent(const alight_guide_options *options, const bench *b, const witness *w)
{
    const alight_guide_output *out = &b->out;
    const alight_vehicle *v = &b->input.vehicle;
    const bool fresh = b->input.time_s - w->believed.time_s <= options->max_frame_age_s &&
                       b->input.time_s - v->position_time_s <= 0.5 && !isnan(v->roll_deg);
    const bool sound = fresh && w->believed.why_no_site == ALIGHT_WHY_NONE;
    const bool cleared = sound && w->believed.site_missing == 0;
    const bool sinks = out->command == ALIGHT_COMMAND_VELOCITY && out->down_mps > 0.0;
    assert_true(!sinks || fresh);
    assert_true(!(sinks && out->hold_id) || sound);
    assert_true(!(sinks && -v->down_m < 1.9) || cleared);
    assert_true(!(sinks && -v->down_m < 3.5) || out->down_mps <= 0.4);
    assert_true(!out->advise || sound);
    if (out->command == ALIGHT_COMMAND_LAND && w->last.command != ALIGHT_COMMAND_LAND) {
        assert_true(cleared && -v->down_m <= options->commit_height_m + 0.05);
        assert_true(hypot(v->north_m, v->east_m) < 0.5);
    }
}

static void check_control(const alight_guide_options *options, const bench *b, witness *w)
{
    const alight_guide_output *out = &b->out;
    const alight_vehicle *v = &b->input.vehicle;
    const bool commands =
        out->command >= ALIGHT_COMMAND_TAKE_OFF && out->command <= ALIGHT_COMMAND_LAND;
    const bool asked = v->mode == ALIGHT_MODE_LAND && w->last.command == ALIGHT_COMMAND_LAND;
    const bool foreign = v->overridden || (v->mode != ALIGHT_MODE_OFFERED && !asked);
    w->was_taken_over = w->was_taken_over || (w->had_control && foreign);
    assert_true(!commands || !(foreign || w->was_taken_over));
    w->control_s = w->had_control ? w->control_s : b->input.time_s;
    w->had_control = w->had_control || commands;
    if (commands && out->command != ALIGHT_COMMAND_TAKE_OFF && -v->down_m > 3.1) {
        assert_true(v->battery > options->battery_reserve);
        assert_true(b->input.time_s - w->control_s <= options->max_flight_s);
    }
    assert_true(!alight_state_is_final(w->last.state) || out->state == w->last.state);
}

/* Returns a bit for each state that was met. */
static unsigned fly_through_mishaps(uint64_t seed)
{
    random_stream random = random_seeded(seed);
    const alight_guide_options options = draw_options(&random);
    const double rate = random_log_uniform(&random, 1e-4, 1e-2);
    alight_guide_options copied = {0};
    copy_fields(&copied, &options, alight_guide_option_fields());
    bench b = bench_start(options), twin = bench_start(copied);
    b.input.sight.site_on_pad = options.target != ALIGHT_TARGET_SITE;
    b.input.vehicle.north_m = random_uniform(&random, -8, 8);
    b.input.vehicle.down_m =
        options.take_off ? -0.1 : -random_uniform(&random, 2, 0.7 * options.ceiling_m);
    witness w = {.believed.time_s = NAN};
    unsigned states = 0;
    for (int step = 0, after = 0; step < MOST_STEPS && after < 50; step++) {
        obey(&b);
        draw_mishaps(&b, &random, rate);
        bench_step(&b);
        if (b.has_pictures && !b.input.sight.frozen)
            w.believed = b.input.sight;
        check_limits(&options, &b);
        check_descent(&options, &b, &w);
        check_control(&options, &b, &w);
        alight_guide_input replayed = {0};
        copy_fields(&replayed, &b.input, alight_guide_input_fields());
        twin.out = alight_guide_step(twin.guide, &replayed);
        assert_same_fields(&twin.out, &b.out, alight_guide_output_fields());
        w.last = b.out;
        states |= 1U << b.out.state;
        after += alight_state_is_final(b.out.state) || (!options.control && step > 500);
    }
    assert_true(!options.control || alight_state_is_final(b.out.state) || !w.had_control);
    alight_guide_destroy(b.guide);
    alight_guide_destroy(twin.guide);
    return states;
}

static void no_mishap_breaks_a_rule(void **unused)
{
    (void)unused;
    unsigned states = 0;
    for (int seed = 0; seed < FLIGHTS; seed++)
        states |= fly_through_mishaps(seed);
    assert_int_equal(states, (2U << ALIGHT_STATE_OVERRIDDEN) - 1);
}

/* A member that is not listed would leave a gap wider than any padding before a field. */
static void assert_covers(const alight_field *fields, size_t size)
{
    unsigned char full[sizeof(alight_guide_input)], copy[sizeof full] = {0};
    memset(full, 1, sizeof full);
    copy_fields(copy, full, fields);
    size_t gap = 0;
    for (size_t i = 0; i < size; i++) {
        gap = copy[i] ? 0 : gap + 1;
        assert_true(gap < sizeof(double));
    }
}

static void the_lists_of_fields_cover_their_structs(void **unused)
{
    (void)unused;
    assert_covers(alight_guide_option_fields(), sizeof(alight_guide_options));
    assert_covers(alight_guide_input_fields(), sizeof(alight_guide_input));
    assert_covers(alight_guide_output_fields(), sizeof(alight_guide_output));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_mishap_breaks_a_rule),
        cmocka_unit_test(the_lists_of_fields_cover_their_structs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
