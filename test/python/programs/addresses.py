"""Statements that depend on where a buffer lies: arenas, and comparisons of addresses."""

from dataclasses import replace

from . import views
from .accesses import consume, copy, disturb, fill, produce
from .waste import snapshot, temporary
from .writer import SQUARE

ARENA = "memref<192xi8>"


def print_whether_same(w, *pair):
    one, other = (w.let("address", f"memref.extract_aligned_pointer_as_index {b.typed} -> index") for b in pair)
    w.emit(f"scf.if {w.let('same', f'arith.cmpi eq, {one}, {other} : index')} {{")
    with w.block():
        w.emit(f"vector.print {w.scalar()} : i32")
        fill(w, pair[0])


def compare_addresses(w):
    """Both buffers are live, so a copy's address differs from its source's."""
    first = temporary(w, SQUARE)
    second = snapshot(w, first) if w.chance(0.7) else temporary(w, SQUARE)
    print_whether_same(w, first, second)
    consume(w, second)
    w.release(first)
    w.release(second)


def arena(w):
    """Two slots that are the same, overlap, or lie apart."""
    memory = w.fresh("arena", SQUARE)
    w.emit(f"{memory.name} = memref.alloc() : {ARENA}")
    slots = []
    for offset in (w.pick(0, 16), w.pick(0, 16, 32, 80, 128)):
        shift = w.let("shift", f"arith.constant {offset} : index")
        op = f"memref.view {memory.name}[{shift}][] : {ARENA} to {{}}"
        slots.append(w.derive("slot", op, replace(memory, is_whole=False)))
    first, second = slots
    produce(w, first)
    staged = snapshot(w, first)
    if w.chance(0.5):
        produce(w, second)
    else:
        copy(w, staged, second)
    if w.chance(0.5):
        print_whether_same(w, first, second)
    disturb(w, first, second)
    consume(w, views.view_of(w, w.pick(first, staged), SQUARE))
    consume(w, second)
    w.release(staged)
    w.emit(f"memref.dealloc {memory.name} : {ARENA}")
