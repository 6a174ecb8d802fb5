"""The two autopilots' own simulators, each with a pilot: a radio, a ground station and the truth.

Three MAVLink ports are used, all on loopback: the pilot's, Alight's and the simulated camera's.
"""

import math
import os
import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from pymavlink.dialects.v20 import ardupilotmega as mavlink

PILOT_PORT, LINK_PORT, TRUTH_PORT = 14550, 14540, 19410
LAT_DEG, LON_DEG, ALTITUDE_M = 47.4, 8.5, 400
NORTH_M_PER_DEG, EAST_M_PER_DEG = 111178.6, 75486.5  # of WGS 84, there
WIND_MPS, WIND_FROM_DEG = 3, 70
REPORT_S = 0.05
VELOCITY_AND_YAW_RATE = 0x05C7  # a setpoint's mask
SILENCE_S = 60  # of the wall


class Failure(Exception):
    pass


@dataclass
class Truth:
    """From where the vehicle stood at first."""

    time_s: float
    north_m: float
    east_m: float
    height_m: float
    down_mps: float
    yaw_deg: float


class Simulator:
    """All times are the simulator's, in seconds since it started."""

    MODES: dict[str, int]  # as in a heartbeat
    ADVISED_LANDING: str

    def __init__(self, binary, folder, heading_deg, parameters, speed):
        assert [name for _, name in socket.if_nameindex()] == ["lo"]
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", PILOT_PORT))
        self.socket.settimeout(1)
        self.mav = mavlink.MAVLink(self, srcSystem=255, srcComponent=190)
        self.mav.robust_parsing = True
        self.peer = None
        self.speed, self.time_s = speed, 0.0
        self.origin = None
        self.truths: list[Truth] = []
        self.texts: list[tuple[float, str]] = []
        self.modes: list[str] = []  # each that it was in, in turn
        self.last = {}
        self.roll = self.pitch = 0.0  # the sticks, from -1 to 1
        self.throttle = -1.0
        self.sends_setpoints = False  # of zero, if the autopilot needs them for its guided mode
        command, environment = self.command_line(binary, folder, heading_deg, parameters)
        with (folder / "autopilot.txt").open("w") as log:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def command_line(self, binary, folder, heading_deg, parameters):
        raise NotImplementedError

    def send_sticks(self):
        raise NotImplementedError

    def switch(self, mode):
        raise NotImplementedError

    def close(self):
        self.process.kill()
        self.process.wait()
        self.socket.close()

    def write(self, packet):
        if self.peer:
            self.socket.sendto(packet, self.peer)

    @property
    def truth(self):
        return self.truths[-1]

    @property
    def armed(self):
        return bool(self.last["HEARTBEAT"].base_mode & mavlink.MAV_MODE_FLAG_SAFETY_ARMED)

    def hear_truth(self, lat_e7, lon_e7, altitude_m, down_mps, yaw_rad):
        place = (lat_e7 * 1e-7 * NORTH_M_PER_DEG, lon_e7 * 1e-7 * EAST_M_PER_DEG, altitude_m)
        self.origin = self.origin or place
        north_m, east_m, height_m = (a - b for a, b in zip(place, self.origin, strict=True))
        yaw_deg = math.degrees(yaw_rad)
        self.truths.append(Truth(self.time_s, north_m, east_m, height_m, down_mps, yaw_deg))
        self.send_sticks()

    def hear(self, message):
        kind = message.get_type()
        if kind == "STATUSTEXT":
            self.texts.append((self.time_s, message.text))
        if message.get_srcComponent() != mavlink.MAV_COMP_ID_AUTOPILOT1:
            return
        self.last[kind] = message
        if kind == "HEARTBEAT":
            names = {number: name for name, number in self.MODES.items()}
            mode = names.get(message.custom_mode, f"mode {message.custom_mode:#x}")
            self.modes += [mode] if self.modes[-1:] != [mode] else []
            self.mav.heartbeat_send(mavlink.MAV_TYPE_GCS, mavlink.MAV_AUTOPILOT_INVALID, 0, 0, 0)

    def step(self):
        for _ in range(SILENCE_S):
            if self.process.poll() is not None:
                raise Failure("the simulator has ended")
            try:
                data, self.peer = self.socket.recvfrom(65536)
            except TimeoutError:
                continue
            for message in self.mav.parse_buffer(data) or []:
                self.hear(message)
            return
        raise Failure("the simulator is silent")

    def wait(self, what, condition, within_s):
        end_s, wall_end_s = self.time_s + within_s, time.monotonic() + SILENCE_S + 20 * within_s
        while not condition():
            if self.time_s > end_s or time.monotonic() > wall_end_s:
                raise Failure(f"waited {within_s} s for {what}")
            self.step()

    def sleep(self, seconds):
        end_s = self.time_s + seconds
        self.wait("time to pass", lambda: self.time_s >= end_s, seconds + 1)

    def command(self, number, *values):
        self.mav.command_long_send(1, 1, number, 0, *values, *[0] * (7 - len(values)))

    def insist(self, what, ask, condition, within_s):
        """Asks again at each heartbeat."""
        asked_after = None

        def answered():
            nonlocal asked_after
            if not condition() and self.last.get("HEARTBEAT") is not asked_after:
                asked_after = self.last["HEARTBEAT"]
                ask()
            return condition()

        self.wait(what, answered, within_s)

    def stream(self, intervals_s, condition):
        def ask():
            for number, interval_s in intervals_s.items():
                self.command(mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, number, interval_s * 1e6)

        self.insist("telemetry", ask, condition, 30)

    def enter(self, mode):
        """By the ground station."""
        self.insist(mode, lambda: self.switch(mode), lambda: mode in self.modes[-1:], 10)

    def offer(self):
        """Leaves whatever mode it is in, and enters the guided one without Alight's help."""
        self.switch("pilot")  # a failsafe may show this mode, which nobody has chosen
        self.enter("pilot")
        self.sends_setpoints = True
        self.sleep(2)  # for Alight to hear of it
        self.enter("guided")

    def climb(self, height_m):
        """Arms, and takes off by the throttle stick."""
        arm = mavlink.MAV_CMD_COMPONENT_ARM_DISARM
        self.insist("arming", lambda: self.command(arm, 1), lambda: self.armed, 20)

        def hovers():
            left_m = height_m - self.truth.height_m
            self.throttle = min(0.3 + 0.2 * left_m, 1) if left_m > 0.4 else 0
            return self.throttle == 0 and abs(self.truth.down_mps) < 0.15

        self.wait("the climb", hovers, 60)

    def go_to(self, north_m, east_m):
        """By the ground station, at this height."""
        lat_e7 = round(1e7 * (LAT_DEG + north_m / NORTH_M_PER_DEG))
        lon_e7 = round(1e7 * (LON_DEG + east_m / EAST_M_PER_DEG))
        head = (1, 1, mavlink.MAV_FRAME_GLOBAL, mavlink.MAV_CMD_DO_REPOSITION, 0, 0)
        change_mode, yaw_rad = 1, math.radians(self.truth.yaw_deg)
        place = (lat_e7, lon_e7, ALTITUDE_M + self.truth.height_m)
        self.mav.command_int_send(*head, -1, change_mode, 0, yaw_rad, *place)
        self.wait(
            "the way there",
            lambda: math.hypot(self.truth.north_m - north_m, self.truth.east_m - east_m) < 0.5,
            30,
        )
        self.sleep(2)


