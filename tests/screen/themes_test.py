"""Themes at each depth of colour, and the screen for a projector."""

import unittest

from harness import DOWN, PAGE_DOWN, PAGE_UP, RIGHT, dump

from screen.common import absent, at_line, last_row, lesson, opened


def linear_rgb(index):
    """Of xterm's colours from 16 up."""
    cube = [(index - 16) // step % 6 for step in (36, 6, 1)]
    rgb = [8 + 10 * (index - 232)] * 3 if index >= 232 else [level and 55 + 40 * level for level in cube]
    return [((part / 255 + 0.055) / 1.055) ** 2.4 if part > 10 else part / 255 / 12.92 for part in rgb]


def contrast(*colours):
    """As WCAG defines it."""
    low, high = sorted(0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05 for r, g, b in map(linear_rgb, colours))
    return high / low


def inks(screen):
    """The foreground and background of every character that is not a border."""
    rows = screen.expect("x +0", "q quit").split("\n")
    return {
        screen.cell(x, y)[:2]
        for y, row in enumerate(rows)
        for x, character in enumerate(row)
        if character.isalnum()
    }


def colours_used(*arguments, **env):
    with opened(*arguments, dump("divergence"), env=env, size=(80, 24)) as screen:
        return {colour for pair in inks(screen) for colour in pair}


class Themes(unittest.TestCase):
    def test_each_has_its_contrast(self):
        seen = []
        for theme, least in ("dark", 4), ("light", 3), ("colour-blind", 4), ("projector", 4.5):
            with self.subTest(theme), opened("--theme", theme, dump("divergence"), size=(80, 24)) as screen:
                seen.append(frozenset(inks(screen)))
                for front, back in seen[-1]:
                    ratio = contrast(252 if front < 0 else front, 16 if back < 0 else back)
                    self.assertGreaterEqual(ratio, least, (front, back))
        self.assertEqual(len(set(seen)), 4)

    def test_no_more_colours_than_the_terminal_or_the_user_allows(self):
        for theme in "dark", "light", "colour-blind", "projector":
            with self.subTest(theme):
                self.assertIn(max(colours_used("--theme", theme, TERM="xterm")), range(1, 8))
                self.assertIn(max(colours_used("--theme", theme, "--set", "colours=16")), range(1, 16))
                self.assertEqual(colours_used("--theme", theme, NO_COLOR="1"), {-1})
        self.assertEqual(colours_used("--theme", "monochrome"), {-1})
        self.assertEqual(colours_used("--set", "colours=none"), {-1})
        self.assertGreater(max(colours_used("--set", "colours=256", NO_COLOR="1")), 15)

    def test_ascii_by_choice(self):
        with opened("--set", "characters=ascii", lesson("divergence")) as screen:
            screen.type("nnn?")
            self.assertTrue(screen.expect("The map").isascii())
            screen.type("xo")
            self.assertNotRegex(screen.expect("kernel +collatz", r"\[#\] #"), r"[^ -~\n]|\?(?! help)")

    def test_a_key_goes_through_them(self):
        with opened(dump("divergence")) as screen:
            for name, background in (
                ("light", 231),
                ("colour-blind", -1),
                ("monochrome", -1),
                ("projector", 231),
            ):
                screen.type("T")
                screen.expect(last_row(f"theme = {name}"))
                self.assertEqual(screen.cell(*screen.find("int next"))[1], background)
            screen.command("set theme dark")
            screen.type("T")
            screen.expect(last_row("theme = light"))


class Presenting(unittest.TestCase):
    def test_the_back_row_at_80_by_24(self):
        with opened("--present", lesson("divergence"), size=(80, 24)) as screen:
            screen.expect(
                "warp 0: all 32 lanes are at line 6", r"w1 +(A ){32}", absent("grid:|timeline|console")
            )
            self.assertEqual(screen.cell(*screen.find("int next"))[1], 231)
            for key, name, caption in [
                (PAGE_DOWN * 3, "PageDown", "warp 0 split: 16 lanes took the if, 16 wait"),
                (DOWN, "Down", "warp 1 split: 16 lanes took the if, 16 wait"),
                (PAGE_DOWN * 2, "PageDown", "warp 1 is split: 16 lanes run the else, 16 wait"),
                ("}", "}", "warp 1 rejoined: all 32 lanes are at line 16"),
                (PAGE_UP, "PageUp", "warp 1 is split: 16 lanes run the else, 16 wait"),
            ]:
                screen.type(key)
                screen.expect(f"^ {caption} +{name} ?$")

    def test_captions_count_the_lanes(self):
        with opened("--present", "-ex", "cuda block 3 thread 32", lesson("vecadd"), size=(80, 24)) as screen:
            screen.type(PAGE_DOWN * 2)
            screen.expect("warp 1 split: 6 lanes skipped the if, 26 wait")
        with opened("--present", lesson("loop"), size=(80, 24)) as screen:
            screen.type("}")
            screen.expect(r"warp 0 split: \d+ lanes stay in the loop, \d+ wait")
        with opened("--present", "-ex", "until 9", lesson("reduction"), size=(80, 24)) as screen:
            screen.expect("all 32 lanes are at the barrier")

    def test_the_mark_of_a_change_stands_apart_from_a_long_name(self):
        with opened("--present", lesson("reduction"), size=(80, 24)) as screen:
            screen.type(PAGE_DOWN * 4)
            screen.expect(at_line(11), r"stride +\*64")

    def test_a_key_switches_to_it_and_back(self):
        with opened("--keymap", "vim", lesson("divergence")) as screen:
            screen.type("P" + PAGE_DOWN + "$")
            screen.expect(at_line(7), "warp 0: all 32", r"thread \(31,0,0\)")
            screen.type("P" + RIGHT)
            screen.expect("timeline:", absent("all 32"), r"thread \(32,0,0\)")

    def test_a_theme_that_is_named_is_kept(self):
        self.assertNotIn(231, {*colours_used("--theme", "monochrome", "--present")})
