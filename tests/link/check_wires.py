"""Each kind of link, with loss, garbage and other vehicles. Usage: check_wires.py LINK_PROBE"""

import random
import socket
import tempfile
import termios
import unittest
from pathlib import Path

import rig
import wires
from autopilot import ArduPilot, Px4
from pymavlink.dialects.v20 import common as mav


class Wires(rig.Rig):
    def assert_talks(self):
        """Both ways, and from now on."""
        since_s = self.now_s
        self.vehicle.attitude_deg[2] = yaw_deg = (self.vehicle.attitude_deg[2] + 10) % 90
        self.until(
            lambda: (
                self.state["connected"]
                and abs((self.state["yaw_deg"] or -1) - yaw_deg) < 0.01
                and self.vehicle.of_type("HEARTBEAT", since_s)
            )
        )

    def refusal(self, url):
        probe = rig.Probe()
        self.addCleanup(probe.close)
        return probe.call("open", url=url, rights=rig.OBSERVE)["error"]

    def scratch(self, name):
        return Path(self.enterContext(tempfile.TemporaryDirectory())) / name

    def test_serial_and_unplugging(self):
        path = self.scratch("ttyACM0")
        self.assertEqual(self.open(wire=wires.Serial(path)), f"serial:{path}:921600")
        self.assertEqual(termios.tcgetattr(self.vehicle.wire.slave)[5], termios.B921600)
        self.vehicle.position = [2.0, 8.625, -35.25]  # as floats these hold \n and \r
        self.assert_talks()
        self.assertIn("stop the other program", self.refusal(str(path)))
        self.vehicle.wire.close()
        self.vehicle.wire = wires.Serial(path)
        self.addCleanup(self.vehicle.wire.close)
        self.assert_talks()
        self.until(lambda: (self.state["east_m"], self.state["down_m"]) == (8.625, -35.25))

    def test_what_cannot_be_opened(self):
        path = self.scratch("ttyUSB0")
        self.assertRegex(self.refusal(str(path)), "ttyUSB0: No such file.*by-id")
        path.touch()
        self.assertIn("not a serial port", self.refusal(str(path)))
        self.assertIn("12345 is not a standard baud rate", self.refusal(f"{path}:12345"))
        taken = wires.Udp()
        self.addCleanup(taken.close)
        self.assertIn("another port", self.refusal(f"udp:{taken.socket.getsockname()[1]}"))

    def test_tcp_server_comes_late_and_drops(self):
        self.open(wire=wires.Tcp())
        self.fly(2)
        self.vehicle.wire.listen()
        for _ in range(3):
            self.assert_talks()
            self.vehicle.wire.write(b"\xfd\xff\x00\x00\x00\x07\x01\x1e\x00\x00")  # cut short
            self.vehicle.wire.hang_up()
        self.assert_talks()

    def test_a_silent_tcp_connection_is_made_again(self):
        self.open(wire=wires.Tcp())
        self.vehicle.wire.listen()
        self.assert_talks()
        self.addCleanup(self.vehicle.wire.stream.close)
        self.vehicle.wire.stream = None  # left open, as by a computer that lost its power
        self.assert_talks()
        self.assertEqual(self.told("hearing again"), 1)

    def test_tcp_clients_come_and_go(self):
        self.open(wire=wires.Tcp(wires.free_port(socket.SOCK_STREAM)))
        for _ in range(2):
            self.assert_talks()
            self.vehicle.wire.hang_up()

    def test_it_listens_on_loopback_alone(self):
        """A listener on every address would leave none for a second one."""
        for scheme, kind in (("udp", socket.SOCK_DGRAM), ("tcpin", socket.SOCK_STREAM)):
            port = wires.free_port(kind)
            self.assertIn(f":127.0.0.1:{port}", self.open(url=f"{scheme}://:{port}"))
            with socket.socket(socket.AF_INET, kind) as second:
                self.assertRaises(OSError, second.bind, ("127.0.0.1", port))
                second.bind(("127.0.0.2", port))

    def add_vehicle(self, port, kind, system, host=wires.LOOPBACK):
        other = kind(wires.Udp(port, host), system)
        self.addCleanup(other.wire.close)
        other.mode, other.armed, other.attitude_deg = "guided", False, [0, 0, 170]
        other.intervals_s |= {0: 0.1, 30: 0.05}
        self.others.append(other)
        return other

    def test_other_vehicles_are_ignored(self):
        port = wires.free_port()
        self.open(wire=wires.Udp(port))
        self.assert_talks()
        self.add_vehicle(port, Px4, 2)
        self.add_vehicle(port, ArduPilot, 7)  # even one that was left at the same id
        for _ in range(40):
            self.tick()
            self.assertTrue(all(yaw_deg < 90 for _, yaw_deg in self.state["poses"]))
        self.assert_talks()
        self.assertEqual((self.state["control"], self.state["system"]), (rig.WAITING, 7))
        self.assertGreater(self.state["strangers"], 50)
        self.assertEqual([other.heard for other in self.others], [[], []])
        self.assertEqual(self.told("another vehicle"), 1)

    def test_nor_do_they_take_a_silent_one_s_place(self):
        port = wires.free_port()
        self.open(wire=wires.Udp(port))
        self.assert_talks()
        self.vehicle.mute = True
        self.add_vehicle(port, ArduPilot, 2)
        self.add_vehicle(port, ArduPilot, 7, host="127.0.0.2")
        self.fly(6)
        self.assertFalse(self.state["connected"])
        self.vehicle.mute = False
        self.vehicle.wire = wires.Udp(port)  # its router was restarted
        self.addCleanup(self.vehicle.wire.close)
        self.assert_talks()
        self.assertEqual([other.heard for other in self.others], [[], []])

    def test_the_named_vehicle_is_waited_for(self):
        port = wires.free_port()
        self.open(wire=wires.Udp(port), system=7)
        self.vehicle.mute = True
        self.add_vehicle(port, ArduPilot, 1)
        self.until(lambda: self.told("ignoring system 1"))
        self.vehicle.mute = False
        self.assert_talks()

    def test_a_plane_is_not_flown(self):
        self.open()
        self.vehicle.vehicle_type = mav.MAV_TYPE_FIXED_WING
        self.fly(2)
        self.assertEqual((self.state["connected"], self.told("not a multirotor")), (False, 1))

    def test_others_on_the_vehicle_s_own_wire(self):
        self.start()
        for system, component in ((8, 1), (7, 100), (255, 190)):
            other = mav.MAVLink(self.vehicle, system, component)
            other.heartbeat_send(2, 3, 129, 4, 5)
            other.attitude_send(5, 1, 1, 1, 0, 0, 0)
        self.tick()
        self.assertEqual((self.state["mode_name"], self.state["roll_deg"]), ("LOITER", 0))
        self.assertEqual(self.state["resets"], 0)

    def test_garbage_costs_no_packet(self):
        self.start()
        dice, noise = random.Random(2), 0

        def after_noise(packet):
            nonlocal noise
            false_start = bytes([0xFD, 255, 0, 0, 0, 7, 1, 30, 0, 0])
            junk = dice.choice([dice.randbytes(dice.randrange(300)), packet[:-1], false_start])
            if junk == packet[:-1] and packet[-1] == 0xFD:
                junk = b""  # the next byte would finish it
            noise += len(junk)
            return junk + packet

        self.vehicle.garbles = after_noise
        self.fly(10)
        self.vehicle.garbles = bytes
        self.fly(1)
        self.assertEqual((self.state["lost"], self.state["garbage"]), (0, noise))
        self.assertEqual(self.state["resets"], 0)

    def test_half_of_all_is_lost(self):
        self.open()
        dice = random.Random(3)
        self.vehicle.garbles = lambda packet: packet if dice.random() < 0.5 else b""
        self.vehicle.misses = lambda message: dice.random() < 0.5
        self.until(lambda: self.state["clock_matched"] and self.state["battery"], 40)
        self.assert_talks()
        self.assertGreater(self.state["lost"], 10)

    def test_version_1_signed_and_foreign_packets(self):
        self.start()
        self.vehicle.intervals_s.clear()
        codec = self.vehicle.codec
        codec.heartbeat_send(2, 3, 1, 6, 4, force_mavlink1=True)
        self.tick()
        self.assertEqual(self.state["mode_name"], "RTL")
        self.vehicle.write(bytes([0xFD, 2, 0, 0, codec.seq, 7, 1, 1, 2, 3, 0xFD, 0xFD, 0, 0]))
        codec.seq += 1
        codec.signing.secret_key, codec.signing.sign_outgoing = bytes(32), True
        codec.heartbeat_send(2, 3, 1, 16, 4)
        self.tick()
        self.assertEqual((self.state["mode_name"], self.state["garbage"]), ("POSHOLD", 0))

    def test_messages_full_of_nonsense(self):
        """Every kind, from the vehicle and with a right checksum."""
        for self.KIND in (ArduPilot, Px4):
            self.start(rig.LAUNCH, tilting=True)
            dice = random.Random(4)
            self.output = {"command": rig.READY, "mount_pitch_deg": 20}
            for _ in range(6):
                for number, kind in mav.mavlink_map.items():
                    size = dice.choice([kind.unpacker.size, dice.randint(1, 255)])
                    payload = dice.choice([dice.randbytes(size), b"\xff" * size, b"\x7f" * size])
                    body = bytes([size, 0, 0, 0, 7, 1]) + number.to_bytes(3, "little") + payload
                    checksum = mav.x25crc(body + bytes([kind.crc_extra])).crc
                    self.vehicle.write(b"\xfd" + body + checksum.to_bytes(2, "little"))
                self.tick()
            self.assert_talks()


if __name__ == "__main__":
    unittest.main()
