"""Statements that depend on where a buffer lies: arenas, and comparisons of addresses."""

from . import views
from .accesses import consume, copy, disturb, fill, produce
from .waste import snapshot, temporary
from .writer import SQUARE

ARENA = "memref<192xi8>"


def branch_on_addresses(w, pair, written):
    test = w.pick("eq", "ne", "ne")
    one, other = (w.let("address", f"memref.extract_aligned_pointer_as_index {b.typed} -> index") for b in pair)
    w.emit(f"scf.if {w.let('test', f'arith.cmpi {test}, {one}, {other} : index')} {{")
    with w.block():
        w.emit(f"vector.print {w.scalar()} : i32")
        fill(w, written)


def compare_addresses(w):
    """Both buffers are live, so a copy's address differs from its source's."""
    first = temporary(w, SQUARE)
    second = snapshot(w, first) if w.chance(0.7) else temporary(w, SQUARE)
    branch_on_addresses(w, (first, second), first)
    consume(w, second)
    w.release(first)
    w.release(second)


def guarded_by_addresses(w):
    """A snapshot's source changes only if two slots of one arena have different addresses."""
    source, memory = views.target(w, SQUARE), w.fresh("arena", SQUARE)
    w.emit(f"{memory.name} = memref.alloc() : {ARENA}")
    slots = [slot(w, memory, offset) for offset in (0, w.pick(0, 64, 128))]
    staged = snapshot(w, source)
    branch_on_addresses(w, slots, source)
    consume(w, staged)
    w.release(staged)
    w.emit(f"memref.dealloc {memory.name} : {ARENA}")


def slot(w, memory, offset):
    shift = w.let("shift", f"arith.constant {offset} : index")
    return w.derive("slot", f"memref.view {memory.name}[{shift}][] : {ARENA} to {{}}", memory, is_whole=False)


def arena(w):
    """Two slots that are the same, overlap, or lie apart."""
    memory = w.fresh("arena", SQUARE)
    w.emit(f"{memory.name} = memref.alloc() : {ARENA}")
    first, second = slot(w, memory, w.pick(0, 16)), slot(w, memory, w.pick(0, 16, 32, 80, 128))
    produce(w, first)
    staged = snapshot(w, first)
    if w.chance(0.5):
        produce(w, second)
    else:
        copy(w, staged, second)
    if w.chance(0.5):
        branch_on_addresses(w, (first, second), first)
    disturb(w, first, second, probability=0.2)
    consume(w, views.view_of(w, w.pick(first, staged), SQUARE))
    consume(w, second)
    w.release(staged)
    w.emit(f"memref.dealloc {memory.name} : {ARENA}")
