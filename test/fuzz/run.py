"""Runs the fuzzer from seeds cut out of the lit tests: `run.py FUZZER SECONDS [FLAG...]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

MAX_LENGTH = 700


def write_seeds(folder: Path) -> None:
    """Each paragraph of a test, without its comment lines, is a seed."""
    for path in sorted((Path(__file__).parents[1] / "lit").rglob("*.mlir")):
        lines = path.read_bytes().splitlines(keepends=True)
        code = b"".join(line for line in lines if not line.lstrip().startswith(b"//") or b"-----" in line)
        for number, paragraph in enumerate(code.split(b"\n\n")):
            (folder / f"{path.parent.name}-{path.stem}-{number}").write_bytes(paragraph[:MAX_LENGTH])


def main(fuzzer: str, seconds: str, *flags: str) -> int:
    with tempfile.TemporaryDirectory() as seeds:
        write_seeds(Path(seeds))
        limits = [f"-max_total_time={seconds}", f"-max_len={MAX_LENGTH}", "-timeout=20"]
        output = ["-verbosity=0", "-print_funcs=0", "-print_final_stats=1", f"-artifact_prefix={Path(fuzzer).parent}/"]
        return subprocess.call([fuzzer, "-seed=1", *limits, *output, *flags, seeds])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
