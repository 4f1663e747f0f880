"""Checks that src/ has the shape that docs/architecture.md describes."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUFFIXES = {".c", ".cc", ".cu", ".h", ".cuh"}

Sources = dict[Path, str]  # by their paths under src/


def included(path: Path, sources: Sources) -> list[Path]:
    names = re.findall(r'^#include "(.+)"', sources[path], re.MULTILINE)
    return [found for name in names for found in (Path(name), path.parent / name) if found in sources]


def upward_includes(sources: Sources, folders: list[str]) -> Iterator[str]:
    for path in sources:
        if path.parts[0] not in folders:
            yield f"{path}: docs/architecture.md does not list its folder"
            continue
        later = folders[folders.index(path.parts[0]) + 1 :]
        for header in included(path, sources):
            if header.parts[0] in later:
                yield f"{path}: includes {header}, whose folder is listed after its own"


def is_private(header: Path, path: Path, sources: Sources) -> bool:
    return path.suffix == ".c" and header.parent == path.parent and header.with_suffix(".c") not in sources


def circles(sources: Sources) -> Iterator[str]:
    """A source file and its header count as one. So does a private header that the source includes."""
    uses: dict[str, set[str]] = {}
    for path in sources:
        module = str(path.with_suffix(""))
        headers = {
            str(h.with_suffix("")) for h in included(path, sources) if not is_private(h, path, sources)
        }
        uses.setdefault(module, set()).update(headers - {module})
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        yield "these include one another: " + ", ".join(error.args[1])


def reused_type_names(sources: Sources) -> Iterator[str]:
    homes: dict[str, Path] = {}
    for path, text in sources.items():
        for name in re.findall(r"^(?:}|typedef (?!struct \w+ \w+;).*) (Gec\w+);", text, re.MULTILINE):
            if homes.setdefault(name, path) != path:
                yield f"{path}: {name} is a type in {homes[name]} too"


def unexplained_headers(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        if path.suffix in {".h", ".cuh"} and not text.startswith("// "):
            yield f"{path}: does not open with a sentence that says what it is for"


def main() -> int:
    paths = sorted(path for path in (ROOT / "src").rglob("*") if path.suffix in SUFFIXES)
    sources = {path.relative_to(ROOT / "src"): path.read_text() for path in paths}
    folders = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    faults = [
        *upward_includes(sources, folders),
        *circles(sources),
        *reused_type_names(sources),
        *unexplained_headers(sources),
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
