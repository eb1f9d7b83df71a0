"""Programs that hand buffers on through branches, loops, blocks and calls.

@main runs @work on every branch, on zero to four iterations, and with its two buffer arguments apart
and the same. A program manages its buffers correctly unless it is asked to slip, once; only
running it tells whether the slip does harm.
"""

import random
from contextlib import contextmanager

T = "memref<?xi32>"
WINDOW = "memref<2xi32, strided<[1], offset: 1>>"

PRELUDE = f"""\
memref.global "private" @table : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func private @show(%m: {T}) {{
  %c1 = arith.constant 1 : index
  %x = memref.load %m[%c1] : {T}
  vector.print %x : i32
  return
}}
func.func private @touch_table(%v: i32) {{
  %table = memref.get_global @table : memref<4xi32>
  linalg.fill ins(%v : i32) outs(%table : memref<4xi32>)
  return
}}
func.func private @same(%m: {T}) -> {T} {{
  return %m : {T}
}}
func.func private @make(%size: index, %v: i32) -> {T} {{
  %m = memref.alloc(%size) : {T}
  linalg.fill ins(%v : i32) outs(%m : {T})
  return %m : {T}
}}
func.func private @release(%m: {T}, %again: i1) {{
  %no = arith.constant false
  scf.if %again {{
    func.call @release(%m, %no) : ({T}, i1) -> ()
  }} else {{
    memref.dealloc %m : {T}
  }}
  return
}}
func.func @main() {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %runs = arith.constant 40 : index
  %mark = arith.constant -1 : i32
  scf.for %run = %c0 to %runs step %c1 {{
    %bit0 = arith.andi %run, %c1 : index
    %bit1 = arith.andi %run, %c2 : index
    %bit2 = arith.andi %run, %c4 : index
    %p = arith.cmpi ne, %bit0, %c0 : index
    %q = arith.cmpi ne, %bit1, %c0 : index
    %apart = arith.cmpi ne, %bit2, %c0 : index
    %n = arith.divui %run, %c8 : index
    %v = arith.index_cast %run : index to i32
    %a = func.call @make(%c4, %v) : (index, i32) -> {T}
    %other = func.call @make(%c4, %mark) : (index, i32) -> {T}
    %b = arith.select %apart, %other, %a : {T}
    %r:2 = func.call @work(%p, %q, %n, %c4, %a, %b) : (i1, i1, index, index, {T}, {T}) -> ({T}, {T})
    func.call @show(%r#0) : ({T}) -> ()
    memref.store %mark, %r#0[%c1] : {T}
    func.call @show(%r#1) : ({T}) -> ()
    func.call @show(%a) : ({T}) -> ()
    func.call @show(%b) : ({T}) -> ()
    memref.dealloc %r#0 : {T}
    memref.dealloc %r#1 : {T}
    memref.dealloc %a : {T}
    memref.dealloc %other : {T}
  }}
  return
}}
func.func @work(%p: i1, %q: i1, %n: index, %size: index, %a: {T}, %b: {T}) -> ({T}, {T}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %yes = arith.constant true
  %no = arith.constant false
  %some = arith.cmpi sgt, %n, %c0 : index
"""


