import json
import math
import tempfile
import unittest
from pathlib import Path

from glsl_job.annotated import read_program
from glsl_job.compare import difference, first_difference
from glsl_job.formats import Format
from glsl_job.inputs import FLOAT, Data
from glsl_job.program import Program

SHADER = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { float values[]; };
layout(binding = 1) uniform sampler2D noise;
void main() { values[gl_GlobalInvocationID.x] = textureLod(noise, vec2(0), 0).x; }
"""


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Comparing(InFolder):
    def test_only_the_same_infinity_matches_one(self) -> None:
        for element in (FLOAT, Format.named("r16f")):
            expected = element.encode([math.inf, 1])
            self.assertIsNone(difference(element, expected, element.encode([math.inf, 1.0005])))
            for actual in (0, 65504, -math.inf, math.nan):
                with self.subTest(element=element, actual=actual):
                    self.assertTrue(difference(element, expected, element.encode([actual, 1])))

    def test_the_tolerance_has_an_edge(self) -> None:
        expected = FLOAT.encode([8])
        self.assertIsNone(difference(FLOAT, expected, FLOAT.encode([8 + 2**-7])))
        self.assertTrue(difference(FLOAT, expected, FLOAT.encode([8 + 2**-6])))

    def verdict(self, before: list[float], after: list[float]) -> str | None:
        """Of a job and a source that agree."""
        memory = [{"file": "a.bin", "save": "source.a.out"}]
        (self.folder / "source.json").write_text(json.dumps({"memory": memory}))
        (self.folder / "results.json").write_text(json.dumps({"a.out": FLOAT.amd_name}))
        for name, values in (("a.bin", before), ("a.out", after), ("source.a.out", after)):
            (self.folder / name).write_bytes(FLOAT.encode(values))
        return first_difference(self.folder)

    def test_agreeing_on_nothing_is_no_pass(self) -> None:
        self.assertIsNone(self.verdict([1, 2], [1, 3]))
        for after in ([1.0, 2], [0.0, 0], [math.nan, math.nan]):
            with self.subTest(after=after):
                self.assertIn("proves nothing", self.verdict([1, 2], after) or "")


class Annotations(InFolder):
    def program(self, comments: str, start: str = "", newline: str = "\n") -> Program:
        path = self.folder / "shader.comp"
        path.write_text(start + SHADER + comments, newline=newline)
        return read_program([path])

    def test_are_read_from_a_file_saved_on_windows(self) -> None:
        program = self.program("//! groups = (3,) \n//! Values = floats(192)\n", "\ufeff", "\r\n")
        self.assertEqual(program.groups, (3,))
        values = next(iter(program.resources.values()))
        self.assertEqual(isinstance(values, Data) and values.size, 768)

    def test_none_is_ignored(self) -> None:
        for comment, message in {
            "//! group = (3,)": "did you mean groups",
            "//! values = floats(192)": "did you mean Values",
            "//! size = (8, 8)": "size names nothing",
            "//! groups (3,)": "name = value",
            '//! noise = texture("r8", 4, 4, sampler=sampler("liner"))': "liner is not one of",
        }.items():
            with self.subTest(comment), self.assertRaisesRegex(ValueError, message):
                self.program(comment)
