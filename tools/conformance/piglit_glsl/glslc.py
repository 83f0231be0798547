"""Compiles many shaders in one process: setting up the built-ins costs as much as 100 shaders."""

import re
import subprocess
import tempfile
from pathlib import Path

COMMAND = "glslc -c -w --target-env=vulkan1.1 -fauto-map-locations -fauto-bind-uniforms".split()


def compile_all(shaders: set[tuple[str, str]]) -> dict[tuple[str, str], bytes | str]:
    """For each stage and text, its SPIR-V or else the first error."""
    files = {f"{number}.{shader[0]}": shader for number, shader in enumerate(shaders)}
    results: dict[tuple[str, str], bytes | str] = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, (_, text) in files.items():
            Path(folder, name).write_text(text)
        while names := [name for name, shader in files.items() if shader not in results]:
            done = subprocess.run(
                [*COMMAND, *names], cwd=folder, capture_output=True, text=True, errors="replace"
            )
            for name in names:
                output = Path(folder, name + ".spv")
                error = re.search(rf"^{name}:.*?error: (.*)", done.stderr, re.MULTILINE)
                if output.exists():
                    results[files[name]] = output.read_bytes()
                elif error or done.returncode >= 0:
                    results[files[name]] = error[1] if error else "an error with no place"
                else:
                    results[files[name]] = "glslc crashes"
                    break
    return results
