"""What --check says of each autopilot's parameters. Usage: check_settings.py LINK_PROBE"""

import random
import unittest

import rig
from autopilot import ArduPilot, Px4

DOUBTFUL, WRONG = 1, 2


class Settings(rig.Rig):
    def faults(self, kind, changes, **use):
        self.KIND = kind
        self.open(rig.OBSERVE)
        self.vehicle.parameters |= changes
        for name in [name for name, value in changes.items() if value is None]:
            del self.vehicle.parameters[name]
        dice = random.Random(5)
        self.vehicle.misses = lambda message: dice.random() < 0.2
        self.until(lambda: self.review(use) is not None)
        self.findings = self.review(use)
        return {name: verdict for name, (_, verdict, _) in self.findings.items() if verdict}

    def review(self, use):
        return self.probe.call("review", **use)["findings"]

    def test_ardupilot_advice(self):
        self.assertEqual(self.faults(ArduPilot, {}), {"PLND_ENABLED": WRONG, "PLND_TYPE": WRONG})
        right = {"PLND_ENABLED": 1, "PLND_TYPE": 1}
        self.assertEqual(self.faults(ArduPilot, right), {})
        twice = {"PLND_LAG": 0.15, "PLND_CAM_POS_X": 0.1, "PLND_STRICT": 2}
        self.assertEqual(
            self.faults(ArduPilot, right | twice, range=True),
            {"PLND_LAG": DOUBTFUL, "PLND_STRICT": DOUBTFUL}
            | {"PLND_CAM_POS_X": WRONG, "RNGFND1_TYPE": WRONG},
        )

    def test_ardupilot_guided(self):
        self.assertEqual(self.faults(ArduPilot, {}, guide=True), {"GUID_TIMEOUT": WRONG})
        self.assertEqual(self.findings["GUID_TIMEOUT"][0], 3)
        right = {"GUID_TIMEOUT": 1.0, "GUID_OPTIONS": 1}
        self.assertEqual(self.faults(ArduPilot, right, guide=True), {})
        self.assertEqual(
            self.faults(ArduPilot, right | {"GUID_OPTIONS": 33}, guide=True, gimbal=True),
            {"GUID_OPTIONS": WRONG, "MNT1_TYPE": WRONG},
        )

    def test_ardupilot_must_not_look_for_a_target_below_the_commit_height(self):
        both = {"GUID_TIMEOUT": 1.0, "PLND_ENABLED": 1}
        self.assertEqual(self.faults(ArduPilot, both, guide=True, commit_height_m=0.5), {})
        faults = self.faults(ArduPilot, both, guide=True, commit_height_m=1)
        self.assertEqual(faults, {"PLND_ALT_MIN": DOUBTFUL})
        self.assertIn("set it to 1.1,", self.findings["PLND_ALT_MIN"][2])
        both["PLND_ALT_MIN"] = 1.1
        self.assertEqual(self.faults(ArduPilot, both, guide=True, commit_height_m=1), {})

    def test_a_position_source_indoors(self):
        for kind, changes, expected in (
            (ArduPilot, {}, {"EK3_SRC1_VELXY": DOUBTFUL}),
            (ArduPilot, {"EK3_SRC1_VELXY": 5}, {"FLOW_TYPE": WRONG}),
            (ArduPilot, {"EK3_SRC1_VELXY": 5, "FLOW_TYPE": 6}, {}),
            (ArduPilot, {"EK3_SRC1_POSXY": 6}, {}),
            (Px4, {}, {"SYS_HAS_NUM_OF": DOUBTFUL}),
            (Px4, {"SYS_HAS_NUM_OF": 1, "EKF2_OF_CTRL": 0}, {"EKF2_OF_CTRL": WRONG}),
            (Px4, {"EKF2_EV_CTRL": 3}, {}),
        ):
            rest = {"GUID_TIMEOUT": 1.0, "MAV_1_FORWARD": 1}
            self.assertEqual(self.faults(kind, rest | changes, guide=True, indoors=True), expected)

    def test_px4_advice(self):
        names = ("RTL_PLD_MD", "PLD_FAPPR_ALT", "PLD_BTOUT", "MAV_1_FORWARD")
        self.assertEqual(self.faults(Px4, {}, commit_height_m=0.83), dict.fromkeys(names, DOUBTFUL))
        self.assertIn("set it to 0.9,", self.findings["PLD_FAPPR_ALT"][2])
        right = dict(zip(names, (1, 0.9, 2.0, 1), strict=True))
        self.assertEqual(self.faults(Px4, right, commit_height_m=0.83), {})

    def test_px4_guided(self):
        older = {"MAN_OVERRIDE_SPD": None, "COM_RC_OVERRIDE": 1, "MAV_1_CONFIG": 0}
        self.assertEqual(self.faults(Px4, older, guide=True), {"COM_RC_OVERRIDE": WRONG})
        self.assertEqual(self.faults(Px4, older | {"COM_RC_OVERRIDE": 3}, guide=True), {})
        unsafe = {"COM_OF_LOSS_T": 5.0, "COM_OBL_RC_ACT": 4, "MAN_OVERRIDE_SPD": -1.0}
        faults = self.faults(Px4, unsafe | {"MAV_1_FORWARD": 1}, guide=True)
        self.assertEqual(faults, dict.fromkeys(unsafe, WRONG))
        self.assertEqual(self.findings["COM_OBL_RC_ACT"][0], 4)

    def test_a_parameter_that_it_lacks(self):
        self.assertEqual(
            self.faults(ArduPilot, {"GUID_TIMEOUT": None}, guide=True), {"GUID_TIMEOUT": WRONG}
        )
        self.assertIsNone(self.findings["GUID_TIMEOUT"][0])

    def test_a_dead_link_is_no_answer(self):
        self.start(rig.OBSERVE)
        self.vehicle.mute = True
        for _ in range(10):
            self.assertIsNone(self.review({"guide": True}))
            self.fly(1)
        self.vehicle.mute = False
        self.until(lambda: self.review({"guide": True}))
        self.assertEqual(self.review({"guide": True})["GUID_TIMEOUT"][0], 3)


if __name__ == "__main__":
    unittest.main()
