"""Identity, time and the vehicle's state. Usage: check_telemetry.py LINK_PROBE"""

import collections
import itertools
import math
import random
import tempfile
import unittest
from pathlib import Path

import rig
from autopilot import Px4
from pymavlink import mavutil

SET_INTERVAL, ATTITUDE = 511, 30


class Delayed:
    """A wire that takes 50 to 110 ms each way, at random, and keeps its order."""

    def __init__(self, wire, clock):
        self.wire, self.clock, self.dice = wire, clock, random.Random(1)
        self.up: list[tuple[float, bytes]] = []
        self.down: list[tuple[float, bytes]] = []

    def carry(self, queue, data):
        if data:
            queue.append((self.clock() + 0.049 + self.dice.choice((0, 0, 0, 0, 0.02, 0.06)), data))
        due = b""
        while queue and queue[0][0] <= self.clock():
            due += queue.pop(0)[1]
        return due

    def read(self):
        self.write(b"")
        return self.carry(self.up, self.wire.read())

    def write(self, data):
        due = self.carry(self.down, data)
        return bool(due) and self.wire.write(due)


class OnArduPilot(rig.Rig):
    def test_identity(self):
        self.start()
        self.fly(10)
        name = "PX4" if self.KIND is Px4 else "ArduPilot"
        self.assertEqual((self.state["autopilot"], self.state["version"]), (name, "4.7.1"))
        beats = self.vehicle.of_type("HEARTBEAT", self.now_s - 10)
        self.assertEqual(len(beats), 10)
        for beat in beats:
            self.assertEqual((beat.get_srcSystem(), beat.get_srcComponent()), (7, 191))
            self.assertEqual((beat.type, beat.autopilot, beat.get_msgbuf()[0]), (18, 8, 0xFD))
        self.assertEqual((self.state["lost"], self.state["garbage"]), (0, 0))

    def test_state(self):
        self.open()
        self.vehicle.attitude_deg = [10, -20, 250]
        self.vehicle.position, self.vehicle.velocity = [30, -40, -50], [1, -2, 0.5]
        self.fly(3)
        names = "roll_deg pitch_deg yaw_deg north_m east_m down_m north_mps east_mps down_mps"
        truth = [10, -20, -110, *self.vehicle.position, 1, -2, 0.5]
        for name, value in zip(names.split(), truth, strict=True):
            self.assertAlmostEqual(self.state[name], value, 4, name)
        self.assertEqual([self.state[name] for name in ("armed", "on_ground")], [1, 0])
        self.assertEqual((self.state["battery"], self.state["resets"]), (0.8, 0))
        self.vehicle.battery_percent = -1
        self.vehicle.attitude_deg[0] = self.vehicle.position[0] = math.nan
        self.fly(1.1)
        self.assertIsNone(self.state["battery"])
        for name in ("attitude_time_s", "position_time_s"):
            self.assertLess(self.state[name], self.now_s - 1)

    def test_a_lost_position_goes_stale(self):
        self.start()
        self.vehicle.has_position = False
        self.fly(1)
        self.assertLess(self.state["position_time_s"], self.now_s - 0.7)
        self.assertGreater(self.state["attitude_time_s"], self.now_s - 0.1)

    def test_poses_are_stamped_when_true_and_not_when_heard(self):
        """The yaw is a clock."""
        self.TICK_S = 0.01
        self.open()
        self.vehicle.wire = Delayed(self.vehicle.wire, lambda: self.now_s)
        self.lossless = False
        poses: list[list[float]] = []
        while self.now_s < 58:
            self.vehicle.attitude_deg[2] = (self.now_s + self.TICK_S - 50) * 10
            self.tick()
            poses += self.state["poses"] if self.now_s > 55 else []
        self.assertGreater(len(poses), 200)
        self.assertTrue(self.state["clock_matched"])
        self.assertLess(max(abs(time_s - 50 - yaw / 10) for time_s, yaw in poses), 0.02)
        self.assertTrue(all(a[0] <= b[0] for a, b in itertools.pairwise(poses)))

    def test_its_time_requests_are_answered(self):
        self.start()
        self.vehicle.codec.timesync_send(0, 123456789)
        self.vehicle.codec.timesync_send(5 * 10**9, 987654321)  # a reply to someone else
        self.tick()
        (reply,) = [m for m in self.vehicle.of_type("TIMESYNC") if m.tc1]
        self.assertEqual(reply.ts1, 123456789)
        self.assertAlmostEqual(reply.tc1 / 1e9, self.now_s, 6)
        self.assertEqual(self.state["resets"], 0)

    def test_streams_are_asked_for_until_they_come(self):
        self.open()
        self.vehicle.misses = lambda message: self.now_s < 55  # still booting
        self.until(lambda: self.state["attitude_hz"] > 15, 20)
        self.assertEqual(self.vehicle.intervals_s[ATTITUDE], 0.02)
        self.vehicle.intervals_s[ATTITUDE] = 0.25  # as a ground station would set it
        self.until(lambda: self.vehicle.intervals_s[ATTITUDE] == 0.02, 8)

    def test_streams_that_come_are_left_alone(self):
        self.TICK_S = 0.02
        self.start()
        self.fly(7)
        asked = [m.param1 for m in self.vehicle.commands(SET_INTERVAL)]
        self.assertEqual(len(asked), len(set(asked)))
        self.assertAlmostEqual(self.state["attitude_hz"], 50, delta=1)

    def test_reboot(self):
        self.start()
        self.vehicle.reboot()
        self.fly(2)
        self.assertEqual((self.state["resets"], self.told("restarted")), (1, 1))
        self.assertAlmostEqual(self.state["attitude_time_s"], self.now_s, delta=0.03)

    def test_estimator_resets(self):
        self.start()
        self.vehicle.position[2] -= 0.5
        self.fly(0.5)
        self.assertEqual(self.state["resets"], 1)
        if isinstance(self.vehicle, Px4):
            self.vehicle.estimator_resets += 1
        else:
            self.vehicle.codec.statustext_send(4, b"EKF primary changed:1")
        self.fly(0.5)
        self.assertEqual(self.state["resets"], 2)

    def test_its_warnings_are_passed_on_as_plain_text(self):
        self.start()
        self.vehicle.codec.statustext_send(2, b"PreArm:\x1b[2J\n\xff".ljust(50, b"x"))
        self.vehicle.codec.statustext_send(6, b"chatter")
        self.tick()
        self.assertRegex(self.probe.news[-1], r"says: PreArm: \[2J  x{37}$")

    def test_a_level_gimbal_on_a_tilted_body(self):
        self.start(tilting=True)
        for body, gimbal, flags, mount in (
            ([0, -15, 70], [0, -60, 0], 4 | 8 | 32, [0, 45, 0]),  # nose down, so it looks up more
            ([20, 0, 70], [0, -90, 0], 4 | 8 | 32, [-20, 0, 0]),
            ([0, 0, 70], [0, -60, 100], 4 | 8 | 64, [0, 30, 30]),  # yaw from north
        ):
            self.vehicle.attitude_deg, self.vehicle.gimbal_deg = [*body], [*gimbal]
            self.vehicle.gimbal_flags = flags
            self.assert_mount(mount)

    def test_a_servo_reports_its_angle_on_the_body(self):
        self.open(tilting=True)
        self.vehicle.parameters["MNT1_TYPE"] = 1
        self.vehicle.gimbal_flags = 32 if self.KIND is Px4 else 4 | 8 | 32
        self.vehicle.attitude_deg, self.vehicle.gimbal_deg = [5, -15, 70], [0, -60, 0]
        self.fly(1.5)
        self.assert_mount([0, 30, 0])

    def assert_mount(self, angles_deg):
        self.fly(0.3)
        for axis, angle in zip(("roll", "pitch", "yaw"), angles_deg, strict=True):
            self.assertAlmostEqual(self.state[f"mount_{axis}_deg"], angle, 2)

    def test_pymavlink_reads_the_tlog(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "flight.tlog"
        self.start(tlog=str(path))
        self.vehicle.output += b"noise"
        self.fly(1)
        self.probe.close()
        log = mavutil.mavlink_connection(str(path), dialect="common")
        messages = list(iter(log.recv_msg, None))
        log.close()
        ours = [m.get_msgbuf() for m in messages if m.get_srcComponent() == 191]
        self.assertEqual(ours, [m.get_msgbuf() for m in self.vehicle.heard])
        kinds = collections.Counter(m.get_type() for m in messages)
        self.assertEqual((kinds["BAD_DATA"], kinds["ATTITUDE"] > 20), (0, True))
        self.assertAlmostEqual(messages[-1]._timestamp, 1.7e9 + self.now_s, 4)


class OnPx4(OnArduPilot):
    KIND = Px4


if __name__ == "__main__":
    unittest.main()
