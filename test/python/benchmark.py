"""Times Bufferlens beside mlir-lsp-server and mlir-opt in one run, and prints a Markdown table.

Bufferlens is timed until it has published its findings, the peer until it has parsed.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from editor import Editor
from tools import BUFFERLENS, LLVM_TOOLS

PEER = LLVM_TOOLS / "mlir-lsp-server"
T = "memref<64x64xf32>"
FREE = f"  memref.dealloc %edited : {T}"
Row = tuple[str, str, str, str]


def steps(count: int, wasteful: bool = False) -> str:
    step = (
        f"  %t{{0}} = memref.alloc() : {T}\n"
        f"  linalg.add ins(%in, %out : {T}, {T}) outs(%t{{0}} : {T})\n"
        f"  linalg.mul ins(%t{{0}}, %in : {T}, {T}) outs(%out : {T})\n"
        f"  memref.dealloc %t{{0}} : {T}\n"
    )
    waste = f"  %same = memref.cast %in : {T} to {T}\n  memref.copy %same, %out : {T} to {T}\n"
    return "".join(step.format(n) for n in range(count)) + (waste if wasteful else "")


def function(name: str, body: str) -> str:
    return f"func.func @{name}(%in: {T}, %out: {T}) {{\n{body}  return\n}}\n"


def edited_function(lines: int = 50) -> str:
    return function("edited", steps(lines // 4) + f"  %edited = memref.alloc() : {T}\n{FREE}\n")


def many_functions(lines: int) -> str:
    """Of 50 lines each. One in fifty is wasteful, and the one in the middle is edited."""
    parts = [function(f"f{n}", steps(12, wasteful=n % 50 == 0)) for n in range(lines // 51)]
    parts.insert(len(parts) // 2, edited_function())
    return "module {\n" + "".join(parts) + function("last", f"  %last = memref.cast %in : {T} to {T}\n") + "}\n"


def with_constant(megabytes: int) -> str:
    count = megabytes * 125_000
    constant = (
        f'memref.global constant @weights : memref<{count}xf32> = dense<"0x{"CDCC8C3F9A99193F" * (count // 2)}">\n'
    )
    return constant + edited_function()


def model(layers: int) -> str:
    """As stock bufferization leaves one: a buffer for each value, and all deallocs at the end."""
    lines = ["  %zero = arith.constant 0.0 : f32"]
    buffers = []
    last = "%in"
    for n in range(layers):
        product, total, result = (f"%{name}{n}" for name in ("product", "total", "result"))
        lines += [f"  {name} = memref.alloc() : {T}" for name in (product, total, result)]
        lines += [
            f"  linalg.fill ins(%zero : f32) outs({product} : {T})",
            f"  linalg.matmul ins({last}, %in : {T}, {T}) outs({product} : {T})",
            f"  linalg.add ins({product}, {last} : {T}, {T}) outs({total} : {T})",
            f"  linalg.tanh ins({total} : {T}) outs({result} : {T})",
        ]
        buffers += [product, total, result]
        last = result
    lines += [f"  memref.copy {last}, %out : {T} to {T}", *(f"  memref.dealloc {name} : {T}" for name in buffers)]
    return function("edited", "\n".join([*lines, f"  %edited = memref.alloc() : {T}", FREE, ""]))


def run(*command: str | Path) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Trial(Editor):
    """One server with one document, whose edits free `%edited` again and take that back."""

    def __init__(self, program: Path, text: str, uri: str = "file:///benchmark.mlir") -> None:
        super().__init__(program)
        self.is_ours = program == BUFFERLENS
        self.head, _, self.tail = text.partition(FREE)
        self.line = self.head.count("\n")
        self.added = ""
        last_line = text.count("\n", 0, text.find("%last = "))

        def is_complete(found: list) -> bool:
            return (
                not self.is_ours or "%last" not in text or any(f["range"]["start"]["line"] == last_line for f in found)
            )

        self.opening = seconds(lambda: (self.open(text, uri), self.diagnostics(is_complete)))

    def type(self, added: str) -> None:
        if self.is_ours:
            ends = [{"line": self.line, "character": len(FREE) + len(part)} for part in ("", self.added)]
            self.change({"range": {"start": ends[0], "end": ends[1]}, "text": added})
        else:
            self.change({"text": self.head + FREE + added + self.tail})
        self.added = added

    def await_double_free(self) -> None:
        self.diagnostics(lambda found: not self.is_ours or any(f["code"] == "double-free" for f in found))
        self.unread.clear()

    def edit(self, times: int = 5) -> float:
        def once() -> None:
            self.type(f"{FREE} %c{self.version} = arith.constant {self.version} : i32")
            self.await_double_free()

        return statistics.median(seconds(once) for _ in range(times))

    def hover_after_edit(self) -> float:
        def once() -> None:
            self.type(f" // {self.version}")
            assert self.ask("hover", position={"line": self.line, "character": 20})

        return statistics.median(seconds(once) for _ in range(5))

    def burst(self) -> float:
        def keystrokes() -> None:
            for length in range(30):
                self.type(f"{FREE} // {'x' * length}")
            self.await_double_free()

        return seconds(keystrokes)

    def megabytes(self) -> float:
        """Proportional set size, with all workers."""
        rollups = [Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in (self.process.pid, *self.workers())]
        return sum(int(rollup.partition("\nPss:")[2].split()[0]) for rollup in rollups) / 1024


def measure(program: Path, text: str, *figures: Callable[[Trial], float]) -> list[float]:
    with Trial(program, text) as trial:
        return [figure(trial) for figure in figures]


def faster(work: str, ours: float, peer: float) -> Row:
    ratio = f"{peer / ours:.1f} times faster" if ours < peer else f"{ours / peer:.1f} times the peer's"
    return work, f"{ours * 1000:,.1f} ms", f"{peer * 1000:,.1f} ms", ratio


def opening(trial: Trial) -> float:
    return trial.opening


def large_file() -> Iterator[Row]:
    figures = (opening, Trial.edit, Trial.hover_after_edit, Trial.megabytes, Trial.burst)
    ours, peer = (measure(program, many_functions(100_000), *figures) for program in (BUFFERLENS, PEER))
    yield faster("100,000 lines: open", ours[0], peer[0])
    yield faster("The same: an edit", ours[1], peer[1])
    yield faster("The same: hover straight after an edit", ours[2], peer[2])
    yield "The same: memory", f"{ours[3]:.0f} MB", f"{peer[3]:.0f} MB", f"{ours[3] / peer[3]:.2f} times the peer's"
    yield faster("The same: 30 quick keystrokes", ours[4], peer[4])


def edits() -> Iterator[Row]:
    for work, text in (
        ("1,000 lines: an edit", many_functions(1000)),
        ("One function of 10,000 lines: an edit", edited_function(10_000)),
        ("A 100 MB constant: an edit elsewhere", with_constant(100)),
    ):
        yield faster(work, *(measure(program, text, Trial.edit)[0] for program in (BUFFERLENS, PEER)))


def planning() -> Iterator[Row]:
    text = model(300)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "model.mlir"
        path.write_text(text)
        peer = seconds(lambda: run(LLVM_TOOLS / "mlir-opt", path))
        ours = seconds(lambda: run(BUFFERLENS, "check", "--fix", path))
        assert path.read_text().count("memref.alloc") < 10
    yield faster("A model of 900 buffers: `check --fix`", ours, peer)
    yield faster("The same: an edit", *(measure(program, text, Trial.edit)[0] for program in (BUFFERLENS, PEER)))


def growth() -> Iterator[Row]:
    for work, make in (("many functions", many_functions), ("one function", edited_function)):
        small, large = (measure(BUFFERLENS, make(lines), opening, Trial.megabytes) for lines in (10_000, 100_000))
        ratios = f"{large[0] / small[0]:.1f} times the time, {large[1] / small[1]:.1f} times the memory"
        yield f"From 10,000 to 100,000 lines, as {work}: open", f"{small[0]:.2f} to {large[0]:.2f} s", "", ratios


def long_run() -> Iterator[Row]:
    with Trial(BUFFERLENS, many_functions(1000)) as trial:
        trial.edit(20)
        before = trial.megabytes()
        trial.edit(5000)
        after = trial.megabytes()
    yield "5,000 edits: memory", f"{before:.0f} to {after:.0f} MB", "", f"{after / before - 1:+.0%}"


def write_project(root: Path, dialects: int = 50, ops: int = 40) -> None:
    """Five TableGen files for each dialect: itself, its types, its passes, and two of ops."""
    (root / ".git").mkdir()
    for n in range(dialects):
        base = f'include "D{n}/Dialect.td"\n'
        files = {
            "Dialect": f'#ifndef D{n}\n#define D{n}\ninclude "mlir/IR/OpBase.td"\n'
            f'def D{n}_Dialect : Dialect {{ let name = "d{n}"; }}\n'
            f"class D{n}_Op<string name> : Op<D{n}_Dialect, name>;\n#endif\n",
            "Types": f'{base}def D{n}_Tile : TypeDef<D{n}_Dialect, "Tile"> {{ let mnemonic = "tile"; }}\n',
            "Passes": f'include "mlir/Pass/PassBase.td"\ndef Lower{n} : Pass<"lower-d{n}">;\n',
        }
        for group in ("move", "mix"):
            files[f"Ops{group.title()}"] = f'{base}include "mlir/Interfaces/SideEffectInterfaces.td"\n' + "".join(
                f'def D{n}_{group}{k} : D{n}_Op<"{group}{k}"> {{\n'
                f"  let description = [{{{' It works on two buffers.' * 20}}}];\n"
                '  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$a, Arg<AnyMemRef, "", [MemWrite]>:$b);\n'
                '  let assemblyFormat = "$a `to` $b attr-dict `:` type($a) `,` type($b)";\n}\n'
                for k in range(ops // 2)
            )
        (root / "include" / f"D{n}").mkdir(parents=True)
        for name, text in files.items():
            (root / "include" / f"D{n}" / f"{name}.td").write_text(text)


def with_own_ops(number: int) -> str:
    """A test of 500 lines, in which each function uses three of the project's dialects."""
    uses = "".join(f"  d{(number + n) % 50}.move{n} %in to %out : {T}, {T}\n" for n in range(3))
    return many_functions(500).replace("  %t0 =", uses + "  %t0 =")


