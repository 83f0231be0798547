"""The GLSL tool as a user runs it. Each job is executed, and its answer worked out here."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from glsl_job.annotated import read_program
from glsl_job.formats import Format
from glsl_job.glslang import Options
from glsl_job.job import write_job
from glsl_job.radv import Gpu, compile_program

ROOT = Path(__file__).parents[2]
RELANE = os.environ.get("RELANE", ROOT / "build/bin/relane")
GPUS = Gpu("gfx700", 64), Gpu("gfx1030", 32)
START = """#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) buffer Out { uint found[]; };  //! Out = zero_uints(4)
"""
FOUR_LANES = START + "layout(local_size_x = 4) in;\n#define lane gl_LocalInvocationIndex\n"


def filled(value: int) -> str:
    return f'image("r32ui", 2, 2, data=pack({value}), sampler=sampler("nearest"))'


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def run_job(self, result: str = "Out.out") -> list[int]:
        subprocess.run([RELANE, "run", self.folder / "job/job.json"], check=True, timeout=300)
        data = (self.folder / "job" / result).read_bytes()
        return [word for (word,) in struct.iter_unpack("<I", data)]

    def assert_finds(self, text: str, expected: list[int]) -> None:
        program = read_program([self.write("a.comp", text)])
        for gpu in GPUS:
            with self.subTest(gpu.arch):
                write_job(program, compile_program(program, gpu), gpu, self.folder / "job")
                self.assertEqual(self.run_job(), expected)

    def tool(self, *arguments: str, status: int = 0) -> str:
        command = [str(ROOT / "scripts/glsl-to-job"), "-o", "job", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr


class Files(Case):
    def test_defines_and_include_folders(self) -> None:
        self.write("lib/a.h", '#ifndef A\n#define A 100\n  # include "b.h" // back\n#endif\n')
        self.write("lib/b.h", "#ifndef B\n#define B 20\n#include <a.h>\n#endif\n")
        text = """#include "a.h"
            /* Not this one:
            #include "absent.h" */
            #ifdef WIDE
            layout(binding = 1) uniform Wide { uint more; };  //! Wide = pack(3000)
            #else
            #include "absent.h"
            layout(binding = 1) uniform Narrow { uint more; };  //! Narrow = pack(1)
            #endif
            void main() { found[lane] = A + B + STEP * lane + more; }"""
        self.write("a.comp.glsl", FOUR_LANES + text)
        self.tool("a.comp.glsl", "-Ilib", "-D", "WIDE", "-DSTEP=2")
        self.assertEqual(self.run_job(), [3120, 3122, 3124, 3126])
        refusal = self.tool("a.comp.glsl", "-Ilib", "-DSTEP=2", status=1)
        self.assertIn("no include folder has absent", refusal)

    def test_old_spirv_with_no_names_another_entry_point_and_constants(self) -> None:
        text = """layout(local_size_x_id = 0) in;
            layout(constant_id = 1) const uint kStep = 7;
            layout(constant_id = 2) const bool kRaised = false;
            void main() {
              found[gl_LocalInvocationIndex] = gl_LocalInvocationIndex * kStep + uint(kRaised);
            }"""
        self.write("a.comp", START + text)
        flags = "-V -g0 -e blur_pass --source-entrypoint main a.comp -o a.spv".split()
        subprocess.run(["glslangValidator", "--quiet", *flags], cwd=self.folder, check=True)
        settings = "set0_binding0=zero_uints(4)", "constant0=3", "constant2=True"
        self.tool("a.spv", *(f"--set={setting}" for setting in settings))
        self.assertEqual(self.run_job("set0_binding0.out"), [1, 8, 15, 0])
        source = self.folder / "job/source.json"
        subprocess.run([RELANE, "run", source], check=True, timeout=300)
        self.assertEqual(self.run_job("source.set0_binding0.out"), [1, 8, 15, 0])

        whole = (self.folder / "a.spv").read_bytes()
        for contents, message in ((whole[:-8], "spirv-val refused"), (b"text", "is not little")):
            (self.folder / "a.spv").write_bytes(contents)
            self.assertIn(message, self.tool("a.spv", status=1))

    def test_the_target_chooses_the_version_of_spirv(self) -> None:
        path = self.write("a.comp", FOUR_LANES + "void main() {}")
        for target, minor in (("vulkan1.1", 3), ("vulkan1.3", 6)):
            module = read_program([path], Options(target=target)).modules["compute"]
            self.assertEqual((module.spirv[5], module.workgroup_size), (minor, (4, 1, 1)))


class Descriptors(Case):
    def test_open_arrays_have_the_length_of_their_annotations(self) -> None:
        text = f"""//! heap = ({filled(10)}, {filled(20)}, {filled(30)}) * 2
            layout(binding = 1) uniform usampler2D heap[];
            layout(binding = 2) buffer Parts {{ uint part; }} parts[];  //! Parts = pack(1), pack(2)
            void main() {{
              found[lane] = texelFetch(heap[nonuniformEXT(lane + 2)], ivec2(1), 0).x;
              found[lane] += parts[nonuniformEXT(lane % 2)].part;
            }}"""
        self.assert_finds(FOUR_LANES + text, [31, 12, 21, 32])

    def test_texel_buffers(self) -> None:
        text = """layout(binding = 1) uniform usamplerBuffer pairs;
            //! pairs = image("rg8ui", 4, 1, data=pack(0x04030201, 0x08070605))
            void main() { found[lane] = texelFetch(pairs, int(lane)).y * textureSize(pairs); }"""
        self.assert_finds(FOUR_LANES + text, [8, 16, 24, 32])

    def test_samples_are_planes(self) -> None:
        text = """layout(binding = 1) uniform usampler2DMS samples;
            //! samples = image("r32ui", 2, 1, data=pack(1, 2, 3, 4, 5, 6, 7, 8), samples=4)
            void main() { found[lane] = texelFetch(samples, ivec2(1, 0), int(lane)).x; }"""
        self.assert_finds(FOUR_LANES + text, [2, 4, 6, 8])

    def test_a_binding_that_is_declared_twice_is_saved_if_either_writes(self) -> None:
        text = """layout(binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
            layout(binding = 1) uniform Out2 { uint first; };  //! Out2 = pack(5)
            void main() { found[lane] = first + pairs.length(); }"""
        self.assert_finds(FOUR_LANES + text, [7] * 4)

    def test_an_input_attachment_a_matrix_attribute_and_an_array_of_outputs(self) -> None:
        vertex = """#version 450
            //! corners_0 = attribute("rg32f", values(-1, 0, 3, 0, -1, 0))
            //! corners_1 = attribute("rg32f", values(0, -1, 0, -1, 0, 3))
            layout(location = 0) in mat2 corners;
            void main() { gl_Position = vec4(corners * vec2(1), 0, 1); }"""
        pixel = """#version 450
            //! size = (2, 2)
            //! before = image("r32ui", 2, 2, data=pack(1, 2, 3, 4))
            //! after_1 = target("r32ui")
            layout(input_attachment_index = 0, binding = 0) uniform usubpassInput before;
            layout(location = 0) out uvec4 after[2];
            void main() { after[0] = uvec4(1); after[1] = subpassLoad(before) * 3; }"""
        program = read_program([self.write("a.vert", vertex), self.write("a.frag", pixel)])
        for gpu in GPUS:
            write_job(program, compile_program(program, gpu), gpu, self.folder / "job")
            self.assertEqual(self.run_job("after_1.out"), [3, 6, 9, 12])
            self.assertFalse((self.folder / "job/source.json").exists())

    def test_a_heap_of_several_types_holds_each(self) -> None:
        text = """layout(binding = 1) uniform texture2D flats[8];
            layout(binding = 1) uniform texture3D volumes[2];
            void main() {}"""
        program = read_program([self.write("a.comp", FOUR_LANES + text)])
        write_job(program, compile_program(program, GPUS[0]), GPUS[0], self.folder / "job")
        bindings = json.loads((self.folder / "job/source.json").read_text())["source"]["bindings"]
        self.assertEqual([each["image"]["vk_view_type"] for each in bindings[1:]], [1, 2] * 4)

    def test_contents_that_do_not_fit_are_refused(self) -> None:
        for declaration, value, message in (
            ("usampler2D x[2]", f"({filled(1)},) * 3", "3 elements of 2"),
            ("usampler2D x[2]", f"({filled(1)}, floats(4))", "must be annotated with"),
            ("usampler2DMS x", filled(1), "2, 4 or 8 samples"),
            ("sampler2D x", 'texture("r8", 2, 2, samples=4)', "not multisampled"),
            ("usamplerBuffer x", filled(1), "one row"),
        ):
            text = f"layout(binding = 1) uniform {declaration}; //! x = {value}\nvoid main() {{}}"
            with self.subTest(declaration), self.assertRaisesRegex(ValueError, message):
                read_program([self.write("a.comp", FOUR_LANES + text)])

    def test_a_source_job_refuses_images_that_vulkan_forbids(self) -> None:
        text = """layout(binding = 1) uniform sampler2DMS samples;
            layout(binding = 2) uniform samplerBuffer texels;
            void main() {}"""
        program = read_program([self.write("a.comp", FOUR_LANES + text)])
        write_job(program, compile_program(program, GPUS[0]), GPUS[0], self.folder / "job")
        for binding, change, message in (
            (1, {"samples": 3}, "expected 2, 4, 8 or 16"),
            (1, {"levels": 2}, "of one level"),
            (1, {"texel_bytes": 12}, "texels of 1, 2, 4, 8 or 16 bytes"),
            (2, {"extent": [1025, 1, 1]}, "must fill its range"),
        ):
            job = json.loads((self.folder / "job/source.json").read_text())
            job["source"]["bindings"][binding]["image"] |= change
            command = [RELANE, "run", self.write("job/changed.json", json.dumps(job))]
            done = subprocess.run(command, capture_output=True, text=True, timeout=300)
            self.assertEqual(done.returncode, 1)
            self.assertIn(message, done.stderr)

    def test_packed_formats(self) -> None:
        for name, values, word, stored in (
            ("r11f_g11f_b10f", (1, 2, 0.5), 0x3C0 | 0x400 << 11 | 0x1C0 << 22, (1, 2, 0.5)),
            ("rgb10_a2", (1, 0, 0.25, 1 / 3), 1023 | 256 << 20 | 1 << 30, (1023, 0, 256, 341)),
        ):
            element = Format.named(name)
            self.assertEqual(element.encode(values), struct.pack("<I", word))
            self.assertEqual(element.decode(struct.pack("<I", word)), stored)
            self.assertEqual(Format.from_amd_name(element.amd_name), element)
