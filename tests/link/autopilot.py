"""ArduPilot Copter and PX4 as a companion meets them, played with pymavlink. It shares no code with
Alight. Call `step` with any steady clock, real or not, and set or read the attributes between."""

import math
import struct
from typing import Any

from pymavlink.dialects.v20 import common as mav


class Autopilot:
    """What the two have in common. The vehicle takes up a commanded velocity at once."""

    KIND: int
    MODES: dict[str, int]  # by what they are for: pilot, guided, hold, land, return
    PARAMETERS: dict[str, float]  # as they are shipped
    TIMEOUT: str  # the parameter that says how long a setpoint lasts
    LAND_MPS = 0.5

    def __init__(self, wire, system=1):
        self.wire = wire
        self.codec = mav.MAVLink(self, srcSystem=system, srcComponent=1)
        self.codec.robust_parsing = True
        self.system = system
        self.vehicle_type = mav.MAV_TYPE_QUADROTOR
        self.attitude_deg = [0.0, 0.0, 0.0]  # roll, pitch, yaw
        self.position = [0.0, 0.0, -5.0]  # north, east, down
        self.velocity = [0.0, 0.0, 0.0]
        self.ground_down_m = 0.0
        self.origin_down_m = 0.0  # of the estimator, whose z is no height above the ground
        self.has_position = True
        self.mode = "pilot"
        self.armed = True
        self.failsafe = False
        self.battery_percent = 80
        self.sticks = (0.0, 0.0)  # roll and pitch, from -1 to 1
        self.gimbal_deg = [0.0, 0.0, 0.0]
        self.gimbal_flags = 4 | 8 | 32  # level in roll and pitch; yaw from the nose
        self.parameters = dict(self.PARAMETERS)
        self.refused = set()  # commands
        self.misses = lambda message: False  # what it does not hear
        self.garbles = lambda packet: packet  # what becomes of what it sends
        self.mute = False
        self.heard = []  # every message from Alight, each with its time in `at_s`
        self.now_s = math.nan
        self.boot_s = math.nan
        self.uptime_s = 1000.0  # at the first step
        self.intervals_s = {mav.MAVLINK_MSG_ID_HEARTBEAT: 1.0}
        self.due_s = {}
        self.setpoint: Any = None
        self.climb_to_down_m = None
        self.output = b""

    def write(self, data):
        self.output += self.garbles(data)

    def of_type(self, name, since_s=-math.inf):
        return [m for m in self.heard if m.get_type() == name and m.at_s > since_s]

    def commands(self, number):
        return [m for m in self.of_type("COMMAND_LONG") if m.command == number]

    def reboot(self):
        self.boot_s = self.now_s
        self.intervals_s = {mav.MAVLINK_MSG_ID_HEARTBEAT: 1.0}

    def switch(self, mode):
        """As the pilot's switch does. False if the autopilot would refuse."""
        self.mode = mode
        return True

    def step(self, now_s, listens=True):
        """True if anything was sent."""
        if math.isnan(self.now_s):
            self.now_s, self.boot_s = now_s, now_s - self.uptime_s
        self.move(now_s - self.now_s)
        self.now_s = now_s
        if listens:
            self.listen()
        for number, interval_s in self.intervals_s.items():
            due_s = self.due_s.get(number, -math.inf)
            if now_s >= due_s - 1e-6:
                self.due_s[number] = max(due_s, now_s - interval_s / 2) + interval_s
                self.report(number)
        output, self.output = self.output, b""
        return bool(output) and not self.mute and self.wire.write(output)

    def listen(self):
        for message in self.codec.parse_buffer(self.wire.read()) or []:
            message.at_s = self.now_s
            self.heard.append(message)
            addressed = getattr(message, "target_system", self.system) in (0, self.system)
            if addressed and not self.misses(message):
                self.obey(message)

    # ---- Flight ----

    @property
    def on_ground(self):
        return self.position[2] >= self.ground_down_m

    @property
    def estimate(self):
        return [*self.position[:2], self.position[2] - self.origin_down_m]

    def has_setpoint(self):
        return self.setpoint and self.now_s - self.setpoint.at_s < self.parameters[self.TIMEOUT]

    def move(self, step_s):
        if self.mode == "guided" and self.climb_to_down_m is not None:
            self.velocity = [0, 0, -1 if self.position[2] > self.climb_to_down_m else 0]
        elif self.mode == "guided" and self.has_setpoint():
            self.velocity = [self.setpoint.vx, self.setpoint.vy, self.setpoint.vz]
            self.attitude_deg[2] += math.degrees(self.setpoint.yaw_rate) * step_s
        elif self.mode != "pilot":
            self.velocity = [0, 0, self.LAND_MPS if self.mode == "land" else 0]
        if not self.armed or (self.on_ground and self.velocity[2] >= 0):
            self.velocity = [0, 0, 0]
        self.position = [p + v * step_s for p, v in zip(self.position, self.velocity, strict=True)]
        self.position[2] = min(self.position[2], self.ground_down_m)
        self.armed &= not (self.mode == "land" and self.on_ground)

    # ---- Messages ----

    def report(self, number):
        """False for one that it does not have."""
        send, time_ms = self.codec, int((self.now_s - self.boot_s) * 1000 + 1e-6)
        if number == mav.MAVLINK_MSG_ID_HEARTBEAT:
            status = mav.MAV_STATE_CRITICAL if self.failsafe else mav.MAV_STATE_ACTIVE
            base_mode = 1 | (128 if self.armed else 0)
            send.heartbeat_send(
                self.vehicle_type, self.KIND, base_mode, self.MODES[self.mode], status
            )
        elif number == mav.MAVLINK_MSG_ID_ATTITUDE:
            angles = [math.radians((angle + 180) % 360 - 180) for angle in self.attitude_deg]
            send.attitude_send(time_ms, *angles, 0, 0, 0)
        elif number == mav.MAVLINK_MSG_ID_LOCAL_POSITION_NED:
            if self.has_position or self.KIND == mav.MAV_AUTOPILOT_PX4:
                send.local_position_ned_send(time_ms, *self.estimate, *self.velocity)
        elif number == mav.MAVLINK_MSG_ID_EXTENDED_SYS_STATE:
            climbing = self.climb_to_down_m is not None and self.velocity[2] < 0
            flying = 4 if self.mode == "land" else 3 if climbing else 2
            send.extended_sys_state_send(0, 1 if self.on_ground else flying)
        elif number == mav.MAVLINK_MSG_ID_SYS_STATUS:
            send.sys_status_send(0, 0, 0, 0, 12000, -1, self.battery_percent, 0, 0, 0, 0, 0, 0)
        elif number == mav.MAVLINK_MSG_ID_AUTOPILOT_VERSION:
            send.autopilot_version_send(0, 0x040701FF, 0, 0, 0, *[[0] * 8] * 3, 0, 0, 0)
        elif number == mav.MAVLINK_MSG_ID_GIMBAL_DEVICE_ATTITUDE_STATUS:
            q = quaternion(*self.gimbal_deg)
            send.gimbal_device_attitude_status_send(0, 0, time_ms, self.gimbal_flags, q, 0, 0, 0, 0)
        else:
            return False
        return True

    def obey(self, message):
        kind = message.get_type()
        if kind == "TIMESYNC" and message.tc1 == 0:
            self.codec.timesync_send(round((self.now_s - self.boot_s) * 1e9) + 1, message.ts1)
        elif kind == "PARAM_REQUEST_READ" and message.param_id in self.parameters:
            value, value_type = self.encode_parameter(self.parameters[message.param_id])
            self.codec.param_value_send(message.param_id.encode(), value, value_type, 900, 65535)
        elif kind == "SET_POSITION_TARGET_LOCAL_NED":
            # Velocity and yaw rate in the local frame are all that this peer flies.
            assert (message.coordinate_frame, message.type_mask) == (1, 0x05C7), message
            self.setpoint, self.climb_to_down_m = message, None
        elif kind == "COMMAND_LONG":
            done = message.command not in self.refused and self.command(message)
            result = mav.MAV_RESULT_ACCEPTED if done else mav.MAV_RESULT_DENIED
            sender = message.get_srcSystem(), message.get_srcComponent()
            self.codec.command_ack_send(message.command, result, 0, 0, *sender)

    def command(self, message):
        if message.command == mav.MAV_CMD_SET_MESSAGE_INTERVAL:
            self.intervals_s[int(message.param1)] = message.param2 / 1e6
        elif message.command == mav.MAV_CMD_REQUEST_MESSAGE:
            return self.report(int(message.param1))
        elif message.command == mav.MAV_CMD_COMPONENT_ARM_DISARM:
            self.armed = message.param1 == 1
        elif message.command == mav.MAV_CMD_DO_SET_MODE:
            named = [name for name, mode in self.MODES.items() if mode == self.mode_in(message)]
            return bool(message.param1 == 1 and named and self.switch(named[0]))
        elif message.command == mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW:
            self.gimbal_deg = [0, message.param1, message.param2]
        else:
            return False
        return True

    def mode_in(self, message):
        raise NotImplementedError

    def encode_parameter(self, value):
        raise NotImplementedError


