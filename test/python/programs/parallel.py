"""Parallel loops, in which each iteration has a row and a scratch buffer of its own."""

import re

from . import views
from .accesses import SAME, copy, generic, mix
from .waste import snapshot
from .writer import SQUARE

ROW = (1, 4)


def rows_in_parallel(w):
    out = views.target(w, SQUARE)
    is_staged = w.chance(0.5)
    # A snapshot of the output is needed where an iteration reads another's row.
    source = snapshot(w, out) if is_staged else views.source(w, SQUARE, apart_from=out)
    row = w.name("row")
    w.emit(w.pick(f"scf.parallel ({row}) = (%c0) to (%c4) step (%c1) {{", f"scf.forall ({row}) in (4) {{"))
    with w.block():
        read = w.pick(row, None) or w.let("other", f"arith.xori {row}, %c1 : index")
        private = w.allocate(ROW, "private")
        generic(w, [(views.subview(w, source, ROW, (read, 0)), SAME)], [(private, SAME)], lambda x, _: [mix(w, x)])
        if w.chance(0.6):
            generic(w, [(private, "(i, 3 - j)")], [(views.subview(w, out, ROW, (row, 0)), SAME)], lambda x, _: [x])
        else:
            copy(w, private, views.subview(w, out, ROW, (row, 0)))
        w.free(private)
    if is_staged:
        w.release(source)


def shared_writes(text):
    """Buffers that a parallel body writes whole, but does not define. A run is sequential, and hides the race."""
    shared = set()
    for _, body in re.findall(r"^( +)scf\.(?:parallel|forall) (.*?)^\1}", text, re.MULTILINE | re.DOTALL):
        written = re.findall(r"(?:outs\(|memref\.copy %\w+, )(%\w+)", body)
        shared |= set(written) - set(re.findall(r"(%\w+) = ", body))
    return shared
