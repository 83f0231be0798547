from typing import Any

from command_case import CommandCase, words

SEVEN_MORE = words(range(7, 135))

FAULTS: list[tuple[dict[str, Any], str]] = [
    ({"version": None}, '"version" is missing'),
    ({"version": 2}, "version: this relane reads version 1 only"),
    ({"version": None, "verison": 1}, 'did you mean "version"?'),
    ({"workgroupSize": [1]}, 'unknown key "workgroupSize"; did you mean "workgroup_size"?'),
    ({"arch": "gfx1031"}, 'arch: unknown value "gfx1031"; did you mean'),
    ({"wave": 48}, "wave: expected 32 or 64"),
    ({"arch": "gfx700", "wave": 32}, "no wave size of 32"),
    ({"code": "absent.bin"}, "code: cannot read absent.bin"),
    ({"code": 7}, "code: expected a string"),
    ({"user_data": [0, -1]}, "user_data[1]: expected a whole number"),
    ({"user_data": ["0x100000000"]}, "user_data[0]: 4294967296 is outside the range"),
    ({"user_data": [0] * 33}, "only 32 user SGPRs"),
    ({"groups": [1, 1, 1, 1]}, "groups: expected one to three numbers"),
    ({"workgroup_size": [65536, 65536]}, "workgroup"),
    ({"lds_bytes": 1 << 20}, "lds_bytes: 1048576 is outside the range"),
    ({"registers": {"COMPUTE_PGM_RSCR2": 0}}, 'did you mean "COMPUTE_PGM_RSRC2"?'),
    ({"memory": {}}, "memory: expected a list"),
    ({"memory": [{"adress": 0}]}, 'memory[0]: unknown key "adress"; did you mean "address"?'),
    ({"memory": [{"address": 0}]}, 'needs a "file" or a "size"'),
    ({"memory": [{"address": 0, "size": 1 << 40}]}, "memory[0].size: 1099511627776 is outside"),
    ({"memory": [{"address": 0, "size": 4, "file": "in.bin"}]}, "the file has 512 bytes"),
    ({"memory": [{"address": 0, "size": 8}, {"address": 4, "size": 8}]}, "memory[1]: "),
]


class JobFiles(CommandCase):
    def test_version_1_still_runs_everywhere(self) -> None:
        for command in ("run --on interpreter", "run --validate", "check"):
            with self.subTest(command):
                self.write("out.bin", b"stale")
                self.relane(f"{command} version_1.json")
                self.assertEqual(self.read("out.bin"), SEVEN_MORE)

    def test_is_read_as_editors_save_it(self) -> None:
        text = "// A comment.\n" + self.read("version_1.json").decode()
        for encoding in ("utf-8-sig", "utf-16"):
            with self.subTest(encoding):
                self.write("out.bin", b"stale")
                self.write("job.json", text.replace("\n", "\r\n").encode(encoding))
                self.relane("run job.json --on interpreter")
                self.assertEqual(self.read("out.bin"), SEVEN_MORE)

    def test_paths_are_relative_to_the_file(self) -> None:
        for name in ("version_1.json", "add_seven.hex", "in.bin"):
            self.write(f"inner/{name}", self.read(name))
        self.relane("run inner/version_1.json --on interpreter")
        self.assertEqual(self.read("inner/out.bin"), SEVEN_MORE)

    def test_each_fault_is_named(self) -> None:
        self.write("out.bin", b"precious")
        for changes, message in FAULTS:
            with self.subTest(changes):
                self.write_job(**changes)
                self.assert_fails("run job.json", 1, message)

    def test_broken_json_is_located(self) -> None:
        for text, message in [
            ('{"version": 1,\n "arch": }', "line 2"),
            ('{"version": 1, "version": 1}', '"version" appears twice'),
            ('{"memory": ' + "[" * 100_000, "nested more than"),
        ]:
            with self.subTest(message):
                self.write("job.json", text.encode())
                self.assert_fails("run job.json", 1, message)

    def test_saves_are_written_together_or_not_at_all(self) -> None:
        self.write("out.bin", b"precious")
        first = {"address": 0, "size": 4, "save": "out.bin"}
        self.write_job(memory=[first, {"address": 8, "size": 4, "save": "absent/out.bin"}])
        self.assert_fails("run job.json --on interpreter", 1, "cannot write absent/out.bin")
