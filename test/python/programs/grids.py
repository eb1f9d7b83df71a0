"""Programs on small 2-D buffers, each on one theme and with a little of the others.

The driver runs @work for both values of %p and %q and for %n from 0 to 3, with sizes %d and %e from
1 to 4. %b is apart from %a, or is %a, or is the memory that @state returns. %s is %a transposed, or
repeats one row, or is a buffer of its own. %a is aligned for an i32 and no more.
"""

import random

from . import addresses, control, hostile, near_misses, parallel, tensors, waste
from .writer import LOOSE, SQUARE, Buffer, Writer

M, STRIDED = "memref<4x4xi32>", "memref<4x4xi32, strided<[?, ?], offset: ?>>"
WORK = f"(i1, i1, index, index, index, {M}, {M}, {STRIDED}) -> {M}"
COPIES = [waste.stage_in, waste.stage_out, waste.round_trip, waste.hand_over, waste.overwrite, waste.unused]
MEMORY = [waste.chain, waste.chain, waste.successors, waste.shared_fill, waste.assemble]
LOOPS = [control.scratch_in_loop, control.recurrence, control.stale_across_iterations, control.maybe_owned]
# A theme's statements. Its name is also a feature, which changes how any statement is written.
THEMES = {
    "views": [*COPIES, waste.chain, waste.assemble, *[near_misses.unfold, near_misses.overwrite_through_view] * 2],
    "partial": [waste.overwrite, waste.overwrite, waste.stage_out, waste.round_trip, waste.shared_fill],
    "bodies": [
        waste.stage_in,
        waste.stage_out,
        waste.unused,
        waste.chain,
        near_misses.scatter,
        near_misses.copy_between_indices,
    ],
    "alignment": [waste.stage_in, waste.stage_out, waste.hand_over, waste.chain, waste.successors, near_misses.realign],
    "addresses": [addresses.arena, addresses.compare_addresses, addresses.guarded_by_addresses],
    "predicates": [control.opposite_arms, control.predicate_after_loop, control.nested, control.assertion],
    "parallel": [parallel.rows_in_parallel, parallel.rows_in_parallel, waste.successors],
    "hostile": [hostile.remembered, hostile.shared_result],
    "tensors": [tensors.through_tensors, tensors.through_tensors, tensors.lazy_read, tensors.loop_on_fresh_tensor],
    "lifetimes": MEMORY,
    "loops": LOOPS,
    "dynamic": [*MEMORY, waste.stage_in, waste.overwrite, control.scratch_in_loop],
}
FEATURES = ["views", "partial", "bodies", "alignment", "lifetimes", "dynamic"]

