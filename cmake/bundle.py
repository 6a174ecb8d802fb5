"""Finishes the libraries that the archive takes from a conda environment.

Usage: bundle.py LIBRARIES LICENCES ENVIRONMENT. The first two are folders of the staged tree.
"""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

Package = dict[str, Any]


def licence_files(package: Package, environment: Path) -> dict[Path, Path]:
    """By the name that each gets."""
    cached = Path(package["extracted_package_dir"], "info")
    if not cached.is_dir():
        sys.exit(f"{cached} held the licence of {package['name']}; delete .deps and run this again")
    kept = cached / "licenses"
    files = {path.relative_to(kept): path for path in kept.rglob("*") if path.is_file()}
    installed = (Path(name) for name in package["files"] if name.startswith("share/licenses/"))
    return files | {Path(name.name): environment / name for name in installed}


def copy_licence(package: Package, packages: list[Package], environment: Path, out: Path) -> None:
    """One that was split from another, which then pins it, may leave its licence with that."""
    pin = " ".join(package[key] for key in ("name", "version", "build"))
    for holder in package, *(other for other in packages if pin in other["depends"]):
        files = licence_files(holder, environment)
        for name, path in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, out / name)
        if files:
            return
    sys.exit(f"{package['name']} comes without the text of its licence")


def use_the_machines_fonts(libraries: Path, environment: Path) -> None:
    """Fontconfig has the environment's path compiled in."""
    prefix = re.escape(bytes(environment))
    for path in libraries.glob("libfontconfig.so.*"):
        moved = re.sub(
            prefix + rb"(/etc/fonts[^\0]*)",
            lambda found: found[1].ljust(len(found[0]), b"\0"),
            path.read_bytes(),
        )
        path.write_bytes(moved)


def main() -> None:
    libraries, licences, environment = map(Path, sys.argv[1:])
    lines = ["package\tversion\tbuild\tlicence"]
    records = sorted(environment.glob("conda-meta/*.json"))
    packages = [json.loads(record.read_text()) for record in records]
    bundled = {f"lib/{path.name}" for path in libraries.iterdir()}
    for package in (each for each in packages if bundled.intersection(each["files"])):
        copy_licence(package, packages, environment, licences / package["name"])
        lines.append("\t".join(package[key] for key in ("name", "version", "build", "license")))
    (licences / "packages.tsv").write_text("\n".join(lines) + "\n")
    use_the_machines_fonts(libraries, environment)


if __name__ == "__main__":
    main()
