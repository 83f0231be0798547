"""Compiling for a host that a profile and flags describe."""

import json
from typing import Any

from command_case import CommandCase


class HostProfiles(CommandCase):
    def write_profile(self, **profile: Any) -> None:
        self.write("host.json", json.dumps(profile).encode())

    def module(self, flags: str, source: str = "version_1.json --keep-waves") -> bytes:
        self.relane(f"compile {source} -o out.spv {flags}")
        return self.read("out.spv")

    def test_a_devices_profile_gives_the_module_that_it_runs(self) -> None:
        self.relane("host -o host.json")
        self.assertEqual(self.relane("host").stdout.encode(), self.read("host.json"))
        self.relane("run version_1.json --keep-waves --save-spirv ran")
        self.assertEqual(self.module("--host host.json"), self.read("ran.compute.spv"))
        self.assertNotEqual(self.module(""), self.read("ran.compute.spv"))

    def test_every_limit_of_a_profile_is_a_flag_too(self) -> None:
        profile = json.loads(self.relane("host").stdout)
        for key in ("version", "device", "features", "compute", "mesh"):
            profile.pop(key, None)
        self.assertEqual(len(profile), 12)
        self.write_profile(**profile)
        values = {key: json.dumps(value, separators=(",", ":")) for key, value in profile.items()}
        flags = " ".join(f"--host-limit {key}={text.strip('[]')}" for key, text in values.items())
        self.assertEqual(self.module(flags), self.module("--host host.json"))

    def test_flags_change_a_profile_wherever_they_stand(self) -> None:
        self.write_profile(subgroup_size=8)
        wanted = self.module("--host-subgroup 16 --with robust-buffers")
        flags = "--with robust-buffers --host-limit subgroup_size=0x10 --host host.json"
        self.assertEqual(self.module(flags), wanted)
        self.assertNotEqual(self.module("--host-subgroup 16"), wanted)

    def test_a_kind_of_stage_has_limits_of_its_own(self) -> None:
        self.write_profile(subgroup_size=8, compute={"subgroup_size": 64}, mesh={"features": []})
        self.assertEqual(self.module("--host host.json"), self.module("--host-subgroup 64"))

    def test_a_limit_changes_the_bindings(self) -> None:
        self.write_job(code="lds.hex", lds_bytes=8192)
        # ds_write_b32 v0, v0; ds_read_b32 v1, v1, in place of the addition
        lds = b"d8340000 00000001 d8d80000 01000000 bf8cc07f"
        self.write("lds.hex", self.read("add_seven.hex").replace(b"4a020287", lds))
        for limit, spills in [(8192, False), (4096, True)]:
            self.module(f"--host-limit shared_memory_bytes={limit} --reflect r.json", "job.json")
            self.assertEqual(b"lds-spill" in self.read("r.json"), spills)

    def test_a_profile_may_be_saved_by_any_editor(self) -> None:
        wanted = self.module("--host-subgroup 8")
        for encoding in ("utf-8-sig", "utf-16"):
            self.write("host.json", '// Mine\r\n{"subgroup_size": 8}\r\n'.encode(encoding))
            self.assertEqual(self.module("--host host.json"), wanted)

    def test_a_bad_profile_is_named(self) -> None:
        line = "compile version_1.json --host host.json -o"
        profiles: list[tuple[dict[str, Any], str]] = [
            ({"subgroup_sise": 8}, 'did you mean "subgroup_size"'),
            ({"features": ["int65"]}, "host.json: features[0]"),
            ({"mesh": {"buffer_offset_alignment": 48}}, "expected a power of two"),
            ({"missing_formats": [192]}, "missing_formats[0]"),
            ({"version": 2}, "reads version 1"),
        ]
        for profile, message in profiles:
            self.write_profile(**profile)
            self.assert_fails(f"{line} out.spv", 1, message)
        self.write_profile()
        self.assert_fails(f"{line} host.json", 1, "host.json")

    def test_a_bad_limit_is_named(self) -> None:
        for limit, message in [
            ("subgroup_size", "expected NAME=VALUE"),
            ("subgroup_size=many", "subgroup_size: expected"),
            ("max_workgroup_size=4,4", "expected three numbers"),
            ("max_table_entrys=4", 'did you mean "max_table_entries"'),
        ]:
            self.assert_fails(f"compile version_1.json -o a.spv --host-limit {limit}", 2, message)
