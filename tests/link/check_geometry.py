"""From a picture of a pad to each autopilot's LANDING_TARGET, through the scanner, the guide and
the link. The pictures and the answers are worked out here. Usage: check_geometry.py LINK_PROBE
"""

import base64
import math
import unittest

import numpy as np
import rig
from autopilot import Px4
from numpy.testing import assert_allclose

WIDTH, HEIGHT, FOV_DEG = 320, 240, 80
PAD_M = 1.0
PLACE = np.array([20.0, -30.0, -2.0])  # of the vehicle: not the origin, nor its height
AWAY = np.array([1.0, 0.5, 4.0])  # the pad: 1 m north, 0.5 m east and 4 m down from it

C, S = math.cos(math.radians(15)), math.sin(math.radians(15))
H = math.sqrt(0.5)
# Roll, pitch and yaw, and by hand the pad's forward, right and down.
CASES = [
    ((0, 0, 0), (1, 0.5, 4)),
    ((0, 0, 90), (0.5, -1, 4)),  # facing east, north is to the left
    ((0, 0, 180), (-1, -0.5, 4)),
    ((0, 0, 270), (-0.5, 1, 4)),
    ((0, 0, 45), (1.5 * H, -0.5 * H, 4)),
    ((0, 15, 0), (C - 4 * S, 0.5, S + 4 * C)),  # nose up, the ground below is behind
    ((-15, 0, 0), (1, 0.5 * C - 4 * S, 0.5 * S + 4 * C)),  # left side down, it is to the left
    ((15, 0, 90), (0.5, -C + 4 * S, S + 4 * C)),
    ((0, -15, 180), (-C + 4 * S, -0.5, S + 4 * C)),
    ((-15, -15, 270), (-0.5 * C + 4 * S, C - S * (0.5 * S + 4 * C), S + C * (0.5 * S + 4 * C))),
]


def turn(a, b, angle_deg):
    """Turns the axis a toward b."""
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    return a * cos + b * sin, b * cos - a * sin


def axes(angles_deg, forward, right, down):
    forward, right = turn(forward, right, angles_deg[2])
    down, forward = turn(down, forward, angles_deg[1])
    right, down = turn(right, down, angles_deg[0])
    return forward, right, down


def photograph(attitude_deg, mount_deg, lens_m, dice):
    """A pale disc with a dark ring, on mottled ground; the top of the picture is forward."""
    body = axes(attitude_deg, *np.eye(3))
    top, right, view = axes(mount_deg, *body)
    focal_px = WIDTH / 2 / math.tan(math.radians(FOV_DEG / 2))
    rows, columns = np.mgrid[:HEIGHT, :WIDTH][..., None]
    rays = view * focal_px + right * (columns - (WIDTH - 1) / 2) - top * (rows - (HEIGHT - 1) / 2)
    away = AWAY - np.array(lens_m) @ np.array(body)
    north, east, _ = np.moveaxis(rays * away[2] / rays[..., 2:] - away, -1, 0)
    radius = np.hypot(north, east) / (PAD_M / 2)
    ground = 70 + 15 * np.sin(9 * north + 3 * np.sin(7 * east)) + 10 * np.sin(13 * east)
    pad = 225 - 170 * np.exp(-(((radius - 0.55) / 0.1) ** 2))
    cover = np.clip(0.5 + (1 - radius) * PAD_M / 2 * focal_px / away[2], 0, 1)
    grey = ground + cover * (pad - ground) + dice.normal(0, 2, radius.shape)
    ys, xs = np.nonzero(radius < 1)
    box = {"x": xs.min(), "y": ys.min(), "w": np.ptp(xs) + 1, "h": np.ptp(ys) + 1}
    pixels = base64.b64encode(grey.astype(np.uint8).tobytes()).decode()
    return {"pixels": pixels} | {key: int(value) for key, value in box.items()}


