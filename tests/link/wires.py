"""An autopilot's end of each kind of link, on loopback. `url` is what Alight is given."""

import contextlib
import os
import socket

LOOPBACK = "127.0.0.1"


def free_port(kind=socket.SOCK_DGRAM):
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


class Udp:
    """Sends to Alight's port; without one, waits for Alight to send first."""

    def __init__(self, port=None, host=LOOPBACK):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind((host, 0))
        self.socket.setblocking(False)
        self.peer = (LOOPBACK, port) if port else None
        self.url = f"udpin:{port}" if port else f"udpout:{host}:{self.socket.getsockname()[1]}"

    def read(self):
        data = b""
        with contextlib.suppress(BlockingIOError):
            while True:
                datagram, self.peer = self.socket.recvfrom(65536)
                data += datagram
        return data

    def write(self, data):
        return bool(self.peer and self.socket.sendto(data, self.peer))

    def close(self):
        self.socket.close()


class Tcp:
    """Connects to Alight's port; without one, is a server that listens once `listen` is called."""

    def __init__(self, port=None):
        self.server = self.stream = None
        self.port = port
        self.url = f"tcpin:{port}"
        if not port:
            self.server = socket.socket()
            self.server.bind((LOOPBACK, 0))
            self.server.setblocking(False)
            self.url = f"tcp:{LOOPBACK}:{self.server.getsockname()[1]}"

    def listen(self):
        assert self.server
        self.server.listen()

    def read(self):
        with contextlib.suppress(OSError):
            if not self.stream:
                address = (LOOPBACK, self.port)
                self.stream = (
                    self.server.accept()[0] if self.server else socket.create_connection(address)
                )
                self.stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.stream.setblocking(False)
            data = self.stream.recv(65536)
            if not data:
                self.hang_up()
            return data
        return b""

    def write(self, data):
        try:
            return bool(self.stream and self.stream.send(data))
        except OSError:
            self.hang_up()
            return False

    def hang_up(self):
        if self.stream:
            self.stream.close()
        self.stream = None

    def close(self):
        self.hang_up()
        if self.server:
            self.server.close()


class Serial:
    """A pseudo-terminal behind a link at `path`, as udev names a USB port."""

    def __init__(self, path, baud=921600):
        self.path = path
        self.url = f"{path}:{baud}"
        self.master, self.slave = os.openpty()
        os.set_blocking(self.master, False)
        path.unlink(missing_ok=True)
        path.symlink_to(os.ttyname(self.slave))

    def read(self):
        with contextlib.suppress(BlockingIOError):
            return os.read(self.master, 65536)
        return b""

    def write(self, data):
        with contextlib.suppress(BlockingIOError):
            return bool(os.write(self.master, data))
        return False

    def close(self):
        if self.master >= 0:
            self.path.unlink()
            os.close(self.master)
            os.close(self.slave)
        self.master = -1
