"""python3 -m conformance SUITE [flags], with tools/ on the path."""

import argparse
import importlib
import sys
from pathlib import Path

from conformance import driver


def suite_names() -> list[str]:
    modules = Path(__file__).parent.glob("*.py")
    return sorted(module.stem for module in modules if "\ndef cases(" in module.read_text())


def main() -> int:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name not in suite_names():
        print(f"usage: scripts/conformance {'|'.join(suite_names())} [--help]", file=sys.stderr)
        return 0 if name in ("-h", "--help") else 2
    suite = importlib.import_module(f"conformance.{name}")
    parser = argparse.ArgumentParser(f"scripts/conformance {name}", description=suite.__doc__)
    driver.add_common_arguments(parser)
    if hasattr(suite, "add_arguments"):
        suite.add_arguments(parser)
    return driver.run_suite(suite, name, parser.parse_args(sys.argv[2:]))


sys.exit(main())
