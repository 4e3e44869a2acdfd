"""What ASan, LeakSanitizer and UBSan have reported, in a build that has them."""

from harness import BUILD

SANITIZED = (BUILD / "sanitizers.c").exists()


def take_reports():
    """The text of those since the last call."""
    text = ""
    for path in sorted(BUILD.glob("sanitizer-report.*")):
        text += f"\n{path.read_text(errors='replace')}"
        path.unlink()
    return text
