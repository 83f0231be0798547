"""The piglit-glsl suite: that OpenGL's rules survive conversion, and that no verdict is kind."""

import contextlib
import io
import os
import tempfile
import unittest
from argparse import ArgumentParser
from pathlib import Path
from unittest import mock

from conformance import driver
from conformance.piglit_glsl import build, radv_faults, replay, selection, statements, suite
from conformance.piglit_glsl.probes import Probe
from conformance.piglit_glsl.script import Draw, smallest_window
from conformance.piglit_glsl.shader_test import encode
from conformance.piglit_glsl.vertices import assemble
from conformance.worker import Failed

PASSED, FAILED = "1 passed, 0 failed, 0 skipped", "0 passed, 1 failed, 0 skipped"
SKIPPED = "0 passed, 0 failed, 1 skipped"

TWO_DRAWS = """
[vertex shader]
varying float unused, red;
uniform float scale;
void main() { gl_Position = gl_Vertex; red = scale; }
[fragment shader]
varying float red;
uniform struct { bool on; mat2 m[2]; } parts[2];
void main() { gl_FragColor = vec4(red, parts[1].m[1][1].x, parts[1].on, 1); }
[test]
clear color 0 0 0.5 0
clear
uniform float scale 0x3f800000
uniform mat2 parts[1].m[1] 0 0 0.25 0
draw rect -1 -1 1 1
uniform int parts[1].on 1
draw rect ortho 125 0 125 125
probe rect rgba (0, 0, 125, 125) (1, 0.25, 0, 1)
probe rgb 249 124 1 0.25 1
relative probe rgba (1, 1) (0, 0, 0.5, 0)
"""
DEPTH_FACING_AND_FLAT = """
[vertex shader]
flat out int last;
void main() { gl_Position = vec4(gl_Vertex.xy, -0.5, 1); last = gl_VertexID; }
[fragment shader]
flat in int last;
void main() { gl_FragColor = vec4(gl_FragCoord.z, gl_FrontFacing, last / 4.0, 1); }
[test]
draw rect -1 -1 2 2
probe rgb 10 10 0.25 1 0.5
probe rgb 240 240 0.25 1 0.75
"""
NO_CONTROL_SHADER = """
[vertex shader]
out vec2 corner, spare;
void main() { corner = spare = gl_Vertex.xy; }
[tessellation evaluation shader]
layout(quads, ccw) in;
in vec2 spare[], corner[];
out float level;
void main() {
  gl_Position = vec4(mix(corner[0], corner[3], gl_TessCoord.xy), 0, 1);
  level = gl_TessLevelOuter[2];
}
[fragment shader]
in float level;
void main() { gl_FragColor = vec4(level / 4, gl_FrontFacing, 0, 1); }
[test]
patch parameter default level outer 1 1 3 1
draw rect patch -1 -1 2 2
probe all rgb 0.75 1 0
"""


class Parts(unittest.TestCase):
    def test_statements_end_at_the_outermost_level(self) -> None:
        parts = ["#if 1", "struct S { int a; } s;", "#endif", "void f() { if (b) { c; } }"]
        self.assertEqual(statements.split(" // }\n".join(parts)), parts)

    def test_numbers_are_read_as_c_reads_them(self) -> None:
        self.assertEqual(encode("-1e256", True, 4), encode("0xff800000", True, 4))
        self.assertEqual(encode("-1", False, 4), encode("4294967295u", False, 4))

    def test_a_strip_keeps_opengls_order(self) -> None:
        strip = Draw("GL_TRIANGLE_STRIP", first=1, count=4)
        self.assertEqual(assemble(strip, False), ("triangles", [1, 2, 3, 3, 2, 4]))
        self.assertEqual(assemble(strip, True), ("triangles", [3, 1, 2, 4, 3, 2]))

    def test_a_probe_finds_one_wrong_pixel(self) -> None:
        frame = bytes(4 * 11) + bytes([0, 3, 0, 0])
        whole, corner = (Probe(box, (0, 0, 0), (0.01,) * 4) for box in ((), (0, 0, 3, 3)))
        self.assertEqual(whole.first_mismatch(frame, (4, 3)), "(3, 2) is 0 0.0118 0 0, not 0 0 0")
        self.assertIsNone(corner.first_mismatch(frame, (4, 3)))
        self.assertIsNotNone(corner.first_mismatch(frame, (6, 2)))

    def test_the_window_shrinks_only_around_pixels(self) -> None:
        commands = ["draw rect ortho 20 0 4 4", "probe rgb 2 9 0 0 0"]
        self.assertEqual(smallest_window(commands, (250, 250)), (24, 10))
        self.assertEqual(smallest_window([*commands, "draw rect 0 0 1 1"], (250, 250)), (250, 250))


class Verdicts(unittest.TestCase):
    def report(self, text: str, *flags: str) -> str:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "only.shader_test").write_text(text)
        parser = ArgumentParser()
        driver.add_common_arguments(parser)
        suite.add_arguments(parser)
        places = [f"--folder={folder}", f"--relane={os.environ['RELANE']}", "-j1"]
        with (
            mock.patch.object(selection, "PIGLIT", folder),
            mock.patch.dict(os.environ, XDG_CACHE_HOME=str(folder)),
            contextlib.redirect_stdout(io.StringIO()) as output,
        ):
            driver.run_suite(suite, "suite", parser.parse_args([*places, *flags]))
        return output.getvalue()

    def test_draws_keep_their_own_uniforms_and_the_picture(self) -> None:
        self.assertIn(PASSED, self.report(TWO_DRAWS, "--on=interpreter"))

    def test_opengls_conventions_hold(self) -> None:
        for text in (DEPTH_FACING_AND_FLAT, NO_CONTROL_SHADER):
            self.assertIn(PASSED, self.report(text, "--glsl"))

    def test_a_test_whose_glsl_fails_is_left_out(self) -> None:
        report = self.report(TWO_DRAWS + "probe rgb 0 0 0 0 0\n", "--on=interpreter")
        self.assertIn("its GLSL fails a probe when run directly", report)
        self.assertIn(SKIPPED, report)

    def test_only_a_listed_wrong_picture_is_blamed_on_radv(self) -> None:
        wrong, refusal = replay.ProbeFailed("red"), Failed("unsupported")
        for failure, listed, verdict in (
            (wrong, "other", FAILED),
            (refusal, "only", FAILED),
            (wrong, "only", SKIPPED),
        ):
            with (
                mock.patch.object(replay, "run_recompiled", side_effect=failure),
                mock.patch.object(radv_faults, "FAULTS", {listed: "why"}),
            ):
                self.assertIn(verdict, self.report(TWO_DRAWS))

    def test_a_crash_in_radv_costs_only_its_test(self) -> None:
        with mock.patch.object(build, "compile_program", side_effect=lambda *_: os.abort()):
            self.assertIn("SKIPPED (1): RADV cannot build it", self.report(TWO_DRAWS))
