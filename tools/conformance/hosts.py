"""The Vulkan drivers that `--driver` chooses from."""

import sys
from pathlib import Path

#: Debian ships it only as part of Chromium.
SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
DRIVERS = ["swiftshader", "radv-bonaire", "radv-navi10", "radv-navi21"]


def environment(driver: str, programs: Path) -> dict[str, str]:
    """What makes `driver` the only one. tools/radv_host is built into the folder of `programs`."""
    family = driver.partition("radv-")[2]
    manifest = programs.absolute() / "radv_host.json" if family else SWIFTSHADER
    if not manifest.exists():
        remedy = "build the target relane_radv" if family else "run scripts/setup swiftshader"
        sys.exit(f"{manifest} is missing: {remedy}.")
    return {
        # Newer loaders take the second name, and prefer it.
        "VK_ICD_FILENAMES": str(manifest),
        "VK_DRIVER_FILES": str(manifest),
        "RELANE_COUNT_REFUSALS": "1",
        **({"RADV_FORCE_FAMILY": family} if family else {}),
    }
