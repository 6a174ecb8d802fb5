#include "mission/findings.h"

#include "guide/latency.h"
#include "guide/options.h"

#include <glib.h>

static const char *const verdict_names[] = {
    [SETTING_GOOD] = "good", [SETTING_DOUBTFUL] = "doubtful", [SETTING_WRONG] = "wrong"};

G_GNUC_PRINTF(4, 5)
static void add(json_t *findings, const char *topic, setting_verdict verdict, const char *format,
                ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_array_append_new(findings, json_pack("{ss ss ss}", "topic", topic, "verdict",
                                              verdict_names[verdict], "text", valid));
}

const char *findings_motion_text(int axis)
{
    static const char *const texts[] = {"rock it left and right", "tip its nose up and down",
                                        "turn its nose left and right"};
    return texts[axis];
}

static void judge_link(json_t *findings, const mission_plan *plan, const check_evidence *evidence)
{
    const link_vehicle *vehicle = &evidence->vehicle;
    if (!vehicle->connected) {
        add(findings, "link", SETTING_WRONG,
            "no autopilot is heard on %s; check the wiring, the baud rate and the port's protocol",
            evidence->link_name);
        return;
    }
    add(findings, "link", SETTING_GOOD, "%s%s%s, system %d",
        link_autopilot_name(vehicle->autopilot), *vehicle->version ? " " : "", vehicle->version,
        vehicle->system_id);
    if (vehicle->armed)
        add(findings, "armed", SETTING_WRONG, "disarm it, and take the propellers off");
    if (vehicle->attitude_hz >= 20.0)
        add(findings, "attitude", SETTING_GOOD, "%.0f a second", vehicle->attitude_hz);
    else
        add(findings, "attitude", SETTING_WRONG,
            "%.0f a second, and 20 are needed; use a faster link, such as 921600 baud",
            fmax(vehicle->attitude_hz, 0.0));
    const char *indoors = "indoors the autopilot needs a position source such as optical flow";
    if (!(vehicle->position_hz > 0.0))
        add(findings, "position", SETTING_DOUBTFUL,
            "none, and Alight does nothing without; outdoors wait for a fix, and %s", indoors);
    else if (vehicle->position_hz < 10.0)
        add(findings, "position", SETTING_WRONG,
            "%.0f a second, and 10 are needed; use a faster link", vehicle->position_hz);
    else if (plan->guiding.target == ALIGHT_TARGET_FLAG || options_indoors(&plan->guiding))
        add(findings, "position", SETTING_GOOD, "%.0f a second here; %s", vehicle->position_hz,
            indoors);
    else
        add(findings, "position", SETTING_GOOD, "%.0f a second", vehicle->position_hz);
    if (plan->guiding.control && isnan(vehicle->battery_share))
        add(findings, "battery", SETTING_DOUBTFUL,
            "its charge is not reported, so --battery-reserve does nothing; set up a battery "
            "monitor, or give a --max-flight that the battery outlasts");
}

static void judge_model(json_t *findings, const mission_plan *plan)
{
    const bool needs_pad = plan->guiding.target != ALIGHT_TARGET_SITE;
    if (!plan->model_shortfall)
        add(findings, "model", SETTING_GOOD, "it can clear a %s", needs_pad ? "pad" : "site");
    else
        add(findings, "model", plan->guiding.control ? SETTING_WRONG : SETTING_DOUBTFUL, "%s",
            plan->model_shortfall);
}

static void judge_settings(json_t *findings, const check_evidence *evidence)
{
    if (evidence->setting_count < 0)
        add(findings, "parameters", SETTING_WRONG,
            "not checked: the autopilot did not answer; check the link in both directions");
    for (int i = 0; i < evidence->setting_count; i++) {
        const setting_finding *setting = &evidence->settings[i];
        const char *joint = setting->advice.length ? "; " : "";
        if (isnan(setting->value))
            add(findings, setting->name, setting->verdict, "is absent%s%s", joint,
                setting->advice.bytes);
        else
            add(findings, setting->name, setting->verdict, "is %g%s%s", setting->value, joint,
                setting->advice.bytes);
    }
}

