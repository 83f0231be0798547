"""rocRAND's gfx1030 kernels, as Debian ships them: each must compile, and Philox must be right."""

import re
import struct
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from conformance.driver import Case
from conformance.worker import Failed, Worker

LIBRARY = Path("/usr/lib/x86_64-linux-gnu/librocrand.so.1")
BUNDLE_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
PHILOX_KERNEL = r"generate_kernelIj20uniform_distributionIj.*philox4x32_10"
WORD = 0xFFFFFFFF

#: (counter, key): block, from the known-answer tests of Salmon et al.'s Random123.
PUBLISHED_BLOCKS = {
    (0, 0): (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8),
    (2**128 - 1, 2**64 - 1): (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD),
}


def extract_code_object() -> bytes:
    library = LIBRARY.read_bytes()
    bundle = library[library.index(BUNDLE_MAGIC) :]
    (count,) = struct.unpack_from("<Q", bundle, len(BUNDLE_MAGIC))
    entry = len(BUNDLE_MAGIC) + 8
    for _ in range(count):
        offset, size, name_size = struct.unpack_from("<3Q", bundle, entry)
        entry += 24 + name_size
        if bundle[:entry].endswith(b"gfx1030"):
            return bundle[offset : offset + size]
    raise LookupError(f"{LIBRARY} has no gfx1030 code")


def kernel_names(code: bytes, pattern: str = "") -> list[str]:
    names = {symbol.decode() for symbol in re.findall(rb"(?<=\0)(\w+)\.kd\0", code)}
    return sorted(name for name in names if re.search(pattern, name))


def prepare(options: Namespace, folder: Path) -> None:
    (folder / "rocrand.co").write_bytes(extract_code_object())


def cases(options: Namespace, folder: Path) -> Iterator[Case]:
    code_object = folder / "rocrand.co"
    code = code_object.read_bytes()
    if options.on == "vulkan":
        for kernel in kernel_names(code):
            yield Case(f"compile {kernel}", partial(compile_kernel, code_object, kernel))
    (philox,) = kernel_names(code, PHILOX_KERNEL)
    for counter, key in PUBLISHED_BLOCKS:
        run = partial(run_philox, code_object, philox, counter, key)
        yield Case(f"philox through counter {counter:#x} with key {key:#x}", run)


def compile_kernel(code_object: Path, kernel: str, worker: Worker) -> None:
    worker.compile(code_object, "--kernel", kernel)


def philox_block(counter: int, key: int) -> tuple[int, ...]:
    """Philox4x32-10."""
    a, b, c, d = (counter >> shift & WORD for shift in (0, 32, 64, 96))
    low_key, high_key = key & WORD, key >> 32
    for _ in range(10):
        first, second = 0xD2511F53 * a, 0xCD9E8D57 * c
        a, b, c, d = (
            second >> 32 ^ b ^ low_key,
            second & WORD,
            first >> 32 ^ d ^ high_key,
            first & WORD,
        )
        low_key, high_key = (low_key + 0x9E3779B9) & WORD, (high_key + 0xBB67AE85) & WORD
    return a, b, c, d


def run_philox(code_object: Path, kernel: str, counter: int, key: int, worker: Worker) -> None:
    assert philox_block(counter, key) == PUBLISHED_BLOCKS[counter, key]
    # The host hands over the first block, so start earlier and let the kernel reach the known one.
    start = (counter - 700) % 2**128
    blocks = 2048
    engine = start.to_bytes(16, "little") + struct.pack(
        "<4IQI4x", *philox_block(start, key), key, 0
    )
    output = worker.folder / "numbers.bin"
    arguments = [
        f"bytes:{engine.hex()}",
        f"out:{output}:{16 * blocks}",
        f"u64:{4 * blocks}",
        "u8:0",
    ]
    flags = ["--kernel", kernel, "--global", "512", "--local", "256"]
    worker.run(code_object, *flags, *(f"--arg={argument}" for argument in arguments))

    for index, block in enumerate(struct.iter_unpack("<4I", output.read_bytes())):
        if block != philox_block((start + index) % 2**128, key):
            raise Failed("wrong result", f"block {index}")
