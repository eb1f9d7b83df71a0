"""After any series of edits, the findings equal those of opening the text afresh."""

import os
import random
import unittest

from editor import Editor, position
from tools import ROOT

SEEDS = int(os.environ.get("BUFFERLENS_EDIT_SEEDS", "12"))
START = """\
#identity = affine_map<(d0) -> (d0)>
!small = memref<2xi8>
module @kernels {
  func.func private @release(%m: !small) {
    memref.dealloc %m : !small
    return
  }
  func.func @again(%p: i1) { // größe 🧮
    %m = memref.alloc() : !small
    scf.if %p {
      func.call @release(%m) : (!small) -> ()
    }
    radio.listen %p {
      %a = arith.xori %p, %p : i1
    }
    memref.dealloc %m : !small
    return
  }
}
// -----
""" + (ROOT / "docs" / "examples" / "attention.mlir").read_text()
PIECES = ["{", "}", "\n", '"', "(", " ", "// ", "\n// -----\n", "module {\n", "%m", "@release", "é", "!small = i8\n"]


def edit(editor, generator):
    text = editor.text
    begin = generator.randrange(len(text) + 1)
    line = text.rfind("\n", 0, begin) + 1
    kind = generator.randrange(4)
    if kind == 0:
        editor.replace(begin, begin, generator.choice(PIECES))
    elif kind == 1:
        editor.replace(begin, min(len(text), begin + generator.randrange(1, 30)), "")
    elif kind == 2:
        editor.replace(line, line, generator.choice(START.splitlines(keepends=True)))
    else:
        editor.replace(line, text.find("\n", line) + 1 or len(text), "")


def settle(editor):
    """The last findings, once a request has waited for every function."""
    everything = {"start": position(editor.text, 0), "end": position(editor.text, len(editor.text))}
    editor.ask("inlayHint", range=everything)
    symbols = editor.ask("documentSymbol")
    published = [m["params"] for m in editor.unread if m.get("params", {}).get("version") == editor.version]
    editor.unread.clear()
    return published[-1]["diagnostics"], symbols


class Editing(unittest.TestCase):
    def test_edits_equal_a_fresh_start(self):
        rules = set()
        with Editor() as edited, Editor() as fresh:
            for seed in range(SEEDS):
                generator = random.Random(seed)
                edited.open(START)
                for _ in range(8):
                    for _ in range(generator.randrange(1, 4)):
                        edit(edited, generator)
                    fresh.open(edited.text)
                    expected = settle(fresh)
                    self.assertEqual(settle(edited), expected, f"seed {seed}:\n{edited.text}")
                    rules |= {found["code"] for found in expected[0]}
        self.assertLessEqual({"syntax", "double-free", "unknown-dialect"}, rules)
        self.assertNotIn("internal-error", rules)
