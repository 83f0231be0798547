"""Runs the command as a user does, in a folder that holds a job and a code object."""

import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from conformance.opencl import build_kernels

HERE = Path(__file__).parent
RELANE = os.environ.get("RELANE", HERE / "../../build/bin/relane")


def words(values: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<i", value) for value in values)


class CommandCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(HERE / "jobs", self.folder, dirs_exist_ok=True)
        kernels = build_kernels((HERE / "kernels.cl").read_bytes(), "gfx1030-wave32")
        shutil.copyfile(kernels, self.folder / "kernels.co")
        self.write("in.bin", words(range(128)))

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def write(self, name: str, contents: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(contents)

    def write_job(self, **changes: Any) -> None:
        """job.json: the fixture, with these keys changed, or removed for None."""
        job = json.loads(self.read("version_1.json")) | changes
        kept = {key: value for key, value in job.items() if value is not None}
        self.write("job.json", json.dumps(kept).encode())

    def relane(
        self, line: str, status: int = 0, stdin: str = ""
    ) -> subprocess.CompletedProcess[str]:
        command = [RELANE, *line.split()]
        done = subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=300
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def assert_fails(self, line: str, status: int, message: str) -> None:
        """With that message, and without touching any file."""
        before = self.snapshot()
        self.assertIn(message, self.relane(line, status).stderr)
        self.assertEqual(self.snapshot(), before)

    def snapshot(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
