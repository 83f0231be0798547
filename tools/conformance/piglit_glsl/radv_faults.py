"""Tests whose GLSL passes when run directly, and whose AMD code from RADV 22.3.6 is wrong."""

import re

#: A pattern for the case's name, and what the code does wrong. Only a failed probe is excused.
FAULTS: dict[str, str] = {}


def fault_in(case: str) -> str | None:
    return next((fault for pattern, fault in FAULTS.items() if re.search(pattern, case)), None)