CONSTANTS = "".join(f"  %c{n} = arith.constant {n} : index\n" for n in (0, 1, 2, 4))
CONSTANTS += "  %one = arith.constant 1 : i32\n  %odd = arith.constant 31 : i32\n"
PRELUDE = f"""\
memref.global "private" constant @splat : {M} = dense<7>
memref.global "private" constant @almost_splat : {M} = dense<{[[7] * 4] * 3 + [[7, 7, 8, 7]]}>
func.func @show(%m: {LOOSE}) {{
{CONSTANTS}\
  %rows = memref.dim %m, %c0 : {LOOSE}
  %columns = memref.dim %m, %c1 : {LOOSE}
  %hash = scf.for %i = %c0 to %rows step %c1 iter_args(%outer = %one) -> i32 {{
    %row = scf.for %j = %c0 to %columns step %c1 iter_args(%inner = %outer) -> i32 {{
      %x = memref.load %m[%i, %j] : {LOOSE}
      %scaled = arith.muli %inner, %odd : i32
      %sum = arith.addi %scaled, %x : i32
      scf.yield %sum : i32
    }}
    scf.yield %row : i32
  }}
  vector.print %hash : i32
  return
}}
"""
HEAD = f"""\
func.func @work(%p: i1, %q: i1, %n: index, %d: index, %e: index, %a: {M}, %b: {M},
    %s: {STRIDED}) -> {M} {{
{CONSTANTS}\
  %true = arith.constant true
  %false = arith.constant false
"""
DRIVER = f"""\
memref.global "private" @noise : memref<i32> = dense<1>
memref.global "private" @first : memref<68xi8> = dense<0> {{alignment = 64}}
memref.global "private" @second : {M} = dense<0>
func.func private @scramble(%m: {LOOSE}) {{
  %noise = memref.get_global @noise : memref<i32>
  %factor = arith.constant 747796405 : i32
  %shift = arith.constant 9 : i32
  linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}}
      outs(%m : {LOOSE}) {{
  ^body(%old: i32):
    %last = memref.load %noise[] : memref<i32>
    %next = arith.muli %last, %factor : i32
    memref.store %next, %noise[] : memref<i32>
    %x = arith.shrui %next, %shift : i32
    linalg.yield %x : i32
  }}
  return
}}
func.func private @show_and_scramble(%m: {M}) {{
  %loose = memref.cast %m : {M} to {LOOSE}
  func.call @show(%loose) : ({LOOSE}) -> ()
  func.call @scramble(%loose) : ({LOOSE}) -> ()
  return
}}
func.func private @drive(%work: {WORK}) {{
{CONSTANTS}\
  %bytes = memref.get_global @first : memref<68xi8>
  %a = memref.view %bytes[%c4][] : memref<68xi8> to {M}
  %other = memref.get_global @second : {M}
  %state = func.call @state() : () -> {M}
  %runs = arith.constant 48 : index
  scf.for %run = %c0 to %runs step %c1 {{
    %way, %n, %pair = affine.delinearize_index %run into (3, 4, 4) : index, index, index
    %bit = arith.andi %pair, %c1 : index
    %p = arith.cmpi eq, %bit, %c0 : index
    %q = arith.cmpi ult, %pair, %c2 : index
    %d = affine.apply affine_map<(r) -> ((r + r floordiv 5) mod 4 + 1)>(%run)
    %e = affine.apply affine_map<(r) -> ((r floordiv 3) mod 4 + 1)>(%run)
    %is_apart = arith.cmpi eq, %way, %c0 : index
    %is_same = arith.cmpi eq, %way, %c1 : index
    %alias = arith.select %is_same, %a, %state : {M}
    %b = arith.select %is_apart, %other, %alias : {M}
    %base = arith.select %is_same, %other, %a : {M}
    %short = arith.select %is_apart, %c1, %c0 : index
    %down = arith.select %is_same, %c4, %short : index
    %across = arith.select %is_apart, %c4, %c1 : index
    %start = arith.subi %run, %run : index
    %s = memref.reinterpret_cast %base to offset: [%start], sizes: [4, 4], strides: [%down, %across]
        : {M} to {STRIDED}
    %result = func.call_indirect %work(%p, %q, %n, %d, %e, %a, %b, %s) : {WORK}
    func.call @show_and_scramble(%result) : ({M}) -> ()
    func.call @show_and_scramble(%a) : ({M}) -> ()
    func.call @show_and_scramble(%other) : ({M}) -> ()
    func.call @show_and_scramble(%state) : ({M}) -> ()
    memref.dealloc %result : {M}
  }}
  return
}}
func.func @main() {{
  %work = func.constant @work : {WORK}
  func.call @drive(%work) : ({WORK}) -> ()
  return
}}
"""


def program(theme, seed):
    extras = random.Random(f"features {theme} {seed}")
    w = Writer(f"{theme} {seed}", {theme, *(feature for feature in FEATURES if extras.random() < 0.25)})
    shared = frozenset(["arguments"])
    w.pool = [
        Buffer("%a", SQUARE, shared),
        Buffer("%b", SQUARE, shared),
        Buffer("%s", SQUARE, shared, (None, None, None), is_whole=False, is_injective=False),
    ]
    if w.chance(0.7):
        waste.local(w)
    for _ in range(2):
        statement = w.pick(*THEMES[theme])
        if theme != "tensors" and w.chance(0.15):
            with control.loop(w):
                statement(w)
        else:
            statement(w)
    if w.chance(0.5):
        w.pick(*COPIES, *MEMORY, *LOOPS)(w)
    result = waste.temporary(w, SQUARE)
    w.free_owned()
    w.emit(f"return {result.typed}")
    declarations = hostile.DECLARATIONS if theme == "hostile" else ""
    return PRELUDE + declarations + HEAD + "\n".join(w.lines) + "\n}\n", DRIVER + hostile.BODIES
