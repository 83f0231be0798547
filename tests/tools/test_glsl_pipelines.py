"""Jobs of pipelines with more stages than two. The round trip shows that they run."""

import json
import os
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from typing import Any

from glsl_job.annotated import read_program
from glsl_job.job import write_job
from glsl_job.meshes import torus, with_adjacency
from glsl_job.program import Draw, Program
from glsl_job.radv import Gpu, compile_program
from glsl_job.reflect import reflect

SHADERS = {
    "a.vert": "void main() { gl_Position = vec4(gl_VertexIndex); }",
    "a.tesc": """layout(vertices = 5) out;
        void main() { gl_TessLevelOuter[gl_InvocationID % 4] = 2; }""",
    "a.tese": """layout(quads, fractional_odd_spacing, cw) in;
        void main() { gl_Position = gl_TessCoord.xyzz; }""",
    "a.geom": """layout(triangles) in;
        layout(points, max_vertices = 1) out;
        layout(location = 0, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 28) out vec4 kept;
        void main() { gl_Position = kept = gl_in[1].gl_Position; EmitVertex(); }""",
    "fins.geom": """layout(lines_adjacency) in;
        layout(points, max_vertices = 1) out;
        void main() { gl_Position = gl_in[3].gl_Position; EmitVertex(); }""",
    "a.frag": "layout(location = 0) out vec4 color; void main() { color = vec4(1); }",
}
TESSELLATION = 'tess_control = "a.tesc"', 'tess_evaluation = "a.tese"'
JOB_STAGES = "vertex", "hull", "domain", "geometry", "copy", "pixel"


class Pipelines(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def program(self, *annotations: str, files: str = "a.frag a.vert") -> Program:
        comments = "".join(f"\n//! {annotation}" for annotation in annotations)
        for name, text in SHADERS.items():
            (self.folder / name).write_text(f"#version 450\n{text}{comments * (name == 'a.frag')}")
        return read_program([self.folder / name for name in files.split()])

    def job(self, program: Program, gpu: Gpu) -> Any:
        write_job(program, compile_program(program, gpu), gpu, self.folder / "job")
        return json.loads((self.folder / "job/source.json").read_text())

    def test_partners_are_named_or_given_in_any_order(self) -> None:
        named = self.program('vertex = "a.vert"', *TESSELLATION, files="a.frag")
        given = self.program(files="a.tese a.frag a.vert a.tesc")
        self.assertEqual(list(named.modules), ["vertex", "hull", "domain", "pixel"])
        self.assertEqual(named, given)
        self.assertEqual((named.draw.topology, named.draw.patch_size), ("patches", 5))

    def test_the_topology_follows_from_the_geometry_shader(self) -> None:
        self.assertEqual(self.program('geometry = "fins.geom"').draw.topology, "lines_adjacency")

    def test_what_vulkan_forbids_never_reaches_the_driver(self) -> None:
        for annotations, message in {
            TESSELLATION[:1]: "both a .tesc and a .tese",
            (*TESSELLATION, "patch_size = 33"): "from 1 to 32",
            (*TESSELLATION, 'geometry = "fins.geom"'): "makes triangles",
            ("patch_size = 3",): "need a .tesc",
            ('geometry = "a.geom"', 'topology = "lines"'): "take triangles, not lines",
            ('geometry = "a.tesc"',): "must name a .geom file",
            ('cull = "both"',): "not one of none, front, back",
            ("size = (8,)",): "a width, a height",
            ('geometry = "a.geom"', "xfb_buffer0 = zero_floats(4)"): "did you mean xfb_buffer1",
        }.items():
            with self.subTest(annotations), self.assertRaisesRegex(ValueError, message):
                self.program(*annotations)

    def test_merged_code_goes_under_the_later_stage(self) -> None:
        program = self.program(*TESSELLATION, 'geometry = "a.geom"', "patch_size = 3")
        for gpu, stages in (
            (Gpu("gfx700", 64), JOB_STAGES),
            (Gpu("gfx1030", 32), ("hull", "geometry", "copy", "pixel")),
        ):
            with self.subTest(gpu):
                job = self.job(program, gpu)
                self.assertEqual(tuple(key for key in job if key in JOB_STAGES), stages)
                registers = {name: int(value, 16) for name, value in job["registers"].items()}
                self.assertEqual(registers["VGT_SHADER_STAGES_EN"] & 0xFF, 0xAD)
                self.assertEqual(registers["VGT_LS_HS_CONFIG"] >> 8, 3 | 5 << 6)
                self.assertEqual(registers["VGT_TF_PARAM"] & 0xFF, 2 | 2 << 2 | 2 << 5)
                self.assertEqual(registers["VGT_STRMOUT_VTX_STRIDE_1"], 7)
                self.assertEqual(registers["VGT_STRMOUT_BUFFER_CONFIG"], 2)
                self.assertEqual(len(job["source"]["modules"]), 5)
                self.assertEqual(len(job["source"]["stream_buffers"]), 2)
        geometry = job["geometry"]["registers"]
        self.assertTrue(int(geometry["SPI_SHADER_PGM_RSRC2_GS"], 16) >> 19 & 0xFF, "it has no LDS")

    def test_a_program_needs_only_spirv(self) -> None:
        read = self.program('geometry = "fins.geom"')
        modules = {stage: reflect(module.spirv) for stage, module in read.modules.items()}
        draw = Draw(vertices=7, topology="line_strip_adjacency", targets=read.draw.targets)
        job = self.job(Program(modules, draw=draw), Gpu("gfx1030", 64, ngg=True))
        self.assertEqual((job["count"], job["registers"]["VGT_PRIMITIVE_TYPE"]), (7, "0xb"))
        self.assertNotIn("copy", job)

    def test_culling_code_is_told_the_face_and_the_viewport(self) -> None:
        program = self.program('cull = "back"', "size = (64, 16)")
        job = self.job(program, Gpu("gfx1030", 64, ngg=True, ngg_culling=True))
        x, y = "0x42000000", "0x41000000"
        self.assertEqual(job["vertex"]["user_data"][-5:], ["0xf800000e", x, y, x, y])

    def picture(self, program: Program, gpu: Gpu, rasteriser_culls: str) -> bytes:
        job = self.job(program, gpu) | {"cull": rasteriser_culls}
        del job["source"]
        (self.folder / "job/changed.json").write_text(json.dumps(job))
        command = [os.environ["RELANE"], "run", "changed.json", "--on", "interpreter"]
        subprocess.run(command, cwd=self.folder / "job", check=True, capture_output=True)
        return (self.folder / "job/source.triangle.out").read_bytes()

    def test_culling_code_culls_with_no_help_from_the_rasteriser(self) -> None:
        program = read_program([Path(__file__).parents[1] / "roundtrip/object_picking.frag"])
        program.draw = replace(program.draw, cull="front")
        classic, culling = Gpu("gfx1030", 64), Gpu("gfx1030", 64, ngg=True, ngg_culling=True)
        culled = self.picture(program, culling, "none")
        self.assertEqual(culled, self.picture(program, classic, "front"))
        self.assertNotEqual(culled, self.picture(program, classic, "none"))


class Meshes(unittest.TestCase):
    def test_a_closed_surface_has_a_neighbour_across_every_seam(self) -> None:
        indices = with_adjacency(torus(4, 3)).indices
        self.assertEqual(len(indices), 4 * 3 * 2 * 6)
        for first in range(0, len(indices), 6):
            corners, neighbours = (indices[first + odd : first + 6 : 2] for odd in (0, 1))
            self.assertFalse(set(corners) & set(neighbours))
