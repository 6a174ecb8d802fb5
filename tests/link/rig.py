"""Steps an autopilot and link_probe in turn, on a clock that only the test moves."""

import json
import select
import subprocess
import sys
import time
import unittest

import wires
from autopilot import ArduPilot, Px4

PROBE = sys.argv.pop(1)
PATIENCE_S = 30  # of real time, for bytes that are on their way

# As numbered in link/link.h and alight/guide.h.
OBSERVE, ADVISE, GUIDE, LAUNCH = range(4)
WAITING, OURS, ENDED = range(3)
OTHER, OFFERED, LANDING = range(3)
NONE, READY, TAKE_OFF, VELOCITY, LAND, HAND_BACK = range(6)


class Probe:
    def __init__(self):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([PROBE], stdin=pipe, stdout=pipe, text=True)
        self.news = []

    def call(self, call, **arguments):
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"call": call, **arguments}), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        self.news += reply["news"]
        return reply

    def close(self):
        if self.process.returncode is None:
            self.process.communicate()
        assert self.process.returncode == 0


class Rig(unittest.TestCase):
    """`output` is the guide's, and is followed at every tick; `state` is the link's."""

    KIND: type[ArduPilot] | type[Px4] = ArduPilot
    TICK_S = 0.05

    def open(self, rights=GUIDE, wire=None, url=None, **options):
        self.vehicle = self.KIND(wire or wires.Udp(), system=7)
        self.addCleanup(self.vehicle.wire.close)
        self.others = []
        self.lossless = wire is None  # each side then waits for all that the other has sent
        self.now_s = 50.0
        self.output = {}
        self.probe = Probe()
        self.addCleanup(self.probe.close)
        opened = self.probe.call("open", url=url or self.vehicle.wire.url, rights=rights, **options)
        self.assertNotIn("error", opened)
        return opened["name"]

    def start(self, rights=GUIDE, **options):
        self.open(rights, **options)
        self.until(lambda: self.state["attitude_hz"] > 0 and self.state["version"])

    def tick(self):
        self.now_s += self.TICK_S
        for other in self.others:
            other.step(self.now_s)
        wait = self.vehicle.step(self.now_s) and self.lossless
        self.state = self.probe.call("poll", now_s=self.now_s, wait=wait, output=self.output)
        while self.lossless and len(self.vehicle.heard) < self.state["sent"]:
            self.assertTrue(select.select([self.vehicle.wire.socket], [], [], PATIENCE_S)[0])
            self.vehicle.listen()

    def fly(self, seconds):
        for _ in range(round(seconds / self.TICK_S)):
            self.tick()

    def until(self, condition, within_s=15):
        """Over a wire that is not waited for, the limit is one of real time."""
        began_s, real_end_s = self.now_s, time.monotonic() + PATIENCE_S
        while self.tick() or not condition():
            if self.lossless:
                self.assertLess(self.now_s - began_s, within_s, self.probe.news)
            else:
                self.assertLess(time.monotonic(), real_end_s, self.probe.news)
                time.sleep(0.002)

    def told(self, words):
        return sum(words in line for line in self.probe.news)
