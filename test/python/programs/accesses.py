"""Ops that read and write buffers: all of one, or what only looks like all of it."""

from . import views
from .writer import SQUARE, listed

SAME, TURNED = "(i, j)", "(j, i)"


def generic(w, inputs, outputs, body, iterators=("parallel", "parallel")):
    """Operands are pairs of a buffer and an indexing map's results. `body` maps arguments to yields."""
    maps = listed(f"affine_map<(i, j) -> {results}>" for _, results in inputs + outputs)
    kinds = listed(f'"{kind}"' for kind in iterators)
    w.emit(f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}")
    groups = [
        f"{word}({listed(b.name for b, _ in group)} : {listed(b.type for b, _ in group)})"
        for word, group in (("ins", inputs), ("outs", outputs))
        if group
    ]
    arguments = [w.name("x") for _ in inputs + outputs]
    w.emit(f"    {' '.join(groups)} {{", f"^body({listed(f'{x}: i32' for x in arguments)}):")
    with w.indented():
        yields = body(*arguments)
        w.emit(f"linalg.yield {listed(yields)} : {listed(['i32'] * len(yields))}" if yields else "linalg.yield")
    for buffer, _ in outputs:
        w.wrote(buffer)


def mix(w, first, *others):
    """A value that depends on each operand, and on their order."""
    for other in others or [w.scalar()]:
        first = w.let("y", f"arith.addi {w.let('y', f'arith.muli {first}, %odd : i32')}, {other} : i32")
    return first


def position(w):
    row, column = (w.let("at", f"linalg.index {dimension} : index") for dimension in range(2))
    return row, column


def as_integers(w, indices):
    return [w.let("y", f"arith.index_cast {index} : index to i32") for index in indices]


def fill(w, out):
    w.emit(f"linalg.fill ins({w.scalar()} : i32) outs({out.typed})")
    w.wrote(out)


def copy(w, source, out):
    assert out.can_update(source)
    if w.chance(0.85):
        w.emit(f"memref.copy {source.name}, {out.name} : {source.type} to {out.type}")
    else:
        w.emit(f"linalg.copy ins({source.typed}) outs({out.typed})")
    w.wrote(out)


def store(w, out):
    w.emit(f"memref.store {w.scalar()}, {w.point(out)}")
    w.wrote(out)


def load(w, source):
    w.scalars.append(w.let("x", f"memref.load {w.point(source)}"))
    w.emit(f"vector.print {w.scalars[-1]} : i32")


def elementwise(w, source, out):
    """Writes all of `out` from `source`, which it does not overlap."""
    other = w.pick(source, None) or views.source(w, out.shape, apart_from=out)
    is_square = out.shape[0] == out.shape[1]
    kind = w.pick("named", "named", "generic", "generic", "mapped", "matmul")
    if w.wants("bodies", 0.6):
        with_effects(w, source, out)
    elif kind == "named":
        op = w.pick("add", "sub", "elementwise kind=#linalg.elementwise_kind<sub>")
        w.emit(f"linalg.{op} ins({source.name}, {other.name} : {source.type}, {other.type}) outs({out.typed})")
    elif kind == "matmul" and is_square:
        fill(w, out)
        w.emit(f"linalg.matmul ins({source.name}, {other.name} : {source.type}, {other.type}) outs({out.typed})")
    elif kind == "mapped" and is_square and w.chance(0.3):
        w.emit(f"linalg.transpose ins({source.typed}) outs({out.typed}) permutation = [1, 0]")
    else:
        odd_maps = ["(0, j)", "(i, 0)", "(i, j floordiv 2)"] + [TURNED] * 2 * is_square
        inputs = [(source, SAME), (other, w.pick(*odd_maps) if kind == "mapped" else SAME)]
        written = TURNED if is_square and w.chance(0.15) else SAME
        generic(w, w.random.sample(inputs, 2), [(out, written)], lambda x, y, _: [mix(w, x, y)])
    w.wrote(out)


