"""Statements that waste a copy, a write or a buffer, unless something in their middle needs it."""

from . import views
from .accesses import SAME, consume, copy, disturb, elementwise, fill, generic, mix, produce, update
from .writer import LARGE, SQUARE


def temporary(w, shape=None):
    buffer = w.allocate(shape or w.shape())
    produce(w, buffer)
    return buffer


def local(w):
    w.keep(temporary(w, SQUARE) if w.chance(0.7) else canvas(w))


def canvas(w):
    buffer = w.allocate(LARGE, "canvas")
    fill(w, buffer)
    return buffer


def snapshot(w, source):
    """A clone, or a copy in a new buffer."""
    if w.chance(0.6):
        buffer = w.allocate(source.shape, "staged")
        copy(w, source, buffer)
        return buffer
    if source.layout:
        source = views.without_layout(w, source)
    fresh = w.fresh("clone", source.shape)
    changes = {"roots": fresh.roots, "is_whole": True, "is_injective": True, "is_writable": True, "alignment": 0}
    return w.derive("clone", f"bufferization.clone {source.typed} to {{}}", source, **changes)


def stage_in(w):
    source = views.source(w, w.shape())
    staged = snapshot(w, source)
    disturb(w, source, source, staged)
    if w.chance(0.5):
        consume(w, staged)
    else:
        w.pick(copy, elementwise)(w, staged, views.target(w, staged.shape, near=source))
    w.release(staged)


def stage_out(w):
    out = views.target(w, w.shape())
    staged = temporary(w, out.shape)
    disturb(w, out, staged, staged)
    copy(w, staged, out)
    disturb(w, out, staged, probability=0.25)
    w.release(staged)


def round_trip(w):
    out = views.target(w, w.shape())
    staged = snapshot(w, out)
    update(w, staged)
    disturb(w, out)
    copy(w, staged, out if w.chance(0.7) else views.target(w, out.shape, near=out))
    w.release(staged)


def hand_over(w):
    """A copy of a buffer, or of a view of it, that is freed straight after."""
    first = temporary(w, SQUARE)
    second = snapshot(w, views.view_of(w, first, w.shape()))
    disturb(w, first, second, probability=0.25)
    w.free(first)
    update(w, second)
    consume(w, second)
    w.release(second)


def overwrite(w):
    out = views.target(w, w.shape())
    produce(w, out)
    disturb(w, out, probability=0.2)
    if w.wants("views") and out.shape == SQUARE:
        fill(w, views.view_of(w, out, SQUARE))
    else:
        (update if w.chance(0.75 if "partial" in w.features else 0.3) else produce)(w, out)
    consume(w, out)


def unused(w):
    buffer = temporary(w)
    if w.chance(0.4):
        out = views.target(w, buffer.shape)
        generic(w, [], [(buffer, SAME), (out, SAME)], lambda x, y: [mix(w, y), mix(w, w.pick(x, y))])
    disturb(w, buffer, probability=0.3)
    w.release(buffer)


def chain(w):
    """Elementwise ops, each into a new buffer. An earlier link may be needed again."""
    links = [temporary(w)]
    for _ in range(w.random.randint(1, 3)):
        out = w.allocate(links[0].shape)
        elementwise(w, views.view_of(w, links[-1], out.shape), out)
        links.append(out)
    if w.chance(0.3):
        consume(w, w.pick(*links[:-1]))
    consume(w, links[-1])
    for link in links:
        w.release(link)


def successors(w):
    """A buffer that is dead, or seems so, before another one is made."""
    first = temporary(w)
    alias = views.view_of(w, first, first.shape)
    if first.shape == SQUARE and not first.alignment and w.chance(0.4):
        other = w.pick(*(b for b in w.pool if b.type == first.type))
        op = f"arith.select {w.predicate()}, {first.name}, {other.typed}"
        alias = w.derive("either", op, first, roots=first.roots | other.roots, is_writable=other.is_writable)
    consume(w, first)
    is_needed_later = w.chance(0.4)
    if not is_needed_later:
        w.release(first)
    second = temporary(w)
    if is_needed_later:
        consume(w, alias)
        w.release(first)
    consume(w, second)
    w.release(second)


def shared_fill(w):
    """Accumulators that start as copies of one fill, or of a constant."""
    is_constant = w.chance(0.35)
    zeros = views.constant(w) if is_constant else w.allocate(w.shape(), "zeros")
    if not is_constant:
        fill(w, zeros)
    for _ in range(2):
        disturb(w, zeros, probability=0.3)
        total = snapshot(w, zeros)
        update(w, total)
        consume(w, total)
        w.release(total)
    if not is_constant:
        w.release(zeros)


def assemble(w):
    """A pad or a concat: temporaries are copied into slices of a buffer that is made later."""
    pieces = [temporary(w, w.pick((2, 4), w.shape())) for _ in range(w.pick(1, 2))]
    whole = canvas(w)
    for piece in pieces:
        disturb(w, whole, piece, probability=0.2)
        copy(w, piece, views.window(w, whole, piece.shape))
    disturb(w, whole, *pieces, probability=0.3)
    consume(w, whole)
    for buffer in [*pieces, whole]:
        w.release(buffer)
