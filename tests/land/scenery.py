"""Flat ground with the printable pad at the origin, and an RTSP camera on loopback that films it.
The projection is worked out here, and shares no code with Alight."""

import contextlib
import math
import re
import socket
import struct
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np

WIDTH, HEIGHT, FOV_DEG = 320, 240, 70
PAD_FILE = Path(__file__).parents[2] / "share" / "pad.svg"
PX_PER_M, SIDE_PX = 80, 2000
cv2.setNumThreads(1)


def draw_pad():
    """The file's own shapes, a pixel to a millimetre, without its small print."""
    root = ElementTree.parse(PAD_FILE).getroot()
    side = int(root.attrib["width"].removesuffix("mm"))
    assert root.attrib["viewBox"] == f"{-side // 2} {-side // 2} {side} {side}"
    pad = np.full((side, side), 235, np.uint8)
    for shape in root:
        kind, facts = shape.tag.split("}")[1], shape.attrib
        stroke = int(facts.get("stroke-width", 0))
        if kind == "rect" and stroke:
            near = side // 2 + int(facts["x"])
            cv2.rectangle(pad, (near, near), (side - near, side - near), 25, stroke)
        elif kind == "circle":
            cv2.circle(pad, (side // 2, side // 2), int(facts["r"]), 25, stroke)
        elif kind == "path":
            x, y, *moves = map(int, re.findall(r"-?\d+", facts["d"]))
            steps = [(0, move) if i % 2 else (move, 0) for i, move in enumerate(moves)]
            cv2.fillPoly(pad, [np.cumsum([(x, y), *steps], axis=0) + side // 2], 25)
    return pad


PAD = draw_pad()
PAD_M = len(PAD) / 1000


def draw_ground():
    """North is up. Each level is half the size of the one before."""
    random = np.random.default_rng(1007)
    ground = np.full((SIDE_PX, SIDE_PX), 110, np.float32)
    for cells in (25, 100, 300, 700):
        ground += cv2.resize(random.normal(0, 11, (cells, cells)).astype(np.float32), ground.shape)
    side = round(PAD_M * PX_PER_M)
    middle = slice((SIDE_PX - side) // 2, (SIDE_PX + side) // 2)
    ground[middle, middle] = cv2.resize(PAD, (side, side), interpolation=cv2.INTER_AREA)
    levels = [ground.clip(16, 235).astype(np.uint8)]
    for _ in range(3):
        levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return levels


GROUND = draw_ground()


def rotation(roll_deg, pitch_deg, yaw_deg):
    angles = np.diag(np.radians([roll_deg, pitch_deg, yaw_deg]))
    roll, pitch, yaw = (cv2.Rodrigues(axis)[0] for axis in angles)
    return yaw @ pitch @ roll


def photograph(position, attitude_deg, mount_deg=(0, 0, 0)):
    focal = WIDTH / 2 / math.tan(math.radians(FOV_DEG) / 2)
    # Up the picture is forward, and right is right.
    ray = np.array([[0, -1, (HEIGHT - 1) / 2], [1, 0, -(WIDTH - 1) / 2], [0, 0, focal]])
    north, east, down = position
    height = max(-down, 0.1)
    level = min(int(math.log2(max(1.5 * PX_PER_M * height / focal, 1))), len(GROUND) - 1)
    scale, middle = PX_PER_M / 2**level, (len(GROUND[level]) - 1) / 2
    hit = np.array([[height, 0, north], [0, height, east], [0, 0, 1]])
    texel = np.array([[0, scale, middle], [-scale, 0, middle], [0, 0, 1]])
    warp = texel @ hit @ rotation(*attitude_deg) @ rotation(*mount_deg) @ ray
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(GROUND[level], warp, (WIDTH, HEIGHT), flags=flags, borderValue=110)


class Camera:
    """Uncompressed frames (RFC 4175) inside the RTSP connection."""

    RATE_HZ = 10
    DESCRIPTION = (
        "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=test\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n"
        "m=video 0 RTP/AVP 96\r\na=rtpmap:96 raw/90000\r\na=control:video\r\n"
        f"a=fmtp:96 sampling=YCbCr-4:2:2; width={WIDTH}; height={HEIGHT}; depth=8\r\n"
    )

    def __init__(self):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.server.setblocking(False)
        self.url = f"rtsp://pilot:hunter2@127.0.0.1:{self.server.getsockname()[1]}/a?key=hunter2"
        self.latency_s, self.mount_deg = 0.1, (0, 0, 0)
        self.frozen = self.unplugged = self.playing = False
        self.client = self.picture = None
        self.request, self.queue = b"", []
        self.packets, self.exposed_s = 0, -math.inf
        self.noise = np.random.default_rng(1008).integers(0, 3, (HEIGHT + 7, WIDTH), np.uint8)

    def step(self, now_s, position, attitude_deg):
        if now_s - self.exposed_s >= 1 / self.RATE_HZ:
            if not self.frozen:
                self.noise = np.roll(self.noise, 1, axis=0)
                self.picture = photograph(position, attitude_deg, self.mount_deg)
                self.picture += self.noise[:HEIGHT]
            self.exposed_s = now_s
            self.queue.append((now_s, self.picture))
        try:
            self.answer()
            while self.queue and now_s >= self.queue[0][0] + self.latency_s:
                self.send(*self.queue.pop(0))
        except OSError:
            self.hang_up()

    def answer(self):
        with contextlib.suppress(BlockingIOError):
            newcomer = self.server.accept()[0]
            self.hang_up()
            self.client = newcomer
            self.client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self.unplugged:
            self.hang_up()
        if not self.client:
            return
        with contextlib.suppress(BlockingIOError):
            self.request += self.client.recv(4096, socket.MSG_DONTWAIT)
        number = re.search(rb"CSeq: (\d+)", self.request)
        if number and self.request.endswith(b"\r\n\r\n"):
            body = self.DESCRIPTION if self.request.startswith(b"DESCRIBE") else ""
            self.client.sendall(
                f"RTSP/1.0 200 OK\r\nCSeq: {int(number[1])}\r\nSession: 1\r\n"
                "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            self.playing |= self.request.startswith(b"PLAY")
            self.request = b""

    def send(self, exposed_s, picture):
        if not (self.client and self.playing):
            return
        rows = 60
        pixels = np.dstack([np.full_like(picture, 128), picture])
        ticks = int(exposed_s * 90000) % 2**32
        for top in range(0, HEIGHT, rows):
            self.packets = (self.packets + 1) % 2**16
            kind = 96 | (128 if top + rows == HEIGHT else 0)
            packet = struct.pack(">BBHIIH", 0x80, kind, self.packets, ticks, 1, 0)
            for row in range(top, top + rows):
                packet += struct.pack(">HHH", 2 * WIDTH, row, 0x8000 * (row + 1 < top + rows))
            packet += pixels[top : top + rows].tobytes()
            self.client.sendall(b"$\0" + struct.pack(">H", len(packet)) + packet)

    def hang_up(self):
        if self.client:
            self.client.close()
        self.client, self.playing, self.request = None, False, b""

    def close(self):
        self.hang_up()
        self.server.close()