def with_effects(w, source, out):
    """A linalg body that does more than its operands tell."""
    side = w.pick(source, None) or views.source(w, out.shape, apart_from=out)
    writable = [b for b in w.pool if b.is_writable and not b.overlaps(out) and not b.overlaps(source)]

    def body(x, _):
        row, column = position(w)
        kind = w.pick("index", "load", "gather", "store")
        if kind == "store" and writable:
            # Every iteration stores the same value, so their order does not matter.
            store(w, w.pick(*writable))
            return [mix(w, x)]
        if kind == "gather":
            before = w.let("at", f"arith.xori {column}, %c1 : index")
            return [mix(w, x, w.let("x", f"memref.load {side.name}[{row}, {before}] : {side.type}"))]
        if kind == "load":
            return [mix(w, x, w.let("x", f"memref.load {w.point(side)}"))]
        return [mix(w, x, *as_integers(w, (row, column)))]

    generic(w, [(source, SAME)], [(out, SAME)], body)


def produce(w, out):
    """Writes all of `out`, without reading it."""
    kind = w.pick("fill", "copy", "compute", "compute", "iota")
    if kind == "fill":
        fill(w, out)
    elif kind == "iota":
        generic(w, [], [(out, SAME)], lambda _: [mix(w, *as_integers(w, position(w)), w.scalar())])
    else:
        (copy if kind == "copy" else elementwise)(w, views.source(w, out.shape, apart_from=out), out)


def vector_write(w, out):
    vector = f"vector<{listed(map(views.extent, out.shape)).replace(', ', 'x')}xi32>"
    value, mask = w.let("lanes", f"vector.broadcast {w.scalar()} : i32 to {vector}"), ""
    if w.chance(0.6):
        bounds = f"{w.pick('%d', '%c4')}, {w.pick('%e', '%n', '%c4')}"
        mask = ", " + w.let("mask", f"vector.create_mask {bounds} : {vector.replace('i32', 'i1')}")
    row = w.pick("%c0", "%c0", w.index())
    w.emit(f"vector.transfer_write {value}, {out.name}[{row}, %c0]{mask} : {vector}, {out.type}")


def masked_store(w, out):
    value = w.let("lanes", f"vector.broadcast {w.scalar()} : i32 to vector<2xi32>")
    mask = w.let("mask", "vector.create_mask %n : vector<2xi1>")
    w.emit(f"vector.maskedstore {out.name}[%c0, %c0], {mask}, {value} : {out.type}, vector<2xi1>, vector<2xi32>")


def accumulate(w, out):
    generic(w, [], [(out, SAME)], lambda old: [mix(w, old)])


def fill_part(w, out):
    fill(w, views.subview(w, out, (w.pick("%d", "%n", 3, 4) if out.shape == SQUARE else 1, out.shape[1]), (0, 0)))


def fill_halves(w, out):
    """Two parts that cover the buffer, or that miss a row."""
    for start, rows in w.pick([(0, 2), (2, 2)], [(0, 2), (1, 2)], [(0, 1), (2, 2)], [(0, 3), (1, 3)]):
        fill(w, views.subview(w, out, (rows, 4), (start, 0)))


def write_through_map(w, out):
    """The output is an operand as a whole, but the map reaches only some of it."""
    rows = views.source(w, SQUARE, apart_from=out)
    value, reached = w.scalar(), w.pick("(i, i)", "(i, 0)", "(0, j)", "(i floordiv 2, j)")
    generic(w, [(rows, SAME)], [(out, reached)], lambda *_: [value], ("reduction", "reduction"))


def reduce_nothing(w, out):
    """Overwrites each element %n times, which may be never."""
    rows, value = views.subview(w, views.constant(w), ("%n", 4), (0, 0)), w.scalar()
    maps = "affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>"
    w.emit(
        f'linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel", "reduction"]}}',
        f"    ins({rows.typed}) outs({out.typed}) {{",
        f"^body({w.name('x')}: i32, {w.name('x')}: i32):",
        f"  linalg.yield {value} : i32",
        "}",
    )