def tablegen() -> Iterator[Row]:
    """The peer is Bufferlens itself, on the same tests without the TableGen files."""
    figures = []
    for has_definitions in (True, False):
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            if has_definitions:
                write_project(root)
            for number in range(200):
                (root / f"test{number}.mlir").write_text(with_own_ops(number))
            with Trial(BUFFERLENS, with_own_ops(0), (root / "test0.mlir").as_uri()) as trial:
                assert has_definitions == ("Memory effects" in str(trial.ask("hover", position=trial.at("d0.mo|ve0"))))
                edit = trial.edit(21)
            figures.append((trial.opening, edit, seconds(partial(run, BUFFERLENS, "check", root))))
    works = ("A project of 250 `.td` files: open a test", "The same: an edit", "The same: `check` on 200 tests")
    yield from map(faster, works, *figures)


def folder(path: Path) -> Iterator[Row]:
    files = sorted(path.rglob("*.mlir"))
    parse = (LLVM_TOOLS / "mlir-opt", "--split-input-file", "--allow-unregistered-dialect")
    ours = seconds(lambda: run(BUFFERLENS, "check", path))
    yield faster(f"`check` on {len(files):,} files", ours, seconds(lambda: [run(*parse, file) for file in files]))


def main() -> None:
    groups = {group.__name__: group for group in (large_file, edits, planning, growth, long_run, tablegen)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=groups, action="append", help="run just this group of rows")
    parser.add_argument("--folder", type=Path, help="also time `check` on it, beside mlir-opt on each file")
    arguments = parser.parse_args()
    tables = [groups[name]() for name in arguments.only or groups]
    if arguments.folder:
        tables.append(folder(arguments.folder))
    print("| Work | Bufferlens | Peer | Ratio |\n|---|---|---|---|")
    for table in tables:
        for row in table:
            print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
