"""python3 -m ci_totals FOLDER: adds up the steps of .ci/run, and fails if any did.

Each step leaves its exit status in NAME.status. One that ran tests also leaves NAME.xml.
"""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

#: CTest gives a test that it could not start as "notrun", which is a failure.
VERDICTS = {"run": "passed", "disabled": "skipped"}


def verdicts_of(status_file: Path) -> dict[str, str]:
    """By the name of each test. A step that has no tests, or fails apart from them, is one."""
    step, report = status_file.stem, status_file.with_suffix(".xml")
    tests = ElementTree.parse(report).iter("testcase") if report.exists() else ()
    verdicts = {
        f"{step}/{test.get('name')}": VERDICTS.get(test.attrib["status"], "failed")
        for test in tests
    }
    if int(status_file.read_text()) == 0:
        return verdicts or {step: "passed"}
    return verdicts if "failed" in verdicts.values() else verdicts | {step: "failed"}


def main(folder: Path) -> int:
    verdicts: dict[str, str] = {}
    for status_file in sorted(folder.glob("*.status")):
        verdicts |= verdicts_of(status_file)
    for name, verdict in verdicts.items():
        if verdict != "passed":
            print(f"{verdict.upper()}: {name}")
    counts = Counter(verdicts.values())
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
