"""Fixes random tensor programs, and runs them before and after."""

import os
import random
import sys
import tempfile
import unittest
from pathlib import Path

from execution import execute
from tools import ROOT, check, run

T, HALF = "tensor<4xi32>", "tensor<2xi32>"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.count = 0

    def define(self, text):
        self.count += 1
        name = f"%v{self.count}"
        self.lines.append(f"{name} = {text}")
        return name

    def pick(self, values):
        return self.random.choice(values[-3:])

    def half(self, tensor):
        part = self.define(f"tensor.extract_slice {tensor}[{self.random.randrange(3)}] [2] [1] : {T} to {HALF}")
        empty = self.define(f"tensor.empty() : {HALF}")
        return self.define(f"linalg.add ins({part}, {part} : {HALF}, {HALF}) outs({empty} : {HALF}) -> {HALF}")

    def assemble(self, t, u, x):
        half, start = self.half(t), self.random.randrange(3)
        kind = self.random.choice(["insert", "pad", "concat"])
        if kind == "insert":
            return self.define(f"tensor.insert_slice {half} into {u}[{start}] [2] [1] : {HALF} into {T}")
        if kind == "pad":
            body = f"{{ ^bb0(%at: index): tensor.yield {x} : i32 }}"
            return self.define(f"tensor.pad {half} low[{start}] high[{2 - start}] {body} : {HALF} to {T}")
        halves = ", ".join(self.random.sample([half, self.half(u)], 2))
        return self.define(f"tensor.concat dim(0) {halves} : ({HALF}, {HALF}) -> {T}")

    def block(self, tensors, scalars, depth):
        tensors, scalars = list(tensors), list(scalars)
        for _ in range(self.random.randint(2, 5)):
            t, u, x = self.pick(tensors), self.pick(tensors), self.pick(scalars)
            i = f"%c{self.random.randrange(4)}"
            kinds = ["insert", "insert", "extract", "extract", "add", "fill", "tile", "splat", "assemble"]
            kinds += ["for", "if"] * (depth < 2)
            kind = self.random.choice(kinds)
            if kind == "insert":
                tensors.append(self.define(f"tensor.insert {x} into {t}[{i}] : {T}"))
            elif kind == "extract":
                element = self.define(f"tensor.extract {t}[{i}] : {T}")
                scalars.append(self.define(f"arith.addi {element}, {x} : i32"))
            elif kind in ("add", "fill"):
                out = self.pick(tensors) if self.random.random() < 0.5 else self.define(f"tensor.empty() : {T}")
                ins = f"{t}, {u} : {T}, {T}" if kind == "add" else f"{x} : i32"
                tensors.append(self.define(f"linalg.{kind} ins({ins}) outs({out} : {T}) -> {T}"))
            elif kind == "splat":
                splat = self.random.choice([f"tensor.splat {x}", "arith.constant dense<7>"])
                splat = self.define(f"{splat} : {T}")
                first = self.define(f"tensor.insert {x} into {splat}[{i}] : {T}")
                second = self.define(f"tensor.insert {self.pick(scalars)} into {splat}[%c0] : {T}")
                tensors.append(self.define(f"linalg.sub ins({first}, {second} : {T}, {T}) outs({t} : {T}) -> {T}"))
            elif kind == "assemble":
                tensors.append(self.assemble(t, u, x))
            elif kind == "tile":
                start, end = (f"[{self.random.randrange(3)}] [2] [1]" for _ in range(2))
                tile = self.define(f"tensor.extract_slice {t}{start} : {T} to tensor<2xi32>")
                tile = self.define(f"tensor.insert {x} into {tile}[%c1] : tensor<2xi32>")
                tensors.append(self.define(f"tensor.insert_slice {tile} into {u}{end} : tensor<2xi32> into {T}"))
            else:
                self.count += 1
                n = self.count
                if kind == "for":
                    self.lines.append(
                        f"%r{n}:2 = scf.for %i{n} = %c0 to %c3 step %c1"
                        f" iter_args(%t{n} = {t}, %x{n} = {x}) -> ({T}, i32) {{"
                    )
                    self.region([*tensors, f"%t{n}"], [*scalars, f"%x{n}"], depth)
                else:
                    self.lines.append(f"%p{n} = arith.trunci {x} : i32 to i1")
                    self.lines.append(f"%r{n}:2 = scf.if %p{n} -> ({T}, i32) {{")
                    self.region(tensors, scalars, depth)
                    self.lines.append("} else {")
                    self.region(tensors, scalars, depth)
                self.lines.append("}")
                tensors.append(f"%r{n}#0")
                scalars.append(f"%r{n}#1")
        return f"{tensors[-1]}, {scalars[-1]} : {T}, i32"

    def region(self, tensors, scalars, depth):
        self.lines.append("scf.yield " + self.block(tensors, scalars, depth + 1))


def program(seeds):
    lines, calls = [], []
    for seed in seeds:
        writer = Writer(seed)
        results = writer.block(["%a", "%b"], ["%x"], 0)
        lines.append(f"func.func @f{seed}(%a: {T}, %b: {T}, %x: i32) -> ({T}, i32) {{")
        lines += [f"%c{i} = arith.constant {i} : index" for i in range(4)]
        lines += [*writer.lines, f"return {results}", "}"]
        calls += [
            f"%r{seed}:2 = call @f{seed}(%a, %b, %x) : ({T}, {T}, i32) -> ({T}, i32)",
            f"call @show(%r{seed}#0, %r{seed}#1) : ({T}, i32) -> ()",
        ]
    lines.append(f"func.func @show(%t: {T}, %x: i32) {{")
    for i in range(4):
        lines += [f"%c{i} = arith.constant {i} : index", f"%e{i} = tensor.extract %t[%c{i}] : {T}"]
        lines.append(f"vector.print %e{i} : i32")
    lines += ["vector.print %x : i32", "return", "}", "func.func @main() {", "%x = arith.constant 9 : i32"]
    lines += [f"%a = arith.constant dense<[1, 2, 3, 4]> : {T}", f"%b = arith.constant dense<[50, 61, 70, 81]> : {T}"]
    return "\n".join([*lines, *calls, "return", "}\n"])


class TensorFixes(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "random.mlir")
        first = int(os.environ.get("BUFFERLENS_SEED", 0))
        self.path.write_text(program(range(first, first + 40)))

    def execute(self):
        [behaviour] = execute([self.path.read_text()])
        self.assertLessEqual(behaviour.faults.keys(), {"leak"})
        return behaviour.output

    def test_safe_fixes_keep_the_values(self):
        before, findings = self.execute(), check(self.path)
        remaining = check(self.path, "--fix")
        self.assertEqual(self.execute(), before)
        for rule in ("out-of-place-copy", "loop-yields-new-buffer", "copy-into-destination"):
            self.assertLess(*(sum(f["rule"] == rule for f in side) for side in (remaining, findings)))
        self.assertEqual([f for f in remaining if f["fix"] and f["fix"]["safe"]], [])
        self.assertEqual([f for f in remaining if f["rule"] in ("not-bufferizable", "internal-error")], [])

    def test_findings_are_the_copies_that_one_shot_inserts(self):
        done = run(sys.executable, ROOT / "scripts" / "measure-copies", "--goal=100", self.path.parent)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
