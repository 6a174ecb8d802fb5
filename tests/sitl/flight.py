"""`alight land` beside a simulator, and what the two leave behind."""

import itertools
import json
import math
import subprocess

from simulators import LINK_PORT, Failure

LEGS_M = 0.15  # from the camera down to the feet
TOUCHING_M = 0.02


def json_lines(path):
    """Whole lines only, since the writer may be at work."""
    text = path.read_text() if path.exists() else ""
    return [json.loads(line) for line in text.split("\n")[:-1]]


def expect(condition, text):
    if not condition:
        raise Failure(text)


class Flight:
    """One run of the program, which starts with the vehicle on the ground."""

    def __init__(self, settings, vehicle, folder, world, words):
        self.settings, self.vehicle, self.folder = settings, vehicle, folder
        self.track = folder / "track.jsonl"
        self.guides = "--guide" in words
        command = [settings.program, "land", "--json", "--threads", "1"]
        command += ["--link", f"udpin:{LINK_PORT}", "--video", f"sim:{world},track={self.track}"]
        command += ["--out", folder, *words, *(["--model", settings.model] * bool(settings.model))]
        with (folder / "events.jsonl").open("w") as out, (folder / "land.txt").open("w") as errors:
            self.process = subprocess.Popen(command, stdout=out, stderr=errors)
        self.began_s = vehicle.time_s

    def close(self):
        self.process.kill()
        self.process.wait()

    def wait(self, what, condition, within_s):
        """Looks five times a second."""
        end_s = self.vehicle.time_s + within_s
        while True:
            has_ended = self.process.poll() is not None
            if condition():
                return
            expect(not has_ended, f"land ended before {what}")
            expect(self.vehicle.time_s < end_s, f"waited {within_s} s for {what}")
            self.vehicle.sleep(0.2)

    def events(self, kind):
        lines = json_lines(self.folder / "events.jsonl")
        return [event for event in lines if event["event"] == kind]

    def states(self):
        return [event["state"] for event in self.events("state")]

    def last_state(self):
        return next((event["text"] for event in reversed(self.events("state"))), None)

    def await_pictures(self):
        self.wait("pictures", lambda: len(json_lines(self.track)) > 10, 60)
        self.world = json_lines(self.track)[0]
        is_weak = "Clearing a site needs" in (self.folder / "land.txt").read_text()
        expect(not (self.guides and is_weak), "this model clears no site, so it would never land")

    def from_home(self, key):
        """North, east and up."""
        north_m, east_m, down_m = map(float.__sub__, self.world[key], self.world["home_m"])
        return north_m, east_m, -down_m

    def hand_over(self, mode):
        self.began_s = self.vehicle.time_s
        self.heading_deg = self.vehicle.truth.yaw_deg % 360
        self.vehicle.enter(mode)

    def launch(self):
        """The pilot climbs to the world's start."""
        self.await_pictures()
        self.vehicle.climb(self.from_home("start_m")[2])

    def await_descent(self, height_m):
        def sinks():
            return self.vehicle.truth.height_m < height_m and self.vehicle.truth.down_mps > 0.3

        self.wait("the descent", sinks, 90)

    def await_end(self, within_s):
        def has_ended():
            expect(self.states()[-1] not in ("handed_back", "overridden"), "it gave up")
            return self.process.poll() is not None

        self.wait("the landing", has_ended, within_s)
        expect(self.process.returncode == 0, f"land's status is {self.process.returncode}")
        self.vehicle.wait("disarming", lambda: not self.vehicle.armed, 2)

    def stop(self):
        self.process.terminate()
        self.wait("its end", lambda: self.process.poll() is not None, 20)

    def since(self, time_s):
        return [truth for truth in self.vehicle.truths if truth.time_s >= time_s]

    def miss_m(self):
        """Where the feet first reach the pad's level, by the pilot's own copy of the truth."""
        north_m, east_m, top_m = self.from_home("pad_m")
        standing_m = top_m + LEGS_M + TOUCHING_M
        aloft = itertools.dropwhile(
            lambda t: t.height_m < standing_m + 0.5, self.since(self.began_s)
        )
        touch = next((truth for truth in aloft if truth.height_m < standing_m), None)
        if not touch:
            raise Failure("it never came down to the pad's level")
        return math.hypot(touch.north_m - north_m, touch.east_m - east_m)

    def score(self):
        command = [self.settings.judge, self.track, str(self.began_s)]
        return json.loads(subprocess.check_output(command))

    def replays(self):
        command = [self.settings.program, "land", "--replay", self.events("summary")[0]["log"]]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    def load(self):
        """How well the machine kept up, on the simulator's clock."""
        figures = {}
        for summary in self.events("summary"):
            figures["scans_per_s"] = summary["frames_scanned"] / summary["time_s"]
            figures |= {key: summary[key] for key in ("longest_step_gap_s", "latency_s")}
        return figures
