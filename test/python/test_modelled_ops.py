"""Runs each modelled op on a staging buffer, where its fix must be safe and where it must not be made."""

import re
import unittest

from execution import execute
from tools import ROOT
from trials import findings_and_fixed

M = "memref<4xi32>"
SHOW = f"func.call @show(%t) : ({M}) -> ()"
STORE = f"memref.store %nine, %t[%c1] : {M}"


def shown(op, type, indices="%c1"):
    return f"%v = {op}\n%x = memref.load %v[{indices}] : {type}\nvector.print %x : i32"


def printed(op, type="i32"):
    return f"%x = {op}\nvector.print %x : {type}"


def around(control):
    """A read and a write in the place of the `$`."""
    return control.replace("$", SHOW), control.replace("$", STORE)


V = "vector<2xi32>"
ID = "affine_map<(i) -> (i)>"
LOOSE = "memref<2xi32, strided<[1], offset: 1>>"
DESCRIPTOR = "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"
CONTROL = [
    "affine.for %i = 0 to 2 {\n$\naffine.yield\n}",
    "affine.if affine_set<(i) : (i >= 0)>(%c1) {\n$\n}",
    "affine.parallel (%i) = (0) to (1) {\n$\n}",
    'cf.assert %yes, "holds"\ncf.br ^a\n^a:\ncf.cond_br %yes, ^b, ^c\n^b:\n$\ncf.br ^c\n^c:',
    "cf.switch %nine : i32, [default: ^b, 9: ^a]\n^a:\n$\ncf.br ^b\n^b:",
    "memref.alloca_scope {\nfunc.call @show(%g) : (memref<4xi32>) -> ()\nmemref.alloca_scope.return\n}\n$",
    "scf.execute_region {\n$\nscf.yield\n}",
    "scf.for %i = %c0 to %c2 step %c1 {\nscf.if %yes {\n$\n}\n}",
    "scf.forall (%i) in (1) {\n$\nscf.forall.in_parallel {\n}\n}",
    "scf.index_switch %c1 case 1 {\n$\nscf.yield\n} default {\n}",
    "%r = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%nine) -> i32 {\n$\n"
    "scf.reduce(%nine : i32) {\n^bb0(%a: i32, %b: i32):\nscf.reduce.return %a : i32\n}\n}",
    "scf.while : () -> () {\n$\nscf.condition(%no)\n} do {\nscf.yield\n}",
]
# With these, the source can serve instead of its copy %t.
READS = [
    shown(f"bufferization.clone %t : {M} to {M}", M) + f"\nbufferization.dealloc (%v : {M}) if (%yes)",
    shown(f"arith.select %yes, %t, %t : {M}", M),
    shown(f"memref.assume_alignment %t, 4 : {M}", M),
    shown(f"memref.cast %t : {M} to memref<?xi32>", "memref<?xi32>"),
    f"%e = memref.expand_shape %t [[0, 1]] output_shape [2, 2] : {M} into memref<2x2xi32>\n"
    + shown(f"memref.collapse_shape %e [[0, 1]] : memref<2x2xi32> into {M}", M),
    f"%m:4 = memref.extract_strided_metadata %t : {M} -> memref<i32>, index, index, index\n"
    + shown(f"memref.reinterpret_cast %m#0 to offset: [1], sizes: [2], strides: [1] : memref<i32> to {LOOSE}", LOOSE),
    "%s = memref.alloca() : memref<1xindex>\nmemref.store %c4, %s[%c0] : memref<1xindex>\n"
    + shown(f"memref.reshape %t(%s) : ({M}, memref<1xindex>) -> {M}", M),
    shown(f"memref.subview %t[1] [2] [1] : {M} to {LOOSE}", LOOSE),
    shown(f"memref.transpose %t (i) -> (i) : {M} to memref<4xi32, strided<[1]>>", "memref<4xi32, strided<[1]>>"),
    printed(f"memref.dim %t, %c0 : {M}", "index") + f"\n%r = memref.rank %t : {M}\n{SHOW}",
    f"memref.prefetch %t[%c0], read, locality<3>, data : {M}\n{SHOW}",
    printed(f"affine.load %t[1] : {M}"),
    printed(f"affine.vector_load %t[1] : {M}, {V}", V),
    printed(f"vector.load %t[%c1] : {M}, {V}", V),
    printed(f"vector.maskedload %t[%c1], %mask, %pair : {M}, vector<2xi1>, {V} into {V}", V),
    printed(f"vector.transfer_read %t[%c1], %nine : {M}, {V}", V),
    *(around(control)[0] for control in CONTROL),
]
# These change %t while its source is still needed, or let it out of sight, so the copy must stay.
WRITES = [
    f"affine.store %nine, %t[1] : {M}",
    f"affine.vector_store %pair, %t[1] : {M}, {V}",
    f"vector.store %pair, %t[%c1] : {M}, {V}",
    f"vector.maskedstore %t[%c1], %mask, %pair : {M}, vector<2xi1>, {V}",
    f"vector.mask %mask {{ vector.transfer_write %pair, %t[%c1] : {V}, {M} }} : vector<2xi1>",
    f'linalg.generic {{indexing_maps = [{ID}], iterator_types = ["parallel"]}} outs(%t : {M}) {{\n^bb0(%o: i32):\n'
    "%i = linalg.index 0 : index\n%n = arith.index_cast %i : index to i32\n%s = arith.addi %n, %o : i32\n"
    "linalg.yield %s : i32\n}",
    f"%p = memref.extract_aligned_pointer_as_index %t : {M} -> index\n%n = arith.index_cast %p : index to i64\n"
    "%q = llvm.inttoptr %n : i64 to !llvm.ptr\nllvm.store %nine, %q : i32, !llvm.ptr",
    f"%d = builtin.unrealized_conversion_cast %t : {M} to {DESCRIPTOR}\n"
    f"%q = llvm.extractvalue %d[1] : {DESCRIPTOR}\n"
    "llvm.store %nine, %q : i32, !llvm.ptr",
    f"%u = bufferization.to_tensor %t restrict writable : {M} to tensor<4xi32>\n"
    f"%w = bufferization.to_buffer %u : tensor<4xi32> to {M}\nmemref.store %nine, %w[%c1] : {M}",
    "%e = bufferization.alloc_tensor() : tensor<4xi32>\n%h = arith.constant dense<9> : tensor<4xi32>\n"
    "%f = scf.forall (%i) in (1) shared_outs(%o = %e) -> tensor<4xi32> {\nscf.forall.in_parallel {\n"
    "tensor.parallel_insert_slice %h into %o[0] [4] [1] : tensor<4xi32> into tensor<4xi32>\n}\n}\n"
    f"bufferization.materialize_in_destination %f in writable %t : (tensor<4xi32>, {M}) -> ()",
    "%b = memref.alloc() : memref<8xi8>\n%r = memref.realloc %b : memref<8xi8> to memref<16xi8>\n"
    f"%v = memref.view %r[%c0][] : memref<16xi8> to {M}\nlinalg.fill ins(%nine : i32) outs(%v : {M})\n"
    f"memref.dealloc %r : memref<16xi8>\n{STORE}",
    *(around(control)[1] for control in CONTROL),
]
PROGRAM = f"""\
memref.global "private" @g : {M} = dense<[1, 2, 3, 4]>
func.func private @show(%m: {M}) {{
  %c0 = arith.constant 0 : index
  %all = vector.load %m[%c0] : {M}, vector<4xi32>
  vector.print %all : vector<4xi32>
  func.return
}}
$FUNCTIONS
func.func @main() {{
$CALLS
  return
}}
"""
FUNCTION = f"""\
func.func @$NAME() {{
  {" ".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 2, 4))}
  %nine = arith.constant 9 : i32
  %yes = arith.constant true
  %no = arith.constant false
  %pair = arith.constant dense<9> : {V}
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  %g = memref.get_global @g : {M}
  %t = memref.alloc() : {M}
  memref.copy %g, %t : {M} to {M}
$USE
  {SHOW}
  func.call @show(%g) : ({M}) -> ()
  memref.dealloc %t : {M}
  return
}}
"""


