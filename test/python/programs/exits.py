"""Loops that allocate before their test, and may forget the buffer on the way out or on the way round."""

from .writer import Lines

M = "memref<4xi32>"
DRIVER = """\
func.func @main() {
  affine.for %n = 0 to 4 {
    func.call @work(%n) : (index) -> ()
  }
  return
}
"""


def program(seed):
    w = Lines(seed)
    is_passed, is_while = w.chance(0.6), w.chance(0.7)
    frees_inside, frees_after = w.pick((True, False), (True, False), (False, True), (False, False), (True, True))
    passed, types = (f"%next, %new : index, {M}", f"index, {M}") if is_passed else ("%next : index", "index")

    def use(name, frees):
        if w.chance(0.7):
            w.emit(f"vector.print {w.let('x', f'memref.load {name}[%c1] : {M}')} : i32")
        if frees:
            w.emit(f"memref.dealloc {name} : {M}")

    def test():
        w.emit("%v = arith.index_cast %i : index to i32")
        if w.chance(0.3):
            w.emit(f"%new = func.call @make(%v) : (i32) -> {M}")
        else:
            w.emit(f"%new = memref.alloc() : {M}", f"linalg.fill ins(%v : i32) outs(%new : {M})")
        w.emit("%more = arith.cmpi ult, %i, %n : index", "%next = arith.addi %i, %c1 : index")
        use("%new", frees=False)

    arguments = "%j: index" + f", %held: {M}" * is_passed
    w.emit("%c0 = arith.constant 0 : index", "%c1 = arith.constant 1 : index")
    if is_while:
        w.emit(f"%last:{1 + is_passed} = scf.while (%i = %c0) : (index) -> ({types}) {{")
        with w.indented("} do {"):
            test()
            if frees_inside and not is_passed:
                w.emit(f"scf.if %more {{ memref.dealloc %new : {M} }}")
            w.emit(f"scf.condition(%more) {passed}")
        w.emit(f"^body({arguments}):")
        with w.indented():
            if is_passed:
                use("%held", frees_inside)
            w.emit("scf.yield %j : index")
        if is_passed:
            use("%last#1", frees_after)
    else:
        w.emit("cf.br ^test(%c0 : index)", "^test(%i: index):")
        test()
        w.emit(f"cf.cond_br %more, ^body({passed}), ^done", f"^body({arguments}):")
        use("%held" if is_passed else "%new", frees_inside)
        w.emit("cf.br ^test(%j : index)", "^done:")
        use("%new", frees_after)
    body = "\n".join(w.lines)
    text = f"""\
func.func private @make(%v: i32) -> {M} {{
  %m = memref.alloc() : {M}
  linalg.fill ins(%v : i32) outs(%m : {M})
  return %m : {M}
}}
func.func @work(%n: index) {{
{body}
  return
}}
"""
    return text, DRIVER
