"""`relane check` on jobs whose results differ, legally or not."""

import json
import subprocess

from command_case import CommandCase

ADD_SEVEN = b"4a020287 "
HASH = """
    7e020d01           // v_cvt_f32_u32 v1, v1
    100202ff 3c23d70a  // v_mul_f32 v1, 0.01, v1
    7e026b01           // v_sin_f32 v1, v1
    d5690001 00020301  // v_mul_lo_u32 v1, v1, v1
"""
NANS = """
    380202ff 7fc00100  // v_or_b32 v1, 0x7fc00100, v1
    7e024f01           // v_log_f32 v1, v1
"""
#: Vulkan maps whole pages, so a store just past a buffer sticks there, and only there.
STRAY = """
    7e0402ff 00020200  // v_mov_b32 v2, 0x20200
    7e060280           // v_mov_b32 v3, 0
    dc718000 007d0202  // global_store_dword v[2:3], v2, off glc
    bbfd0000           // s_waitcnt_vscnt null, 0
    dc318000 027d0002  // global_load_dword v2, v[2:3], off glc
    bf8c3f70           // s_waitcnt vmcnt(0)
    4a020302           // v_add_nc_u32 v1, v2, v1
"""
BIG_TRIANGLE = """
    36020081           // v_and_b32 v1, 1, v0
    2c040081           // v_lshrrev_b32 v2, 1, v0
    7e020d01           // v_cvt_f32_u32 v1, v1
    7e040d02           // v_cvt_f32_u32 v2, v2
    d2960001 03cded01  // v_fma_f32 v1, v1, 4.0, -1.0
    d2960002 03cded02  // v_fma_f32 v2, v2, 4.0, -1.0
    7e0602f2           // v_mov_b32 v3, 1.0
    7e080280           // v_mov_b32 v4, 0
    f80008cf 03040201  // exp pos0 v1, v2, v4, v3 done
    bf810000           // s_endpgm
"""
FIRST_LANES_WEIGHT = """
    7e000500           // v_readfirstlane_b32 s0, v0
    7e000200           // v_mov_b32 v0, s0
    f800180f 00000000  // exp mrt0 v0, v0, v0, v0 done vm
    bf810000           // s_endpgm
"""


class Checking(CommandCase):
    def check_in_place_of_adding(self, code: str, status: int) -> subprocess.CompletedProcess[str]:
        self.write("code.hex", self.read("add_seven.hex").replace(ADD_SEVEN, code.encode()))
        self.write_job(code="code.hex")
        return self.relane("check job.json", status)

    def test_equal_results_need_no_excuse(self) -> None:
        done = self.relane("check version_1.json")
        self.assertEqual(done.stdout, "Vulkan and the interpreter agree\n")

    def test_what_follows_from_a_transcendental_is_legal(self) -> None:
        done = self.check_in_place_of_adding(HASH, 0)
        self.assertRegex(done.stdout, r"^Legal: a transcendental's last bits, in \d+ outputs, .*\n")
        self.assertIn("agree, but for those legal differences", done.stdout)
        self.assertEqual(len(self.read("out.bin")), 512)

    def test_a_nans_payload_is_legal(self) -> None:
        done = self.check_in_place_of_adding(NANS, 0)
        self.assertIn("Legal: a NaN's sign or payload, in 128 outputs", done.stdout)

    def test_a_fault_after_a_legal_difference_is_shown_and_then_traced(self) -> None:
        done = self.check_in_place_of_adding(HASH + STRAY, 1)
        lines = ["Looking into a difference", "the results differ", "Looking for", "global_load"]
        self.assertRegex(done.stderr, "(?s)" + ".*".join(lines))
        self.assertFalse((self.folder / "out.bin").exists())

    def test_how_pixels_fall_into_waves_is_legal(self) -> None:
        self.write("vertex.hex", BIG_TRIANGLE.encode())
        self.write("pixel.hex", FIRST_LANES_WEIGHT.encode())
        job = {
            "version": 1,
            "arch": "gfx700",
            "stage": "draw",
            "vertex": {"code": "vertex.hex"},
            "pixel": {"code": "pixel.hex"},
            "count": 3,
            "size": [8, 8],
            "targets": [{"address": "0x1000", "format": "32_32_32_32_float"}],
            "memory": [{"address": "0x1000", "size": 1024}],
        }
        self.write("job.json", json.dumps(job).encode())
        self.assertIn("Legal: how pixels fall into waves", self.relane("check job.json").stdout)