def store_in_loops(w, out):
    row, column, dialect = w.name("row"), w.name("column"), w.pick("scf", "affine")
    value = w.scalar()
    if dialect == "affine":
        rows, columns = w.pick("0 to 4", "0 to 3", "1 to 4", "0 to 4 step 2"), "0 to 4"
    else:
        rows, columns = f"%c0 to {w.pick('%c4', '%d', '%n')} step {w.pick('%c1', '%c1', '%c2')}", "%c0 to %c4 step %c1"
    op = "affine.store" if dialect == "affine" else "memref.store"
    w.emit(
        f"{dialect}.for {row} = {rows} {{",
        f"  {dialect}.for {column} = {columns} {{",
        f"    {op} {value}, {out.name}[{row}, {w.pick(column, column, row)}] : {out.type}",
        "  }",
        "}",
    )


def fill_if(w, out):
    w.emit(f"scf.if {w.predicate()} {{")
    with w.block():
        fill(w, out)


def update(w, out):
    """Writes an initialized buffer so that some of what it held may still show."""
    kinds = [store, fill_if] + [accumulate] * out.is_injective
    if "partial" in w.features or w.chance(0.2):
        kinds.append(fill_part)
        if out.strides_and_offset[1] == 1:
            kinds += [vector_write, vector_write, masked_store]
        if out.shape == SQUARE:
            kinds += [fill_halves, write_through_map, reduce_nothing, store_in_loops]
    w.pick(*kinds)(w, out)
    w.wrote(out)


def rely_on_alignment(w, buffer):
    if buffer.shape == SQUARE and w.chance(0.4):
        vector = "vector<4x4xi32>"
        whole = w.let("vectors", f"vector.type_cast {buffer.typed} to memref<{vector}>")
        return w.emit(f"vector.print {w.let('lanes', f'memref.load {whole}[] : memref<{vector}>')} : {vector}")
    if w.chance(0.3):
        address = w.let("address", f"memref.extract_aligned_pointer_as_index {buffer.typed} -> index")
        bits = w.let("bits", f"arith.constant {buffer.alignment - 1} : index")
        return w.emit(f"vector.print {w.let('low', f'arith.andi {address}, {bits} : index')} : index")
    if w.chance(0.4):
        op = f"memref.assume_alignment {buffer.name}, {buffer.alignment} : {{}}"
        buffer = w.derive("aligned", op, buffer)
    lanes = w.let("lanes", f"vector.load {buffer.name}[%c0, %c0] {{alignment = 16}} : {buffer.type}, vector<4xi32>")
    w.emit(f"vector.print {w.let('x', f'vector.reduction <add>, {lanes} : vector<4xi32> into i32')} : i32")


def consume(w, buffer):
    """Prints something that depends on every element."""
    if buffer.alignment and w.chance(0.6):
        rely_on_alignment(w, buffer)
    if w.chance(0.6):
        return w.show(buffer)
    total = w.fresh("total", (1, 1))
    w.emit(
        f"{total.name} = memref.alloca() : {total.type}", f"memref.store %odd, {total.name}[%c0, %c0] : {total.type}"
    )

    def body(x, old):
        weight = w.let("y", f"arith.ori {mix(w, *as_integers(w, position(w)), '%odd')}, %one : i32")
        return [w.let("y", f"arith.addi {old}, {w.let('y', f'arith.muli {x}, {weight} : i32')} : i32")]

    generic(w, [(buffer, SAME)], [(total, "(0, 0)")], body, ("reduction", "reduction"))
    w.emit(f"vector.print {w.let('x', f'memref.load {total.name}[%c0, %c0] : {total.type}')} : i32")


def disturb(w, *buffers, probability=0.45):
    """What turns waste into a near miss: an access to one of the buffers, or to what may alias it."""
    if not w.chance(probability):
        return
    buffer = w.pick(*buffers)
    if w.chance(0.4):
        buffer = w.pick(buffer, *(other for other in w.pool if other.overlaps(buffer)))
    if w.wants("hostile", 0.4):
        w.emit("func.call @step() : () -> ()")
    elif buffer.is_writable and w.chance(0.65):
        w.pick(fill, update, update)(w, buffer)
    else:
        w.pick(load, consume)(w, buffer)