class ArduPilot(Autopilot):
    KIND = mav.MAV_AUTOPILOT_ARDUPILOTMEGA
    MODES = {"pilot": 5, "guided": 4, "hold": 17, "land": 9, "return": 6}  # noqa: RUF012
    TIMEOUT = "GUID_TIMEOUT"
    PARAMETERS = {  # noqa: RUF012
        **{"PLND_ENABLED": 0, "PLND_TYPE": 0, "PLND_LAG": 0.02, "PLND_YAW_ALIGN": 0.0},
        **{"PLND_CAM_POS_X": 0.0, "PLND_CAM_POS_Y": 0.0, "PLND_CAM_POS_Z": 0.0},
        **{"PLND_STRICT": 1, "PLND_ALT_MIN": 0.75, "GUID_TIMEOUT": 3.0, "GUID_OPTIONS": 0},
        **{"EK3_SRC1_POSXY": 3, "EK3_SRC1_VELXY": 3, "FLOW_TYPE": 0},
        **{"RNGFND1_TYPE": 0, "RNGFND2_TYPE": 0, "RNGFND1_ORIENT": 25},
        **{"MNT1_TYPE": 0, "MNT1_PITCH_MIN": -90},
        **{"RCMAP_ROLL": 1, "RCMAP_PITCH": 2, "RC1_TRIM": 1500, "RC2_TRIM": 1500},
    }

    def switch(self, mode):
        self.mode = mode
        return self.report(mav.MAVLINK_MSG_ID_HEARTBEAT)

    def report(self, number):
        if number != mav.MAVLINK_MSG_ID_RC_CHANNELS:
            return super().report(number)
        pulses_us = [1000] * 18
        for axis, travel in zip(("ROLL", "PITCH"), self.sticks, strict=True):
            channel = int(self.parameters[f"RCMAP_{axis}"])
            pulses_us[channel - 1] = round(self.parameters[f"RC{channel}_TRIM"] + 500 * travel)
        self.codec.rc_channels_send(0, 16, *pulses_us, 255)
        return True

    def command(self, message):
        if message.command != mav.MAV_CMD_NAV_TAKEOFF:
            return super().command(message)
        if not (self.armed and self.on_ground and self.mode == "guided"):
            return False
        self.climb_to_down_m = self.ground_down_m - message.param7
        return True

    def mode_in(self, message):
        return message.param2

    def encode_parameter(self, value):
        is_whole = isinstance(value, int)
        return value, mav.MAV_PARAM_TYPE_INT32 if is_whole else mav.MAV_PARAM_TYPE_REAL32


