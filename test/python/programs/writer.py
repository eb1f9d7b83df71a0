"""Writes the body of a function, and keeps track of its buffers so that it stays well defined."""

import random
from contextlib import contextmanager
from dataclasses import dataclass, replace

SQUARE, LARGE = (4, 4), (6, 8)
LOOSE = "memref<?x?xi32, strided<[?, ?], offset: ?>>"


def spell(number):
    return str(number) if isinstance(number, int) else "?"


def listed(items):
    return ", ".join(map(str, items))


@dataclass(frozen=True)
class Buffer:
    """A 2-D memref of i32. Its number of rows may be the name of a value, which is at most 4."""

    name: str
    shape: tuple
    roots: frozenset  # The allocations that it may lie in.
    layout: tuple = None  # Two strides and an offset, each None if dynamic. None for the identity.
    is_whole: bool = True  # Two whole buffers of one shape are the same or disjoint.
    is_injective: bool = True  # No two indices share an element.
    is_writable: bool = True
    alignment: int = 0

    @property
    def type(self):
        layout = ", strided<[{}, {}], offset: {}>".format(*map(spell, self.layout)) if self.layout else ""
        return f"memref<{spell(self.shape[0])}x{spell(self.shape[1])}xi32{layout}>"

    @property
    def typed(self):
        return f"{self.name} : {self.type}"

    @property
    def is_static(self):
        return isinstance(self.shape[0], int)

    @property
    def strides_and_offset(self):
        return self.layout or (self.shape[1], 1, 0)

    def overlaps(self, other):
        return bool(self.roots & other.roots)

    def can_update(self, other):
        """Whether an elementwise op may write this buffer while it reads the other."""
        return not self.overlaps(other) or (self.is_whole and other.is_whole and self.shape == other.shape)


class Lines:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.count = 0
        self.depth = 1

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def emit(self, *lines):
        self.lines += ["  " * self.depth + line for line in lines]

    def name(self, stem):
        self.count += 1
        return f"%{stem}_{self.count}"

    def let(self, stem, op):
        name = self.name(stem)
        self.emit(f"{name} = {op}")
        return name

    @contextmanager
    def indented(self, closer="}"):
        self.depth += 1
        yield
        self.depth -= 1
        self.emit(closer)


class Writer(Lines):
    def __init__(self, seed, features):
        super().__init__(seed)
        self.features = features
        self.pool = []  # Buffers that are in scope and initialized.
        self.owned = []  # Those that the current block must free.
        self.unread = set()  # Roots that were written since they were last printed.
        self.predicates = ["%p", "%q"]
        self.indices = ["%c0", "%c1"]  # Each is 0 or 1.
        self.scalars = []
        self.block_start = 0
        self.has_restricted_argument = False

    def wants(self, feature, probability=0.5):
        return feature in self.features and self.chance(probability)

    def predicate(self):
        return self.pick(*self.predicates[-3:])

    def index(self):
        return self.pick(*self.indices[-3:])

    def point(self, buffer):
        return f"{buffer.name}[{self.index() if buffer.is_static else '%c0'}, {self.index()}] : {buffer.type}"

    def scalar(self):
        if self.scalars and self.chance(0.5):
            return self.pick(*self.scalars[-2:])
        return self.let("k", f"arith.constant {self.count + 100} : i32")

    def shape(self):
        if self.wants("dynamic", 0.7):
            return self.pick("%d", "%e"), 4
        return self.pick(SQUARE, SQUARE, (2, 4), (2, 2)) if "views" in self.features else SQUARE

    def fresh(self, stem, shape):
        name = self.name(stem)
        return Buffer(name, shape, frozenset([name]))

    def allocate(self, shape, stem="tmp", alignment=None):
        """A new buffer, which the caller initializes and then frees or keeps."""
        if alignment is None:
            alignment = self.pick(16, 64) * self.wants("alignment")
        buffer = replace(self.fresh(stem, shape), alignment=alignment)
        attributes = f" {{alignment = {buffer.alignment}}}" if buffer.alignment else ""
        line = f"{buffer.name} = memref.alloc({'' if buffer.is_static else shape[0]}){attributes} : {buffer.type}"
        is_early = self.wants("lifetimes", 0.3)
        self.lines.insert(self.block_start if is_early else len(self.lines), "  " * self.depth + line)
        return buffer

    def derive(self, stem, op, base, **changes):
        """Another name for memory of `base`. In `op`, {} stands for the new type."""
        view = replace(base, name=self.name(stem), **changes)
        self.emit(f"{view.name} = {op.replace('{}', view.type)}")
        return view

    def keep(self, buffer):
        self.pool.append(buffer)
        self.owned.append(buffer)
        return buffer

    def wrote(self, buffer):
        self.unread |= buffer.roots

    def loosen(self, buffer):
        return self.let("loose", f"memref.cast {buffer.typed} to {LOOSE}")

    def show(self, buffer):
        self.emit(f"func.call @show({self.loosen(buffer)}) : ({LOOSE}) -> ()")
        if buffer.is_whole and len(buffer.roots) == 1:
            self.unread -= buffer.roots

    def free(self, buffer):
        self.pool = [other for other in self.pool if not other.overlaps(buffer)]
        plain = f"memref.dealloc {buffer.typed}"
        if not self.wants("lifetimes", 0.4):
            return self.emit(plain)
        test = self.predicate()
        self.emit(self.pick(
            f"scf.if %true {{ {plain} }}",
            f"scf.if {test} {{ {plain} }} else {{ {plain} }}",
            f"bufferization.dealloc ({buffer.typed}) if (%true)",
        ))  # fmt: skip

    def release(self, buffer):
        """Frees an initialized buffer now, or at the end of the block, with or without further uses."""
        if not self.chance(0.8 if "lifetimes" in self.features else 0.25):
            return self.free(buffer)
        self.unread -= buffer.roots
        self.owned.append(buffer)
        if self.chance(0.4):
            self.pool.append(buffer)

    def free_owned(self):
        self.random.shuffle(self.owned)
        for buffer in self.owned:
            if buffer.roots & self.unread:
                self.show(buffer)
        while self.owned:
            self.free(self.owned.pop())

    @contextmanager
    def block(self, closer="}"):
        """A region's block, whose head is written. One that yields calls `free_owned` before it does."""
        outer = self.pool, self.owned, self.predicates, self.indices, self.scalars, self.block_start
        self.pool, self.owned, self.predicates, self.indices, self.scalars = (list(items) for items in outer[:-1])
        self.owned, self.block_start, unread = [], len(self.lines), set(self.unread)
        with self.indented(closer):
            yield
            self.free_owned()
        self.pool, self.owned, self.predicates, self.indices, self.scalars, self.block_start = outer
        self.unread |= unread
