"""What the long trials share."""

import itertools

_marks = itertools.count(1)


def settle(screen, timeout=40):
    """Waits until all that was typed has been carried out: commands run in order, and this one is refused."""
    mark = f"mark{next(_marks)}z"
    screen.command(mark)
    return screen.expect(f"`{mark}`", timeout=timeout)
