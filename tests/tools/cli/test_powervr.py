"""Compiling SPIR-V for the PowerVR USC: one module, and a folder of them."""

import json
import subprocess

from command_case import CommandCase

SHADERS = {
    "lit.frag": """layout(set = 1, binding = 2) uniform sampler2D albedo;
        layout(push_constant) uniform Pushed { vec4 light, tint; };
        layout(location = 0) out vec4 colour;
        void main() { colour = texture(albedo, gl_FragCoord.xy) * normalize(light * tint); }""",
    "more/sized.comp": """layout(local_size_x = 256, local_size_x_id = 3) in;
        void main() {}""",
    "more/wide.comp": "layout(local_size_x = 256) in; void main() {}",
}


class PowerVr(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        for name, text in SHADERS.items():
            self.write(f"app/{name}", f"#version 450\n{text}".encode())
            command = ["glslangValidator", "-V", f"app/{name}", "-o", f"app/{name}.spv"]
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def test_a_module_gives_its_layout_preamble_and_statistics(self) -> None:
        self.relane(
            "compile app/lit.frag.spv --target usc --preamble -o a --listing a.txt --reflect a.json"
        )
        reflection = json.loads(self.read("a.json"))
        (texture,) = (each for each in reflection["layout"] if "binding" in each)
        self.assertEqual(
            [texture[key] for key in ("holds", "count", "set", "binding")],
            ["combined_image_sampler", 20, 1, 2],
        )
        self.assertEqual(len(self.read("a.preamble")), reflection["preamble"]["bytes"])
        self.assertEqual(reflection["statistics"]["texture"], 1)
        summary = [line.split(":")[0] for line in self.read("a.txt").decode().splitlines()[-4:]]
        self.assertEqual(summary, ["// groups", "// registers", "// spills", "// path"])

    def test_a_folder_gives_a_table_and_the_causes_of_the_rest(self) -> None:
        done = self.relane("compile app --target usc -o out --listing out --constant 3=64", 1)
        table, failures = (part.splitlines() for part in done.stdout.split("\n\n"))
        self.assertEqual(
            [row.split()[-1] for row in table], ["module", "lit.frag.spv", "more/sized.comp.spv"]
        )
        self.assertEqual(
            failures,
            [
                "1 failed: a USC workgroup has 1 to 128 invocations, not 256x1x1",
                "    more/wide.comp.spv",
            ],
        )
        self.assertIn("2 compiled, 1 failed", done.stderr)
        self.relane("compile app/lit.frag.spv --target usc -o alone --listing alone.txt")
        self.assertEqual(self.read("out/lit.frag.spv.usc"), self.read("alone"))
        self.assertEqual(self.read("out/lit.frag.spv.txt"), self.read("alone.txt"))

    def test_a_constant_must_suit_its_type(self) -> None:
        line = "compile app/more/sized.comp.spv --target usc -o a --constant"
        self.assert_fails(f"{line} 3", 2, '"3" is not ID=VALUE')
        self.assert_fails(f"{line} 3=1.5", 1, "32-bit integer, which cannot be 1.5")
        self.relane(f"{line} 3=0x20 --reflect a.json")
        self.assertEqual(json.loads(self.read("a.json"))["workgroup_size"], [32, 1, 1])
