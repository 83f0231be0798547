"""Links the ELF object that RADV's LLVM compiler makes, as the driver does when it loads one."""

import io
import struct

from elftools.elf.elffile import ELFFile

ALLOCATED, EXECUTABLE = 2, 4
#: By type of relocation: whether it is relative to its own place, and which half it takes.
RELOCATIONS = {1: (False, 0), 2: (False, 32), 6: (False, 0), 10: (True, 0), 11: (True, 32)}
#: A symbol in LDS has this for its section, and its alignment for its value.
LDS_SECTION, LDS_BYTES = 0xFF00, 1 << 16


def link(elf: bytes) -> bytes:
    """The code, and after it the constants that it reads."""
    file = ELFFile(io.BytesIO(elf))
    loaded = [(n, s) for n, s in enumerate(file.iter_sections()) if s["sh_flags"] & ALLOCATED]
    image, starts = bytearray(), {}
    for number, section in sorted(loaded, key=lambda each: not each[1]["sh_flags"] & EXECUTABLE):
        image += bytes(-len(image) % max(section["sh_addralign"], 1))
        starts[number] = len(image)
        image += section.data()
    for table in file.iter_sections("SHT_REL"):
        if table["sh_info"] not in starts:
            continue
        for relocation in table.iter_relocations():
            symbol = file.get_section(table["sh_link"]).get_symbol(relocation["r_info_sym"])
            place = starts[table["sh_info"]] + relocation["r_offset"]
            relative, shift = RELOCATIONS.get(relocation["r_info_type"], (None, 0))
            (value,) = struct.unpack_from("<i", image, place)
            starts_lds = symbol["st_shndx"] == LDS_SECTION and symbol["st_value"] == LDS_BYTES
            if relative and symbol["st_shndx"] in starts:
                value += starts[symbol["st_shndx"]] + symbol["st_value"] - place
            elif relative is not False or not starts_lds:
                raise ValueError(f"LLVM's code refers to {symbol.name}, which this tool can't link")
            struct.pack_into("<I", image, place, value >> shift & 0xFFFFFFFF)
    return bytes(image + bytes(-len(image) % 4))
