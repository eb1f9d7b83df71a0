"""Runs programs under the checking allocator (test/runtime), and applies fixes to their text."""

import re
import textwrap
from typing import NamedTuple

from tools import BUILD, LLVM_TOOLS, run

BUFFERIZE = (
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map"
)
LOWERING = """--expand-realloc --bufferization-lower-deallocations --convert-bufferization-to-memref
    --convert-linalg-to-loops --scf-forall-to-for --lower-vector-mask --convert-vector-to-scf=full-unroll
    --expand-strided-metadata --lower-affine --convert-scf-to-cf --finalize-memref-to-llvm=use-generic-functions
    --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts"""
LIBRARIES = [
    BUILD / "lib" / "libchecking-allocator.so",
    min((LLVM_TOOLS.parent / "lib").glob("libmlir_c_runner_utils.so*")),
]
SYMBOL = re.compile(r"@\w+")


class Invalid(Exception):
    """MLIR refuses the program."""


class Behaviour(NamedTuple):
    output: bytes
    faults: dict  # How often each kind happened, by the name of its rule, or "crash".
    allocations: int
    peak: int


def optimize(text, *flags):
    done = run(LLVM_TOOLS / "mlir-opt", *flags, stdin=text.encode())
    if done.returncode:
        raise Invalid(done.stderr.decode()[:600])
    return done.stdout.decode()


def flatten(text, *flags):
    """The ops of the module after some passes, without aliases and without the module around them."""
    lines = optimize(text, *flags, "--mlir-print-local-scope").strip().splitlines()
    return textwrap.dedent("\n".join(lines[1:-1])) + "\n"


def definitions(text):
    """The text of each function and global, by its symbol."""
    items = re.split(r"^(?=func\.func|memref\.global)", text, flags=re.MULTILINE)[1:]
    return {SYMBOL.search(item)[0]: item for item in items}


def link(versions, support):
    """One module that runs the @main of each version. What the versions share is compiled once."""
    distinct = list(dict.fromkeys(versions))
    tables = [definitions(text) | definitions(support) for text in distinct]
    differing = {"@main"} | {name for table in tables for name in table if len({t.get(name) for t in tables}) > 1}
    shared = tables[0]
    while len(shared) != len(rest := {n: t for n, t in shared.items() if differing.isdisjoint(SYMBOL.findall(t))}):
        differing |= shared.keys() - rest.keys()
        shared = rest
    lines = list(shared.values())
    for number, table in enumerate(tables):
        own = "\n".join(text for name, text in table.items() if name in differing)
        lines.append(SYMBOL.sub(lambda name, n=number: f"{name[0]}.{n}" if name[0] in differing else name[0], own))
    lines += ["func.func private @runIsolated(() -> ())", "func.func @main() {"]
    for number, text in enumerate(versions):
        lines.append(f"%f{number} = func.constant @main.{distinct.index(text)} : () -> ()")
        lines.append(f"func.call @runIsolated(%f{number}) : (() -> ()) -> ()")
    return "\n".join([*lines, "return", "}"])


def execute(versions, support=""):
    """The behaviour of each version of a program. What `support` defines replaces their declarations."""
    module = link(versions, support)
    lowered = optimize(module, *[BUFFERIZE] * ("tensor<" in module), *LOWERING.split())
    libraries = "--shared-libs=" + ",".join(map(str, LIBRARIES))
    ran = run(LLVM_TOOLS / "mlir-runner", "-O0", "--entry-point-result=void", libraries, stdin=lowered.encode())
    if ran.returncode:
        raise Invalid(ran.stderr.decode()[:600])
    behaviours = []
    for output, report in re.findall(rb"(.*?)\n# ([^\n]*)\n", ran.stdout, re.DOTALL):
        counts = {name: int(count) for name, count in re.findall(r"(\S+)=(\d+)", report.decode())}
        allocations, peak = counts.pop("allocations"), counts.pop("peak")
        behaviours.append(Behaviour(output, {kind: n for kind, n in counts.items() if n}, allocations, peak))
    assert len(behaviours) == len(versions), ran.stderr.decode()
    return behaviours


def apply_edits(text, edits):
    """The text after one fix of `check --format=json`."""
    assert text.isascii(), "columns count UTF-16 units"
    starts = [0, *(newline.end() for newline in re.finditer("\n", text))]
    for edit in reversed(sorted(edits, key=lambda e: (e["line"], e["column"], e["endLine"], e["endColumn"]))):
        start, end = starts[edit["line"] - 1] + edit["column"], starts[edit["endLine"] - 1] + edit["endColumn"]
        text = text[: start - 1] + edit["text"] + text[end - 1 :]
    return text
