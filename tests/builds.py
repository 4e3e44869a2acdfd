"""The programs in tests/programs/builds and tests/programs/python, which take more than `nvcc FILE`."""

from harness import ROOT

FOLDERS = [ROOT / "tests/programs/builds", ROOT / "tests/programs/python"]
FIND = [word for folder in FOLDERS for word in ("-d", str(folder))]


def path_of(file):
    return next(path for folder in FOLDERS if (path := folder / file).exists())


def line(file, mark):
    """The number of the one line that ends in @MARK."""
    (number,) = [
        n for n, text in enumerate(path_of(file).read_text().splitlines(), 1) if text.endswith(f"@{mark}")
    ]
    return number


def at(file, mark):
    return f"{file}:{line(file, mark)}"


def calls(answer):
    return [(frame["function"], frame.get("line")) for frame in answer["frames"]]
