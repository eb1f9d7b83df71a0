"""The buffer model follows long functions within its linear budget, and says when it cannot."""

import tempfile
import unittest
from pathlib import Path

from tools import check

T = "memref<4xf32>"
FREE = f"memref.dealloc %m : {T}"


def rules_found(body):
    text = f"""
    func.func private @test() -> i1
    func.func private @use({T})
    func.func @f(%m: {T}, %other: {T}, %n: index) {{
      {body}
      return
    }}
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.mlir")
        path.write_text(text)
        return sorted(finding["rule"] for finding in check(path))


class LimitsTest(unittest.TestCase):
    def test_thousands_of_early_exits_are_followed_to_the_end(self):
        exits = "\n".join(
            f"%p{i} = call @test() : () -> i1\ncf.cond_br %p{i}, ^exit{i}, ^next{i}\n"
            f"^exit{i}:\n{FREE}\nreturn\n^next{i}:"
            for i in range(2000)
        )
        self.assertEqual(rules_found(f"{exits}\n{FREE}\n{FREE}"), ["double-free"])

    def test_a_deep_nest_of_plain_loops_is_followed_once(self):
        heads = "\n".join(f"affine.for %i{i} = 0 to %n {{" for i in range(40))
        nest = f"{heads}\nfunc.call @use(%m) : ({T}) -> ()\n" + "}\n" * 40
        self.assertEqual(rules_found(f"{FREE}\n{nest}"), ["use-after-free"])

    def test_past_the_budget_earlier_faults_are_still_reported(self):
        heads = "\n".join(
            f"%r{i} = affine.for %i{i} = 0 to 8 iter_args(%held{i} = %other) -> {T} {{" for i in range(14)
        )
        tails = f"%new = memref.alloc() : {T}\naffine.yield %new : {T}\n}}\n" * 14
        self.assertEqual(rules_found(f"{FREE}\n{FREE}\n{heads}\n{tails}"), ["double-free", "partly-checked"])

    def test_a_value_that_can_be_too_many_buffers(self):
        selects = "\n".join(
            f"%p{i} = call @test() : () -> i1\n%a{i} = memref.alloca() : {T}\n"
            f"%s{i} = arith.select %p{i}, %a{i}, {f'%s{i - 1}' if i else '%other'} : {T}"
            for i in range(70)
        )
        self.assertEqual(rules_found(f"{selects}\n{FREE}\n{FREE}"), ["double-free", "partly-checked"])

    def test_nesting_past_the_limit(self):
        nest = "%p = call @test() : () -> i1\n" + "scf.if %p {\n" * 210 + f"{FREE}\n" + "}\n" * 210
        self.assertEqual(rules_found(nest), ["partly-checked"])
