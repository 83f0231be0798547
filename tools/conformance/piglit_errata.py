"""Where piglit, or the tools that build it, are wrong before relane sees any code.

None of these loosens a tolerance. Each case that one touches is counted in the report, and
`--no-errata` runs without them.
"""

import re
from dataclasses import dataclass

from conformance.piglit_files import Argument


@dataclass(frozen=True)
class Erratum:
    #: Matches the start of a case's name: TARGET/FILE#NUMBER TITLE.
    pattern: str
    reason: str
    build_flags: tuple[str, ...] = ()
    #: Text of the source, and what to put in its place.
    edit: tuple[str, str] | None = None
    #: A work-item, and the value that C99's Annex F gives its first output.
    answer: tuple[int, str] | None = None

    def correct(self, expected: Argument, work_items: int) -> None:
        assert self.answer
        work_item, value = self.answer
        scalars = len(expected.data) // work_items // expected.type.scalar_bytes
        vector = expected.type.pack([value] * scalars)
        start = work_item * len(vector)
        expected.data = expected.data[:start] + vector + expected.data[start + len(vector) :]


ERRATA = [
    Erratum(r".*-copysign-", "copysign(-4, NaN) is 4, not NaN", answer=(5, "4")),
    Erratum(r".*-fmod-", "fmod(3, inf) is 3, not NaN", answer=(5, "3")),
    Erratum(r".*-[lt]gamma(_r)?-", "gamma has a pole at 0, not a NaN", answer=(3, "inf")),
    Erratum(r".*-pow-", "pow(2147483647, -inf) is 0, not inf", answer=(5, "0")),
    Erratum(r".*/fdiv-modifiers-.* fdiv 4\.0, y$", "4 / 0 is inf, not NaN", answer=(10, "inf")),
    Erratum(
        r".*-(int|long)-abs_diff-",
        "the device library's abs_diff overflows once it is optimised",
        build_flags=("-O0",),
    ),
    Erratum(
        r".*/v(load|store)a_half-",
        "the device library's aligned half3 accesses touch a fourth element",
        build_flags=(
            "-Dvloada_half3(i,p)=vload_half3(0,(p)+4*(i))",
            "-Dvstorea_half3(v,i,p)=vstore_half3(v,0,(p)+4*(i))",
        ),
    ),
    Erratum(
        r".*/call-clobbers-amdgcn#",
        "LLVM 19's callee-saved registers start at v40, not v32",
        edit=("v32", "v40"),
    ),
    Erratum(
        r"gfx700/calls#",
        "the inline assembly's v_lshlrev_b64 is v_lshl_b64 on gfx7",
        edit=("v_lshlrev_b64 %0, 44, 1", "v_lshl_b64 %0, 1, 44"),
    ),
]


def errata_for(case_name: str) -> list[Erratum]:
    return [erratum for erratum in ERRATA if re.match(erratum.pattern, case_name)]
