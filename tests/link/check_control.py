"""Who has the vehicle, and what is sent to it meanwhile. Usage: check_control.py LINK_PROBE"""

import math
import types
import unittest

import rig
from autopilot import Px4
from rig import ENDED, HAND_BACK, LAND, OFFERED, OTHER, OURS, READY, TAKE_OFF, VELOCITY, WAITING

SETPOINT = "SET_POSITION_TARGET_LOCAL_NED"
NAV_TAKEOFF, SET_MODE, ARM, PITCH_YAW = 22, 176, 400, 1000
SINK = {"command": VELOCITY, "north_mps": 1, "east_mps": -2, "down_mps": 0.5, "yaw_rate_dps": 30}
CLIMB = {"command": TAKE_OFF, "take_off_m": 2, "down_mps": -0.7}
HANDED_BACK, OVERRIDDEN, BATTERY, TAKEOVER = 14, 15, 12, 14  # states and reasons of alight/guide.h


class OnArduPilot(rig.Rig):
    def offer(self, rights=rig.GUIDE, grounded=False, **options):
        self.open(rights, **options)
        if grounded:
            self.vehicle.position[2], self.vehicle.armed = 0, False
        self.output = {"command": READY}
        self.fly(1.5)
        self.assertEqual((self.state["control"], self.state["mode"]), (WAITING, OTHER))
        self.assertTrue(self.vehicle.switch("guided"))
        self.until(lambda: self.state["mode"] == OFFERED, 1.1)

    def descend(self):
        self.offer()
        self.output = SINK
        self.fly(0.5)

    def moves(self, since_s=0):
        return [m for m in self.vehicle.of_type(SETPOINT, since_s) if m.vx or m.vy or m.vz]

    def alarms(self):
        return [m.text for m in self.vehicle.of_type("STATUSTEXT") if m.severity == 2]

    def cut_radio(self, seconds):
        """Both ways. The way up comes back first."""
        self.vehicle.mute, self.vehicle.misses = True, lambda message: True
        self.fly(seconds)
        self.vehicle.misses = lambda message: False
        self.fly(0.1)
        self.vehicle.mute = False

    def assert_ended_for_good(self, why):
        self.until(lambda: self.state["control"] == ENDED, 0.4)
        self.assertIn(why, self.state["why_ended"])
        ended_s, commands = self.now_s, len(self.vehicle.commands(SET_MODE))
        self.vehicle.failsafe, self.vehicle.sticks = False, (0, 0)
        self.vehicle.switch("pilot")
        self.fly(1.1)
        self.vehicle.mode = "guided"
        self.vehicle.report(0)
        for command in (READY, VELOCITY, TAKE_OFF, LAND, HAND_BACK):
            self.output = {**SINK, **CLIMB, "command": command}
            self.fly(0.3)
        self.assertEqual((self.state["mode"], self.state["overridden"]), (OTHER, 1))
        self.assertEqual(self.vehicle.of_type(SETPOINT, ended_s), [])
        self.assertEqual(len(self.vehicle.commands(SET_MODE)), commands)

    def test_setpoints(self):
        self.descend()
        last = self.vehicle.setpoint
        self.assertEqual((last.vx, last.vy, last.vz), (1, -2, 0.5))
        self.assertAlmostEqual(last.yaw_rate, math.pi / 6, 6)
        self.assertEqual((last.target_system, last.target_component), (7, 1))
        self.output = {**SINK, "down_mps": None}
        self.tick()
        self.assertEqual(self.vehicle.setpoint.vz, 0)

    def test_nothing_is_flown_unless_offered_and_allowed(self):
        for rights, mode in ((rig.LAUNCH, "pilot"), (rig.ADVISE, "guided")):
            self.open(rights)
            self.vehicle.mode, self.vehicle.armed = mode, False
            for command in (VELOCITY, TAKE_OFF, LAND, HAND_BACK):
                self.output = {**SINK, **CLIMB, "command": command}
                self.fly(0.7)
            self.assertTrue(self.state["connected"])
            self.assertEqual(self.moves() + self.vehicle.commands(ARM), [])
            self.assertEqual(self.vehicle.commands(SET_MODE), [])

    def test_an_observer_only_asks(self):
        self.start(rig.OBSERVE, send_range=True, tilting=True)
        self.output = {"command": READY, "advise": 1, "target_below_m": 3, "range_m": 3}
        self.output |= {"mount_pitch_deg": 30, "changed": 1}
        self.fly(1)
        kinds = {m.get_type() for m in self.vehicle.heard} - {"PARAM_REQUEST_READ"}
        self.assertEqual(kinds, {"HEARTBEAT", "TIMESYNC", "COMMAND_LONG"})
        self.assertEqual({m.command for m in self.vehicle.of_type("COMMAND_LONG")}, {511, 512})

    def test_a_restarted_service_awaits_the_switch(self):
        for await_switch, control in ((False, OURS), (True, WAITING)):
            self.open(await_switch=await_switch)
            self.vehicle.mode, self.vehicle.armed = "guided", False
            self.output = {"command": READY}
            self.fly(2)
            self.assertEqual(self.state["control"], control)
        self.assertEqual(self.vehicle.of_type(SETPOINT), [])
        self.assertEqual(self.told("switch out of"), 1)
        self.vehicle.switch("pilot")
        self.fly(1.2)
        self.vehicle.switch("guided")
        self.until(lambda: self.state["control"] == OURS, 1.1)

    def test_an_unused_offer_can_be_made_again(self):
        self.offer(grounded=True)
        self.vehicle.switch("pilot")
        self.until(lambda: self.state["control"] == WAITING, 0.4)
        self.vehicle.switch("guided")
        self.until(lambda: self.state["mode"] == OFFERED, 1.1)
        self.assertFalse(self.state["overridden"])

    def test_a_failsafe_that_clears_is_no_offer(self):
        self.open()
        self.vehicle.mode, self.vehicle.armed, self.vehicle.failsafe = "guided", False, True
        self.fly(1.5)
        self.vehicle.failsafe = False
        self.fly(2)
        self.assertEqual(self.state["control"], WAITING)

    def test_any_other_mode_is_a_takeover(self):
        for mode in ("pilot", "return", "land"):
            self.descend()
            self.vehicle.switch(mode)
            self.assert_ended_for_good("mode")

    def test_a_failsafe_is_a_takeover(self):
        self.descend()
        self.vehicle.failsafe = True
        self.assert_ended_for_good("failsafe")
        self.assertEqual(self.vehicle.setpoint.vz, 0)

    def test_sticks_are_a_takeover(self):
        self.open()
        self.vehicle.parameters |= {"RCMAP_PITCH": 3, "RC3_TRIM": 1380}
        self.vehicle.sticks = (0.6, 0)  # still held over as the switch is thrown
        self.output = {"command": READY}
        self.fly(1.5)
        self.vehicle.switch("guided")
        self.until(lambda: self.state["control"] == OURS)
        self.output = SINK
        self.fly(0.5)
        self.vehicle.sticks = (0.1, -0.1)
        self.fly(0.5)
        self.assertEqual(self.state["control"], OURS)
        self.vehicle.sticks = (0, -0.3)
        self.assert_ended_for_good("sticks")

    def test_a_reboot_ends_control(self):
        self.descend()
        self.vehicle.reboot()
        self.assert_ended_for_good("restarted")

    def test_landing(self):
        self.descend()
        self.output = {"command": LAND, "down_mps": 0.3}
        self.vehicle.position[2] = -0.5
        self.vehicle.misses = lambda m: (
            len(self.vehicle.commands(SET_MODE)) == 1 and (m in self.vehicle.commands(SET_MODE))
        )
        self.until(lambda: self.state["mode"] == rig.LANDING, 2)
        landing_s = self.now_s
        self.until(lambda: not self.state["armed"], 3)
        self.assertEqual([m.confirmation for m in self.vehicle.commands(SET_MODE)], [0, 1])
        self.assertEqual(self.vehicle.of_type(SETPOINT, landing_s), [])
        self.assertEqual((self.state["control"], self.state["overridden"]), (ENDED, 0))

    def test_a_lost_land_command_is_not_repeated_over_the_pilot(self):
        self.descend()
        self.vehicle.misses = lambda m: m in self.vehicle.commands(SET_MODE)
        self.output = {"command": LAND}
        self.fly(0.3)
        self.vehicle.mute = True  # so the takeover goes unheard
        self.vehicle.switch("pilot")
        self.fly(4)
        self.vehicle.mute = False
        self.until(lambda: self.state["connected"])
        self.assert_ended_for_good("link" if self.KIND is Px4 else "mode")
        self.assertEqual(len(self.vehicle.commands(SET_MODE)), 1)

    def test_a_lost_land_command_is_not_repeated_once_the_guide_holds(self):
        self.descend()
        self.vehicle.misses = lambda m: m in self.vehicle.commands(SET_MODE)
        self.output = {"command": LAND}
        self.until(lambda: self.vehicle.commands(SET_MODE), 0.5)
        self.output = {"command": VELOCITY}
        self.cut_radio(0.5)
        self.fly(6)
        self.assertEqual((self.vehicle.mode, len(self.vehicle.commands(SET_MODE))), ("guided", 1))
        self.output = {"command": LAND}
        self.until(lambda: self.state["mode"] == rig.LANDING, 1)
        self.assertEqual(self.state["control"], OURS)

    def test_it_is_loud_if_nobody_is_left_flying(self):
        for change, alarms in (
            ({"failsafe": True}, ["Alight: TAKE OVER: the autopilot is in a failsafe"] * 3),
            ({"sticks": (0.5, 0)}, ["Alight: TAKE OVER: the pilot moved the sticks"] * 3),
            ({"mode": "pilot"}, []),
            ({"armed": False}, []),
        ):
            self.descend()
            vars(self.vehicle).update(change)
            self.until(lambda: self.state["overridden"], 0.4)
            self.output = {"state": OVERRIDDEN, "reason": TAKEOVER, "changed": 1}
            self.tick()
            self.output["changed"] = 0
            self.fly(10)
            self.assertEqual(self.alarms(), alarms)

    def test_handing_back_holds_and_is_loud(self):
        self.descend()
        self.output = {"command": HAND_BACK, "state": HANDED_BACK, "reason": BATTERY}
        self.output["changed"] = 1
        self.tick()
        self.output["changed"] = 0
        height = self.vehicle.position[2]
        self.fly(10)
        self.assertEqual(self.vehicle.position[2], height)
        self.assertEqual(self.vehicle.mode, "hold" if self.KIND is Px4 else "guided")
        self.assertFalse(self.vehicle.failsafe or self.state["overridden"])
        self.assertEqual(self.vehicle.of_type(SETPOINT, self.now_s - 8), [])
        self.assertEqual(len(self.alarms()), 3)
        self.assertRegex(self.alarms()[0], "^Alight: TAKE OVER: .*battery")

    def test_take_off(self):
        self.offer(rig.LAUNCH, grounded=True)
        self.output = CLIMB
        self.until(lambda: self.state["down_m"] < -1.5, 5)
        self.assertEqual(self.state["mode"], OFFERED)
        self.assertEqual([(m.param1, m.param2) for m in self.vehicle.commands(ARM)], [(1, 0)])
        heights = [m.param7 for m in self.vehicle.commands(NAV_TAKEOFF)]
        self.assertEqual(heights, [] if self.KIND is Px4 else [2])

    def test_no_take_off_without_the_right(self):
        self.offer(grounded=True)
        self.output = CLIMB
        self.fly(1)
        self.vehicle.armed = True
        self.fly(1)
        self.output = {"command": VELOCITY, "down_mps": -1}
        self.fly(1)
        self.assertEqual(self.vehicle.commands(ARM) + self.vehicle.commands(NAV_TAKEOFF), [])
        self.assertTrue(self.vehicle.on_ground)

    def test_a_refusal_to_arm_is_final(self):
        self.offer(rig.LAUNCH, grounded=True)
        self.vehicle.refused = {ARM}
        self.output = CLIMB
        self.assert_ended_for_good("take off")
        self.assertEqual(len(self.vehicle.commands(ARM)), 1)
        self.assertEqual(self.told("refused the command to arm"), 1)

    def test_tilting(self):
        self.start(rig.ADVISE, tilting=True)
        for mount_pitch_deg, from_horizon_deg in ((0, -90), (30, -60)):
            self.output = {"mount_pitch_deg": mount_pitch_deg}
            self.fly(1)
            self.assertEqual(self.vehicle.gimbal_deg, [0, from_horizon_deg, 0])
            self.assertAlmostEqual(self.state["mount_pitch_deg"], mount_pitch_deg, 3)
        self.assertEqual(len(self.vehicle.commands(PITCH_YAW)), 2)

    def test_long_text(self):
        self.start(rig.ADVISE)
        for length, parts in ((42, 1), (43, 2), (92, 3)):
            self.tick()
            self.probe.call("say", text="x" * length)
            self.tick()
            texts = self.vehicle.of_type("STATUSTEXT")[-parts:]
            self.assertEqual("".join(m.text for m in texts), "Alight: " + "x" * length)
            self.assertEqual([m.chunk_seq for m in texts], list(range(parts)))
            self.assertEqual({(m.id > 0, m.severity) for m in texts}, {(parts > 1, 4)})


