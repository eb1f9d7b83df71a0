"""Finds an operand of a given shape: a buffer in scope, or some view of one."""

from dataclasses import replace

from .writer import LARGE, SQUARE, listed

DYNAMIC_LAYOUT = (None, None, None)


def product(one, other):
    if 0 in (one, other):
        return 0
    return one * other if isinstance(one, int) and isinstance(other, int) else None


def extent(size):
    return size if isinstance(size, int) else 4


def subview(w, base, shape, offsets, steps=(1, 1)):
    *strides, offset = base.strides_and_offset
    terms = [offset, *(product(start, stride) for start, stride in zip(offsets, strides, strict=True))]
    layout = (*map(product, strides, steps), None if None in terms else sum(terms))
    op = f"memref.subview {base.name}[{listed(offsets)}] [{listed(shape)}] [{listed(steps)}] : {base.type} to {{}}"
    return w.derive("part", op, base, shape=shape, layout=layout, is_whole=False, alignment=0)


def window(w, base, shape):
    """Any part of a static buffer, perhaps strided, perhaps at a dynamic offset."""
    offsets, steps = [], []
    for size, room in zip(map(extent, shape), base.shape, strict=True):
        steps.append(2 if 2 * size - 1 <= room and w.chance(0.3) else 1)
        slack = room - (size - 1) * steps[-1] - 1
        offsets.append(w.index() if slack and w.chance(0.3) else w.random.randint(0, slack))
    return subview(w, base, shape, offsets, steps)


def transposed(w, base):
    rows, columns, offset = base.strides_and_offset
    op = f"memref.transpose {base.name} (i, j) -> (j, i) : {base.type} to {{}}"
    layout = (columns, rows, offset)
    return w.derive("turned", op, base, shape=base.shape[::-1], layout=layout, is_whole=False, alignment=0)


def reshaped(w, base):
    count = base.shape[0] * base.shape[1]
    shape, flat_type = {SQUARE: SQUARE, LARGE: (12, 4)}[base.shape], f"memref<{count}xi32>"
    flat = w.let("flat", f"memref.collapse_shape {base.name} [[0, 1]] : {base.type} into {flat_type}")
    op = f"memref.expand_shape {flat} [[0, 1]] output_shape [{listed(shape)}] : {flat_type} into {{}}"
    return w.derive("shaped", op, base, shape=shape)


def folded(w, base, strides=None):
    """A square whose rows overlap or coincide."""
    strides = strides or w.pick((0, 1), (1, 0), (0, 0), (1, 1), (2, 1), (w.index(), 1))
    op = f"memref.reinterpret_cast {base.name} to offset: [0], sizes: [4, 4], strides: [{listed(strides)}]"
    layout = (*(product(stride, 1) for stride in strides), 0)
    changes = {"shape": SQUARE, "layout": layout, "is_whole": False, "is_injective": False, "alignment": 0}
    return w.derive("folded", f"{op} : {base.type} to {{}}", base, **changes)


def without_layout(w, base):
    if base.layout == DYNAMIC_LAYOUT:
        return base
    return w.derive("any", f"memref.cast {base.typed} to {{}}", base, layout=DYNAMIC_LAYOUT)


def roundabout(w, base):
    """Views that change nothing, or that could be fewer."""
    kind = w.pick("whole", "turned", "reinterpreted")
    if kind == "whole":
        return subview(w, base, base.shape, (0, 0))
    if kind == "turned":
        return transposed(w, transposed(w, base))
    for strides in w.pick([(4, 1)], [(1, 4), (4, 1)], [(4, 1), (1, 4)]):
        base = folded(w, base, strides)
    return replace(base, is_injective=True)


def fits(base, shape):
    return base.shape == shape or (
        base.is_static and all(extent(n) <= room for n, room in zip(shape, base.shape, strict=True))
    )


def view_of(w, base, shape, must_be_injective=False):
    if base.shape in (SQUARE, LARGE) and w.wants("views", 0.5):
        kind = w.pick(transposed, transposed, reshaped, folded, without_layout, roundabout)
        needs_identity = kind in (reshaped, folded, roundabout)
        if not (needs_identity and base.layout) and not (kind is folded and must_be_injective):
            base = kind(w, base)
    return base if base.shape == shape else window(w, base, shape)


def choose(w, candidates):
    """Recent buffers are likelier, so that statements depend on each other."""
    return w.random.choices(candidates, range(2, len(candidates) + 2))[0]


def source(w, shape, apart_from=None):
    candidates = [b for b in w.pool if fits(b, shape) and not (apart_from and b.overlaps(apart_from))]
    return view_of(w, choose(w, candidates) if candidates else constant(w), shape)


def target(w, shape, near=None):
    """A place for an op to write. Half of the time it overlaps `near`, if it can."""
    candidates = [b for b in w.pool if fits(b, shape) and b.is_writable and b.is_injective]
    close = [b for b in candidates if near and b.overlaps(near)]
    return view_of(w, choose(w, close if close and w.chance(0.5) else candidates), shape, must_be_injective=True)


def constant(w, symbol=None):
    table = replace(w.fresh("table", SQUARE), is_writable=False)
    w.emit(f"{table.name} = memref.get_global {symbol or w.pick('@splat', '@almost_splat')} : {table.type}")
    return table