class OnArduPilot(rig.Rig):
    def hover(self, attitude_deg, mount_deg=(0, 0, 0), lens_m=(0, 0, 0), late_s=0.0, **link):
        self.open(rig.ADVISE, **link)
        self.vehicle.position, self.vehicle.ground_down_m = list(PLACE), 2.0
        self.vehicle.attitude_deg = list(attitude_deg)
        names = "mount_roll_deg mount_pitch_deg mount_yaw_deg"
        names += " camera_forward_m camera_right_m camera_down_m"
        options = dict(zip(names.split(), (*mount_deg, *lens_m), strict=True))
        options |= {"latency_s": 0, "latency_sigma_s": 0}
        self.probe.call("pilot", options=options, pad_size_m=PAD_M)
        self.fly(1)
        dice = np.random.default_rng(6)
        for _ in range(7):
            exposed_s = self.now_s
            picture = photograph(self.vehicle.attitude_deg, mount_deg, lens_m, dice)
            if late_s:
                self.vehicle.attitude_deg[2] += 10
                self.fly(late_s)
            lens = {"width": WIDTH, "height": HEIGHT, "fov_deg": FOV_DEG}
            self.assertTrue(self.probe.call("see", time_s=exposed_s, **lens, **picture)["scanned"])
            self.fly(0.1)

    def assert_target(self, body_m):
        target = self.vehicle.of_type("LANDING_TARGET")[-1]
        self.assertEqual((target.at_s, target.position_valid), (self.now_s, 1))
        self.assertAlmostEqual(target.time_usec / 1e6, self.now_s, 5)
        place = np.array([target.x, target.y, target.z])
        if self.KIND is Px4:
            self.assertEqual(target.frame, 1)
            place, truth = place - PLACE, AWAY
        else:
            self.assertEqual(target.frame, 12)
            self.assertAlmostEqual(target.distance, np.linalg.norm(place), 5)
            ray = [-math.tan(target.angle_y), math.tan(target.angle_x), 1]
            assert_allclose(ray, place / place[2], atol=1e-5)
            truth = np.array(body_m)
        # The range comes from the pad's size in the picture, and is less sure than the bearing.
        assert_allclose(place, truth, atol=0.12)
        assert_allclose(place * truth[2] / place[2], truth, atol=0.03)

    def test_headings_and_tilts(self):
        for attitude_deg, body_m in CASES:
            with self.subTest(attitude_deg):
                self.hover(attitude_deg)
                self.assert_target(body_m)
                self.assertEqual(self.vehicle.of_type("DISTANCE_SENSOR"), [])

    def test_a_camera_that_is_turned_and_off_centre(self):
        attitude_deg, body_m = CASES[7]
        self.hover(attitude_deg, mount_deg=(0, 10, 90), lens_m=(0.3, -0.2, 0.15))
        self.assert_target(body_m)

    def test_late_pictures_while_it_turns(self):
        self.hover((0, 0, 20), late_s=0.15)
        self.assert_target(CASES[1][1])

    def test_range_is_along_the_body(self):
        self.hover((0, 25, 0), send_range=True)
        sensor = self.vehicle.of_type("DISTANCE_SENSOR")[-1]
        self.assertEqual(sensor.orientation, 25)
        self.assertAlmostEqual(sensor.current_distance, 400 / math.cos(math.radians(25)), delta=12)
        self.assertLess(sensor.min_distance, 20)
        self.assertGreater(sensor.max_distance, 2000)

    def test_nothing_is_sent_once_the_pictures_stop(self):
        self.hover((0, 0, 0), send_range=True)
        self.fly(3)
        for kind in ("LANDING_TARGET", "DISTANCE_SENSOR"):
            self.assertEqual(self.vehicle.of_type(kind, self.now_s - 2), [])
        last = self.vehicle.of_type("STATUSTEXT")[-1]
        self.assertEqual(last.severity, 4)
        self.assertIn("camera", last.text)


class OnPx4(OnArduPilot):
    KIND = Px4


if __name__ == "__main__":
    unittest.main()