def program(uses):
    functions = [FUNCTION.replace("$NAME", f"f{n}").replace("$USE", use) for n, use in enumerate(uses)]
    calls = [f"  call @f{n}() : () -> ()" for n in range(len(uses))]
    return PROGRAM.replace("$FUNCTIONS", "".join(functions)).replace("$CALLS", "\n".join(calls))


class ModelledOpsTest(unittest.TestCase):
    def copies_left(self, uses):
        text = program(uses)
        _, fixed = findings_and_fixed(text)
        before, after = execute([text, fixed])
        self.assertEqual((after.output, after.faults), (before.output, before.faults))
        self.assertLessEqual(before.faults.keys(), {"leak"})
        bodies = fixed.split("func.func @f")[1:]
        return [use for use, body in zip(uses, bodies, strict=True) if "memref.copy %g, %t" in body]

    def test_each_modelled_op_is_run(self):
        listed = re.findall(r'MODELLED_OP\("(.*)"\)', (ROOT / "lib" / "Dialects" / "ModelledOps.def").read_text())
        self.assertGreater(len(listed), 50)
        self.assertEqual(set(listed) - set(re.findall(r"[a-z_.]+", program(READS + WRITES))), set())

    def test_a_safe_fix_passes_ops_that_read(self):
        self.assertEqual(self.copies_left(READS), [])

    def test_no_safe_fix_passes_ops_that_write(self):
        self.assertEqual(self.copies_left(WRITES), WRITES)
