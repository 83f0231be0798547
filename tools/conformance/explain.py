"""The page of `relane explain`, used in headless Chromium as a person would use it."""

import html
import json
import os
import re
import shutil
import subprocess
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from conformance import opencl
from conformance.driver import ROOT, Case
from conformance.worker import Failed, Worker

HOSTILE_NAME = "<!--<script><img src=x onerror=alert(1)>"

#: Added to the page: clicks the guest line that contains CLICKED, and reports what shows.
PROBE = """<script>
const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
[...document.querySelectorAll("#guest .line")].find((e) => e.textContent.includes(CLICKED)).click();
const report = document.body.appendChild(document.createElement("output"));
report.textContent = JSON.stringify({
  header: texts("header")[0], guest: texts("#guest .chosen"), ir: texts("#ir .chosen"),
  spirv: texts("#spirv .chosen"), blocks: texts("#graph .chosen"), loops: texts(".edge.back"),
  images: texts("img"),
});
</script>"""


def look(worker: Worker, clicked: str, *arguments: str | Path) -> Any:
    page = worker.folder / "page.html"
    worker.relane("explain", *arguments, "-o", page)
    page.write_text(page.read_text() + PROBE.replace("CLICKED", json.dumps(clicked)))
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom"
    flags += " --disable-background-networking --disable-component-update"
    flags += " --no-sandbox" if os.geteuid() == 0 else ""
    command = [
        "chromium",
        *flags.split(),
        f"--user-data-dir={worker.folder}/profile",
        page.as_uri(),
    ]
    document = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if not (report := re.search(r"<output>(.*?)</output>", document)):
        raise Failed("the page's script did not finish")
    return json.loads(html.unescape(report[1]))


def expect(shown: Any, part: str, text: str) -> None:
    if text not in "".join(shown[part]):
        raise Failed(f"the page's {part} lacks {text!r}", str(shown[part]))


def kernel(worker: Worker, name: str = "mandelbrot.co") -> Path:
    source = (ROOT / "tools/demo/mandelbrot.cl").read_bytes()
    return Path(shutil.copyfile(opencl.build_kernels(source, "gfx700"), worker.folder / name))


def links_the_panes(worker: Worker) -> None:
    shown = look(worker, "flat_store_byte", kernel(worker))
    expect(shown, "header", "Lowered per-lane")
    expect(shown, "guest", "flat_store_byte")
    expect(shown, "ir", "Store")
    expect(shown, "spirv", "OpStore")
    if len(shown["blocks"]) != 1 or not shown["loops"]:
        raise Failed("the graph lacks the chosen block or the loop")


def gives_the_reason(worker: Worker) -> None:
    shown = look(worker, "s_endpgm", kernel(worker), "--keep-waves")
    expect(shown, "header", "Per-lane was ruled out: the caller asked")


def shows_a_refusal(worker: Worker) -> None:
    code = worker.folder / "code.hex"
    code.write_text("bf800000 bf827000 bf810000")
    shown = look(worker, "s_branch", code, "--arch", "gfx700")
    expect(shown, "header", "Refused: ")
    expect(shown, "header", "0004 s_branch")


def keeps_names_as_text(worker: Worker) -> None:
    shown = look(worker, "s_endpgm", kernel(worker, HOSTILE_NAME))
    expect(shown, "header", HOSTILE_NAME)
    if shown["images"]:
        raise Failed("a name became markup")


def cases(options: Namespace, folder: Path) -> Iterator[Case]:
    for run in (links_the_panes, gives_the_reason, shows_a_refusal, keeps_names_as_text):
        yield Case(run.__name__.replace("_", " "), run)
