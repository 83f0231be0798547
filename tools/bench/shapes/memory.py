"""Descriptors, memory and barriers."""

from bench.shapes.shape import WAVE, WORK, kernel, repeat, shape, with_live_vgprs

SAMPLE = "image_sample_lz v[2:5], v[2:3], s[20:27], s[8:11] dmask:15"
PICK_IMAGE = (
    "v_readfirstlane_b32 s28, v2; s_lshl_b32 s28, s28, 5; s_load_dwordx8 s[20:27], s[4:5], s28"
)
FLAT_PAIR = "flat_load_dwordx4 v[2:5], v[2:3]; flat_store_dwordx4 v[4:5], v[2:5]"
MIX = "v_xor_b32 v2, v2, v3"
LDS = {"lds_bytes": 32768}
TWO_WAVES = LDS | {"workgroup_size": [128, 1, 1]}


@shape(100)
def buffers(size: int) -> str:
    return kernel(
        repeat(
            size - 1,
            lambda i: f"s_load_dwordx4 s[20:23], s[4:5], {4 * i}",
            f"buffer_load_dword v3, v1, s[20:23], 0 offen; {MIX}",
            "buffer_store_dword v2, v1, s[20:23], 0 offen",
        )
    )


@shape(400)
def images(size: int) -> str:
    return kernel(repeat(size, lambda i: f"s_load_dwordx8 s[20:27], s[4:5], {8 * i}", SAMPLE))


@shape(25)
def image_tables(size: int) -> str:
    return kernel(repeat(size, PICK_IMAGE, SAMPLE))


@shape(1000)
def one_table_many_samples(size: int) -> str:
    return kernel(PICK_IMAGE, repeat(size, SAMPLE))


@shape(3000)
def scalar_constants(size: int) -> str:
    return kernel(
        repeat(
            size // 2,
            lambda i: f"s_buffer_load_dword s20, s[8:11], {i}; v_xor_b32 v2, s20, v2",
            WORK,
        )
    )


@shape(3000)
def scalar_pointer_chain(size: int) -> str:
    return kernel(repeat(size, "s_load_dwordx2 s[4:5], s[4:5], 0"), "v_xor_b32 v2, s4, v2")


@shape(3000)
def scalar_chain_to_descriptor(size: int) -> str:
    chain = repeat(size // 2, "s_mul_i32 s8, s8, s9; s_xor_b32 s9, s9, s8")
    return kernel(chain, "s_load_dwordx4 s[0:3], s[4:5], s8")


@shape(3000, job=LDS)
def vector_chain_to_lds_address(size: int) -> str:
    chain = repeat(size // 2, "v_add_i32 v3, vcc, v3, v0; v_lshlrev_b32 v3, 1, v3")
    return kernel("v_mov_b32 v3, v0", chain, "ds_write_b32 v3, v2; ds_read_b32 v2, v1")


@shape(3000, job=LDS)
def lds_no_barriers(size: int) -> str:
    return kernel(
        repeat(
            size // 3,
            lambda i: f"ds_write_b32 v1, v2 offset:{i * 260 % 32000}",
            lambda i: f"ds_read_b32 v3, v1 offset:{(i * 516 + 4) % 32000}; {MIX}",
        )
    )


@shape(3000, job=LDS)
def lds_private_slots(size: int) -> str:
    return kernel(
        repeat(
            size // 3,
            lambda i: f"ds_write_b32 v1, v2 offset:{i % 120 * 256}",
            lambda i: f"ds_read_b32 v3, v1 offset:{i * 7 % 120 * 256}; {MIX}",
        )
    )


@shape(3000, job=LDS)
def lds_distinct_addresses(size: int) -> str:
    step = f"v_add_i32 v4, vcc, s8, v4; ds_read_b32 v3, v4; {MIX}; ds_write_b32 v4, v2"
    return kernel("v_mov_b32 v4, v1", repeat(size // 4, step))


@shape(3000, job=LDS)
def lds_barriers(size: int) -> str:
    return kernel(
        repeat(
            size // 4,
            "ds_write_b32 v1, v2; s_barrier",
            lambda i: f"ds_read_b32 v3, v1 offset:{4 + i % 60 * 4}; {MIX}",
        )
    )


@shape(1400, job=TWO_WAVES)
def divergent_barriers(size: int) -> str:
    return kernel(
        repeat(
            size // 7,
            lambda i: f"v_cmp_lt_u32 vcc, {i}, v2; s_cbranch_vccz t{i}",
            f"ds_write_b32 v1, v2; s_barrier; ds_read_b32 v3, v1 offset:4; {MIX}",
            lambda i: f"t{i}:; {WORK}",
        )
    )


@shape(100, job=TWO_WAVES)
def barriers_in_a_loop(size: int) -> str:
    """Each wave makes its own number of trips."""
    steps = repeat(
        size,
        lambda i: f"ds_write_b32 v1, v{10 + i % 200}; s_barrier",
        lambda i: f"ds_read_b32 v{10 + (i + 1) % 200}, v1 offset:4",
    )
    return kernel(with_live_vgprs(10, "l:", steps, "v_cmp_lt_u32 vcc, 5, v10; s_cbranch_vccnz l"))


@shape(3000)
def wave_memory(size: int) -> str:
    load = "buffer_load_dwordx4 v[2:5], v2, s[0:3], 0 offen"
    store = "buffer_store_dwordx4 v[2:5], v3, s[8:11], 0 offen"
    return kernel(WAVE, repeat(size // 2, load, store))


@shape(3000)
def flat_memory(size: int) -> str:
    return kernel(repeat(size // 2, FLAT_PAIR))


@shape(3000)
def wave_flat_memory(size: int) -> str:
    return kernel(WAVE, repeat(size // 2, FLAT_PAIR))


@shape(300, flags="--host-subgroup 4")
def wave_flat_memory_on_4_lanes(size: int) -> str:
    return wave_flat_memory(size)


@shape(300, flags="--without subgroups")
def wave_flat_memory_on_1_lane(size: int) -> str:
    return wave_flat_memory(size)