static double scan_interval_s(const check_evidence *evidence)
{
    return evidence->filming_s / (double)(evidence->scans.scanned - 1);
}

static void judge_camera(json_t *findings, const check_evidence *evidence)
{
    const watcher_state *scans = &evidence->scans;
    const double rate_hz = round(1.0 / scan_interval_s(evidence));
    if (*evidence->camera.fault.message)
        add(findings, "camera", SETTING_WRONG, "%s", evidence->camera.fault.message);
    else if (*scans->fault.message)
        add(findings, "camera", SETTING_WRONG, "%s", scans->fault.message);
    else if (scans->scanned < 2)
        add(findings, "camera", SETTING_WRONG, "%s gave no pictures; check it and its address",
            evidence->camera_name);
    else if (2 * evidence->frozen > scans->scanned)
        add(findings, "camera", SETTING_WRONG,
            "the picture does not change; uncover the lens, move the vehicle, or restart the "
            "camera");
    else if (2 * evidence->followed < scans->scanned)
        add(findings, "camera", SETTING_WRONG,
            "only %ld of %ld pictures could be followed; focus the lens, shorten the exposure, and "
            "aim at ground with detail",
            evidence->followed, scans->scanned);
    else
        add(findings, "camera", rate_hz >= 10.0 ? SETTING_GOOD : SETTING_DOUBTFUL,
            "%dx%d; %.0f frames a second are scanned, in %.0f ms each%s", scans->camera.width_px,
            scans->camera.height_px, rate_hz, 1000.0 * scans->scanning_s / (double)scans->scanned,
            rate_hz >= 10.0 ? "" : "; for 10 or more, use a smaller picture or a faster camera");
}

/* Most cameras are mounted square, or half way. */
static double tidy_deg(double angle_deg, double slack_deg)
{
    const double square_deg = 45.0 * round(angle_deg / 45.0);
    const double tidy = fabs(angle_deg - square_deg) <= slack_deg ? square_deg : round(angle_deg);
    return tidy == -180.0 ? 180.0 : tidy + 0.0;
}

static void judge_mount(json_t *findings, const mission_plan *plan, const mounting_fit *fit)
{
    /* A wrong focal length bends the measure. */
    const double slack_deg = 2.0 + 20.0 * fabs(fit->focal_ratio - 1.0);
    const euler_angles measured = fit->mount;
    euler_angles given = plan->source.mount;
    if (plan->guiding.tilting)
        given.pitch_deg = measured.pitch_deg;
    const double gap_deg = mounting_gap_deg(given, measured);
    if (gap_deg <= slack_deg + 1.0) {
        add(findings, "mount", SETTING_GOOD, "as given, within %.0f degrees", ceil(gap_deg));
        return;
    }
    /* A mirror image turns as the opposite view would, and no landing camera looks up. */
    if (mounting_view_gap_deg((euler_angles){0}, measured) > 110.0) {
        add(findings, "mount", SETTING_WRONG,
            "the picture is a mirror image, or the camera looks up; turn off the camera's flip");
        return;
    }
    add(findings, "mount", gap_deg <= 10.0 ? SETTING_DOUBTFUL : SETTING_WRONG,
        "the camera is turned %.0f degrees from what was given; give --mount=%g,%g,%g%s", gap_deg,
        tidy_deg(measured.roll_deg, slack_deg), tidy_deg(measured.pitch_deg, slack_deg),
        tidy_deg(measured.yaw_deg, slack_deg),
        mounting_view_gap_deg(given, measured) > 160.0 ? ", unless the picture is a mirror image"
                                                       : "");
}

