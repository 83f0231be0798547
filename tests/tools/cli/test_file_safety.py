"""What a stranger's file can and cannot make the command do."""

import json
import os
import re
import shutil
import struct
import subprocess
from typing import Any

from command_case import RELANE, CommandCase, words

COMMANDS = [
    "info",
    "disasm",
    "compile -o made.spv",
    "compile --all-kernels -o made",
    "compile --target usc -o made.usc",
    "explain -o made.html",
    "run --on interpreter",
    "check",
]
RUN = "run --on interpreter"
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


class SafetyCase(CommandCase):
    def write_inner_job(self, code: str = "add_seven.hex", **memory: Any) -> None:
        """inner/job.json, with one range, beside a copy of the code."""
        self.write("inner/add_seven.hex", self.read("add_seven.hex"))
        self.write_job(code=code, memory=[{"address": "0x20000", "size": 512, **memory}])
        shutil.move(self.folder / "job.json", self.folder / "inner/job.json")


class Confinement(SafetyCase):
    def test_every_command_refuses_a_path_outside(self) -> None:
        self.write_inner_job(file="../in.bin")
        for command in COMMANDS:
            with self.subTest(command):
                self.assert_fails(f"{command} inner/job.json", 1, "--trust-paths")
        self.assert_fails("compile inner/job.json inner/job.json -o made", 1, "--trust-paths")
        line = json.dumps(["info", "inner/job.json"])
        self.assertIn("--trust-paths", self.relane("batch", 1, line).stdout)

    def test_no_way_leads_out(self) -> None:
        self.write("inner/folder/file", b"")
        self.write("inner2/in.bin", b"1234")
        links = {"to_file": "../in.bin", "to_folder": "..", "dangling": "../new.bin"}
        for name, target in (links | {"to_link": "dangling"}).items():
            (self.folder / "inner" / name).symlink_to(target)
        names = ["../in.bin", "folder/../../in.bin", "../inner2/in.bin", "../absent/x", "to_file"]
        names += ["to_folder/in.bin", "to_folder/new.bin", "dangling", "to_link", "/dev/null"]
        for name in [*names, str(self.folder / "in.bin")]:
            for key in ("file", "save"):
                with self.subTest(name=name, key=key):
                    self.write_inner_job(**{key: name})
                    self.assert_fails(f"{RUN} inner/job.json", 1, "outside the job's folder")
        self.write_inner_job(save="absent/../to_file")
        self.assert_fails(f"{RUN} inner/job.json", 1, "No such file")
        self.write_inner_job(save="to_file\0")
        self.assert_fails(f"{RUN} inner/job.json", 1, "expected a file name")
        self.write_inner_job(code="../add_seven.hex")
        self.assert_fails(f"{RUN} inner/job.json", 1, "outside the job's folder")

    def test_a_pipe_is_refused_without_being_opened(self) -> None:
        self.write_inner_job()
        os.mkfifo(self.folder / "inner/pipe")
        for key in ("code", "file", "save"):
            self.write_inner_job(**{key: "pipe"})
            self.assert_fails(f"{RUN} inner/job.json", 1, "--trust-paths")

    def test_paths_that_stay_inside_need_no_flag(self) -> None:
        self.write("inner/data/in.bin", b"1234")
        (self.folder / "inner/link").symlink_to("data")
        (self.folder / "way_in").symlink_to("inner")
        self.write_inner_job(file="link/../link/in.bin", save=str(self.folder / "inner/out.bin"))
        self.relane(f"{RUN} way_in/job.json")
        self.assertEqual(self.read("inner/out.bin"), words([7] * 128))

    def test_the_flag_lets_a_job_out(self) -> None:
        self.write_inner_job(file="../in.bin", save="../out.bin")
        self.relane(f"{RUN} inner/job.json --trust-paths")
        self.assertEqual(self.read("out.bin"), words([7] * 128))


