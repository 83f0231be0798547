"""Draw jobs: their stages, the files that they compile to, and another compiler's modules."""

import json
import re
import struct
import subprocess
from typing import Any

from command_case import CommandCase

END = "bf810000"
#: exp pos0 v0, v0, v0, v0 done
VERTEX = f"f80008cf 00000000 {END}"
#: v_mov_b32 v0, 0; exp mrt0 v0, v0, v0, v0 done vm
PIXEL = f"7e000280 f800180f 00000000 {END}"

GLSL = {
    "vert": "layout(location = 0) out float id; void main() { id = gl_VertexIndex; }",
    "tesc": """layout(vertices = 1) out;
        layout(location = 0) in float id[];
        layout(location = 0) out float sum[];
        void main() {
          sum[gl_InvocationID] = id[0] + id[1];
          gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1;
        }""",
    "tese": """layout(isolines) in;
        layout(location = 0) in float sum[];
        layout(location = 0) out float value;
        void main() { value = sum[0] + 10 * gl_TessCoord.x; }""",
    "geom": """layout(lines) in;
        layout(points, max_vertices = 2) out;
        layout(location = 0) in float value[];
        layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out float least;
        layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out float most;
        void main() {
          least = min(value[0], value[1]);
          gl_Position = vec4(2, 2, 0, 1);
          gl_PointSize = 1;
          EmitStreamVertex(0);
          most = max(value[0], value[1]);
          EmitStreamVertex(1);
        }""",
    "frag": "layout(location = 0) out vec4 colour; void main() { colour = vec4(1); }",
}


class DrawJobs(CommandCase):
    def write_draw(self, **changes: Any) -> None:
        self.write("vertex.hex", VERTEX.encode())
        self.write("pixel.hex", PIXEL.encode())
        job = {
            "version": 1,
            "arch": "gfx700",
            "stage": "draw",
            "vertex": {"code": "vertex.hex"},
            "pixel": {"code": "pixel.hex"},
            "count": 4,
            "size": [2, 2],
            "targets": [{"address": "0x1000", "format": "8_8_8_8_unorm"}],
            "memory": [
                {"address": "0x1000", "size": 16},
                {"address": "0x2000", "size": 16, "save": "streams.bin"},
            ],
        }
        self.write("job.json", json.dumps(job | changes).encode())

    def write_source_draw(self, stages: list[str]) -> None:
        for stage in set(stages):
            self.write(f"a.{stage}", f"#version 450\n{GLSL[stage]}".encode())
            command = ["glslangValidator", "-V", f"a.{stage}", "-o", f"{stage}.spv"]
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        self.write_draw(
            hull={"code": "vertex.hex"},
            domain={"code": "vertex.hex"},
            registers={
                "VGT_SHADER_STAGES_EN": 0x45,
                "VGT_LS_HS_CONFIG": 0x4201,
                "VGT_TF_PARAM": 0x20,
            },
            source={
                "modules": [f"{stage}.spv" for stage in stages],
                "patch_size": 2,
                "stream_buffers": [{"address": 0x2000, "size": 8}, {"address": 0x2008, "size": 8}],
                "push_constants": [],
                "bindings": [],
                "vertex_buffers": [],
            },
        )

    def test_a_source_job_tessellates_and_writes_two_streams(self) -> None:
        self.write_source_draw(list(GLSL))
        self.relane("run job.json --validate")
        self.assertEqual(struct.unpack("<4f", self.read("streams.bin")), (1, 5, 11, 15))

    def test_a_source_job_must_make_a_pipeline(self) -> None:
        self.write_source_draw(["vert", "tese", "tesc", "frag"])
        self.assert_fails("run job.json", 1, "source.modules[2]: expected each stage once")
        self.write_source_draw(["vert", "frag"])
        self.assert_fails("run job.json", 1, "source.modules: expected vertex and fragment")

    def test_info_lists_the_stages_in_order(self) -> None:
        self.write_source_draw(list(GLSL))
        lines = [line.split() for line in self.relane("info job.json").stdout.splitlines()]
        stages = [line[1] for line in lines if line[:1] == ["stage"]]
        self.assertEqual(stages, ["vertex", "hull", "domain", "pixel"])

    def test_disasm_lists_one_stage_or_kernel(self) -> None:
        self.write_draw()
        for stage, kept, left_out in [("pixel", "mrt0", "pos0"), ("vertex", "pos0", "mrt0")]:
            listing = self.relane(f"disasm job.json --stage {stage}").stdout
            self.assertIn(kept, listing)
            self.assertNotIn(left_out, listing)
        self.assert_fails("disasm job.json --stage hull", 1, "pixel")
        self.assertNotIn("vertex", self.relane("info job.json --stage pixel").stdout)
        listing = self.relane("disasm kernels.co --kernel reverse").stdout
        self.assertEqual(re.findall(r"^; (\w+):$", listing, re.MULTILINE), ["reverse"])
        self.assertIn(listing.partition("\n")[2], self.relane("disasm kernels.co").stdout)

    def test_the_simulator_refuses_more_stages(self) -> None:
        self.write_source_draw(list(GLSL))
        self.assert_fails("run job.json --on usc-simulator", 1, "only a vertex and a pixel shader")

    def test_compile_writes_every_module_and_the_passes(self) -> None:
        self.write_draw()
        self.relane("compile job.json -o out.spv --reflect out.json")
        reflection = json.loads(self.read("out.json"))
        self.assertEqual(reflection["route"], "fast")
        self.assertEqual([each["kind"] for each in reflection["passes"]], ["guest-draw"])
        self.assertEqual([each["module"] for each in reflection["shaders"]], ["vertex", "pixel"])
        for each in reflection["shaders"]:
            self.assertEqual(len(self.read(f"out.{each['module']}.spv")), 4 * each["spirv_words"])

    def test_one_module_keeps_the_name_that_was_given(self) -> None:
        self.write_draw()
        self.relane("compile job.json --kernel pixel -o out.spv --reflect out.json")
        reflection = json.loads(self.read("out.json"))
        self.assertEqual(reflection["stage"], "pixel")
        self.assertEqual(len(self.read("out.spv")), 4 * reflection["spirv_words"])

    def test_a_batch_names_the_route_of_a_draw_alone(self) -> None:
        self.write_draw()
        lines = '["run", "job.json"]\n["run", "version_1.json"]\n'
        answers = self.relane("batch", stdin=lines).stdout.splitlines()
        self.assertEqual([json.loads(each).get("route") for each in answers], ["fast", None])
