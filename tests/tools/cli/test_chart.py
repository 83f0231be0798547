import unittest
from pathlib import Path

from bench import chart

DOCS = Path(__file__).parents[3] / "docs"


class Chart(unittest.TestCase):
    def test_shows_what_the_tables_say(self) -> None:
        drawn = chart.draw((DOCS / "performance.md").read_text())
        self.assertEqual((DOCS / "performance.svg").read_text(), drawn, "run scripts/bench --chart")
