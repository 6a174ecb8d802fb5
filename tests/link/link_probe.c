/* Drives a link, and a pilot if asked, on a clock of the test's own. Each line of input is a call
 * in JSON, the first of which opens the link, and each is answered by a line. */
#include "link/guidance.h"
#include "link/settings.h"
#include "link/tlog.h"
#include "mission/fields.h"

#include <glib.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_MS = 20000 };

typedef struct {
    vehicle_link *link;
    alight_pilot *pilot;
    FILE *tlog;
    double now_s;
    json_t *news;
    json_int_t sent;
} probe;

static double number(const json_t *call, const char *key)
{
    const json_t *value = json_object_get(call, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool flag(const json_t *call, const char *key)
{
    return json_is_true(json_object_get(call, key));
}

static const char *text(const json_t *call, const char *key)
{
    return json_string_value(json_object_get(call, key));
}

static void fill(const alight_field *fields, json_t *values, void *out)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(values, name, value)
    {
        const alight_field *field = fields_find(fields, name);
        if (!field || !field_set(field, value, out))
            g_error("no such field: %s", name);
    }
}

static void on_packet(void *context, bool sent, const uint8_t *bytes, size_t size)
{
    probe *run = context;
    run->sent += sent;
    if (run->tlog && !tlog_write(run->tlog, llround((1.7e9 + run->now_s) * 1e6), bytes, size))
        g_error("cannot write the log");
}

static void on_news(void *context, const char *line)
{
    const probe *run = context;
    json_array_append_new(run->news, json_string(line));
}

static json_t *open_link(probe *run, const json_t *call)
{
    const link_options options = {.rights = (link_rights)number(call, "rights"),
                                  .system_id = (int)fmax(number(call, "system"), 0),
                                  .await_switch = flag(call, "await_switch"),
                                  .send_range = flag(call, "send_range"),
                                  .tilting = flag(call, "tilting"),
                                  .on_packet = on_packet,
                                  .on_news = on_news,
                                  .context = run};
    alight_error error;
    if (link_open(text(call, "url"), &options, &run->link, &error) != ALIGHT_OK)
        return json_pack("{ss}", "error", error.message);
    if (text(call, "tlog"))
        run->tlog = fopen(text(call, "tlog"), "wb");
    return json_pack("{ss}", "name", link_name(run->link));
}

static json_t *start_pilot(probe *run, const json_t *call)
{
    alight_guide_options guiding = alight_guide_defaults();
    alight_options scanning = alight_options_defaults();
    fill(alight_guide_option_fields(), json_object_get(call, "options"), &guiding);
    scanning.pad_size_m = number(call, "pad_size_m");
    scanning.builtin_model = false;
    scanning.threads = 1;
    alight_error error;
    alight_pilot_destroy(run->pilot);
    if (alight_pilot_create(&guiding, &scanning, &run->pilot, &error) != ALIGHT_OK)
        g_error("%s", error.message);
    return json_object();
}

/* A grey picture, and the box that a detector would put around its pad. */
static json_t *see(probe *run, const json_t *call)
{
    const int width = (int)number(call, "width"), height = (int)number(call, "height");
    gsize size = 0;
    g_autofree guchar *pixels = g_base64_decode(text(call, "pixels"), &size);
    const alight_object pad = {
        .box = {number(call, "x"), number(call, "y"), number(call, "w"), number(call, "h")},
        .score = 0.9,
        .class_name = "pad"};
    alight_frame frame = {.camera = alight_camera_from_fov(width, height, number(call, "fov_deg")),
                          .image = {pixels, width, height, width, ALIGHT_GREY8},
                          .pose = alight_pose_unknown(),
                          .objects = &pad,
                          .object_count = 1};
    frame.camera.calibrated = true;
    frame.pose.time_s = number(call, "time_s");
    alight_seen seen;
    alight_error error;
    if (alight_pilot_see(run->pilot, &frame, run->now_s, &seen, &error) != ALIGHT_OK)
        g_error("%s", error.message);
    return json_pack("{sb}", "scanned", seen.scanned);
}

static json_t *describe(const probe *run)
{
    const link_vehicle *state = link_state(run->link);
    const alight_guide_input input = {.vehicle = link_as_vehicle(run->link, &state->pose)};
    json_t *reply = json_pack(
        "{ss si ss sb sb si ss? ss so so sI sI sI}", "autopilot",
        link_autopilot_name(state->autopilot), "system", state->system_id, "version",
        state->version, "connected", state->connected, "clock_matched", state->clock_matched,
        "control", state->control, "why_ended", state->why_ended, "mode_name", state->mode_name,
        "round_trip_s", fields_number_json(state->round_trip_s), "attitude_hz",
        fields_number_json(state->attitude_hz), "lost", (json_int_t)state->lost_packets,
        "strangers", (json_int_t)state->strangers_packets, "garbage",
        (json_int_t)state->garbage_bytes);
    for (const alight_field *field = alight_guide_input_fields(); field->name; field++)
        if (g_str_has_prefix(field->name, "vehicle."))
            json_object_set_new(reply, field->name + strlen("vehicle."),
                                fields_number_json(field_number(field, &input)));
    return reply;
}

static json_t *poll_link(probe *run, const json_t *call)
{
    struct pollfd wanted = {.fd = link_descriptor(run->link), .events = POLLIN};
    if (flag(call, "wait") && poll(&wanted, 1, PATIENCE_MS) != 1)
        g_error("what was sent has not come");
    run->now_s = number(call, "now_s");
    link_poll(run->link, run->now_s);
    alight_guide_output output = {.range_m = NAN, .mount_pitch_deg = NAN};
    if (run->pilot) {
        link_feed_pilot(run->link, run->pilot);
        output = alight_pilot_step(run->pilot, run->now_s, NULL);
    }
    fill(alight_guide_output_fields(), json_object_get(call, "output"), &output);
    link_follow(run->link, &output);

    json_t *reply = describe(run), *poses = json_array();
    for (link_pose pose; link_next_pose(run->link, &pose);)
        json_array_append_new(poses, json_pack("[oo]", fields_number_json(pose.time_s),
                                               fields_number_json(pose.attitude.yaw_deg)));
    json_object_set_new(reply, "poses", poses);
    return reply;
}

static json_t *review(probe *run, const json_t *call)
{
    const settings_use use = {.guide = flag(call, "guide"),
                              .range = flag(call, "range"),
                              .gimbal = flag(call, "gimbal"),
                              .indoors = flag(call, "indoors"),
                              .commit_height_m = number(call, "commit_height_m")};
    setting_finding findings[SETTINGS_MAX];
    const int count = settings_review(run->link, &use, findings);
    json_t *found = count < 0 ? json_null() : json_object();
    for (int i = 0; i < count; i++)
        json_object_set_new(found, findings[i].name,
                            json_pack("[ois]", fields_number_json(findings[i].value),
                                      findings[i].verdict, findings[i].advice.bytes));
    return json_pack("{so}", "findings", found);
}

static json_t *say(probe *run, const json_t *call)
{
    return json_pack("{sb}", "said", link_send_text(run->link, LINK_WARNING, text(call, "text")));
}

static json_t *answer(probe *run, const json_t *call)
{
    static const struct {
        const char *name;
        json_t *(*function)(probe *run, const json_t *call);
    } calls[] = {{"open", open_link}, {"pilot", start_pilot}, {"see", see},
                 {"poll", poll_link}, {"review", review},     {"say", say}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (g_strcmp0(text(call, "call"), calls[i].name) == 0)
            return calls[i].function(run, call);
    g_error("no such call");
}

int main(void)
{
    probe run = {0};
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        json_auto_t *call = json_loads(line, 0, NULL);
        run.news = json_array();
        json_auto_t *reply = answer(&run, call);
        json_object_set_new(reply, "news", run.news);
        json_object_set_new(reply, "sent", json_integer(run.sent));
        if (json_dumpf(reply, stdout, 0) != 0 || puts("") < 0 || fflush(stdout) != 0)
            break;
    }
    free(line);
    alight_pilot_destroy(run.pilot);
    link_close(run.link);
    return run.tlog && fclose(run.tlog) != 0;
}
