import tempfile
import unittest
from pathlib import Path

import layering


class Layering(unittest.TestCase):
    def findings(self, files: dict[str, str]) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                path = Path(folder, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            return layering.check(Path(folder))

    def test_includes_point_down(self) -> None:
        files = {
            "src/lift/a.cpp": '#include "ir/b.hpp"\n#include "support/c.hpp"',
            "src/ir/b.hpp": '\n#include "lift/a.hpp"',
            "tools/interp/d.cpp": '#include "ir/b.hpp"',
            "src/novel/e.cpp": "",
        }
        self.assertEqual(
            self.findings(files),
            [
                "src/ir/b.hpp:2: may not include lift/",
                "src/novel: has no row in tools/layering.py",
                "tools/interp/d.cpp:1: may not include ir/",
            ],
        )

    def test_only_tables_and_decoders_name_a_generation(self) -> None:
        for code in ("if (arch == Arch::Ps5)", "bool gfx10;", "x == Generation::Gfx7"):
            self.assertEqual(len(self.findings({"src/lift/a.cpp": code})), 1, code)
            self.assertEqual(self.findings({"src/isa/decode/a.cpp": code}), [])
        harmless = 'Arch arch = Arch::Gfx700;  // gfx10\nfail("gfx7");'
        self.assertEqual(self.findings({"src/lift/a.cpp": harmless}), [])

    def test_tests_mirror_the_source(self) -> None:
        files = {"tests/lift/a.cpp": "", "tests/misc/a.cpp": "", "tests/tools/odd/a.py": ""}
        self.assertEqual(len(self.findings(files)), 2)
