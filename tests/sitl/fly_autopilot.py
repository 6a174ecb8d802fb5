"""Flies `alight land` on an autopilot's own simulator; docs/autopilots-tested.md says how."""

import argparse
import contextlib
import ctypes
import fcntl
import fnmatch
import json
import os
import socket
import struct
import sys
import tempfile
import time
from pathlib import Path

from cases import ARDUCOPTER_CASES, CASES
from flight import Flight
from simulators import ArduCopter, Failure, Px4

AUTOPILOTS = {"ARDUCOPTER": (ArduCopter, ARDUCOPTER_CASES), "PX4": (Px4, CASES)}
SKIPPED = 77


class Bench(contextlib.ExitStack):
    """One case's simulator and flights, which end with it."""

    def __init__(self, settings, folder):
        super().__init__()
        self.settings, self.folder = settings, folder
        self.kind = settings.kind
        self.flights = []

    def vehicle(self, heading_deg, parameters=None):
        parameters = self.kind.SET_UP if parameters is None else parameters
        binary, speed = self.settings.binary, self.settings.speed
        self.simulator = self.kind(binary, self.folder, heading_deg, parameters, speed)
        self.callback(self.simulator.close)
        self.callback(self.keep_records)
        self.simulator.boot()
        self.booted = (self.simulator.time_s, time.monotonic())
        return self.simulator

    def land(self, world, *words):
        folder = self.folder / f"land{len(self.flights) + 1}"
        folder.mkdir()
        self.flights.append(Flight(self.settings, self.simulator, folder, world, words))
        self.callback(self.flights[-1].close)
        return self.flights[-1]

    def keep_records(self):
        lines = [f"{time_s:7.2f} {text}\n" for time_s, text in self.simulator.texts]
        (self.folder / "ground-station.txt").write_text("".join(lines))
        lines = [json.dumps(vars(truth)) + "\n" for truth in self.simulator.truths]
        (self.folder / "truth.jsonl").write_text("".join(lines))

    def load(self):
        if not self.flights:
            return {}
        speed = (self.simulator.time_s - self.booted[0]) / (time.monotonic() - self.booted[1])
        return {"speed": speed, "load": os.getloadavg()[0]} | self.flights[-1].load()


def run_case(name, settings, folder):
    figures: dict[str, object] = {}
    folder.mkdir(parents=True)
    with Bench(settings, folder) as bench:
        try:
            settings.cases[name](bench, figures)
            failure = None
        except Failure as error:
            failure = str(error)
            if bench.flights:
                figures["last_state"] = bench.flights[-1].last_state()
        figures = bench.load() | figures
    rounded = {k: round(v, 3) if isinstance(v, float) else v for k, v in figures.items()}
    print(json.dumps({"case": name, "failure": failure} | rounded), flush=True)
    return failure is None


def keep_to_loopback():
    """The simulators listen on every interface, so they get a network that has no other."""
    user, group = os.getuid(), os.getgid()
    new_user, new_network = 0x10000000, 0x40000000  # CLONE_NEWUSER and CLONE_NEWNET
    try:
        if ctypes.CDLL(None, use_errno=True).unshare(new_user | new_network):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    except OSError as error:
        sys.exit(f"no simulator was started: a network namespace was refused ({error.strerror})")
    set_flags, up = 0x8914, 1  # SIOCSIFFLAGS and IFF_UP
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("autopilot", choices=AUTOPILOTS, help="the variable that names its binary")
    parser.add_argument("program")
    parser.add_argument("judge")
    settings = parser.parse_args()
    if not os.environ.get(settings.autopilot):
        print(f"skipped: set {settings.autopilot} to the path of its software-in-the-loop binary")
        return SKIPPED
    settings.binary = Path(os.environ[settings.autopilot])
    if not (settings.binary.is_absolute() and os.access(settings.binary, os.X_OK)):
        sys.exit(f"{settings.autopilot} is {settings.binary}; give a program's full path")
    settings.speed = float(os.environ.get("SITL_SPEED", "1"))
    settings.model = os.environ.get("SITL_MODEL")
    settings.kind, settings.cases = AUTOPILOTS[settings.autopilot]
    patterns = os.environ.get("SITL_CASES", "*").split()
    if not patterns or not all(fnmatch.filter(settings.cases, pattern) for pattern in patterns):
        sys.exit(f"SITL_CASES names no case; choose from {' '.join(settings.cases)}")
    names = [name for pattern in patterns for name in fnmatch.filter(settings.cases, pattern)]
    keep_to_loopback()
    out = Path(tempfile.mkdtemp(prefix=f"{settings.autopilot.lower()}-", dir=Path.cwd()))
    print(f"logs go to {out}", flush=True)
    passed = [run_case(name, settings, out / name) for name in dict.fromkeys(names)]
    print(f"{sum(passed)} of {len(passed)} passed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
