"""The flights. Each fills in its figures as it goes, and raises Failure if it must."""

import math

from flight import expect

HEADINGS_DEG = (30, 120, 210, 300)  # none at which a wrong sign or swapped axes would cancel
MAX_MISS_M, MAX_SINK_M = 0.10, 0.5
HOVER_WANDER_M = 0.3
SEED = 8100
DELAY_MS = 80  # of the camera; Alight is not told


def world(target, trial=0, story="plain", more=""):
    return f"{target},seed={SEED},trial={trial},story={story},delay_ms={DELAY_MS}{more}"


def told(vehicle, word):
    return any(text.startswith("Alight") and word in text for _, text in vehicle.texts)


def judge_landing(flight, figures, within_s):
    flight.await_end(within_s)
    score = flight.score()
    figures |= {
        "world": flight.world["world"],
        "heading_deg": flight.heading_deg,
        "flight_s": flight.vehicle.time_s - flight.began_s,
        "impact_mps": score["impact_mps"],
    }
    if flight.world["pad_m"]:
        figures["miss_m"] = flight.miss_m()
        expect(figures["miss_m"] <= MAX_MISS_M, "it missed the pad's centre")
    else:
        figures["slope_deg"] = score["slope_deg"]
    expect(score["outcome"] == "landed", f"the judge says {score['outcome']}: {score['fault']}")
    expect(flight.replays(), "the log does not replay")


def guide(bench, figures, target, number, within_s, more=""):
    vehicle = bench.vehicle(HEADINGS_DEG[number])
    flight = bench.land(world(target, number, more=more), "--guide", "--target", target)
    flight.launch()
    flight.hand_over("guided")
    judge_landing(flight, figures, within_s)
    expect("land" in vehicle.modes, "it never handed over to Land")


def pad(bench, figures, number):
    guide(bench, figures, "pad", number, 150)


def site(bench, figures, number):
    guide(bench, figures, "site", number, 300, ",fps=5")


def flag(bench, figures, number):
    """Alight arms and takes off."""
    bench.vehicle(HEADINGS_DEG[number])
    words = ["--guide", "--target", "flag", "--take-off", "--mount", "0,45,0", "--fov", "95"]
    indoors = number % 2
    more = ",world=corridor" if indoors else ",world=park"
    flight = bench.land(world("flag", number, more=more), *words, *["--ceiling", "4"] * indoors)
    flight.await_pictures()
    flight.hand_over("guided")
    judge_landing(flight, figures, 240)


def advice(bench, figures, number):
    """The autopilot lands, and Alight only says where the pad is."""
    vehicle = bench.vehicle(HEADINGS_DEG[number])
    flight = bench.land(world("pad", number))
    flight.launch()
    north_m, east_m, _ = flight.from_home("pad_m")
    vehicle.go_to(north_m + 1.2, east_m - 0.9)  # advice cannot search
    flight.hand_over(vehicle.ADVISED_LANDING)
    began = vehicle.truth
    figures["began_off_m"] = math.hypot(began.north_m - north_m, began.east_m - east_m)
    judge_landing(flight, figures, 120)
    expect(set(flight.states()) == {"advise"}, "advice took control")


def descending(bench, story="plain"):
    vehicle = bench.vehicle(HEADINGS_DEG[1])
    flight = bench.land(world("pad", 2, story), "--guide")
    flight.launch()
    flight.hand_over("guided")
    flight.await_descent(4)
    return vehicle, flight


def stays_away(vehicle, flight, figures):
    """Even when the pilot offers control again, Alight does not take it."""
    vehicle.sleep(3)
    expect(flight.states()[-1] == "overridden", "Alight did not notice")
    if vehicle.modes[-1] == "guided":
        expect(told(vehicle, "TAKE OVER"), "nobody flies it, and the pilot was not told")
    vehicle.offer()
    began = vehicle.truth
    vehicle.sleep(6)
    figures["sank_afterwards_m"] = began.height_m - vehicle.truth.height_m
    expect(figures["sank_afterwards_m"] < HOVER_WANDER_M, "it went on down")
    expect(flight.states()[-1] == "overridden", "Alight took control again")
    expect(vehicle.modes[-1] == "guided", "the offer did not last")
    expect("land" not in vehicle.modes, "Alight changed the mode")
    flight.stop()


def takeover_switch(bench, figures):
    vehicle, flight = descending(bench)
    vehicle.enter("pilot")
    stays_away(vehicle, flight, figures)


def takeover_stick(bench, figures):
    vehicle, flight = descending(bench)
    vehicle.roll = 0.6
    vehicle.sleep(1)
    vehicle.roll = 0
    stays_away(vehicle, flight, figures)


