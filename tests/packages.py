"""The packages, unpacked away from the checkout."""

import functools
import shutil
import subprocess
import tarfile

from harness import BUILD, ROOT, SCRATCH


@functools.cache
def folder():
    """A machine that cannot build takes those that scripts/package has left in build/packages."""
    if not (BUILD / "build.ninja").exists():
        return BUILD / "packages"
    subprocess.run(
        [ROOT / "scripts/package", "--no-build", SCRATCH / "packages"], check=True, capture_output=True
    )
    return SCRATCH / "packages"


@functools.cache
def prefixes():
    """By kind. There is a .deb only where scripts/package can make one."""
    found = {"tarball": SCRATCH / "a home/tools"}
    with tarfile.open(next(folder().glob("*.tar.gz"))) as archive:
        top = archive.getnames()[0]
        subprocess.run(["tar", "-C", SCRATCH, "-xf", archive.name], check=True)
    shutil.move(SCRATCH / top, found["tarball"])
    for package in folder().glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, SCRATCH / "deb"], check=True)
        found["deb"] = SCRATCH / "deb/usr"
    return found
