"""Tests whose GLSL passes when run directly, and whose AMD code from RADV 22.3.6 is wrong."""

import re

#: A pattern for the case's name, and what the code does wrong. Only a failed probe is excused.
FAULTS: dict[str, str] = {
    r"/[fv]s-packHalf2x16$": (
        "packHalf2x16 becomes v_cvt_pkrtz_f16_f32, which makes -65568 into -65504, not -infinity"
    ),
}


def fault_in(case: str) -> str | None:
    return next((fault for pattern, fault in FAULTS.items() if re.search(pattern, case)), None)
