"""Draws docs/performance.svg from the tables of docs/performance.md, so each figure stands once."""

import sys
from dataclasses import dataclass
from pathlib import Path

WIDTH, ROW, TOP, LABELS = 440, 20, 56, 150
STYLE = """\
text { font: 12px sans-serif; fill: #222 } .title { font-weight: bold } .name { text-anchor: end }
rect { fill: #2a6fb0 } .mean { fill: #c8581e } .page { fill: #fff }
line { stroke: #555; stroke-dasharray: 3 3 }"""


@dataclass
class Panel:
    title: str
    bars: list[tuple[str, float]]
    longest: float
    mark: float
    mark_name: str


def table_with(page: str, heading: str) -> list[dict[str, str]]:
    """The rows of the table that has a column of that name."""
    for block in page.split("\n\n"):
        lines = block.splitlines()
        rows = [[cell.strip(" `*") for cell in line.split("|")[1:-1]] for line in lines]
        if rows and heading in rows[0]:
            return [dict(zip(rows[0], row, strict=True)) for row in rows[2:]]
    raise LookupError(f"no table has the column {heading}")


def panels(page: str) -> list[Panel]:
    leads = [(row["Shader"], float(row["Lead"])) for row in table_with(page, "Lead")]
    per_lane = table_with(page, "Workloads")[0]
    ratios = [(name.replace("`", ""), float(ratio)) for name, ratio in list(per_lane.items())[1:]]
    return [
        Panel("Compiling: shadPS4's host instructions over ours", leads, 10, 1, "shadPS4"),
        Panel("Running per lane: time over GLSL's", ratios, 1.4, 1, "GLSL"),
    ]


def draw_panel(panel: Panel, left: int) -> list[str]:
    scale = (WIDTH - LABELS - 40) / panel.longest
    start = left + LABELS
    parts = [f'<text class="title" x="{left + 12}" y="22">{panel.title}</text>']
    for index, (name, value) in enumerate(panel.bars):
        y, length = TOP + ROW * index, round(value * scale)
        kind = ' class="mean"' if name == "Geometric mean" else ""
        parts += [
            f'<text class="name" x="{start - 6}" y="{y + 11}">{name}</text>',
            f'<rect{kind} x="{start}" y="{y}" width="{length}" height="14"/>',
            f'<text x="{left + WIDTH - 40}" y="{y + 11}">{value:.2f}x</text>',
        ]
    x, bottom = start + round(panel.mark * scale), TOP + ROW * len(panel.bars)
    return [
        *parts,
        f'<line x1="{x}" y1="{TOP - 8}" x2="{x}" y2="{bottom}"/>',
        f'<text x="{x - 18}" y="{TOP - 12}">{panel.mark_name}</text>',
    ]


def draw(page: str) -> str:
    both = panels(page)
    width, height = WIDTH * len(both), TOP + ROW * max(len(each.bars) for each in both) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">',
        f"<style>{STYLE}</style>",
        f'<rect class="page" width="{width}" height="{height}"/>',
    ]
    for index, panel in enumerate(both):
        parts += draw_panel(panel, WIDTH * index)
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    source = Path(sys.argv[1])
    source.with_suffix(".svg").write_text(draw(source.read_text()))
