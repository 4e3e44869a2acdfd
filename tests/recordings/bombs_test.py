"""A small recording that stands for a vast one is refused by name, within the time and memory promised."""

from dumps.capped import CappedTest, capped
from harness import ROOT

from recordings.chunks import END, HEADER, IMAGE, SOURCE, STOP, chunks, frame, numbers, recording

MILLION = 10**6
GRID = numbers(0, 1, 0, 0, 0, 1, 2**30, 1, 1, 32, 1, 1)


def stop(stamp, warps=0, warp=b"", changes=b""):
    return numbers(STOP, stamp, *[0] * 14, warps > 0) + GRID * (warps > 0) + numbers(warps) + warp + changes


def lone_lane(block):
    return numbers(0, 1, block, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, 16)


class Bombs(CappedTest):
    def test_a_sound_stop_of_the_same_make_opens(self):
        (answer,), said = capped(recording([stop(1, 1, lone_lane(5)), numbers(END)]), "print blockIdx.x")
        self.assertEqual((answer["value"], said), ("5", ""))

    def test_many_frames_of_zeros(self):
        self.assert_refused(HEADER + frame(bytes(64 * MILLION)) * 1000, "unpacks to more than 512 MB")

    def test_a_source_of_empty_lines(self):
        source = numbers(SOURCE, 1, ord("a"), 60 * MILLION) + b"\n" * 60 * MILLION
        self.assert_refused(recording([source, stop(1)]), "million lines of source")

    def test_an_image_with_endless_functions(self):
        image = numbers(IMAGE, 0, 100 * MILLION) + bytes(200 * MILLION + 1)
        self.assert_refused(recording([image, stop(1)]), "more than a recording may")

    def test_endless_images(self):
        self.assert_refused(HEADER + frame(numbers(IMAGE, 0, 0, 0)) * MILLION, "more than a recording may")

    def test_stops_of_warps_that_do_not_exist(self):
        warps = 250_000
        self.assert_refused(
            HEADER + frame(stop(1, warps, bytes(14 * warps))) * 100, "damaged before its first"
        )

    def test_too_many_warps_in_all(self):
        warps = b"".join(map(lone_lane, range(400_000)))
        self.assert_refused(
            recording(stop(n, 400_000, warps) for n in range(1, 12)), "more than a recording may"
        )

    def test_endless_changes_of_one_item(self):
        self.assert_refused(recording([stop(1, changes=bytes(400 * MILLION))]), "damaged before its first")

    def test_stops_out_of_order_end_it(self):
        parts = chunks((ROOT / "tests/fixtures/version-1.rec").read_bytes())
        first = next(n for n, chunk in enumerate(parts) if chunk[0] == STOP)
        said = capped(recording([*parts[: first + 3], *parts[first + 1 :]]))[1]
        self.assertIn("showing its first 3 stops", said)
