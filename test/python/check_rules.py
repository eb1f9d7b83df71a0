"""Checks an annotated .mlir file and prints it as fixed: `check_rules.py TEST FILE [FLAG...]`.

    // error: RULE     also `warning:`, `information:` and `hint:`

Each line must have exactly the findings that its comment lists. The fixes must
converge and add no error. The fixed text is printed without its comment lines,
for FileCheck. A test beside a .bufferlens.json is checked in a copy of that project.

Messages, notes and fixes must be those in Snapshots/NAME.txt beside the test.
BUFFERLENS_UPDATE_SNAPSHOTS=1 writes that file anew.
"""

import difflib
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tools import check

ERRORS = {"syntax", "verifier", "internal-error", "use-after-free", "double-free", "invalid-free"}


def annotations(text):
    return Counter(
        (number, severity, rule)
        for number, line in enumerate(text.split("\n"), 1)
        if not line.lstrip().startswith("//")
        for severity, rule in re.findall(r"\b(error|warning|information|hint): ([a-z-]+)", line.partition("//")[2])
    )


def describe(findings, lines):
    """Places are given by their text, so that a new case changes no other's entry."""

    def quote(place):
        return " ".join(lines[place["line"] - 1].partition("//")[0].split())[:72]

    for finding in findings:
        yield f"{quote(finding)}\n"
        yield f"  {finding['severity']}: {finding['message']} [{finding['rule']}]\n"
        yield from (f"  note: {note['message']} @ {quote(note)}\n" for note in finding["notes"])
        if fix := finding["fix"]:
            yield f"  {'fix' if fix['safe'] else 'unsafe fix'}: {fix['title']}\n"


def compare_snapshot(test, described):
    snapshot = test.parent / "Snapshots" / f"{test.stem}.txt"
    if os.environ.get("BUFFERLENS_UPDATE_SNAPSHOTS") and described:
        snapshot.parent.mkdir(exist_ok=True)
        snapshot.write_text("".join(described))
    pinned = snapshot.read_text().splitlines(keepends=True) if snapshot.exists() else []
    return [line.rstrip() for line in difflib.unified_diff(pinned, described, str(snapshot), "found")]


def main(test, source, *flags):
    # The copy is not a lit test, in which no fix would be safe.
    text = re.sub(rb"(?m)^// RUN:.*\b(FileCheck|diff|grep|not)\b.*", b"//", Path(source).read_bytes())
    with tempfile.TemporaryDirectory() as folder:
        if Path(test).with_name(".bufferlens.json").exists():
            shutil.copytree(Path(test).parent, folder, dirs_exist_ok=True)
        path = Path(folder, "case.mlir")
        path.write_bytes(text)
        findings = check(path, *flags)
        found = Counter((f["line"], f["severity"], f["rule"]) for f in findings)
        wanted = annotations(text.decode())
        problems = [f"{source}:{n}: missing {severity}: {rule}" for n, severity, rule in wanted - found]
        problems += [
            f"{source}:{f['line']}: unexpected {f['severity']}: {f['rule']}: {f['message']}"
            for f in findings
            if (f["line"], f["severity"], f["rule"]) in found - wanted
        ]
        problems += compare_snapshot(Path(test), list(describe(findings, text.decode().split("\n"))))
        remaining = check(path, "--fix", *flags)
        fixed = path.read_bytes()
        check(path, "--fix", *flags)
        if path.read_bytes() != fixed:
            problems.append("a second --fix changes the file again")
    before, after = (Counter(f["rule"] for f in side if f["rule"] in ERRORS) for side in (findings, remaining))
    problems += [f"--fix adds a finding of {rule}" for rule in after - before]
    print(re.sub(r"(?m)^[ \t]*//.*\n", "", fixed.decode()), end="")
    return "\n".join(problems) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
