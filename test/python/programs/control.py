"""Waste under branches and loops, where a value is another one on each iteration."""

from contextlib import contextmanager
from dataclasses import replace

from . import views
from .accesses import consume, copy, disturb, elementwise, fill, load, produce, update
from .waste import snapshot, stage_in, stage_out, temporary
from .writer import SQUARE


def enter_iteration(w, counter):
    """Makes a predicate, an index and a scalar that change between iterations."""
    w.indices.append(w.let("parity", f"arith.andi {counter}, %c1 : index"))
    w.scalars.append(w.let("count", f"arith.index_cast {counter} : index to i32"))
    test = w.pick(f"eq, {counter}, %c0", f"ne, {w.indices[-1]}, %c0", f"ult, {counter}, %d")
    w.predicates += [w.let("now", f"arith.cmpi {test} : index")] * 2


@contextmanager
def loop(w):
    counter = w.name("i")
    w.emit(f"scf.for {counter} = %c0 to {w.pick('%n', '%n', '%d', '%c2')} step %c1 {{")
    with w.block():
        enter_iteration(w, counter)
        yield


@contextmanager
def when(w, predicate, holds=True):
    w.emit(f"scf.if {predicate} {{" + ("" if holds else " } else {"))
    with w.block():
        yield


def nested(w):
    with loop(w) if w.chance(0.6) else when(w, w.predicate()):
        w.pick(stage_in, stage_out, scratch)(w)


def scratch(w):
    buffer = temporary(w)
    disturb(w, buffer)
    consume(w, buffer)
    w.release(buffer)


def scratch_in_loop(w):
    """Its size may change with the iteration."""
    with loop(w):
        if w.chance(0.6):
            return scratch(w)
        rows = w.let("rows", f"arith.addi {w.indices[-1]}, %c1 : index")
        w.block_start = len(w.lines)
        buffer = temporary(w, (rows, 4))
        consume(w, buffer)
        w.release(buffer)


def opposite_arms(w):
    """A write and a read that exclude each other within one iteration, but not across two."""
    source = views.target(w, w.shape())
    staged = snapshot(w, source)
    with loop(w):
        predicate = w.predicate()
        arms = [(True, lambda: update(w, source)), (False, lambda: consume(w, staged))]
        for holds, access in w.random.sample(arms, 2):
            with when(w, predicate, holds):
                access()
    w.release(staged)


def predicate_after_loop(w):
    """The value that a predicate had last is used after its loop."""
    source = views.target(w, w.shape())
    staged, last, counter, holds = snapshot(w, source), w.name("last"), w.name("i"), w.chance(0.5)
    is_blocks = w.depth == 1 and w.chance(0.5)

    def iteration():
        enter_iteration(w, counter)
        predicate = w.predicate()
        with when(w, predicate, holds):
            fill(w, source)
        more = w.let("more", f"arith.cmpi ult, {counter}, %n : index")
        return predicate, more, w.let("next", f"arith.addi {counter}, %c1 : index")

    if is_blocks:
        head, done = "^" + w.name("head")[1:], "^" + w.name("done")[1:]
        w.emit(f"cf.br {head}(%c0 : index)", f"{head}({counter}: index):")
        predicate, more, following = iteration()
        w.emit(f"cf.cond_br {more}, {head}({following} : index), {done}", f"{done}:")
        w.block_start = len(w.lines)
    else:
        w.emit(f"{last}:2 = scf.while ({counter} = %c0) : (index) -> (index, i1) {{")
        with w.block("} do {"):
            predicate, more, following = iteration()
            w.emit(f"scf.condition({more}) {following}, {predicate} : index, i1")
        w.emit(f"^body({counter}: index, {w.name('flag')}: i1):", f"  scf.yield {counter} : index", "}")
        predicate = f"{last}#1"
    with when(w, predicate, not holds):
        consume(w, staged)
    w.release(staged)


def stale_across_iterations(w):
    """A write at the end of the body, which only the next iteration reads."""
    buffer = temporary(w)
    with loop(w):
        w.pick(load, consume, produce)(w, buffer)
        scratch(w)
        produce(w, buffer)
    w.release(buffer)


def recurrence(w):
    """A carried buffer that each iteration replaces. The first one may be borrowed."""
    is_borrowed = w.chance(0.4)
    start = w.pick(*w.pool[:2]) if is_borrowed else temporary(w, SQUARE)
    held, counter, flag, result = w.fresh("held", SQUARE), w.name("i"), w.name("owned"), w.name("final")
    held = replace(held, roots=held.roots | start.roots)
    carried, types = f"{held.name} = {start.name}", held.type
    if is_borrowed:
        carried, types = f"{carried}, {flag} = %false", f"{types}, i1"
    w.emit(f"{result}:{1 + is_borrowed} = scf.for {counter} = %c0 to %n step %c1 iter_args({carried}) -> ({types}) {{")
    with w.block():
        enter_iteration(w, counter)
        following = w.allocate(SQUARE, "following")
        w.pick(elementwise, elementwise, copy)(w, views.view_of(w, held, SQUARE), following)
        disturb(w, held, following)
        dealloc = f"memref.dealloc {held.typed}"
        w.emit(f"scf.if {flag} {{ {dealloc} }}" if is_borrowed else dealloc)
        w.emit(f"scf.yield {following.name}{', %true' * is_borrowed} : {types}")
    final = replace(held, name=f"{result}#0")
    consume(w, final)
    if is_borrowed:
        free_later_if(w, final, f"{result}#1")
    else:
        w.release(final)


def free_later_if(w, buffer, flag):
    scratch(w)
    if w.chance(0.3):
        consume(w, buffer)
    w.emit(w.pick(
        f"scf.if {flag} {{ memref.dealloc {buffer.typed} }}", f"bufferization.dealloc ({buffer.typed}) if ({flag})"
    ))  # fmt: skip


def maybe_owned(w):
    lent, result = w.pick(*w.pool[:2]), w.name("maybe")
    w.emit(f"{result}:2 = scf.if {w.predicate()} -> ({lent.type}, i1) {{")
    with w.block("} else {"):
        w.emit(f"scf.yield {temporary(w, SQUARE).name}, %true : {lent.type}, i1")
    w.emit(f"  scf.yield {lent.name}, %false : {lent.type}, i1", "}")
    buffer = replace(lent, name=f"{result}#0")
    consume(w, buffer)
    free_later_if(w, buffer, f"{result}#1")


def assertion(w):
    """A path that would free twice, but for an assertion that ends it. No input takes it."""
    buffer = temporary(w)
    with when(w, w.let("never", "arith.cmpi ugt, %n, %c4 : index")):
        w.emit(f"memref.dealloc {buffer.typed}", 'cf.assert %false, "too many iterations"')
    w.emit(f'cf.assert {w.let("fine", "arith.cmpi ule, %d, %c4 : index")}, "too many rows"')
    consume(w, buffer)
    w.release(buffer)
