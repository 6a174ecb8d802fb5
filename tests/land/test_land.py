"""The real program over loopback, between pymavlink's autopilot and an RTSP camera.
Usage: test_land.py ALIGHT RIGGED_LAND CASE. Each case waits for what it expects, and times nothing.
"""

import contextlib
import json
import math
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import scenery
import wires
from autopilot import ArduPilot, Px4
from pymavlink import mavutil
from pymavlink.dialects.v20 import common as mav

ALIGHT, RIGGED_LAND, CASE = sys.argv[1:]
SETPOINT = "SET_POSITION_TARGET_LOCAL_NED"
PATIENCE_S = 120
STEP_S = 0.008
KNOWN_PAD = "--pad-size", str(scenery.PAD_M)
PATIENT = "--max-hold", "3600", "--max-flight", "3600"
# The rigged model needs the whole pad in view.
LOW_LANDING = "--person-distance", "0.6", "--radius", "0.5", "--commit-height", "1"


class Flight(contextlib.AbstractContextManager):
    def __init__(self, kind, *options, program=ALIGHT, **launch):
        self.vehicle = kind(wires.Udp())
        self.vehicle.position = [0.5, -0.7, -3.5]
        self.vehicle.attitude_deg = [0, 0, 60]
        self.vehicle.parameters[kind.TIMEOUT] = PATIENCE_S  # a busy machine is no lost link
        self.camera = scenery.Camera()
        self.sway = lambda time_s: None
        words = ["land", "--link", self.vehicle.wire.url, "--video", self.camera.url, "--json"]
        words += ["--threads", "1", "--max-frame-age", "2", "--fov", str(scenery.FOV_DEG)]
        with Path("out").open("w") as out, Path("err").open("w") as err:
            launch = {"stdout": out, "stderr": err, **launch}
            self.process = subprocess.Popen([program, *words, *options], **launch)

    def __exit__(self, failure, *_):
        self.process.kill()
        self.process.wait()
        self.camera.close()
        self.vehicle.wire.close()
        if failure:
            print(Path("out").read_text(), Path("err").read_text())

    def events(self, kind):
        lines = map(json.loads, Path("out").read_text().split("\n")[:-1])
        return [event for event in lines if event["event"] == kind]

    def says(self, **wanted):
        return any(wanted.items() <= event.items() for event in self.events("state")[-1:])

    def step(self, now_s, listens):
        self.sway(now_s)
        # Telemetry that repeats to the bit under a still picture is a stalled link.
        self.vehicle.attitude_deg[2] += 1e-4
        self.vehicle.step(now_s, listens)
        self.camera.step(now_s, self.vehicle.position, self.vehicle.attitude_deg)

    def until(self, condition):
        deadline_s = time.monotonic() + PATIENCE_S
        while True:
            ended = self.process.poll() is not None
            for _ in range(8):
                now_s = time.monotonic()
                # A busy machine delays what they send, and does not thin it out.
                while self.vehicle.now_s + 2 * STEP_S < now_s:
                    self.step(self.vehicle.now_s + STEP_S, listens=False)
                self.step(now_s, listens=True)
                time.sleep(STEP_S)
            if condition():
                return
            assert not ended, f"it ended with {self.process.returncode}"
            assert now_s < deadline_s

    def hear(self, name, count):
        """The next ones."""
        before = len(self.vehicle.of_type(name))
        self.until(lambda: len(self.vehicle.of_type(name)) >= before + count)
        return self.vehicle.of_type(name)[before:]

    def offer(self):
        self.until(lambda: self.vehicle.of_type("TIMESYNC"))
        self.until(lambda: self.vehicle.switch("guided"))

    def end(self, how=None):
        if how:
            self.process.send_signal(how)
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def texts(self):
        return "".join(message.text for message in self.vehicle.of_type("STATUSTEXT"))