class Px4(Autopilot):
    KIND = mav.MAV_AUTOPILOT_PX4
    MODES = {  # noqa: RUF012
        "pilot": 0x00030000,
        "guided": 0x00060000,
        "hold": 0x03040000,
        "land": 0x06040000,
        "return": 0x05040000,
    }
    TIMEOUT = "COM_OF_LOSS_T"
    PARAMETERS = {  # noqa: RUF012
        **{"RTL_PLD_MD": 0, "PLD_FAPPR_ALT": 0.1, "PLD_BTOUT": 5.0, "MAV_FWDEXTSP": 1},
        **{"COM_OF_LOSS_T": 1.0, "COM_OBL_RC_ACT": 0, "MAN_OVERRIDE_SPD": 1.0},
        **{"MAV_0_CONFIG": 101, "MAV_0_FORWARD": 1, "MAV_1_CONFIG": 102, "MAV_1_FORWARD": 0},
        **{"SYS_HAS_NUM_OF": 0, "EKF2_EV_CTRL": 0, "EKF2_OF_CTRL": 1, "EKF2_RNG_CTRL": 1},
        "MNT_MODE_IN": -1,
    }
    estimator_resets = 0
    gimbal_holder = None
    awaits_setpoints = False  # in Hold, while OFFBOARD is still the mode that the pilot chose

    def switch(self, mode):
        if mode == "guided" and not self.has_setpoint():
            return False
        if self.awaits_setpoints:
            self.failsafe = self.awaits_setpoints = False
        return super().switch(mode)

    def move(self, step_s):
        if self.mode == "guided" and self.armed and not self.has_setpoint():
            self.mode, self.failsafe, self.awaits_setpoints = "hold", True, True
        elif self.awaits_setpoints:
            self.switch("guided")
        super().move(step_s)

    def report(self, number):
        if number == mav.MAVLINK_MSG_ID_MANUAL_CONTROL:
            roll, pitch = (round(1000 * travel) for travel in self.sticks)
            self.codec.manual_control_send(self.system, pitch, roll, 0, 0, 0)
        elif number == mav.MAVLINK_MSG_ID_ESTIMATOR_STATUS:
            self.codec.estimator_status_send(0, 0x3F if self.has_position else 0x25, *[0] * 8)
        elif number == mav.MAVLINK_MSG_ID_ODOMETRY:
            state = [*self.estimate, [1, 0, 0, 0], *self.velocity, 0, 0, 0]
            self.codec.odometry_send(0, 1, 1, *state, [0] * 21, [0] * 21, self.estimator_resets)
        else:
            return super().report(number)
        return True

    def command(self, message):
        sender = message.get_srcSystem(), message.get_srcComponent()
        if message.command == mav.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE:
            self.gimbal_holder = message.param1, message.param2
            return True
        if message.command == mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW:
            return sender == self.gimbal_holder and super().command(message)
        if message.command == mav.MAV_CMD_SET_MESSAGE_INTERVAL and message.param1 == 0:
            return False
        return super().command(message)

    def mode_in(self, message):
        return int(message.param2) << 16 | int(message.param3) << 24

    def encode_parameter(self, value):
        if isinstance(value, float):
            return value, mav.MAV_PARAM_TYPE_REAL32
        return struct.unpack("<f", struct.pack("<i", value))[0], mav.MAV_PARAM_TYPE_INT32


def quaternion(roll_deg, pitch_deg, yaw_deg):
    halves = [math.radians(angle) / 2 for angle in (roll_deg, pitch_deg, yaw_deg)]
    (cr, cp, cy), (sr, sp, sy) = map(math.cos, halves), map(math.sin, halves)
    return [
        cr * cp * cy + sr * sp * sy,
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
    ]
