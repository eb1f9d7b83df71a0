"""Inputs that once cost a parse for each op, or twice the time for each level."""

import tempfile
import unittest
from pathlib import Path

import tools


def check(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.mlir")
        path.write_text(text)
        return [(finding["rule"], finding["line"]) for finding in tools.check(path)]


class Growth(unittest.TestCase):
    def test_each_guessed_type_may_differ(self):
        body = "".join(
            f"  %x{i}:2 = acme.load %p : !acme.ptr\n"
            f"  acme.loop %i = %p {{\n    %n = arith.negf %i : vector<{i + 1}xf16>\n  }}\n"
            f"  %y{i} = arith.negf %x{i}#1 : vector<{i + 1}xf32>\n"
            for i in range(600)
        )
        head = "func.func @f(%p: !acme.ptr) {\n"
        self.assertEqual(check(head + body + "  return\n}\n"), [("unknown-dialect", 2)])
        mistakes = "  %a = arith.negf %x7#1 : f64\n  %b = arith.negf %none : f32\n  %c = arith.negf ,\n"
        self.assertEqual(
            check(head + body + mistakes + "  return\n}\n"),
            [("unknown-dialect", 2), ("syntax", 3002), ("syntax", 3003), ("syntax", 3004)],
        )

    def test_nested_modules_of_one_name(self):
        user = "func.func private @f() attributes {x = @a::@a, y = @b::@a}\n"
        self.assertEqual(check("module @a {\n" * 40 + "}\n" * 40 + user), [])