def alight(*words):
    done = subprocess.run([ALIGHT, *words, "--json"], capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def replay(folder="alight-flights"):
    (log,) = Path(folder).glob("*.jsonl")
    *events, result = alight("land", "--replay", str(log))
    assert result["differing_steps"] == 0 and result["missing_fields"] == 0
    return [event for event in events if event["event"] == "state"], result


def advice():
    """By default it takes no control, even in GUIDED; and a kill leaves both logs."""
    with Flight(ArduPilot, *KNOWN_PAD, "--range") as flight:
        vehicle = flight.vehicle
        vehicle.attitude_deg = [4, -6, 60]
        vehicle.origin_down_m = 3  # so the autopilot's own height would give 6.5 m
        flight.offer()
        target = flight.hear("LANDING_TARGET", 20)[-1]
        truth = scenery.rotation(*vehicle.attitude_deg).T @ -np.array(vehicle.position)
        assert target.frame == mav.MAV_FRAME_BODY_FRD
        bearing = np.array((target.x, target.y)) / target.z
        assert math.dist(bearing, truth[:2] / truth[2]) < 0.02, (str(target), truth)
        range_cm = flight.hear("DISTANCE_SENSOR", 1)[-1].current_distance
        assert abs(range_cm / 353 - 1) < 0.2  # a height from a pad has a deviation of a tenth
        assert abs(target.z / truth[2] - 1) < 0.2
        assert not vehicle.of_type(SETPOINT) and not vehicle.commands(mav.MAV_CMD_DO_SET_MODE)
        assert flight.events("start")[0]["mode"] == "advise"
        assert "Advising only" in Path("err").read_text()

        (tlog,) = Path("alight-flights").glob("*.tlog")
        last = bytes(flight.hear("LANDING_TARGET", 1)[-1].get_msgbuf())
        flight.until(lambda: last in tlog.read_bytes())
        assert flight.end(signal.SIGKILL) == -signal.SIGKILL
    states, result = replay()
    assert result["cut_short"] and states[0] == flight.events("state")[0]
    logged = list(iter(mavutil.mavlink_connection(str(tlog)).recv_msg, None))
    kinds = {message.get_type() for message in logged[:-1]}
    assert {"HEARTBEAT", "ATTITUDE", "LANDING_TARGET"} <= kinds and "BAD_DATA" not in kinds
    assert abs(logged[0]._timestamp - time.time()) < 1000
    assert not any(b"hunter2" in path.read_bytes() for path in Path().rglob("*") if path.is_file())


def landing():
    """From the pilot's switch to the end of the program, and its replay."""
    options = ["--guide", *KNOWN_PAD, *LOW_LANDING]
    with Flight(Px4, *options, "--out", "logs", program=RIGGED_LAND) as flight:
        flight.vehicle.position = [0.2, -0.3, -2.5]
        flight.offer()
        assert flight.end() == 0
        assert flight.vehicle.mode == "land" and not flight.vehicle.armed
        assert math.hypot(*flight.vehicle.position) < 0.1, flight.vehicle.position
        (summary,) = flight.events("summary")
    states, result = replay("logs")
    assert summary["state"] == "landed" and states == flight.events("state")
    assert result["steps"] == summary["steps"] and not result["cut_short"]
    assert summary["clock_matched"] and summary["round_trip_s"] > 0
    assert summary["strangers_packets"] == summary["garbage_bytes"] == 0


def person():
    """Someone on the pad withdraws the advice, and stops a descent."""
    with Flight(ArduPilot, *KNOWN_PAD, program=RIGGED_LAND) as flight:
        flight.hear("LANDING_TARGET", 10)
        Path("person").touch()
        flight.until(lambda: "person" in flight.texts())
        told_s = flight.vehicle.now_s
        flight.hear("HEARTBEAT", 3)
        assert not flight.vehicle.of_type("LANDING_TARGET", told_s)
    Path("person").unlink()

    options = ["--guide", *KNOWN_PAD, *LOW_LANDING, *PATIENT, "--max-sink", "0.3"]
    with Flight(ArduPilot, *options, program=RIGGED_LAND) as flight:
        vehicle = flight.vehicle
        vehicle.position = [0.2, -0.3, -2.5]
        flight.offer()
        flight.until(lambda: flight.says(state="descend") and vehicle.velocity[2] > 0.2)
        Path("person").touch()
        flight.until(lambda: flight.says(state="hold", reason="person"))
        held_down_m = vehicle.position[2]
        flight.hear(SETPOINT, 60)
        assert vehicle.position[2] < held_down_m + 0.1 and vehicle.velocity[2] <= 0.02
        assert vehicle.mode == "guided" and "person" in flight.texts()


def blindness():
    """A frozen camera, a lost one and a hung model each give a hold, and the link goes on."""
    with Flight(ArduPilot, "--guide", *PATIENT, program=RIGGED_LAND) as flight:

        def sees():
            return flight.says(command="velocity") and not flight.says(reason="no_pictures")

        def holds():
            flight.until(lambda: flight.says(state="hold", reason="no_pictures"))
            flight.hear("HEARTBEAT", 1)
            assert flight.hear(SETPOINT, 3)[-1].vz <= 0.02

        def drift(time_s):
            flight.vehicle.position = [0.5 * math.sin(time_s), 0.5 * math.cos(time_s), -3.5]

        flight.sway = drift
        flight.offer()
        for fault in ("frozen", "unplugged"):
            flight.until(sees)
            setattr(flight.camera, fault, True)
            holds()
            setattr(flight.camera, fault, False)
        flight.until(sees)
        Path("hang").touch()
        holds()
        assert "camera lost" in flight.texts()
        faults = [event["text"] for event in flight.events("camera")]
        assert "rtsp://127.0.0.1" in faults[0] and faults[-1] == "works again"
        assert "hunter2" not in Path("out").read_text()
        flight.process.terminate()
        flight.until(lambda: flight.events("summary") or "TAKE OVER" in flight.texts())
        assert flight.end() == 1 and "hangs" in Path("err").read_text()
    assert not replay()[1]["cut_short"]


def early_faults():
    """The pilot hears once of each fault that came before the autopilot did."""
    Path("file").touch()
    with Flight(ArduPilot, "--out", "file/logs", program=RIGGED_LAND) as flight:
        flight.vehicle.mute = flight.camera.unplugged = True
        flight.until(lambda: flight.events("log") and flight.events("camera"))
        flight.vehicle.mute = False
        flight.until(lambda: flight.vehicle.of_type("TIMESYNC"))
        flight.hear("HEARTBEAT", 2)
        assert flight.texts().count("not logged") == flight.texts().count("camera lost") == 1


def stop():
    for kind, how, mode in ((ArduPilot, signal.SIGTERM, "guided"), (Px4, signal.SIGINT, "hold")):
        with Flight(kind, "--guide", program=RIGGED_LAND) as flight:
            vehicle = flight.vehicle
            flight.offer()
            flight.until(lambda vehicle=vehicle: math.hypot(*vehicle.velocity) > 0.1)
            assert flight.end(how) == 0
            assert (vehicle.mode, vehicle.velocity, vehicle.armed) == (mode, [0, 0, 0], True)
            assert "TAKE OVER" in flight.texts() and flight.events("summary")
    assert len(list(Path("alight-flights").iterdir())) == 4


def take_off():
    """Only with its flag, and under --await-switch only on the pilot's switch."""
    cases = ((), "on_ground"), (("--take-off", "--await-switch"), "not_offered")
    for options, reason in cases:
        with Flight(ArduPilot, "--guide", *options, program=RIGGED_LAND) as flight:
            vehicle = flight.vehicle
            vehicle.position, vehicle.armed, vehicle.mode = [3, 0, 0], False, "guided"
            flight.until(lambda flight=flight, reason=reason: flight.says(reason=reason))
            flight.hear("HEARTBEAT", 2)
            assert not vehicle.commands(mav.MAV_CMD_COMPONENT_ARM_DISARM)
            if options:
                assert "ARMS" in flight.events("start")[0]["text"]
                vehicle.switch("pilot")
                flight.offer()
                flight.until(lambda vehicle=vehicle: vehicle.position[2] < -0.3)


def full_disk():
    """Nor does an output that nobody reads stop it."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writer, b"\n" * 4096)
    os.set_blocking(writer, True)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12000, 12000))

    with Flight(
        ArduPilot, *KNOWN_PAD, program=RIGGED_LAND, stdout=writer, preexec_fn=limit
    ) as flight:
        os.close(writer)
        flight.until(lambda: flight.vehicle.of_type("TIMESYNC"))
        flight.hear("LANDING_TARGET", 10)
        flight.until(lambda: "not logged" in flight.texts())
        flight.hear("LANDING_TARGET", 10)
        flight.process.terminate()
        with os.fdopen(reader) as output:
            assert "cannot be written" in output.read()
        assert flight.end() == 1
    assert replay()[1]["cut_short"]


def endurance():
    """Advice for ALIGHT_MINUTES, with the pad coming and going. This one is timed."""
    minutes = int(os.environ.get("ALIGHT_MINUTES", "0"))
    if minutes < 10:
        print("Skipped: set ALIGHT_MINUTES to 10 or more.")
        sys.exit(77)
    with Flight(ArduPilot, *KNOWN_PAD, "--range") as flight:
        vehicle, beats_s, own_kib = flight.vehicle, [], []

        def wander(time_s):
            north_m, east_m = 4 * math.sin(0.21 * time_s), 3 * math.sin(0.13 * time_s)
            vehicle.position = [north_m, east_m, -5 - 3 * math.sin(0.05 * time_s)]
            vehicle.attitude_deg = [4 * math.sin(time_s), 3 * math.cos(time_s), 5 * time_s]

        flight.sway = wander
        flight.offer()
        advised = 0
        for _ in range(minutes):
            end_s = vehicle.now_s + 60
            flight.until(lambda end_s=end_s: vehicle.now_s >= end_s)
            beats_s += [beat.at_s for beat in vehicle.of_type("HEARTBEAT")]
            advised += bool(vehicle.of_type("LANDING_TARGET"))
            vehicle.heard.clear()
            # The kernel may drop idle pages of files, which would hide a leak.
            status = Path(f"/proc/{flight.process.pid}/status").read_text()
            own_kib.append(sum(map(int, re.findall(r"(?:RssAnon|VmSwap):\s+(\d+)", status))))
        assert flight.end(signal.SIGTERM) == 0
    gap_s, growth_kib = np.diff(beats_s).max(), max(own_kib[5:]) - own_kib[4]
    log_mb = sum(path.stat().st_size for path in Path("alight-flights").iterdir()) / 1e6
    print(f"{len(beats_s)} heartbeats, at most {gap_s:.2f} s apart; advice in {advised} minutes")
    print(f"{log_mb:.0f} MB of logs; KiB of its own at each minute: {own_kib}")
    assert gap_s < 1.5 and growth_kib < 1024 and advised > 0.8 * minutes


def rocked_check(*options, mount_deg):
    """Held at arm's length, so that each tilt also moves the camera."""
    with Flight(ArduPilot, "--check", "--check-time", "110", *options) as flight:
        vehicle = flight.vehicle
        vehicle.armed = False
        vehicle.parameters.update(PLND_TYPE=1, PLND_ENABLED=int(not any(mount_deg)))
        flight.camera.mount_deg, flight.camera.latency_s = mount_deg, 0.25

        def rock(time_s):
            vehicle.attitude_deg = [18 * math.sin(rate * time_s) for rate in (3.1, 2.3, 3.9)]
            arm = scenery.rotation(*vehicle.attitude_deg) @ (0.3, 0, 0.2)
            vehicle.position = list(arm + np.array((2, 2, -2)))

        flight.sway = rock
        status = flight.end()
    (result,) = flight.events("check")
    print(result)
    assert status == (0 if result["passed"] else 1)
    sent = {message.get_type() for message in vehicle.heard}
    assert sent <= {"HEARTBEAT", "TIMESYNC", "PARAM_REQUEST_READ", "COMMAND_LONG"}
    commands = {message.command for message in vehicle.of_type("COMMAND_LONG")}
    assert commands <= {mav.MAV_CMD_SET_MESSAGE_INTERVAL, mav.MAV_CMD_REQUEST_MESSAGE}
    return result, {f["topic"]: f["text"] for f in result["findings"] if f["verdict"] == "wrong"}


def check():
    result, wrong = rocked_check(mount_deg=(0, 0, 0))
    assert result["passed"] and not wrong
    assert abs(result["latency_s"] - 0.25) < 0.05 and abs(result["focal_ratio"] - 1) < 0.05

    result, wrong = rocked_check("--fov", "85", mount_deg=(0, 0, 90))
    assert set(wrong) == {"mount", "calibration", "PLND_ENABLED"}
    assert "--mount=0,0,90" in wrong["mount"]
    assert abs(result["focal_ratio"] / 1.309 - 1) < 0.05  # tan(42.5) / tan(35)


def verdicts(*options, program=RIGGED_LAND, battery_percent=80):
    """Of a check in which nobody moves the vehicle."""
    with Flight(ArduPilot, "--check", "--check-time", "110", *options, program=program) as flight:
        flight.vehicle.armed, flight.vehicle.battery_percent = False, battery_percent
        flight.hear("TIMESYNC", 15)
        flight.end(signal.SIGTERM)
    return {f["topic"]: f["verdict"] for f in flight.events("check")[0]["findings"]}


def check_plan():
    """The check judges the flight that the options describe."""
    found = verdicts("--guide", "--ceiling", "4", battery_percent=-1)
    assert found["EK3_SRC1_VELXY"] == found["battery"] == "doubtful" and found["model"] == "good"

    Path("no-water").touch()
    found = verdicts("--guide", "--target", "flag", "--mount", "0,45,0", "--fov", "95")
    assert found["model"] == "good" and "GUID_TIMEOUT" in found
    assert not {"EK3_SRC1_VELXY", "battery"} & set(found)
    assert verdicts("--guide", "--target", "site")["model"] == "wrong"

    assert verdicts("--min-score", "0.9", program=ALIGHT)["model"] == "doubtful"
    assert "Clearing a site needs" in Path("err").read_text()
    assert verdicts("--min-score", "0.9", "--guide", program=ALIGHT)["model"] == "wrong"
    Path("only-people").touch()
    assert verdicts("--guide")["model"] == "wrong"
    assert "No model has the class `pad`" in Path("err").read_text()
    Path("no-people").touch()
    assert verdicts("--guide")["model"] == "wrong"
    assert "that knows people" in Path("err").read_text()


def futile():
    """With a model that can clear nothing, it does not take control."""
    with Flight(ArduPilot, "--guide") as flight:
        assert flight.end() == 2
        assert not flight.vehicle.heard and "never land" in Path("err").read_text()


def pad():
    """The built-in model finds the printable pad, from 1 to 7 m at 320x240."""
    views = [(height_m, yaw_deg) for height_m in (1, 2, 4, 7) for yaw_deg in (0, 30, 75)]
    for i, (height_m, yaw_deg) in enumerate(views):
        cv2.imwrite(f"{i}.png", scenery.photograph((0, 0, -height_m), (0, 0, yaw_deg)))
    frames = alight("detect", ".", "--threads", "1")
    for view, frame in zip(views, frames, strict=True):
        pads = [found for found in frame["objects"] if found["class"] == "pad"]
        print(view, pads)
        x, y, width, height = max(pads, key=lambda found: found["score"])["box"]
        assert math.dist((x + width / 2, y + height / 2), (160, 120)) < 0.15 * width


with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
    globals()[CASE]()
