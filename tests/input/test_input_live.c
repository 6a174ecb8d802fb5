#include "fake_camera.h"
#include "input/listing.h"

typedef struct {
    fake_camera camera;
    frame_source *source;
    source_event event;
    source_frame frame;
    alight_error error;
    char shown_address[64];
} session;

static void connect_to(session *live, camera_manner manner, double timeout_s)
{
    fake_camera_start(&live->camera, manner);
    g_autofree char *address =
        g_strdup_printf("rtsp://pilot:secret@127.0.0.1:%d/down?token=secret", live->camera.port);
    (void)g_snprintf(live->shown_address, sizeof live->shown_address, "rtsp://127.0.0.1:%d/down",
                     live->camera.port);
    source_options options = with_fov();
    options.live_timeout_s = timeout_s;
    assert_int_equal(source_open((const char *[]){address}, 1, &options, &live->source, NULL),
                     ALIGHT_OK);
}

static void *take(void *data)
{
    session *live = data;
    live->event = source_next(live->source, &live->frame, &live->error);
    return NULL;
}

static void take_first_frame(session *live)
{
    GThread *taker = g_thread_new("taker", take, live);
    fake_camera_send(&live->camera, 1);
    g_thread_join(taker);
    if (live->event != SOURCE_FRAME)
        fail_msg("%s", live->error.message);
}

static void assert_ends_with(session *live, const char *cause)
{
    take(live);
    assert_int_equal(live->event, SOURCE_REFUSED);
    assert_true(g_str_has_prefix(live->error.message, live->shown_address));
    assert_null(strstr(live->error.message, "secret"));
    assert_contains(live->error.message, cause);
    take(live);
    assert_int_equal(live->event, SOURCE_END);
    source_close(live->source);
}

TEST(only_the_newest_frame_counts)
{
    session live;
    connect_to(&live, CAMERA_PLAYS, 20.0);
    take_first_frame(&live);
    assert_string_equal(live.frame.path, live.shown_address);
    assert_string_equal(live.frame.name, "down");
    assert_true(isnan(source_progress(live.source)));

    fake_camera_send(&live.camera, 60);
    fake_camera_stop(&live.camera);
    int taken = 0;
    for (; live.frame.frame.pose.time_s < 1.99; taken++) {
        g_usleep(200000); /* a slow scanner */
        take(&live);
        assert_int_equal(live.event, SOURCE_FRAME);
    }
    assert_true(taken <= 10);
    assert_near(live.frame.frame.pose.time_s, 60.0 / FAKE_CAMERA_RATE, 1e-3);
    assert_near(look_at(live.source, &live.frame).levels[0], 60 * 255.0 / 219, 1);
    assert_false(live.frame.starts_flight);
    assert_ends_with(&live, "closed the stream");
}

TEST(a_camera_that_falls_silent_ends_with_a_message)
{
    session live;
    connect_to(&live, CAMERA_PLAYS, 1.5);
    take_first_frame(&live);
    assert_ends_with(&live, "no picture for 1.5 s");
    fake_camera_stop(&live.camera);
}

TEST(a_camera_that_never_plays_ends_with_a_message)
{
    session live;
    connect_to(&live, CAMERA_NEVER_ANSWERS, 0.3);
    assert_ends_with(&live, "no picture for 0.3 s");
    fake_camera_stop(&live.camera);
    connect_to(&live, CAMERA_WANTS_ANOTHER_PASSWORD, 20.0);
    assert_ends_with(&live, "401");
    fake_camera_stop(&live.camera);
}

TEST(closing_stops_the_reader)
{
    session live;
    connect_to(&live, CAMERA_PLAYS, 3600.0);
    take_first_frame(&live);
    source_close(live.source);
    char byte = 0;
    gssize received = 1;
    while (received > 0)
        received = g_socket_receive(live.camera.client, &byte, 1, NULL, NULL);
    assert_int_equal(received, 0); /* the client has hung up */
    fake_camera_stop(&live.camera);
}

TEST(addresses_are_shown_without_their_secrets)
{
    const char *cases[][2] = {{"rtsp://camera/a/b", "rtsp://camera/a/b"},
                              {"rtsp://me:p@ss/w?rd#@camera:554/a", "rtsp://camera:554/a"},
                              {"rtsp://camera/user=me&password=secret.sdp", "rtsp://camera"},
                              {"rtsp://camera/a?password=se@cret", "rtsp://..."},
                              {"rtsp:/me:secret@camera/a", "camera/a"},
                              {"photos/me@home=1.jpg", "photos/me@home=1.jpg"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *shown = listing_public_address(cases[i][0]);
        assert_string_equal(shown, cases[i][1]);
    }
}

TEST(what_is_no_camera_is_refused)
{
    assert_refusal(SCAN(with_fov(), "/dev/video-absent"), "/dev/video-absent", "No such file");
    assert_refusal(SCAN(with_fov(), "none://me:secret@camera/a"), "none://camera/a",
                   "kind of address");
    source_options options = with_fov();
    options.telemetry_path = write_text("log.csv", "time_s,alt_m\n0,1\n");
    assert_refusal(SCAN(options, "/dev/video-absent"), "/dev/video-absent", "no clock");
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(only_the_newest_frame_counts),
                                       SCRATCH_TEST(a_camera_that_falls_silent_ends_with_a_message),
                                       SCRATCH_TEST(a_camera_that_never_plays_ends_with_a_message),
                                       SCRATCH_TEST(closing_stops_the_reader),
                                       SCRATCH_TEST(addresses_are_shown_without_their_secrets),
                                       SCRATCH_TEST(what_is_no_camera_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
