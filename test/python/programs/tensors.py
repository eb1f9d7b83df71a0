"""Tensors that are made from buffers, and written back to them.

`restrict` promises that no other tensor reaches the buffer, and a tensor's buffer must not change
while the tensor is in use. So each tensor has a temporary of its own, but for one argument.
"""

from . import views
from .accesses import consume, copy, disturb, fill
from .waste import temporary
from .writer import SQUARE

T, M = "tensor<4x4xi32>", "memref<4x4xi32>"


def to_tensor(w, buffer, is_writable):
    return w.let("t", f"bufferization.to_tensor {buffer.name} restrict{' writable' * is_writable} : {M} to {T}")


def extract(w, tensor):
    w.scalars.append(w.let("x", f"tensor.extract {tensor}[{w.index()}, {w.index()}] : {T}"))
    w.emit(f"vector.print {w.scalars[-1]} : i32")


def to_buffer(w, tensor):
    buffer = w.fresh("buffer", SQUARE)
    w.emit(f"{buffer.name} = bufferization.to_buffer {tensor} read_only : {T} to {M}")
    return buffer


def compute(w, tensor):
    """A new tensor. The old one may be read afterwards, which costs a copy."""
    kind = w.pick("insert", "insert", "add", "slice")
    if kind == "insert":
        result = w.let("t", f"tensor.insert {w.scalar()} into {tensor}[{w.index()}, {w.index()}] : {T}")
    elif kind == "add":
        out = w.pick(tensor, None) or w.let("empty", f"tensor.empty() : {T}")
        result = w.let("t", f"linalg.add ins({tensor}, {tensor} : {T}, {T}) outs({out} : {T}) -> {T}")
    else:
        part, empty = "tensor<2x4xi32>", w.let("empty", "tensor.empty() : tensor<2x4xi32>")
        old = w.let("t", f"tensor.extract_slice {tensor}[{w.pick(0, 1, 2)}, 0] [2, 4] [1, 1] : {T} to {part}")
        new = w.let("t", f"linalg.add ins({old}, {old} : {part}, {part}) outs({empty} : {part}) -> {part}")
        op = f"tensor.insert_slice {new} into {tensor}[{w.pick(0, 1, 2)}, 0] [2, 4] [1, 1]"
        result = w.let("t", f"{op} : {part} into {T}")
    if w.chance(0.5):
        w.pick(extract, lambda w, old: consume(w, to_buffer(w, old)))(w, tensor)
    return result


def materialize(w, tensor, out, promise=""):
    op = "bufferization.materialize_in_destination"
    w.emit(f"{op} {tensor} in {promise}writable {out.name} : ({T}, {out.type}) -> ()")
    w.wrote(out)


def through_tensors(w):
    source, staged = views.source(w, SQUARE), w.allocate(SQUARE, "staged")
    copy(w, source, staged)
    tensor = to_tensor(w, staged, is_writable=w.chance(0.6))
    disturb(w, source, probability=0.3)
    for _ in range(w.pick(0, 1, 1, 2)):
        tensor = compute(w, tensor)
    disturb(w, source)
    out, kind = views.target(w, SQUARE, near=source), w.pick("direct", "staged", "buffer")
    if kind == "direct":
        materialize(w, tensor, out)
    elif kind == "buffer":
        copy(w, to_buffer(w, tensor), out)
    else:
        result = w.allocate(SQUARE, "result")
        materialize(w, tensor, result, "restrict ")
        copy(w, result, out)
        w.free(result)
    w.free(staged)


def lazy_read(w):
    """A tensor reads an argument where it is used, so what may alias that must be written later."""
    if w.has_restricted_argument:
        return through_tensors(w)
    w.has_restricted_argument = True
    tensor, staged = to_tensor(w, w.pool[0], is_writable=False), temporary(w, SQUARE)
    extract(w, tensor)
    if w.chance(0.3):
        fill(w, staged)
    copy(w, staged, w.pool[1])
    w.release(staged)


def loop_on_fresh_tensor(w):
    """Each iteration yields a new tensor. It can go into the carried one only if all of it is written."""
    staged, held, vector = temporary(w, SQUARE), w.name("held"), "vector<4x4xi32>"
    start = to_tensor(w, staged, is_writable=True)
    result = w.let("t", f"scf.for {w.name('i')} = %c0 to %n step %c1 iter_args({held} = {start}) -> {T} {{")
    with w.block():
        fresh = w.let("t", f"tensor.splat {w.scalar()} : {T}")
        lanes, mask = w.let("lanes", f"vector.broadcast {w.scalar()} : i32 to {vector}"), ""
        if w.chance(0.7):
            mask = ", " + w.let("mask", "vector.create_mask %d, %e : vector<4x4xi1>")
        op = f"vector.transfer_write {lanes}, {fresh}[%c0, %c0]{mask} {{in_bounds = [true, true]}} : {vector}, {T}"
        w.emit(f"scf.yield {w.let('t', op)} : {T}")
    consume(w, to_buffer(w, result))
    w.free(staged)