class Writer:
    def __init__(self, seed, slip_at=None):
        self.random = random.Random(seed)
        self.slip_at, self.frees = slip_at, 0
        self.lines = []
        self.count = 0
        self.depth = 1
        # Each usable value, with the owned values whose end is its end.
        self.usable = {"%a": set(), "%b": set()}
        self.owned = []

    def emit(self, text):
        self.lines.append("  " * self.depth + text)

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def let(self, stem, op):
        name = self.name("%" + stem)
        self.emit(f"{name} = {op}")
        return name

    def own(self, name):
        self.usable[name] = {name}
        self.owned.append(name)
        return name

    def disown(self, name):
        self.owned.remove(name)
        self.usable = {value: owners for value, owners in self.usable.items() if name not in owners}
        return name

    def any(self):
        return self.random.choice(list(self.usable)[-4:] + ["%a"] * (self.random.random() < 0.3))

    def test(self):
        return self.random.choice(["%p", "%q", "%p", "%q", "%some"])

    def number(self):
        return self.let("k", f"arith.constant {self.count + 100} : i32")

    @contextmanager
    def scope(self, indent=1):
        outer = self.usable, self.owned
        self.usable, self.owned = dict(self.usable), []
        self.depth += indent
        yield
        self.depth -= indent
        self.usable, self.owned = outer

    def allocate(self):
        if self.random.random() < 0.2:
            return self.own(self.let("made", f"func.call @make(%size, {self.number()}) : (index, i32) -> {T}"))
        name = self.let("new", f"memref.alloc(%size) : {T}")
        self.emit(f"linalg.fill ins({self.number()} : i32) outs({name} : {T})")
        return self.own(name)

    def clone(self, source=None):
        return self.own(self.let("clone", f"bufferization.clone {source or self.any()} : {T} to {T}"))

    def take(self):
        """An owned buffer that the caller must hand on."""
        return self.disown(
            self.random.choice(self.owned) if self.owned and self.random.random() < 0.4 else self.clone()
        )

    def borrow(self):
        if self.random.random() < 0.5:
            fixed = self.let("table", "memref.get_global @table : memref<4xi32>")
        else:
            fixed = self.let("stack", "memref.alloca() : memref<4xi32>")
            self.emit(f"linalg.fill ins({self.number()} : i32) outs({fixed} : memref<4xi32>)")
        self.usable[self.let("loose", f"memref.cast {fixed} : memref<4xi32> to {T}")] = set()

    def alias(self):
        one, other = self.any(), self.any()
        op, owners = self.random.choice([
            (f"arith.select {self.test()}, {one}, {other} : {T}", self.usable[other]),
            (f"func.call @same({one}) : ({T}) -> {T}", set()),
            (f"memref.assume_alignment {one}, 4 : {T}", set()),
        ])  # fmt: skip
        self.usable[self.let("alias", op)] = self.usable[one] | owners

    def read(self, value=None):
        value = value or self.any()
        if self.random.random() < 0.3:
            self.emit(f"func.call @show({value}) : ({T}) -> ()")
        else:
            self.emit(f"vector.print {self.let('x', f'memref.load {value}[%c1] : {T}')} : i32")

    def write(self):
        kind = self.random.random()
        if kind < 0.15:
            self.emit(f"func.call @touch_table({self.number()}) : (i32) -> ()")
        elif kind < 0.5:
            self.emit(f"memref.copy {self.any()}, {self.any()} : {T} to {T}")
        else:
            self.emit(f"memref.store {self.number()}, {self.any()}[%c1] : {T}")

    def window(self):
        part = self.let("part", f"memref.subview {self.any()}[1] [2] [1] : {T} to {WINDOW}")
        loose = "memref<2xi32, strided<[1], offset: ?>>"
        part = self.let("part", f"memref.cast {part} : {WINDOW} to {loose}")
        kept = self.let("kept", f"bufferization.clone {part} : {loose} to {loose}")
        self.statements(1)
        seen, type = kept, loose
        if self.random.random() < 0.3:
            type = "memref<2xi32>"
            op = f"memref.reinterpret_cast {kept} to offset: [0], sizes: [2], strides: [1] : {loose} to {type}"
            seen = self.let("packed", op)
        self.emit(f"vector.print {self.let('x', f'memref.load {seen}[%c0] : {type}')} : i32")
        self.emit(f"memref.dealloc {kept} : {loose}")

    def stage_in(self):
        source, name = self.any(), self.let("staged", f"memref.alloc(%size) : {T}")
        self.emit(f"memref.copy {source}, {name} : {T} to {T}")
        self.own(name)

    def stage_out(self):
        target, staged = self.any(), self.allocate()
        self.random.choice([self.read, self.write, self.number])()
        self.emit(f"memref.copy {staged}, {target} : {T} to {T}")
        self.free(staged)

    def hand_over(self):
        source = self.random.choice(self.owned) if self.owned else self.allocate()
        self.clone(source)
        self.statements(self.random.randrange(2))
        if source in self.owned:
            self.free(source)

    def grow(self):
        grown = self.let("grown", f"memref.realloc {self.take()}(%c8) : {T} to {T}")
        op = f"memref.reinterpret_cast {grown} to offset: [0], sizes: [%size], strides: [1] : {T} to {T}"
        self.own(self.let("front", op))

    def free(self, name=None):
        if not self.owned:
            return
        name = name or self.random.choice(self.owned)
        if self.random.random() < 0.6:
            self.read(name)
        names = [value for value, owners in self.usable.items() if name in owners]
        self.disown(name)
        plain, test = f"memref.dealloc {name} : {T}", self.test()
        listed = f"bufferization.dealloc ({name}, {name} : {T}, {T})"
        right = self.random.choice([plain] * 8 + [
            f"func.call @release({name}, {test}) : ({T}, i1) -> ()",
            f"scf.if {test} {{ {plain} }} else {{ {plain} }}",
            f"bufferization.dealloc ({name} : {T}) if (%yes)",
            f"{listed} if (%yes, {test})",
        ])  # fmt: skip
        self.frees += 1
        if self.frees - 1 != self.slip_at:
            self.emit(right)
            return
        slips = random.Random(self.count)
        other = slips.choice(names)
        self.emit(slips.choice([
            f"scf.if {test} {{ {plain} }}",
            f"scf.for %slip = %c0 to %n step %c1 {{ {plain} }}",
            f"{right}\nscf.if {test} {{ memref.dealloc {other} : {T} }}",
            f"{right}\nscf.if {test} {{ func.call @show({other}) : ({T}) -> () }}",
            f"memref.dealloc {other} : {T}",
        ]))  # fmt: skip

    def body(self, results=0):
        """Some statements, then frees of all that the block owns but for what it hands on."""
        self.statements(self.random.randrange(4))
        taken = [self.take() for _ in range(results)]
        while self.owned:
            self.free()
        return ", ".join(taken)

    def nest(self):
        self.emit(
            self.random.choice([f"scf.if {self.test()}", f"scf.for {self.name('%i')} = %c0 to %n step %c1"]) + " {"
        )
        with self.scope():
            self.body()
        self.emit("}")

    def choose(self):
        given = self.take() if self.random.random() < 0.4 else None
        if self.random.random() < 0.7:
            name, closers = self.let("chosen", f"scf.if {self.test()} -> {T} {{"), ["} else {", "}"]
        else:
            name = self.let("chosen", f"scf.index_switch %n -> {T} case 0 {{")
            closers = ["} case 2 {", "} default {", "}"]
        for closer in closers:
            with self.scope():
                if given:
                    self.own(given)
                self.emit(f"scf.yield {self.body(1)} : {T}")
            self.emit(closer)
        self.own(name)

    def flagged(self):
        """A result that is owned only when the flag beside it says so."""
        name, lent = self.name("%maybe"), self.any()
        self.emit(f"{name}:2 = scf.if {self.test()} -> ({T}, i1) {{")
        with self.scope():
            self.emit(f"scf.yield {self.body(1)}, %yes : {T}, i1")
        self.emit(f"}} else {{ scf.yield {lent}, %no : {T}, i1 }}")
        if self.random.random() < 0.5:
            held, flag, before, name = self.name("%held"), self.name("%flag"), name, self.name("%maybe")
            head = f"iter_args({held} = {before}#0, {flag} = {before}#1) -> ({T}, i1)"
            self.emit(f"{name}:2 = scf.for {self.name('%i')} = %c0 to %n step %c1 {head} {{")
            with self.scope():
                self.usable[held] = set()
                result = self.body(1)
                self.emit(f"bufferization.dealloc ({held} : {T}) if ({flag})")
                self.emit(f"scf.yield {result}, %yes : {T}, i1")
            self.emit("}")
        self.read(f"{name}#0")
        self.emit(f"scf.if {name}#1 {{ memref.dealloc {name}#0 : {T} }}")

    def carry(self):
        width = self.random.choice([1, 1, 2, 3])
        starts = [self.take() for _ in range(width)]
        name, index, held = self.name("%last"), self.name("%i"), [self.name("%held") for _ in starts]
        types = ", ".join([T] * width)
        inits = ", ".join(f"{held[slot]} = {start}" for slot, start in enumerate(starts))
        is_while = self.random.random() < 0.4
        if is_while:
            self.emit(
                f"{name}:{width + 1} = scf.while ({inits}, {index} = %c0) : ({types}, index) -> ({types}, index) {{"
            )
            more = self.let("more", f"arith.cmpi slt, {index}, %n : index")
            self.emit(f"scf.condition({more}) {', '.join(held)}, {index} : {types}, index")
            self.emit(f"}} do {{ ^body({', '.join(f'{h}: {T}' for h in held)}, {index}: index):")
        else:
            self.emit(f"{name}:{width} = scf.for {index} = %c0 to %n step %c1 iter_args({inits}) -> ({types}) {{")
        with self.scope():
            for value in held:
                self.own(value)
            results = self.body(width)
            if is_while:
                results, types = f"{results}, {self.let('next', f'arith.addi {index}, %c1 : index')}", f"{types}, index"
            self.emit(f"scf.yield {results} : {types}")
        self.emit("}")
        for slot in range(width):
            self.own(f"{name}#{slot}")

    def diamond(self):
        left, right, join = (self.name("^bb") for _ in range(3))
        self.emit(f"cf.cond_br {self.test()}, {left}, {right}")
        for label in (left, right):
            self.lines.append(label + ":")
            with self.scope(indent=0):
                self.emit(f"cf.br {join}({self.body(1)} : {T})")
        self.lines.append(f"{join}({self.own(self.name('%joined'))}: {T}):")

    def cycle(self):
        """A loop of blocks, which may also leave from its middle."""
        head, inside, latch, done = (self.name("^bb") for _ in range(4))
        held, index = self.name("%held"), self.name("%i")
        self.emit(f"cf.br {head}({self.take()}, %c0 : {T}, index)")
        self.lines.append(f"{head}({held}: {T}, {index}: index):")
        more = self.let("more", f"arith.cmpi slt, {index}, %n : index")
        self.emit(f"cf.cond_br {more}, {inside}, {done}({held} : {T})")
        self.lines.append(inside + ":")
        with self.scope(indent=0):
            self.own(held)
            result = self.body(1)
        stops = self.random.random() < 0.5
        self.emit(f"cf.cond_br {self.test()}, {latch}, {done}({result} : {T})" if stops else f"cf.br {latch}")
        self.lines.append(latch + ":")
        self.emit(f"cf.br {head}({result}, {self.let('next', f'arith.addi {index}, %c1 : index')} : {T}, index)")
        self.lines.append(f"{done}({self.own(self.name('%left'))}: {T}):")

    def statements(self, count):
        weights = {
            self.allocate: 2, self.clone: 3, self.hand_over: 2, self.read: 4, self.write: 3, self.free: 2,
            self.alias: 1.5, self.borrow: 0.5, self.stage_in: 1, self.stage_out: 0.7, self.window: 0.5, self.grow: 0.3,
        }  # fmt: skip
        if self.depth < 3:
            weights |= {self.nest: 1.5, self.choose: 1, self.carry: 1, self.flagged: 0.4}
        for _ in range(count):
            self.random.choices(list(weights), list(weights.values()))[0]()

    def text(self):
        self.statements(4)
        self.random.choice([self.diamond, self.cycle, self.read])()
        self.statements(3)
        self.emit(f"return {self.body(2)} : {T}, {T}")
        return PRELUDE + "\n".join(self.lines) + "\n}\n"


def program(seed, slip=False):
    writer = Writer(seed)
    text = writer.text()
    return Writer(seed, slip_at=seed % max(writer.frees, 1)).text() if slip else text
