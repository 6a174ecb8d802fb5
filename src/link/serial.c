#include "link/serial.h"

#include "base/status.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

static const struct {
    int baud;
    speed_t speed;
} speeds[] = {
    {9600, B9600},       {19200, B19200},     {38400, B38400},     {57600, B57600},
    {115200, B115200},   {230400, B230400},   {460800, B460800},   {500000, B500000},
    {921600, B921600},   {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000},
    {3000000, B3000000},
};

static bool make_raw(int descriptor, speed_t speed)
{
    struct termios settings;
    if (tcgetattr(descriptor, &settings) != 0)
        return false;
    cfmakeraw(&settings);
    settings.c_iflag &= ~(tcflag_t)IXOFF;
    settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    return cfsetspeed(&settings, speed) == 0 && tcsetattr(descriptor, TCSANOW, &settings) == 0 &&
           tcflush(descriptor, TCIOFLUSH) == 0;
}

static const char *remedy(int cause)
{
    switch (cause) {
    case EACCES:
        return "add this user to the device's group, often dialout";
    case EBUSY:
    case EWOULDBLOCK:
        return "stop the other program that uses it";
    default:
        return "name the autopilot's serial port, such as one in /dev/serial/by-id";
    }
}

alight_status serial_open(const char *path, int baud, int *descriptor, alight_error *error)
{
    *descriptor = -1;
    size_t row = 0;
    while (row < G_N_ELEMENTS(speeds) && speeds[row].baud != baud)
        row++;
    if (row == G_N_ELEMENTS(speeds))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "%s: %d is not a standard baud rate; use one such as 115200 or 921600",
                           path, baud);

    const int opened = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (opened >= 0 && flock(opened, LOCK_EX | LOCK_NB) == 0 &&
        make_raw(opened, speeds[row].speed)) {
        *descriptor = opened;
        return ALIGHT_OK;
    }
    const int cause = errno;
    if (opened >= 0)
        close(opened);
    return alight_fail(error, ALIGHT_IO_ERROR, "%s: %s; %s", path,
                       cause == ENOTTY ? "not a serial port" : g_strerror(cause), remedy(cause));
}
