"""Runs the .mlir and .test files below this folder; see docs/contributing.md."""

import os
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
here = Path(__file__).resolve().parent
build = Path(os.environ.get("BUFFERLENS_BUILD_DIR", here.parent.parent / "build"))
llvm_tools = os.environ.get("LLVM_TOOLS_DIR", "/usr/lib/llvm-22/bin")

config.name = "Bufferlens"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test" / "lit")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), llvm_tools, os.environ["PATH"]])
config.environment["BUFFERLENS_BUILD_DIR"] = str(build)
config.environment["LLVM_TOOLS_DIR"] = llvm_tools
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["BUFFERLENS_UPDATE_SNAPSHOTS"] = os.environ.get("BUFFERLENS_UPDATE_SNAPSHOTS", "")
config.substitutions += [
    ("%check-rules", f"{sys.executable} {here.parent / 'python' / 'check_rules.py'} %s"),
    ("%python", sys.executable),
    ("%libs", str(build / "lib")),
]
