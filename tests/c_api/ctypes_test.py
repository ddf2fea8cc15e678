"""Drives the shared library as a binding would, from Python. Usage: ctypes_test.py LIBRARY SERVER"""
import ctypes as c
import re
import subprocess
import sys
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

LIBRARY, SERVER = sys.argv[1:3]
HEADER = Path(__file__).parents[2] / "client/include/tidepool.h"
TP_BAD_HANDLE, TP_INTEGER, TP_REAL = 100, 1, 3
Id = c.c_uint64


# Each struct that can grow is declared only as far as it is needed, as by a binding for an older version.
class Options(c.Structure):
    _fields_ = [("size", c.c_size_t), ("address", c.c_char_p), ("name", c.c_char_p)]


class Status(c.Structure):
    _fields_ = [("size", c.c_size_t), ("state", c.c_int32), ("reason", c.c_int32), ("texts", c.c_char_p * 5),
                ("player", Id), ("pawn", Id)]


class Actor(c.Structure):
    _fields_ = [("size", c.c_size_t), ("pool", c.c_char_p), ("texts", c.c_char_p * 3), ("owner", Id), ("ids", Id * 2),
                ("ticks", c.c_int64 * 2), ("age", c.c_double), ("position", c.c_float * 3)]


class Value(c.Structure):
    _fields_ = [("holds", c.c_int32), ("real", c.c_float), ("integer", c.c_int64), ("id", Id), ("tags", Id * 4),
                ("text", c.c_char_p), ("length", c.c_size_t), ("vector", c.c_float * 3)]


class Member(c.Structure):
    _fields_ = [("name", c.c_char_p), ("value", Value)]


class FromPython(unittest.TestCase):
    def setUp(self) -> None:
        self.library = c.CDLL(LIBRARY)
        self.library.tp_last_error.restype = c.c_char_p
        self.client = Id()

    def call(self, name: str, *arguments: Any) -> None:
        self.assertEqual(getattr(self.library, name)(*arguments), 0, self.library.tp_last_error())

    def read(self, name: str, kind: type[c.Structure], *arguments: Any) -> Any:
        out = kind(size=c.sizeof(kind))
        self.call(name, self.client, *arguments, c.byref(out))
        return out

    def poll_until(self, done: Callable[[], bool]) -> None:
        for _ in range(2000):
            self.call("tp_client_poll", self.client, c.c_double(time.monotonic()), None)
            if done():
                return
            time.sleep(0.01)
        self.fail("it never came to that")

    def start_server(self) -> bytes:
        server = subprocess.Popen([SERVER, "--listen", "127.0.0.1:0", "--admin", "off", "--seed", "1",
                                   "--duration", "60"],
                                  stderr=subprocess.PIPE)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        return next(line.split()[-1] for line in server.stderr or [] if b"listening on" in line)

    def test_it_exports_what_its_header_declares_and_nothing_else(self) -> None:
        listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", "--just-symbols", LIBRARY], text=True)
        declared = re.findall(r"^TP_API [^(]*?(tp_\w+)\(", HEADER.read_text(), re.MULTILINE)
        self.assertGreater(len(declared), 50)
        self.assertEqual(sorted(listing.split()), sorted(declared))

    def test_it_joins_reads_actors_and_sends_input(self) -> None:
        options = Options(c.sizeof(Options), self.start_server(), b"py")
        self.call("tp_client_create", c.byref(options), c.byref(self.client))
        self.poll_until(lambda: bool(self.read("tp_client_get_status", Status).pawn))
        status = self.read("tp_client_get_status", Status)
        pawn = Id(status.pawn)

        ids, count = c.POINTER(Id)(), c.c_size_t()
        self.call("tp_actors", self.client, None, c.byref(ids), c.byref(count))
        actors = [self.read("tp_actor_get", Actor, Id(ids[index])) for index in range(count.value)]
        self.assertIn((b"Pawn", status.player), [(actor.pool, actor.owner) for actor in actors])

        def ammo() -> int:
            value = Value()
            self.call("tp_field_get", self.client, pawn, b"ammo", c.byref(value))
            return int(value.integer)

        start, full = self.read("tp_actor_get", Actor, pawn).position[0], ammo()
        move = (Member * 2)(Member(b"x", Value(holds=TP_REAL, real=-1 if start > 0 else 1)),
                            Member(b"fire", Value(holds=TP_INTEGER, integer=1)))

        def server_has_obeyed() -> bool:
            self.call("tp_control", self.client, b"move", move, c.c_size_t(2))
            return bool(self.read("tp_actor_get", Actor, pawn).position[0] != start and ammo() < full)

        self.poll_until(server_has_obeyed)
        self.call("tp_client_destroy", self.client)
        self.assertEqual(self.library.tp_client_destroy(self.client), TP_BAD_HANDLE)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
