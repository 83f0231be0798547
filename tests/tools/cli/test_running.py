import json
import struct

from command_case import CommandCase, words

SCALE = "kernels.co --kernel scale --global 128 --arg in:in.bin --arg out:out.bin:512"


class Running(CommandCase):
    def test_a_kernel_runs_with_either_addressing(self) -> None:
        for factor, flags in enumerate(["", "--direct", "--keep-waves", "--on interpreter"], 2):
            with self.subTest(flags):
                done = self.relane(f"run {SCALE} --arg i32:-{factor} {flags}")
                self.assertIn("Running on ", done.stderr)
                self.assertEqual(self.read("out.bin"), words(-factor * n for n in range(128)))

    def test_scalars_of_every_kind_arrive(self) -> None:
        values = "out:out.bin:48 i8:-3 u16:0xfffe i64:-5000000000 f32:0.5 f64:1e100"
        values += " bytes:0100000002010000"
        flags = " ".join(f"--arg {value}" for value in values.split())
        self.relane(f"check kernels.co --kernel scalars --global 1 {flags}")
        self.assertEqual(self.read("out.bin"), struct.pack("6d", -3, 65534, -5e9, 0.5, 1e100, 258))

    def test_local_memory_and_updates_in_place(self) -> None:
        flags = "--global 128 --local 128 --arg inout:in.bin:in.bin --arg local:512"
        self.relane(f"check kernels.co --kernel reverse {flags}")
        self.assertEqual(self.read("in.bin"), words(reversed(range(128))))

    def test_a_stray_pointer_reaches_nothing(self) -> None:
        flags = "--global 1 --arg out:out.bin:4 --arg u64:0x123456789a"
        self.relane(f"check kernels.co --kernel stray {flags}")
        self.assertEqual(self.read("out.bin"), words([5]))

    def test_check_names_the_first_difference(self) -> None:
        # Vulkan maps whole pages, so a store just past a buffer sticks there, and only there.
        flags = "--global 1 --arg out:out.bin:4 --arg u64:2"
        message = "(byte 0 of out.bin): the interpreter has 0x00000005"
        self.assert_fails(f"check kernels.co --kernel stray {flags}", 1, message)

    def test_an_endless_loop_stops_before_it_reaches_the_device(self) -> None:
        flags = "--global 1 --arg out:out.bin:4 --step-limit 1000"
        self.assert_fails(f"check kernels.co --kernel endless {flags}", 1, "step limit")

    def test_bad_launches_are_named(self) -> None:
        for line, status, message in [
            (SCALE, 1, "takes 3 arguments, but was given 2"),
            (f"{SCALE} --arg u8:1", 1, "argument 3 (int) needs a value of 4 bytes"),
            (f"{SCALE} --arg u8:256", 2, "--arg u8:256: out of range"),
            (f"{SCALE} --arg int:1", 2, 'unknown kind "int"'),
            (f"{SCALE} --arg bytes:123", 2, "two hex digits"),
            (f"{SCALE} --arg out:x", 2, "expected out:PATH:BYTES"),
            (f"{SCALE} --arg in:absent.bin", 1, "cannot read absent.bin"),
            (f"{SCALE} --arg out:x:99999999999", 1, "over the limit"),
            (f"{SCALE} --arg u32:1 --local 48", 1, "does not divide"),
            (f"{SCALE} --arg u32:1 --local 0", 2, "--local"),
            (f"{SCALE} --arg u32:1 --device no-such-gpu", 1, 'named "no-such-gpu"; found'),
            ("kernels.co --kernel scale", 2, "needs --global"),
            ("kernels.co --global 1", 1, "choose one with --kernel"),
            ("add_seven.hex --arch gfx1013", 1, "job file"),
            ("version_1.json --global 1", 2, "a job file has its own launch"),
        ]:
            with self.subTest(line):
                self.assert_fails(f"run {line}", status, message)

    def test_a_batch_says_when_the_device_is_at_fault(self) -> None:
        self.write_job(groups=[1, 1 << 31, 1])
        lines = ['["run", "job.json"]', '["run", "absent.json"]']
        output = self.relane("batch", 1, "\n".join(lines)).stdout
        replies = [json.loads(line) for line in output.splitlines()]
        self.assertEqual([reply.get("lacks_feature") for reply in replies], [True, None])

    def test_a_batch_outlives_its_failures(self) -> None:
        lines = ["nonsense", '["run", "absent.json"]', '["run", "version_1.json"]']
        output = self.relane("batch", 1, "\n".join(lines)).stdout
        replies = [json.loads(line) for line in output.splitlines()]
        self.assertEqual([reply["status"] for reply in replies], [2, 1, 0])
        self.assertIn("absent.json", replies[1]["errors"])
        self.assertEqual(self.read("out.bin"), words(range(7, 135)))
