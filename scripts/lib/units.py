"""Picks the translation units that a change affects, for the checks that compile."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# A change to one of these can alter what any check finds.
SETTINGS = re.compile(r"\.clang-tidy|.*CMake\w+\.(txt|json)|.*\.cmake|scripts/.*")
# Up to this many changed sources of a unit are quicker to check one by one.
FEW = 2


@dataclass(frozen=True)
class Unit:
    directory: Path
    arguments: tuple[str, ...]
    file: Path

    def sources(self) -> list[Path]:
        if self.file.parent.name != "Unity":
            return [self.file]
        names = re.findall(r'^#include "(.*)"$', self.file.read_text(), re.MULTILINE)
        return [Path(name).resolve() for name in names]

    def inputs(self) -> set[Path]:
        rule = subprocess.check_output(
            [*self.arguments, "-MM", self.file], cwd=self.directory, text=True
        )
        names = shlex.split(rule.replace("\\\n", " "))[1:]
        return {(self.directory / name).resolve() for name in names}

    def parts_with(self, changed: set[Path]) -> list["Unit"]:
        sources = set(self.sources())
        touched = sorted(sources & changed)
        others = {path for path in changed if path.suffix != ".cpp"}
        if len(touched) > FEW or (others and others & self.inputs()):
            return [self]
        return [Unit(self.directory, self.arguments, source) for source in touched]


def read_units(build: Path) -> list[Unit]:
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        arguments = shlex.split(entry["command"])
        unit = Unit(
            Path(entry["directory"]),
            tuple(arguments[: arguments.index("-o")]),
            Path(entry["file"]),
        )
        if any(file.suffix == ".cpp" and build not in file.parents for file in unit.sources()):
            units.append(unit)
    return units


def git(*arguments: str) -> list[str]:
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True)
    return done.stdout.splitlines() if done.returncode == 0 else []


def changed_since(base: str) -> set[Path] | None:
    """None if everything must be checked, as it must when no change can be found."""
    fork = git("merge-base", "HEAD", base)
    if not fork:
        return None
    listing = ("-c", "core.quotePath=false")
    names = git(*listing, "diff", "--name-only", fork[0])
    names += git(*listing, "ls-files", "--others", "--exclude-standard")
    if not names or any(SETTINGS.fullmatch(name) for name in names):
        return None
    return {ROOT / name for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="gets checked/compile_commands.json")
    parser.add_argument("files", type=Path, nargs="*", help="take these as the change")
    parser.add_argument("--base", help="find the change by comparing with this revision")
    options = parser.parse_args()

    units = read_units(options.build)
    changed = {file.resolve() for file in options.files} or None
    if changed is None and options.base:
        changed = changed_since(options.base)
    if changed is not None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            parts = pool.map(lambda unit: unit.parts_with(changed), units)
        units = [unit for part in parts for unit in part]

    # The largest go first, so that no core waits for one at the end.
    units.sort(key=lambda unit: -sum(source.stat().st_size for source in unit.sources()))
    entries = {
        unit.file: {
            "directory": str(unit.directory),
            "command": shlex.join([*unit.arguments, str(unit.file)]),
            "file": str(unit.file),
        }
        for unit in units
    }
    output = options.build / "checked" / "compile_commands.json"
    output.parent.mkdir(exist_ok=True)
    output.write_text(json.dumps(list(entries.values()), indent=1))
    sys.stdout.writelines(f"{file}\n" for file in entries)


if __name__ == "__main__":
    main()
