#include "fake_camera.h"

#include <string.h>

enum { WIDTH_PX = 128, HEIGHT_PX = 96, ROW_BYTES = 2 * WIDTH_PX, PATIENCE_S = 20 };

static const char description[] =
    "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=test\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n"
    "m=video 0 RTP/AVP 96\r\na=rtpmap:96 raw/90000\r\n"
    "a=fmtp:96 sampling=YCbCr-4:2:2; width=128; height=96; depth=8\r\na=control:video\r\n";

static void send_all(GSocket *client, const void *data, size_t size)
{
    for (gssize sent = 0; size > 0 && sent >= 0; size -= (size_t)sent) {
        data = (const char *)data + sent;
        sent = g_socket_send(client, data, size, NULL, NULL);
    }
}

/* False once the stream plays or the client has gone. */
static bool answer(const fake_camera *camera)
{
    char request[2048] = {0};
    for (size_t size = 0; !strstr(request, "\r\n\r\n"); size++)
        if (size + 1 == sizeof request ||
            g_socket_receive(camera->client, request + size, 1, NULL, NULL) != 1)
            return false;
    const char *sequence = strstr(request, "CSeq:");
    if (!sequence || camera->manner == CAMERA_NEVER_ANSWERS)
        return true;
    const char *body = g_str_has_prefix(request, "DESCRIBE") ? description : "";
    g_autofree char *reply = g_strdup_printf(
        "RTSP/1.0 %s\r\n%.*s\r\nSession: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
        "Content-Length: %zu\r\n\r\n%s",
        camera->manner == CAMERA_PLAYS ? "200 OK" : "401 Unauthorized",
        (int)strcspn(sequence, "\r"), sequence, strlen(body), body);
    send_all(camera->client, reply, strlen(reply));
    return !g_str_has_prefix(request, "PLAY");
}

static void *greet(void *data)
{
    fake_camera *camera = data;
    camera->client = g_socket_accept(camera->listener, NULL, NULL);
    for (bool talking = camera->client; talking;) {
        g_socket_set_timeout(camera->client, PATIENCE_S);
        talking = answer(camera);
    }
    return NULL;
}

void fake_camera_start(fake_camera *camera, camera_manner manner)
{
    *camera = (fake_camera){.manner = manner,
                            .listener = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM,
                                                     G_SOCKET_PROTOCOL_TCP, NULL)};
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_socket_set_timeout(camera->listener, PATIENCE_S);
    assert_true(g_socket_bind(camera->listener, any_port, FALSE, NULL) &&
                g_socket_listen(camera->listener, NULL));
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(camera->listener, NULL);
    camera->port = g_inet_socket_address_get_port((GInetSocketAddress *)bound);
    camera->greeter = g_thread_new("greeter", greet, camera);
}

static void append_16(GByteArray *packet, unsigned value)
{
    g_byte_array_append(packet, (const uint8_t[]){(uint8_t)(value >> 8), (uint8_t)value}, 2);
}

static void send_frame(GSocket *client, unsigned number)
{
    const unsigned ticks = (number + 1) * (90000 / FAKE_CAMERA_RATE),
                   last_packet_of_type_96 = 0x80E0;
    const unsigned headers[] = {'$' << 8,
                                14 + HEIGHT_PX * (6 + ROW_BYTES), /* the TCP channel */
                                last_packet_of_type_96,
                                number + 1,
                                ticks >> 16,
                                ticks,
                                0,
                                1,
                                0};
    g_autoptr(GByteArray) packet = g_byte_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        append_16(packet, headers[i]);
    for (unsigned y = 0; y < HEIGHT_PX; y++) {
        append_16(packet, ROW_BYTES);
        append_16(packet, y);
        append_16(packet, y + 1 < HEIGHT_PX ? 0x8000 : 0); /* another row follows */
    }
    for (int i = 0; i < WIDTH_PX * HEIGHT_PX; i++)
        append_16(packet, 0x8000 | (16 + number)); /* no colour, and video's black is 16 */
    send_all(client, packet->data, packet->len);
}

static void finish_greeting(fake_camera *camera)
{
    if (camera->greeter)
        g_thread_join(g_steal_pointer(&camera->greeter));
}

void fake_camera_send(fake_camera *camera, int frame_count)
{
    finish_greeting(camera);
    assert_non_null(camera->client);
    for (int i = 0; i < frame_count; i++)
        send_frame(camera->client, (unsigned)camera->frames_sent++);
}

void fake_camera_stop(fake_camera *camera)
{
    finish_greeting(camera);
    if (camera->client)
        g_object_unref(camera->client);
    g_object_unref(camera->listener);
}
