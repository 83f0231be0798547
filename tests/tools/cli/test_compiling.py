import json

from command_case import CommandCase
from conformance.worker import validate_spirv

HEX = "add_seven.hex --arch gfx1013"


class Compiling(CommandCase):
    def test_reflection_lists_the_buffers(self) -> None:
        self.relane(f"compile {HEX} -o out.spv --reflect out.json")
        validate_spirv(self.folder / "out.spv")
        reflection = json.loads(self.read("out.json"))
        self.assertEqual(reflection["lowering"], "per-lane")
        uses = [(each["read"], each["written"]) for each in reflection["bindings"]]
        self.assertEqual(sorted(uses), [(False, True), (True, False)])

    def test_flags_reach_the_compiler(self) -> None:
        kernel = "compile kernels.co --kernel scale -o out.spv --reflect out.json"
        for flags, key, expected in [
            ("--keep-waves", "lowering", "whole-wave"),
            ("--local 8,4", "workgroup_size", [8, 4, 1]),
        ]:
            with self.subTest(flags):
                self.relane(f"{kernel} {flags}")
                self.assertEqual(json.loads(self.read("out.json"))[key], expected)
        self.assert_fails(f"{kernel} --without device-address", 1, "device-address")

    def test_repeating_changes_nothing(self) -> None:
        self.relane(f"compile {HEX} -o once.spv")
        self.relane(f"compile {HEX} -o thrice.spv --repeat 3")
        self.assertEqual(self.read("once.spv"), self.read("thrice.spv"))

    def test_ir_is_dumped_after_the_pass_that_is_named(self) -> None:
        dump = self.relane(f"compile {HEX} -o out.spv --dump-ir lift").stdout
        self.assertEqual([line for line in dump.splitlines() if "after" in line], ["; after lift"])
        self.assert_fails(f"compile {HEX} -o other.spv --dump-ir lfit", 2, "these did: lift")

    def test_a_folder_is_compiled_past_its_failures(self) -> None:
        self.write("many/kernels.co", self.read("kernels.co"))
        self.write("many/broken.co", self.read("kernels.co")[:100])
        errors = self.relane("compile many -o modules", 1).stderr
        self.assertIn("broken.co", errors)
        self.assertIn("5 compiled, 1 failed", errors)
        validate_spirv(self.folder / "modules/kernels.co.reverse.spv")

    def test_bad_code_leaves_the_output_alone(self) -> None:
        self.write("out.spv", b"precious")
        for name, code, message in [
            ("truncated", "000080bf ff02007e", "offset 0x4"),
            ("unknown opcode", "000080bf ffffffff", "offset 0x4"),
            ("branch out of range", "007082bf 000081bf", "offset 0x0: s_branch"),
            ("empty", "", "empty"),
        ]:
            with self.subTest(name):
                self.write("code.bin", bytes.fromhex(code))
                self.assert_fails("compile code.bin --arch gfx700 -o out.spv", 1, message)

    def test_wrong_usage_is_named(self) -> None:
        for line, message in [
            ("", "Usage"),
            ("compiel x", 'did you mean "compile"?'),
            (f"compile {HEX}", "--output"),
            (f"compile {HEX} -o x --frobnicate", "--frobnicate"),
            (f"compile {HEX} -o x --without storage88", 'did you mean "storage8"?'),
            (f"compile {HEX} -o x --repeat 0", "--repeat"),
            (f"compile {HEX} -o x --wave 48", "--wave"),
            ("disasm add_seven.hex --arch gfx9", "--arch"),
        ]:
            with self.subTest(line):
                self.assert_fails(line, 2, message)

    def test_inspection(self) -> None:
        self.assertIn("v_add_nc_u32_e32 v1, 7, v1", self.relane(f"disasm {HEX}").stdout)
        self.assertIn("v_add_nc_u32_e32 v1, 7, v1", self.relane("disasm version_1.json").stdout)
        self.assertIn("reverse", self.relane("info kernels.co").stdout)
        self.assertIn("--host-subgroup", self.relane("compile --help").stdout)
        self.assert_fails("disasm add_seven.hex", 1, "--arch")
        self.assert_fails("info .", 1, "cannot read .")

    def test_a_name_cannot_break_out_of_the_page(self) -> None:
        self.write("<script>.hex", self.read("add_seven.hex"))
        self.relane("explain <script>.hex --arch gfx1013 -o page.html")
        page = self.read("page.html").decode()
        self.assertIn("\\u003cscript>.hex", page)
        self.assertIn("OpLine", page)