static void judge_lens(json_t *findings, const alight_camera *camera, double focal_ratio)
{
    const double off_percent = 100.0 * fabs(focal_ratio - 1.0);
    const double fov_deg =
        2.0 * atan(0.5 * camera->width_px / (camera->fx_px * focal_ratio)) / RAD_PER_DEG;
    if (off_percent > 10.0)
        add(findings, "calibration", SETTING_WRONG,
            "the focal length seems %.0f %% %s than given, as for a view of about %.0f degrees; "
            "calibrate the camera in "
            "this mode",
            off_percent, focal_ratio > 1.0 ? "longer" : "shorter", fov_deg);
    else
        add(findings, "calibration", camera->calibrated ? SETTING_GOOD : SETTING_DOUBTFUL,
            "the focal length is right within %.0f %%%s", ceil(off_percent),
            camera->calibrated ? "" : ", but distortion is not known; give --camera FILE");
}

static void judge_latency(json_t *findings, const mission_plan *plan,
                          const check_evidence *evidence)
{
    const double latency_s = evidence->fit.latency_s;
    const double scan_s = evidence->scans.scanning_s / (double)evidence->scans.scanned;
    const double oldest_s = latency_s + evidence->waiting_s + scan_s + scan_interval_s(evidence);
    if (oldest_s > plan->guiding.max_frame_age_s || latency_s > LATENCY_LONGEST_S)
        add(findings, "latency", SETTING_WRONG,
            "%.0f ms, so the guide's newest picture gets %.2f s old, and the limits are %.0f ms "
            "and "
            "%g s; turn off the camera's buffering, or use a smaller picture",
            1000.0 * latency_s, oldest_s, 1000.0 * LATENCY_LONGEST_S,
            plan->guiding.max_frame_age_s);
    else if (fabs(fmax(latency_s, 0.0) - plan->guiding.latency_s) > 0.03)
        add(findings, "latency", SETTING_DOUBTFUL, "%.0f ms, and not %.0f; give --latency %.2f",
            1000.0 * latency_s, 1000.0 * plan->guiding.latency_s, fmax(latency_s, 0.0));
    else
        add(findings, "latency", SETTING_GOOD, "%.0f ms", 1000.0 * latency_s);
}

static void judge_turns(json_t *findings, const mission_plan *plan, const check_evidence *evidence)
{
    static const char unknown[] = "not checked, nor calibration and latency";
    if (!evidence->vehicle.connected || evidence->vehicle.armed || evidence->scans.scanned < 2) {
        add(findings, "mount", SETTING_WRONG, "%s; mend what is above first", unknown);
    } else if (evidence->lacking_axis >= 0) {
        add(findings, "mount", SETTING_WRONG, "%s; while the check runs, hold the vehicle and %s",
            unknown, findings_motion_text(evidence->lacking_axis));
    } else if (evidence->fit.unexplained > 0.3) {
        add(findings, "mount", SETTING_WRONG,
            "%s: the pictures do not turn with the vehicle; fix the camera or lock its gimbal, "
            "keep its latency under 0.8 s, and aim at flat ground",
            unknown);
    } else {
        judge_mount(findings, plan, &evidence->fit);
        judge_lens(findings, &evidence->scans.camera, evidence->fit.focal_ratio);
        judge_latency(findings, plan, evidence);
    }
}

json_t *findings_make(const mission_plan *plan, const check_evidence *evidence)
{
    json_t *findings = json_array();
    judge_link(findings, plan, evidence);
    judge_camera(findings, evidence);
    judge_turns(findings, plan, evidence);
    judge_model(findings, plan);
    if (evidence->vehicle.connected && !evidence->vehicle.armed)
        judge_settings(findings, evidence);
    return findings;
}

bool findings_pass(const json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (g_str_equal(json_string_value(json_object_get(json_array_get(findings, i), "verdict")),
                        verdict_names[SETTING_WRONG]))
            return false;
    return true;
}
