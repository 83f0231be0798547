"""Tests whose GLSL passes when run directly, and whose AMD code from RADV 22.3.6 is wrong."""

import re

#: A pattern for the case's name, and what the code does wrong. Only a failed probe is excused.
FAULTS: dict[str, str] = {
    r"/[fv]s-packHalf2x16$": (
        "packHalf2x16 becomes v_cvt_pkrtz_f16_f32, which makes -65568 into -65504, not -infinity"
    ),
    r"-conversion-explicit-(float-uint64_t|vec\d-u64vec\d)$": (
        "a uniform float of 2^24 or more becomes a u64 by s_lshl_b64 of a pair that holds the"
        " mantissa in its high word, so the result is 2^32 times too large"
    ),
    r"-conversion-explicit-(double-float|dvec\d-vec\d|dmat[\dx]+-mat[\dx]+)$": (
        "it sets MODE to flush f32 denormals, and the test expects one; Mesa's own list of"
        " failures on a Navi 10 has these too"
    ),
    r"/const-unpack[SU]norm2x16$": "the whole shader is folded to the colour of failure",
    r"/vs-out-conversion-int-to-float-vec4-index$": "the divisor, which is 4, is folded to 0",
}


def fault_in(case: str) -> str | None:
    return next((fault for pattern, fault in FAULTS.items() if re.search(pattern, case)), None)
