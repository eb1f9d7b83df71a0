"""Where the programs under test are, and how to call them."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
BUILD = Path(os.environ.get("BUFFERLENS_BUILD_DIR", ROOT / "build"))
LLVM_TOOLS = Path(os.environ.get("LLVM_TOOLS_DIR", "/usr/lib/llvm-22/bin"))
BUFFERLENS = Path(os.environ.get("BUFFERLENS", BUILD / "bin" / "bufferlens"))


def run(*command, stdin=None, **options):
    return subprocess.run(command, input=stdin, capture_output=True, timeout=120, check=False, **options)


def check(path, *flags):
    """The findings of `bufferlens check`."""
    done = run(BUFFERLENS, "check", "--format=json", *flags, path)
    if done.returncode not in (0, 1):
        raise AssertionError(f"check exited with {done.returncode}: {done.stderr.decode()}")
    return json.loads(done.stdout)
