/* An RTSP camera on the loopback interface, for one client. It sends uncompressed frames (RFC 4175)
 * whose brightness is their number. */
#ifndef ALIGHT_TESTS_INPUT_FAKE_CAMERA_H
#define ALIGHT_TESTS_INPUT_FAKE_CAMERA_H

#include "harness.h"
#include <gio/gio.h>

enum { FAKE_CAMERA_RATE = 30 };

typedef enum { CAMERA_PLAYS, CAMERA_NEVER_ANSWERS, CAMERA_WANTS_ANOTHER_PASSWORD } camera_manner;

typedef struct {
    camera_manner manner;
    int port;
    GSocket *listener, *client;
    GThread *greeter;
    int frames_sent;
} fake_camera;

void fake_camera_start(fake_camera *camera, camera_manner manner);

/* Waits until the client has asked for the stream to play. */
void fake_camera_send(fake_camera *camera, int frame_count);

/* Hangs up. */
void fake_camera_stop(fake_camera *camera);

#endif
