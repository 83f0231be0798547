"""python3 -m conformance SUITE [flags], with tools/ on the path."""

import argparse
import importlib
import sys
from pathlib import Path

from conformance import driver


def find_suites() -> dict[str, str]:
    """Each suite's module, by the suite's name."""
    home = Path(__file__).parent
    modules = [m.stem for m in home.glob("*.py") if "\ndef cases(" in m.read_text()]
    suites = {module.replace("_", "-"): module for module in modules}
    packages = [module.parent.name for module in home.glob("*/suite.py")]
    return suites | {package.replace("_", "-"): f"{package}.suite" for package in packages}


def main() -> int:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    suites = find_suites()
    if name not in suites:
        print(f"usage: scripts/conformance {'|'.join(sorted(suites))} [--help]", file=sys.stderr)
        return 0 if name in ("-h", "--help") else 2
    suite = importlib.import_module(f"conformance.{suites[name]}")
    parser = argparse.ArgumentParser(f"scripts/conformance {name}", description=suite.__doc__)
    driver.add_common_arguments(parser)
    if hasattr(suite, "add_arguments"):
        suite.add_arguments(parser)
    return driver.run_suite(suite, name, parser.parse_args(sys.argv[2:]))


sys.exit(main())