class ArduCopter(Simulator):
    MODES = {"pilot": 5, "guided": 4, "land": 9, "return": 6}  # noqa: RUF012
    ADVISED_LANDING = "land"
    # A calibrated quadcopter, whose mode switch has Loiter and Guided at its ends.
    AIRFRAME = (
        {"FRAME_CLASS": 1, "FRAME_TYPE": 0, "MOT_THST_HOVER": 0.39, "BATT_MONITOR": 4}
        | {"ATC_RAT_YAW_P": 0.3, "ATC_RAT_YAW_I": 0.02, "BATT_CAPACITY": 6000}
        | {f"INS_ACC{n}OFFS_{axis}": 0.001 for n in ("", 2) for axis in "XYZ"}
        | {f"INS_ACC{n}SCAL_{axis}": 1.001 for n in ("", 2) for axis in "XYZ"}
        | {
            f"COMPASS_OFS{n}_{axis}": offset
            for n in ("", 2, 3)
            for axis, offset in zip("XYZ", (5, 13, -18), strict=True)
        }
        | {f"RC{n}_{end}": pwm for n in range(1, 6) for end, pwm in (("MIN", 1e3), ("MAX", 2e3))}
        | {f"FLTMODE{n}": 5 for n in range(1, 6)}
        | {"FLTMODE6": 4, "SERIAL1_BAUD": 921, "SERIAL2_BAUD": 921, "LOG_BACKEND_TYPE": 0}
        | {"WP_YAW_BEHAVIOR": 0}
        | {"SIM_WIND_SPD": WIND_MPS, "SIM_WIND_DIR": WIND_FROM_DEG, "SIM_WIND_T": 1}
    )
    # What docs/ardupilot.md asks for.
    SET_UP = {"PLND_ENABLED": 1, "PLND_TYPE": 1, "PLND_LAG": 0.02, "GUID_TIMEOUT": 1}  # noqa: RUF012
    TIME_OUT = "GUID_TIMEOUT"
    IN_HAND = {"SIM_GND_BEHAV": 0, "SIM_WIND_SPD": 0, "SIM_TWIST_TIME": 1e6}  # noqa: RUF012
    switch_pwm = 1000

    def command_line(self, binary, folder, heading_deg, parameters):
        defaults = folder / "defaults.parm"
        defaults.write_text("".join(f"{k} {v}\n" for k, v in (self.AIRFRAME | parameters).items()))
        ports = enumerate((PILOT_PORT, LINK_PORT, TRUTH_PORT))
        return [
            binary,
            "--model=quad",
            "--wipe",
            "--speedup=20",
            f"--defaults={defaults}",
            f"--home={LAT_DEG},{LON_DEG},{ALTITUDE_M},{heading_deg}",
            *(f"--serial{number}=udpclient:127.0.0.1:{port}" for number, port in ports),
        ], {}

    def hear(self, message):
        super().hear(message)
        if message.get_type() == "SYSTEM_TIME":
            self.time_s = message.time_boot_ms / 1000
        if message.get_type() == "SIM_STATE":
            self.hear_truth(message.lat_int, message.lon_int, message.alt, message.vd, message.yaw)

    def send_sticks(self):
        pwm = [round(1500 + 500 * stick) for stick in (self.roll, self.pitch, self.throttle, 0)]
        self.mav.rc_channels_override_send(1, 1, *pwm, self.switch_pwm, 0, 0, 0)

    def switch(self, mode):
        if mode in ("pilot", "guided"):
            self.switch_pwm = 2000 if mode == "guided" else 1000
        else:
            self.command(mavlink.MAV_CMD_DO_SET_MODE, 1, self.MODES[mode])

    def set(self, name, value):
        self.mav.param_set_send(1, 1, name.encode(), value, mavlink.MAV_PARAM_TYPE_REAL32)

    def turn_by_hand(self, roll_rad, pitch_rad, yaw_rad):
        """Pulls it toward this attitude for a moment. It needs the parameters IN_HAND."""
        state = self.last["SIM_STATE"]
        lacking = (roll_rad - state.roll, pitch_rad - state.pitch, yaw_rad - state.yaw)
        spin = (state.xgyro, state.ygyro, state.zgyro)
        for axis, lacking_rad, spin_radps in zip("XYZ", lacking, spin, strict=True):
            self.set(f"SIM_TWIST_{axis}", 12 * lacking_rad - 4 * spin_radps)
        self.sleep(REPORT_S)

    def boot(self):
        """Fast until it could be armed."""
        self.stream(
            {
                mavlink.MAVLINK_MSG_ID_SYSTEM_TIME: REPORT_S,
                mavlink.MAVLINK_MSG_ID_SIM_STATE: REPORT_S,
                mavlink.MAVLINK_MSG_ID_SYS_STATUS: 1,
            },
            lambda: self.truths and self.time_s and "SYS_STATUS" in self.last,
        )
        self.enter("pilot")
        ready = mavlink.MAV_SYS_STATUS_PREARM_CHECK
        self.wait(
            "its checks before arming",
            lambda: self.last["SYS_STATUS"].onboard_control_sensors_health & ready,
            120,
        )
        self.last.pop("PARAM_VALUE", None)
        self.insist(
            "the speed",
            lambda: self.set("SIM_SPEEDUP", self.speed),
            lambda: getattr(self.last.get("PARAM_VALUE"), "param_id", "") == "SIM_SPEEDUP",
            60,
        )


