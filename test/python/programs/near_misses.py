"""Copies that are needed for one subtle reason, which random statements would seldom put together."""

from . import views
from .accesses import SAME, consume, copy, fill, generic, position, rely_on_alignment, store, update
from .waste import snapshot, temporary
from .writer import SQUARE


def unfold(w):
    """The copy of a view whose rows overlap has distinct elements."""
    first = temporary(w, SQUARE)
    second = snapshot(w, views.folded(w, first))
    w.free(first)
    w.pick(store, store, update)(w, second)
    w.show(second)
    w.release(second)


def overwrite_through_view(w):
    """The second write has the buffer's shape, but may reach only some of it."""
    out = w.allocate(SQUARE)
    copy(w, views.source(w, SQUARE), out)
    if w.chance(0.7):
        fill(w, views.folded(w, out, w.pick(("%n", 1), ("%d", 1), (4, w.index()), (1, 4), ("%n", w.index()))))
    else:
        fill(w, views.transposed(w, out))
    w.show(out)
    w.release(out)


def realign(w):
    """An aligned copy of a buffer that is less aligned, or not at all."""
    is_local = w.chance(0.4)
    source = w.allocate(SQUARE, alignment=w.pick(0, 16)) if is_local else w.pool[0]
    fill(w, source)
    store(w, source)
    staged = w.allocate(SQUARE, "staged", alignment=w.pick(16, 64))
    copy(w, source, staged)
    rely_on_alignment(w, staged)
    consume(w, staged)
    w.release(staged)
    if is_local:
        w.release(source)


def scatter(w):
    """A body reads a snapshot, and stores to the mirrored place of what may be its source."""
    source = views.source(w, SQUARE)
    out = views.target(w, SQUARE, near=source)
    staged = snapshot(w, source)

    def body(x):
        row, column = position(w)
        w.emit(f"memref.store {x}, {out.name}[{column}, {row}] : {out.type}")
        return []

    generic(w, [(staged, SAME)], [], body)
    w.wrote(out)
    w.release(staged)


def copy_between_indices(w):
    """Two `linalg.index` ops that read the same, but belong to different loops."""
    out, grid = views.target(w, SQUARE), views.constant(w)

    def row_of_out():
        return views.subview(w, out, (1, 4), (w.let("at", "linalg.index 0 : index"), 0))

    def outer(_):
        first = row_of_out()

        def inner(_):
            second = row_of_out()
            w.emit(f"memref.copy {first.name}, {second.name} : {first.type} to {second.type}")
            return []

        generic(w, [(grid, SAME)], [], inner, ("reduction", "reduction"))
        return []

    generic(w, [(grid, SAME)], [], outer, ("reduction", "reduction"))
    w.show(out)
