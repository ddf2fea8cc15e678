"""Checks that the bindings keep up with tidepool.h. csharp/check has the C compiler confirm the structs' layout too."""
import re
import subprocess
import sys
import unittest
from pathlib import Path

CLIENT = Path(__file__).parents[2] / "client"
BINDINGS = CLIENT / "bindings"
HEADER = (CLIENT / "include/tidepool.h").read_text()
FUNCTIONS = set(re.findall(r"^TP_API [^(]*?(tp_\w+)\(", HEADER, re.MULTILINE))
CONSTANTS = set(re.findall(r"(TP_\w+) = \d", HEADER))


def read_all(folder: str, pattern: str) -> str:
    return "".join(path.read_text() for path in (BINDINGS / folder).glob(pattern) if ".g." not in path.name)


def generated(language: str) -> str:
    return subprocess.check_output([sys.executable, BINDINGS / "generate-native", language], text=True)


class Drift(unittest.TestCase):
    def test_the_csharp_declarations_are_those_of_the_header(self) -> None:
        stored = (BINDINGS / "csharp/Runtime/Native.g.cs").read_text()
        self.assertEqual(stored, generated("csharp"), "write it again with: client/bindings/generate-native csharp")
        self.assertEqual(set(re.findall(r"extern \S+ (tp_\w+)\(", stored)), FUNCTIONS)

    def test_the_typescript_declarations_are_those_of_the_header(self) -> None:
        stored = (BINDINGS / "web/src/abi.g.ts").read_text()
        self.assertEqual(stored, generated("typescript"), "write it again with: generate-native typescript")

    def test_csharp_wraps_every_function_and_event(self) -> None:
        used = set(re.findall(r"\w+", read_all("csharp/Runtime", "*.cs")))
        # Enums have the names, and another call or event does the job of each of the others.
        self.assertEqual(FUNCTIONS - used, {"tp_cause_name", "tp_reason_name", "tp_schema_pool", "tp_schema_field",
                                            "tp_schema_movement", "tp_scene_create", "tp_scene_get_stats"})
        self.assertEqual({name for name in CONSTANTS - used if "_EVENT_" in name}, {"TP_EVENT_LIST_RECEIVED"})

    def test_godot_scripts_use_just_what_the_extension_has(self) -> None:
        methods = set(re.findall(r'add_method<\w+>\(library, "(\w+)"', read_all("godot/extension", "*.cpp")))
        used = set(re.findall(r"TidepoolSdk\.(\w+)", read_all("godot/addon", "*.gd")))
        self.assertGreater(len(methods), 50)
        self.assertEqual({name for name in used if name.islower()}, methods)
        self.assertLessEqual({"TP_" + name for name in used if name.isupper()}, CONSTANTS)


unittest.main()