class Outputs(SafetyCase):
    def test_none_replaces_an_input(self) -> None:
        (self.folder / "link").symlink_to("in.bin")
        for name in ("in.bin", "./in.bin", "link", "job.json", "add_seven.hex"):
            self.write_job(memory=[{"address": 0, "file": "in.bin", "save": name}])
            self.assert_fails(f"{RUN} job.json", 1, "would replace an input")
        self.write_job()
        kernel = f"{RUN} kernels.co --kernel scale --global 1"
        for line in (
            "compile job.json -o in.bin",
            "compile job.json -o made.spv --reflect job.json",
            "compile add_seven.hex --arch gfx1013 -o add_seven.hex",
            "compile job.json --target usc -o in.bin",
            "explain job.json -o add_seven.hex",
            "check job.json --reflect in.bin",
            f"{kernel} --arg in:in.bin --arg out:link:4 --arg i32:2",
        ):
            self.assert_fails(line, 1, "would replace an input")

    def test_a_folder_of_modules_spares_a_jobs_files(self) -> None:
        self.write("a.hex", self.read("add_seven.hex"))
        self.write("a.hex.spv", b"1234")
        self.write_job(memory=[{"address": 0, "file": "a.hex.spv"}])
        done = self.relane("compile a.hex job.json --arch gfx1013 -j 1 -o .", 1)
        self.assertIn("would replace an input", done.stderr)
        self.assertEqual(self.read("a.hex.spv"), b"1234")

    def test_none_replaces_another(self) -> None:
        ranges = [{"address": 0, "size": 4, "save": "x"}, {"address": 8, "size": 4, "save": "./x"}]
        self.write_job(memory=ranges)
        self.assert_fails(f"{RUN} job.json", 1, "would replace another output")
        self.assert_fails("compile job.json -o y --reflect y", 1, "would replace another output")

    def test_a_replaced_file_keeps_its_mode(self) -> None:
        self.write_job()
        for mode in (0o600, 0o755, 0o664):
            self.write("out.bin", b"old")
            (self.folder / "out.bin").chmod(mode)
            self.relane(f"{RUN} job.json")
            self.assertEqual(len(self.read("out.bin")), 512)
            self.assertEqual((self.folder / "out.bin").stat().st_mode & 0o7777, mode)


class Terminal(SafetyCase):
    def printed(self, *arguments: str) -> str:
        """Decoding is strict, so a stray byte fails too."""
        done = subprocess.run([RELANE, *arguments], cwd=self.folder, capture_output=True)
        text = (done.stdout + done.stderr).decode()
        self.assertNotRegex(text, CONTROL)
        return text

    def test_a_jobs_text_is_shown_harmlessly_on_one_line(self) -> None:
        text = "é\x1b[2J\x07\r\n\x9b\u202e"
        for key, value in (text, 1), ("arch", text), ("code", text), ("registers", {text: 0}):
            self.write_job(**{key: value})
            message = self.printed("info", "job.json")
            self.assertIn("é", message)
            self.assertEqual(message.count("\n"), 1)

    def test_a_kernels_name_is_shown_harmlessly(self) -> None:
        self.write("kernels.co", self.read("kernels.co").replace(b"scale", b"\x1b\xc2\x9b\x9b\r"))
        for command in ("info", "disasm", "compile -o x", "run --global 1"):
            self.assertIn("\\x9b", self.printed(*command.split(), "kernels.co"))

    def test_a_files_name_is_shown_harmlessly(self) -> None:
        self.write("many/\x1b[2J", b"junk")
        self.assertIn("?[2J", self.printed("compile", "many", "-o", "made"))


class Sizes(SafetyCase):
    def fails_in_little_memory(self, line: str, message: str) -> None:
        with subprocess.Popen(
            [RELANE, *line.split()], cwd=self.folder, stderr=subprocess.PIPE, text=True
        ) as child:
            assert child.stderr
            self.assertIn(message, child.stderr.read())
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(child.returncode, 1)
        self.assertLess(usage.ru_maxrss, 200 << 10)

    def test_an_oversized_file_is_not_read(self) -> None:
        self.write("large", b"")
        os.truncate(self.folder / "large", 600 << 20)
        self.fails_in_little_memory("info large --arch gfx700", "limit of 256 MiB")
        self.write_job(code="large")
        self.fails_in_little_memory("info job.json", "limit of 256 MiB")
        self.write_job(memory=[{"address": 0, "size": 4, "file": "large"}])
        self.fails_in_little_memory("info job.json", "the file has 629145600 bytes")
        self.write_job(memory=[{"address": at << 30, "file": "large"} for at in (0, 1)])
        self.fails_in_little_memory("info job.json", "limit of 1024 MiB")

    def test_a_job_may_have_very_many_ranges(self) -> None:
        small = [{"address": (1 << 32) - 8 * index, "size": 4} for index in range(100_000)]
        self.write_job(memory=json.loads(self.read("version_1.json"))["memory"] + small)
        self.relane(f"{RUN} job.json")
        self.assertEqual(self.read("out.bin"), words(range(7, 135)))

    def test_a_page_leaves_out_what_is_too_long(self) -> None:
        # Without the conversion, the lane's id is a denormal and every sum folds to zero.
        to_float, add = 0x7E000D00, 0x06000100
        store, end = (0xE0701000, 0x80000000), 0xBF810000
        self.write("long.bin", struct.pack("<25004I", to_float, *[add] * 25_000, *store, end))
        self.relane("explain long.bin --arch gfx700 -o page.html")
        page = self.read("page.html")
        self.assertLess(len(page), 20 << 20)
        for note in (b"further instructions are left", b"more lines are left", b"more words are"):
            self.assertTrue(note in page, note)
