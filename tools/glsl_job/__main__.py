import argparse
import sys
from pathlib import Path

from .annotated import read_program
from .job import write_job
from .radv import Gpu, compile_program


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/glsl-to-job",
        description="Compile GLSL to AMD machine code with RADV, and write a job that runs it.",
    )
    parser.add_argument(
        "shaders", nargs="+", type=Path, help="a .comp, or a .frag and the stages before it"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--arch", choices=("gfx700", "gfx1030"), default="gfx700")
    parser.add_argument("--wave", type=int, choices=(32, 64), default=64)
    parser.add_argument("--ngg", action="store_true", help="run the last vertex stage as NGG")
    parser.add_argument("--ngg-culling", action="store_true", help="NGG, with RADV's culling code")
    parser.add_argument("--llvm", action="store_true", help="compile with LLVM in place of ACO")
    options = parser.parse_args()
    options.ngg |= options.ngg_culling
    if options.arch == "gfx700" and (options.wave == 32 or options.ngg):
        parser.error("gfx700 has neither wave32 nor NGG")
    try:
        program = read_program(options.shaders)
        gpu = Gpu(options.arch, options.wave, options.ngg, options.ngg_culling, options.llvm)
        write_job(program, compile_program(program, gpu), gpu, options.output, pictures=True)
    except (ImportError, OSError, ValueError, RuntimeError) as error:
        print(f"glsl-to-job: {error}", file=sys.stderr)
        return 1
    print(options.output / "job.json")
    return 0


sys.exit(main())