class Px4(Simulator):
    MODES = {  # noqa: RUF012
        "pilot": 3 << 16,
        "guided": 6 << 16,
        "hold": 4 << 16 | 3 << 24,
        "return": 4 << 16 | 5 << 24,
        "land": 4 << 16 | 6 << 24,
        "precision land": 4 << 16 | 9 << 24,
    }
    ADVISED_LANDING = "precision land"
    AIRFRAME = {  # noqa: RUF012
        "SIH_WIND_N": -WIND_MPS * math.cos(math.radians(WIND_FROM_DEG)),
        "SIH_WIND_E": -WIND_MPS * math.sin(math.radians(WIND_FROM_DEG)),
        "SIH_KDV": 0.3,  # its usual drag leans the vehicle by 19 degrees in this wind
        "SIM_BAT_DRAIN": 900,
    }
    # What docs/px4.md asks for.
    SET_UP = {  # noqa: RUF012
        "RTL_PLD_MD": 1,
        "PLD_FAPPR_ALT": 0.5,
        "PLD_BTOUT": 2,
        "COM_OF_LOSS_T": 1,
        "COM_OBL_RC_ACT": 5,
        "MAV_1_FORWARD": 1,
    }
    TIME_OUT = "COM_OF_LOSS_T"

    def command_line(self, binary, folder, heading_deg, parameters):
        """PX4 uses the three ports unasked. Its start-up files lie beside its bin folder."""
        environment = {
            "PX4_SIM_MODEL": "sihsim_quadx",
            "PX4_SIM_SPEED_FACTOR": self.speed,
            "PX4_HOME_LAT": LAT_DEG,
            "PX4_HOME_LON": LON_DEG,
            "PX4_HOME_ALT": ALTITUDE_M,
            "PX4_HOME_YAW": math.remainder(math.radians(heading_deg), math.tau),
        }
        # The start-up script scales these time-outs by the speed, as if Alight kept the wall's.
        unscaled = {"COM_OF_LOSS_T": 1, "COM_RC_LOSS_T": 1, "COM_DL_LOSS_T": 10}
        for name, value in (unscaled | self.AIRFRAME | parameters).items():
            environment[f"PX4_PARAM_{name}"] = value
        command = [binary, "-d", "-w", folder, Path(binary).parents[1] / "etc"]
        return command, {name: str(value) for name, value in environment.items()}

    def hear(self, message):
        super().hear(message)
        if message.get_type() == "HIL_STATE_QUATERNION" and message.lat:
            self.time_s = message.time_usec / 1e6
            w, x, y, z = message.attitude_quaternion
            yaw_rad = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
            self.hear_truth(message.lat, message.lon, message.alt / 1e3, message.vz / 100, yaw_rad)

    def send_sticks(self):
        sticks = (1000 * self.pitch, 1000 * self.roll, 500 + 500 * self.throttle, 0)
        self.mav.manual_control_send(1, *map(round, sticks), 0)
        if self.sends_setpoints:
            head = (0, 1, 1, mavlink.MAV_FRAME_LOCAL_NED, VELOCITY_AND_YAW_RATE)
            self.mav.set_position_target_local_ned_send(*head, *[0] * 11)

    def switch(self, mode):
        number = self.MODES[mode]
        self.command(mavlink.MAV_CMD_DO_SET_MODE, 1, number >> 16 & 0xFF, number >> 24)

    def boot(self):
        busy = (30, 31, 32, 33, 36, 65, 83, 85)  # streams at 20 Hz or more, which nobody reads
        self.stream(
            dict.fromkeys(busy, 1) | {mavlink.MAVLINK_MSG_ID_HIL_STATE_QUATERNION: REPORT_S},
            lambda: self.truths,
        )
        self.wait("a position", lambda: "HOME_POSITION" in self.last, 60)
        self.enter("pilot")
