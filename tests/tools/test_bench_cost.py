"""Which shaders `scripts/bench --cost` takes, and how it sums them up."""

import tempfile
import unittest
from pathlib import Path

from bench.cost import Compile, find_jobs, largest, largest_of_each_job, summary_row


class BenchCost(unittest.TestCase):
    def test_takes_the_largest_jobs_of_each_folder_on_each_target(self) -> None:
        sizes = {"a/x/gfx700": 8, "a/y/gfx700": 12, "a/x/gfx1030": 8, "b/z/gfx700": 4}
        with tempfile.TemporaryDirectory() as scratch:
            for name, size in sizes.items():
                (folder := Path(scratch, name)).mkdir(parents=True)
                (folder / "job.json").touch()
                (folder / "compute.code").write_bytes(bytes(size))
            home, jobs = find_jobs(Path(scratch))
            chosen = {job.parent.relative_to(home).as_posix() for job in largest(jobs, 1)}
        self.assertEqual(chosen, set(sizes) - {"a/x/gfx700"})

    def test_keeps_a_draws_larger_shader_and_any_refusal(self) -> None:
        small, large = Compile("one", "vertex", "", 5), Compile("one", "pixel", "", 9)
        refused, other = Compile("two", "vertex", "no"), Compile("two", "pixel", "", 1)
        self.assertEqual(
            largest_of_each_job([small, large, refused, other]), [large, refused, other]
        )

    def test_gives_shares_and_geometric_means(self) -> None:
        compiles = [
            Compile("one", "compute", "", 10, "per-lane", words=20, cost=1000),
            Compile("two", "compute", "", 1000, "whole-wave", words=8000, cost=4000),
        ]
        self.assertEqual(
            summary_row("compute", "gfx700", compiles),
            "| compute | gfx700 | 2 | 50% | 50% | 0% | 100 | 2,000 | 4,000 | 4.0 |",
        )
