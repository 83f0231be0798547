import argparse
import functools
import sys
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path

from .annotated import read_program
from .glslang import Options
from .job import write_job
from .radv import Gpu, compile_program
from .source import why_no_source


def build(given: argparse.Namespace) -> None:
    glsl = Options(tuple(given.define), tuple(given.include), given.target_env)
    program = read_program(given.shaders, glsl, given.set)
    gpu = Gpu(given.arch, given.wave, given.ngg, given.ngg_culling, given.llvm, given.software_rays)
    write_job(program, compile_program(program, gpu), gpu, given.output, pictures=True)
    if reason := why_no_source(program):
        print(f"glsl-to-job: no source.json, since a source can't have {reason}", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/glsl-to-job",
        description="Compile GLSL to AMD machine code with RADV, and write a job that runs it.",
    )
    parser.add_argument(
        "shaders",
        nargs="+",
        type=Path,
        help="a .comp, or a .frag and the stages before it; any of them may be a .spv",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--arch", choices=("gfx700", "gfx1030"), default="gfx700")
    parser.add_argument("--wave", type=int, choices=(32, 64), default=64)
    parser.add_argument("--ngg", action="store_true", help="run the last vertex stage as NGG")
    parser.add_argument("--ngg-culling", action="store_true", help="NGG, with RADV's culling code")
    parser.add_argument("--llvm", action="store_true", help="compile with LLVM in place of ACO")
    parser.add_argument(
        "--software-rays", action="store_true", help="intersect rays in plain instructions"
    )
    repeatable = functools.partial(parser.add_argument, action="append", default=[])
    repeatable("-D", dest="define", metavar="NAME[=VALUE]", help="define a macro")
    repeatable("-I", dest="include", type=Path, metavar="FOLDER", help="look there for includes")
    repeatable("--set", metavar="NAME=VALUE", help="an annotation, after those in the files")
    parser.add_argument(
        "--target-env", choices=("vulkan1.1", "vulkan1.2", "vulkan1.3"), default=Options.target
    )
    options = parser.parse_args()
    options.ngg |= options.ngg_culling
    if options.arch == "gfx700" and (options.wave == 32 or options.ngg):
        parser.error("gfx700 has neither wave32 nor NGG")
    try:
        # RADV crashes on what it does not support, so it gets a process of its own.
        with ProcessPoolExecutor(1) as apart:
            apart.submit(build, options).result()
    except BrokenExecutor:
        print("glsl-to-job: RADV crashed on this program", file=sys.stderr)
        return 1
    except (ImportError, OSError, ValueError, RuntimeError) as error:
        print(f"glsl-to-job: {error}", file=sys.stderr)
        return 1
    print(options.output / "job.json")
    return 0


if __name__ == "__main__":
    sys.exit(main())
