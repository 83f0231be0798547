"""The Vulkan drivers that `--driver` chooses from."""

import os
import sys
from pathlib import Path

#: Debian ships it only as part of Chromium.
SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
DRIVERS = ["swiftshader", "radv-bonaire", "radv-navi10", "radv-navi21"]


def manifest_of(driver: str, program: Path) -> Path:
    """tools/radv_host is built into the same folder as the programs."""
    return SWIFTSHADER if driver == "swiftshader" else program.absolute().parent / "radv_host.json"


def check_present(driver: str, program: Path) -> None:
    if not (manifest := manifest_of(driver, program)).exists():
        remedy = "run scripts/setup swiftshader" if manifest == SWIFTSHADER else "build relane_radv"
        sys.exit(f"{manifest} is missing: {remedy}.")


def environment(driver: str | None, program: Path) -> dict[str, str]:
    """One in which `program` finds no other driver; for None, our own."""
    if not driver:
        return dict(os.environ)
    manifest = str(manifest_of(driver, program))
    family = {"RADV_FORCE_FAMILY": driver.removeprefix("radv-")} if "radv" in driver else {}
    return {
        **os.environ,
        **family,
        # Newer loaders take the second name, and prefer it.
        "VK_ICD_FILENAMES": manifest,
        "VK_DRIVER_FILES": manifest,
        "RELANE_COUNT_REFUSALS": "1",
    }