class OnPx4(OnArduPilot):
    KIND = Px4

    def test_a_restart_does_not_undo_the_failsafe_of_a_crash(self):
        for await_switch in (True, False):
            self.open(await_switch=await_switch)
            self.vehicle.mode = "guided"  # with no setpoints
            self.output = {"command": READY}
            self.fly(4)
            self.assertEqual((self.vehicle.mode, self.vehicle.of_type(SETPOINT)), ("hold", []))
            self.vehicle.parameters["COM_OF_LOSS_T"] = 60.0
            self.vehicle.setpoint = types.SimpleNamespace(  # someone else's
                at_s=self.now_s, vx=0, vy=0, vz=0, yaw_rate=0
            )
            self.fly(2)
            self.assertEqual((self.vehicle.mode, self.state["control"]), ("guided", WAITING))
            self.vehicle.switch("pilot")
            self.fly(1.2)
            self.vehicle.switch("guided")
            self.until(lambda: self.state["control"] == OURS, 1.1)

    def test_an_outage_that_may_hide_a_failsafe_ends_control(self):
        self.descend()
        self.cut_radio(0.7)
        self.fly(0.5)
        self.assertEqual(self.state["control"], OURS)
        self.cut_radio(1.5)
        self.assert_ended_for_good("link")

    def test_an_outage_is_judged_by_the_autopilots_time_out(self):
        self.open()
        self.vehicle.parameters["COM_OF_LOSS_T"] = 0.5
        self.output = {"command": READY}
        self.until(lambda: self.vehicle.switch("guided"))
        self.until(lambda: self.state["mode"] == OFFERED)
        self.output = SINK
        self.fly(0.5)
        self.cut_radio(0.7)
        self.assert_ended_for_good("link")

    def test_a_stall_of_our_own_ends_control(self):
        self.descend()
        self.vehicle.mute = True
        self.now_s += 1.5
        self.vehicle.step(self.now_s)
        self.vehicle.mute = False
        self.assert_ended_for_good("link")

    def test_hold_waits_until_the_mode_is_known(self):
        self.descend()
        self.vehicle.mute = True
        self.fly(0.7)
        self.output = {"command": HAND_BACK}
        self.fly(4)
        self.assertEqual((self.vehicle.mode, self.vehicle.velocity), ("guided", [0, 0, 0]))
        self.vehicle.mute = False
        self.until(lambda: self.vehicle.mode == "hold", 0.5)

    def test_without_hold_it_is_held_by_setpoints(self):
        self.descend()
        self.vehicle.refused = {SET_MODE}
        self.output = {"command": HAND_BACK}
        self.fly(5)
        self.assertEqual((self.vehicle.mode, self.vehicle.velocity), ("guided", [0, 0, 0]))
        self.vehicle.switch("pilot")
        self.fly(3)
        self.assertEqual(self.vehicle.of_type(SETPOINT, self.now_s - 1.5), [])


if __name__ == "__main__":
    unittest.main()