def abort(bench, figures):
    """Someone walks up to the pad under the vehicle, and stays."""
    vehicle, flight = descending(bench, "stayer")

    def has_stopped():
        return any(event["reason"] == "person" for event in flight.events("state"))

    flight.wait("the stop for a person", has_stopped, 20)
    vehicle.sleep(15)
    flight.stop()
    score = flight.score()
    figures |= {key: score[key] for key in ("walker_shown_height_m", "sink_m")}
    expect(score["outcome"] == "stayed up", f"the judge says {score['outcome']}: {score['fault']}")
    expect(score["sink_m"] <= MAX_SINK_M, "it sank too far")
    expect(told(vehicle, "person"), "the ground station was not told why")


def killed(bench, figures):
    """The autopilot brakes at its time-out, and has a second more to stop."""
    vehicle, flight = descending(bench)
    flight.close()
    began = vehicle.truth
    vehicle.sleep(8)
    after = flight.since(began.time_s)
    figures["was_sinking_mps"] = began.down_mps
    figures["sank_m"] = began.height_m - min(truth.height_m for truth in after)
    stop = next((truth for truth in after if truth.down_mps < 0.15), after[-1])
    figures["stopped_after_s"] = stop.time_s - began.time_s
    figures["sank_afterwards_m"] = figures["sank_m"] - (began.height_m - stop.height_m)
    expect(figures["stopped_after_s"] < vehicle.SET_UP[vehicle.TIME_OUT] + 1, "it kept sinking")
    expect(figures["sank_afterwards_m"] < HOVER_WANDER_M, "it went on down")
    expect(vehicle.armed and vehicle.truth.height_m > 1, "it is no longer hovering")


def faults_found(bench, *words):
    flight = bench.land(world("pad"), "--check", "--check-time", "6", *words)
    flight.wait("the findings", lambda: flight.process.poll() is not None, 60)
    findings = flight.events("check")[0]["findings"]
    verdicts = {f["topic"]: f["verdict"] for f in findings if f["topic"].isupper()}
    expect(len(verdicts) > 1, "no parameters were read")
    return sorted(name for name, verdict in verdicts.items() if verdict != "good")


def check_set_up(bench, figures):
    """With the documented parameters, none is found wanting."""
    bench.vehicle(HEADINGS_DEG[0])
    figures["faults"] = faults_found(bench) + faults_found(bench, "--guide")
    expect(not figures["faults"], "it finds fault with the documented parameters")


def check_factory(bench, figures):
    """With the autopilot's own parameters and a long time-out, it says what to change."""
    kind = bench.kind
    bench.vehicle(HEADINGS_DEG[0], {kind.TIME_OUT: 3})
    figures["advice"], figures["guide"] = faults_found(bench), faults_found(bench, "--guide")
    expect(next(iter(kind.SET_UP)) in figures["advice"], "precision landing is off, unnoticed")
    expect(kind.TIME_OUT in figures["guide"], "the long time-out went unnoticed")


def check_mount(bench, figures):
    """The vehicle is rocked, nodded and turned, with its camera sideways and tilted."""
    mount_deg = (0, 50, 90)
    vehicle = bench.vehicle(0, bench.kind.SET_UP | bench.kind.IN_HAND)
    words = ["--check", "--mount", ",".join(map(str, mount_deg)), "--latency", f"{DELAY_MS / 1000}"]
    flight = bench.land(world("flag", more=",world=park"), *words)
    while flight.process.poll() is None:
        turns = (vehicle.time_s - flight.began_s) / 2.5
        angles_rad = [0.0, 0.0, 0.0]
        angles_rad[int(turns / 3) % 3] = 0.35 * math.sin(math.tau * turns)
        expect(turns < 60, "the check never ended")
        vehicle.turn_by_hand(*angles_rad)
    (found,) = flight.events("check")
    figures |= {key: found[key] for key in ("mount_deg", "latency_s", "focal_ratio")}
    expect(found["passed"], "a right set-up failed the check")
    expect(math.dist(found["mount_deg"], mount_deg) < 3, "it measured another mount")
    expect(abs(found["latency_s"] - DELAY_MS / 1000) < 0.02, "it measured another latency")


def at_heading(case, number):
    return lambda bench, figures: case(bench, figures, number)


CASES = {
    f"{case.__name__}-{heading_deg}": at_heading(case, number)
    for case in (pad, advice, flag, site)
    for number, heading_deg in enumerate(HEADINGS_DEG)
} | {
    case.__name__.replace("_", "-"): case
    for case in (takeover_switch, takeover_stick, abort, killed, check_set_up, check_factory)
}
ARDUCOPTER_CASES = CASES | {"check-mount": check_mount}  # PX4's vehicle cannot be turned by hand
