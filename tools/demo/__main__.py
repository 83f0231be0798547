"""Runs AMD machine code on Vulkan: a kernel from LLVM, which it checks, and a scene from RADV."""

import shutil
import subprocess
import sys
from pathlib import Path

from conformance.opencl import build_kernels

WIDTH, HEIGHT, LIMIT = 72, 24, 40
SHADES = " .,:;-=+*#@"
RELANE = Path(sys.argv[1]).resolve()
SCENE = Path(__file__).resolve().parents[2] / "examples/scene"
FOLDER = RELANE.parent.parent / "demo"


def relane(command: str) -> str:
    print(f"\n$ relane {command}", flush=True)
    done = subprocess.run([RELANE, *command.split()], cwd=FOLDER, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return done.stdout


def expected_steps(column: int, row: int) -> int:
    cx, cy = column * 160 - 8600, row * 400 - 4600
    x = y = step = 0
    while step < LIMIT and x * x + y * y <= 4 << 24:
        x, y = ((x * x - y * y) >> 12) + cx, ((x * y) >> 11) + cy
        step += 1
    return step


def run_kernel() -> None:
    source = Path(__file__).with_name("mandelbrot.cl")
    shutil.copyfile(build_kernels(source.read_bytes(), "gfx1030-wave32"), FOLDER / "mandelbrot.co")
    print(f"LLVM built {source.name} for an AMD gfx1030, as {FOLDER}/mandelbrot.co")

    listing = relane("disasm mandelbrot.co").splitlines()
    print(*listing[:14], f"... and {len(listing) - 14} more lines", sep="\n")

    relane("compile mandelbrot.co --local 8,8 -o mandelbrot.spv")
    print(f"{(FOLDER / 'mandelbrot.spv').stat().st_size // 4} words of SPIR-V")

    sizes = f"--global {WIDTH},{HEIGHT} --local 8,8"
    relane(f"run mandelbrot.co {sizes} --arg out:steps.bin:{WIDTH * HEIGHT} --arg i32:{LIMIT}")
    steps = (FOLDER / "steps.bin").read_bytes()
    picture = "".join(SHADES[min(step, LIMIT) * (len(SHADES) - 1) // LIMIT] for step in steps)
    for row in range(HEIGHT):
        print(picture[row * WIDTH : (row + 1) * WIDTH].rstrip())

    expected = [expected_steps(column, row) for row in range(HEIGHT) for column in range(WIDTH)]
    if list(steps) != expected:
        sys.exit("The picture differs from the one that Python computes.")
    print(f"All {len(steps)} pixels match the same sums done in Python.")


def draw_scene() -> None:
    shaders = [SCENE / "scene.vert", SCENE / "scene.frag"]
    command = [sys.executable, "-m", "glsl_job", *map(str, shaders), "-o", str(FOLDER / "scene")]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    print("\nRADV built the scene's vertex, tessellation and pixel shaders for an AMD gfx700")
    picture = FOLDER / "scene/scene.png"
    picture.unlink(missing_ok=True)
    relane("run scene/job.json")
    print(f"A ring on tessellated ground is in {picture} ({picture.stat().st_size // 1024} KiB).")


FOLDER.mkdir(exist_ok=True)
run_kernel()
draw_scene()
