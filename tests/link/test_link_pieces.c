/* Addresses, framing and the clock, each by itself. */
#include "link/clock.h"
#include "link/url.h"
#include "link/wire.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void addresses_as_people_type_them(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"/dev/ttyAMA0", "serial:/dev/ttyAMA0:57600"},
        {"/dev/ttyAMA0:921600", "serial:/dev/ttyAMA0:921600"},
        {" /dev/ttyUSB0, 115200\r\n", "serial:/dev/ttyUSB0:115200"},
        {"serial:///dev/ttyACM0:921600", "serial:/dev/ttyACM0:921600"},
        {"/dev/serial/by-path/usb-0:1:1.0", "serial:/dev/serial/by-path/usb-0:1:1.0:57600"},
        {"udp:14550", "udpin:127.0.0.1:14550"},
        {"udp://:14540", "udpin:127.0.0.1:14540"},
        {"UDPIN:0.0.0.0:14550", "udpin:0.0.0.0:14550"},
        {"127.0.0.1:14551", "udpin:127.0.0.1:14551"},
        {"udpin://[::1]:14550/", "udpin:[::1]:14550"},
        {"udpout:drone.local:14550", "udpout:drone.local:14550"},
        {"tcp:5760", "tcp:127.0.0.1:5760"},
        {"tcpout://localhost:5762", "tcp:localhost:5762"},
        {"tcpin::5760", "tcpin:127.0.0.1:5760"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        link_url url, again;
        assert_int_equal(url_parse(cases[i][0], &url, NULL), ALIGHT_OK);
        assert_string_equal(url.name, cases[i][1]);
        assert_int_equal(url_parse(url.name, &again, NULL), ALIGHT_OK);
        assert_string_equal(again.name, url.name);
    }
}

static void wrong_addresses_say_what_to_type(void **state)
{
    (void)state;
    char huge[300] = "/dev/";
    memset(huge + 5, 'x', sizeof huge - 6);
    const char *const cases[][2] = {
        {"", "udpin:PORT"},           {"COM3", "/dev/ttyAMA0"},
        {"14550", "udpin:PORT"},      {"http://localhost:80", "udpin:PORT"},
        {"udp:localhost", "a port"},  {"udp:0", "a port"},
        {"tcp:host:65536", "a port"}, {"tcp:host:-1", "a port"},
        {"udp:::1:14550", "bracket"}, {"udp://:14540@127.0.0.1:14557", "two ends"},
        {"serial:", "no device"},     {"/dev/ttyS0,fast", "baud"},
        {"/dev/ttyS0:0", "baud"},     {huge, "at most 255"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        link_url url;
        alight_error error;
        assert_int_equal(url_parse(cases[i][0], &url, &error), ALIGHT_BAD_INPUT);
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s", error.message);
    }
}

static void packets_are_found_however_the_stream_is_cut(void **state)
{
    (void)state;
    enum { PACKETS = 40, JUNK = 3 };
    uint8_t stream[PACKETS * MAVLINK_MAX_PACKET_LEN];
    size_t length = 0;
    mavlink_status_t status = {0};
    for (int i = 0; i < PACKETS; i++) {
        const mavlink_attitude_t attitude = {.time_boot_ms = i, .yawspeed = 1};
        mavlink_message_t message;
        mavlink_msg_attitude_encode_status(1, 1, &status, &message, &attitude);
        memset(stream + length, MAVLINK_STX, JUNK);
        length += JUNK + mavlink_msg_to_send_buffer(stream + length + JUNK, &message);
    }
    for (size_t piece = 1; piece <= length; piece = 2 * piece + 1) {
        wire_reader reader = {0};
        uint32_t found = 0;
        for (size_t at = 0; at < length; at += piece) {
            const uint8_t *bytes = stream + at;
            size_t size = length - at < piece ? length - at : piece;
            for (wire_packet packet; wire_next(&reader, &bytes, &size, &packet);)
                assert_int_equal(mavlink_msg_attitude_get_time_boot_ms(&packet.message), found++);
        }
        assert_int_equal(found, PACKETS);
        assert_int_equal(reader.garbage_bytes, PACKETS * JUNK);
    }
}

/* For an hour, with a clock 100 ppm fast; nine replies in ten are held up by 200 ms. */
static void the_clock_follows_drift_through_lopsided_delays(void **state)
{
    (void)state;
    link_clock clock = clock_unknown();
    for (int i = 0; i < 18000; i++) {
        const double sent_s = 500 + 0.2 * i, true_s = sent_s + 0.002;
        const double theirs_s = 7 + (true_s - 500) * (1 + 1e-4);
        assert_true(clock_observe(&clock, theirs_s, sent_s, true_s + (i % 10 ? 0.19 : 0.002)));
        assert_true(fabs(clock_to_ours(&clock, theirs_s) - true_s) < 0.001);
    }
}

static void the_clock_tells_a_slip_from_a_restart(void **state)
{
    (void)state;
    link_clock clock = clock_unknown();
    assert_true(clock_observe(&clock, 10, -INFINITY, 100.05));
    assert_false(clock_is_matched(&clock));
    assert_true(clock_observe(&clock, 11, 100.99, 101.01));
    assert_true(clock_observe(&clock, 12, 102.49, 102.51)); /* a simulator that stalled */
    assert_true(fabs(clock_to_ours(&clock, 12) - 102.5) < 1e-9);
    assert_true(clock_observe(&clock, 11.5, -INFINITY, 102.6));  /* a late message */
    assert_false(clock_observe(&clock, 1, -INFINITY, 103));      /* counting anew */
    assert_false(clock_observe(&clock, 30, 199.99, 200.01));     /* and again, unheard */
    assert_false(clock_observe(&clock, 9000, -INFINITY, 200.1)); /* another's clock */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_as_people_type_them),
        cmocka_unit_test(wrong_addresses_say_what_to_type),
        cmocka_unit_test(packets_are_found_however_the_stream_is_cut),
        cmocka_unit_test(the_clock_follows_drift_through_lopsided_delays),
        cmocka_unit_test(the_clock_tells_a_slip_from_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
