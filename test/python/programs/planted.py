"""Pairs of programs that differ in one planted fault, with random sizes, loops and ways to name the buffer."""

from contextlib import contextmanager

from .writer import Lines


class Planter(Lines):
    """The same seed makes the same choices, whether or not the fault is planted."""

    def __init__(self, seed, is_faulty):
        super().__init__(seed)
        self.is_faulty = is_faulty
        self.size = 4 * self.random.randint(2, 8)
        self.type = f"memref<{self.size}xi32>"
        self.items = []

    def index(self, number):
        return self.let("c", f"arith.constant {number} : index")

    def word(self, number):
        return self.let("k", f"arith.constant {number} : i32")

    def fill(self, buffer, type, number=1):
        self.emit(f"linalg.fill ins({self.word(number)} : i32) outs({buffer} : {type})")

    def allocate(self):
        return self.let("m", f"memref.alloc() : {self.type}")

    def alias(self, buffer):
        """The buffer or another name for all of it, and its type."""
        strided = f"memref<{self.size}xi32, strided<[1]>>"
        return self.pick(
            lambda: (buffer, self.type),
            lambda: (self.let("v", f"memref.cast {buffer} : {self.type} to memref<?xi32>"), "memref<?xi32>"),
            lambda: (
                self.let("v", f"memref.subview {buffer}[0] [{self.size}] [1] : {self.type} to {strided}"),
                strided,
            ),
        )()

    @contextmanager
    def loop(self, count, step=1, parallel=False):
        i = self.name("i")
        zero, end, stride = self.index(0), self.index(count), self.index(step)
        heads = [f"scf.for {i} = {zero} to {end} step {stride}", f"affine.for {i} = 0 to {count} step {step}"]
        if parallel:
            heads = [
                f"scf.parallel ({i}) = ({zero}) to ({end}) step ({stride})",
                f"affine.parallel ({i}) = (0) to ({count}) step ({step})",
                f"scf.forall ({i}) = (0) to ({count}) step ({step})",
            ]
        self.emit(self.pick(*heads) + " {")
        with self.indented():
            yield i

    @contextmanager
    def perhaps_in_callee(self, buffer, type):
        """The ops in the block use the name that it yields."""
        if self.chance(0.6):
            yield buffer
            return
        outer, self.lines = self.lines, []
        yield "%argument"
        self.items += [f"func.func private @callee(%argument: {type}) {{", *self.lines, "  return", "}"]
        self.lines = outer
        self.emit(f"func.call @callee({buffer}) : ({type}) -> ()")

    def show(self, value):
        self.emit(f"vector.print {value} : i32")

    def out_of_bounds(self):
        buffer = self.allocate()
        view, type = self.alias(buffer)
        way, excess = self.pick("shift", "guard", "vector", "tile", "nest", "reverse"), int(self.is_faulty)
        value, wide = self.word(7), way in ("vector", "tile", "nest")
        with self.loop(self.size + 3 * (way == "guard"), 4 if wide else 1) as i:
            formula = {"guard": "d", "reverse": f"{self.size - 1 - excess} - d"}.get(way, f"d + {excess}")
            at = self.let("at", f"affine.apply affine_map<(d) -> ({formula})>({i})")
            if way == "guard":
                test = self.let("in", f"arith.cmpi {'sle' if excess else 'slt'}, {i}, {self.index(self.size)} : index")
                self.emit(f"scf.if {test} {{ memref.store {value}, {view}[{at}] : {type} }}")
            elif way == "vector":
                lanes = self.let("lanes", f"vector.broadcast {value} : i32 to vector<4xi32>")
                self.emit(f"vector.store {lanes}, {view}[{at}] : {type}, vector<4xi32>")
            elif way == "tile":
                tile = "memref<4xi32, strided<[1], offset: ?>>"
                self.fill(self.let("tile", f"memref.subview {view}[{at}] [4] [1] : {type} to {tile}"), tile)
            elif way == "nest":
                with self.loop(4) as j:
                    self.emit(
                        f"memref.store {value}, {view}[{self.let('at', f'arith.addi {at}, {j} : index')}] : {type}"
                    )
            else:
                self.emit(f"memref.store {value}, {view}[{at}] : {type}")
        self.emit(f"memref.dealloc {buffer} : {self.type}")

    def uninitialized_read(self):
        buffer = self.allocate()
        way = self.pick("accumulate", "elementwise", "short loop", "half")
        if way == "short loop":
            value = self.word(3)
            with self.loop(self.size - self.is_faulty) as i:
                self.emit(f"memref.store {value}, {buffer}[{i}] : {self.type}")
        elif way == "half" and self.is_faulty:
            half = f"memref<{self.size // 2}xi32, strided<[1]>>"
            self.fill(
                self.let("half", f"memref.subview {buffer}[0] [{self.size // 2}] [1] : {self.type} to {half}"), half
            )
        elif not self.is_faulty:
            self.fill(buffer, self.type)
        view, type = self.alias(buffer)
        if way in ("accumulate", "elementwise"):
            with self.perhaps_in_callee(view, type) as target:
                value = self.word(5)
                if way == "elementwise":
                    self.emit(
                        'linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"]}',
                        f"    outs({target} : {type}) {{",
                        f"^bb0(%old: i32):\n  %new = arith.addi %old, {value} : i32\n  linalg.yield %new : i32\n}}",
                    )
                else:
                    with self.loop(self.size) as i:
                        old = self.let("old", f"memref.load {target}[{i}] : {type}")
                        new = self.let("new", f"arith.addi {old}, {value} : i32")
                        self.emit(f"memref.store {new}, {target}[{i}] : {type}")
        with self.loop(self.size) as i:
            self.show(self.let("x", f"memref.load {view}[{i}] : {type}"))
        self.emit(f"memref.dealloc {buffer} : {self.type}")

    def write_to_read_only(self):
        self.items.append(f'memref.global "private" {"constant" * self.is_faulty} @table : {self.type} = dense<1>')
        view, type = self.alias(self.let("g", f"memref.get_global @table : {self.type}"))
        with self.perhaps_in_callee(view, type) as target:
            if self.chance(0.5):
                self.fill(target, type, 2)
            else:
                with self.loop(self.size) as i:
                    self.emit(f"memref.store {self.word(2)}, {target}[{i}] : {type}")

    def use_stack(self, elements):
        """Touches each page, so that the guard page is hit."""
        type = f"memref<{elements}xi32>"
        buffer = self.let("s", f"memref.alloca() : {type}")
        with self.loop(elements, 256) as i:
            self.emit(f"memref.store {self.word(1)}, {buffer}[{i}] : {type}")
        self.show(self.let("x", f"memref.load {buffer}[{self.index(0)}] : {type}"))

    def alloca_in_loop(self):
        type = f"memref<{self.pick(32768, 65536)}xi32>"
        self.items += [
            f"func.func private @touch(%m: {type}) {{",
            f"  %k = arith.constant 1 : i32\n  linalg.fill ins(%k : i32) outs(%m : {type})\n  return\n}}",
        ]
        is_nested = self.chance(0.5)
        with self.loop(2 + self.size), self.loop(64):
            if not self.is_faulty or is_nested:
                self.emit("scf.execute_region {" if self.is_faulty else "memref.alloca_scope {")
            self.emit(f"func.call @touch({self.let('s', f'memref.alloca() : {type}')}) : ({type}) -> ()")
            if not self.is_faulty or is_nested:
                self.emit("scf.yield }" if self.is_faulty else "}")

    def large_alloca(self):
        for _ in range(self.pick(1, 2)):
            self.use_stack(self.size * (1 << 20 if self.is_faulty else 1 << 10))

    def parallel_race(self):
        buffer = self.allocate()
        self.fill(buffer, self.type)
        view, type = self.alias(buffer)
        formula = self.pick("0", "d floordiv 2", "d mod 2")
        with self.loop(self.size, parallel=True) as i:
            at = self.let("at", f"affine.apply affine_map<(d) -> ({formula if self.is_faulty else 'd'})>({i})")
            value = self.let("x", f"arith.index_cast {i} : index to i32")
            if self.chance(0.5):
                value = self.let(
                    "y", f"arith.addi {self.let('old', f'memref.load {view}[{at}] : {type}')}, {value} : i32"
                )
            self.emit(f"memref.store {value}, {view}[{at}] : {type}")
            self.emit(f"vector.print {at} : index")
        self.emit(f"memref.dealloc {buffer} : {self.type}")

    def mismatched_free(self):
        makers = {"gpu": "gpu.alloc ()", "memref": "memref.alloc()"}
        own, other = self.random.sample(sorted(makers), 2)
        view, type = self.alias(self.let("m", f"{makers[own]} : {self.type}"))
        with self.perhaps_in_callee(view, type) as target:
            self.emit(f"{other if self.is_faulty else own}.dealloc {target} : {type}")

    def unused_result(self):
        type, at, value = f"tensor<{self.size}xi32>", self.index(1), self.word(9)
        old = self.let("t", f"arith.constant dense<1> : {type}")
        new = self.let("t", self.pick(
            f"tensor.insert {value} into {old}[{at}] : {type}",
            f"linalg.fill ins({value} : i32) outs({old} : {type}) -> {type}",
            f"linalg.add ins({old}, {old} : {type}, {type}) outs({old} : {type}) -> {type}",
        ))  # fmt: skip
        self.show(self.let("x", f"tensor.extract {old if self.is_faulty else new}[{at}] : {type}"))


def program(rule, seed, is_faulty):
    planter = Planter(seed, is_faulty)
    getattr(planter, rule.replace("-", "_"))()
    return "\n".join([*planter.items, "func.func @main() {", *planter.lines, "  return", "}", ""])
