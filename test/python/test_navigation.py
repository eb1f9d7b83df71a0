"""Navigation, beside mlir-lsp-server where that has the feature."""

import re
import unittest

from editor import Editor, apply_edit, position, text_of
from tools import LLVM_TOOLS

PROGRAM = """\
#shift = affine_map<(d0)[s0] -> (d0 + s0)>
!row = memref<8xi32>
module @outer {
  memref.global "private" @table : !row
  func.func private @split(!row) -> (i32, i32)
  func.func @sum(%row: !row, %n: index, %p: i1) -> i32 {
    %pair:2 = call @split(%row) : (!row) -> (i32, i32)
    %g = memref.get_global @table : !row
    %i = affine.apply #shift(%n)[%n]
    %both = arith.addi %pair#0, %pair#1 : i32
    %less = arith.cmpi slt, %both, %both : i32
    cf.cond_br %p, ^exit(%both : i32), ^loop
  ^loop:
    %total = scf.for %k = %n to %i step %n iter_args(%acc = %both) -> (i32) {
      %item = memref.load %g[%k] : !row
      %next = arith.addi %acc, %item : i32
      scf.yield %next : i32
    }
    cf.br ^exit(%total : i32)
  ^exit(%result: i32):
    return %result : i32
  }
}
"""
NESTED = """\
func.func private @k()
module @inner {
  func.func private @k()
  func.func @near() attributes {text = "@k"} {
    call @k() : () -> () // @k
    return
  }
}
func.func @far() attributes {path = @inner::@k, own = @k} {
  return
}
"""
FOREIGN = """\
device.executable private @program {
  device.export public @entry
  builtin.module {
    device.func @entry(%in: !device.ptr) {
      %a, %b = device.unpack %in, mode = fast
          : !device.ptr -> i32, i32
      device.repeat %step in %a {
        %c = arith.addi %a, %step : i32
      }
    }
  }
}
"""


def starts(locations):
    return {(found["range"]["start"]["line"], found["range"]["start"]["character"]) for found in locations}


def names(symbols):
    return [(symbol["name"], *names(symbol.get("children", []))) for symbol in symbols]


class Parity(unittest.TestCase):
    def setUp(self):
        self.ours = self.enterContext(Editor())
        self.peer = self.enterContext(Editor(LLVM_TOOLS / "mlir-lsp-server"))
        self.ours.open(PROGRAM, "file:///program.mlir")
        self.peer.open(PROGRAM, "file:///program.mlir")

    def compare(self, feature, pattern, **params):
        """Both answers inside each match, where the peer has one."""
        answers = []
        for match in re.finditer(pattern, PROGRAM):
            place = position(PROGRAM, match.start() + 1)
            if theirs := self.peer.ask(feature, position=place, **params):
                answers.append((match[0], self.ours.ask(feature, position=place, **params), theirs))
        self.assertGreater(len(answers), 10)
        return answers

    def test_definition(self):
        for name, ours, theirs in self.compare("definition", r"[%^@!]\w+|#shift"):
            # For a symbol, ours is at the name and theirs at the op.
            self.assertEqual({line for line, _ in starts(ours)}, {line for line, _ in starts(theirs)}, name)
            self.assertEqual(text_of(PROGRAM, ours[0]["range"]), name)

    def test_references(self):
        for name, ours, theirs in self.compare(
            "references", r"[%^@!]\w+|#shift|\w+\.\w+", context={"includeDeclaration": True}
        ):
            self.assertLessEqual(starts(theirs), starts(ours), name)

    def test_hover_says_all_that_theirs_does(self):
        def facts(hover):
            text = re.sub(
                r"%[\w#]+|\^\w+|<<UNKNOWN SSA VALUE>>|Value:|Alias.*|\\|INVALIDBLOCK", "", hover["contents"]["value"]
            )
            return set(re.findall(r"[\w.]+", text))

        for name, ours, theirs in self.compare("hover", r"[%^@!]\w+|#shift|\w+\.\w+"):
            self.assertEqual(facts(theirs) - facts(ours), set(), name)

    def test_completion_offers_all_that_theirs_does(self):
        def labels(answer):
            return {item["label"].lstrip("#!") for item in answer["items"]}

        for marked in (
            "|%g =",
            "addi |%pair",
            "addi %|pair",
            "cmpi |slt",
            "%row: |!row",
            "%row: !|row",
            "apply #|",
            "br ^|exit(%t",
        ):
            place = self.ours.at(marked)
            theirs = labels(self.peer.ask("completion", position=place))
            ours = labels(self.ours.ask("completion", position=place))
            self.assertTrue(ours, marked)
            # Only their build has the test dialects, and for `i<N>` ours has the usual widths.
            self.assertEqual({label for label in theirs - ours if not re.search("^test|<N>", label)}, set(), marked)

    def test_symbols(self):
        self.assertEqual(names(self.ours.ask("documentSymbol")), names(self.peer.ask("documentSymbol")))


class Beyond(unittest.TestCase):
    def setUp(self):
        self.editor = self.enterContext(Editor())

    def rename(self, text, marked, name):
        self.editor.open(text)
        answer = self.editor.ask("rename", position=self.editor.at(marked), newName=name)
        return answer["message"] if "code" in answer else apply_edit(text, answer)

    def test_rename(self):
        for marked, old, new in (
            ("%pa|ir#1", "%pair", "%two"),
            ("%|n:", "%n", "%size"),
            ("^e|xit", "^exit", "^end"),
            ("call @s|plit", "@split", "@cut"),
            ("!r|ow", "!row", "!line"),
            ("#s|hift", "#shift", "#m"),
        ):
            self.assertEqual(self.rename(PROGRAM, marked, new), re.sub(re.escape(old) + r"\b", new, PROGRAM))

    def test_rename_keeps_to_its_symbol_table(self):
        lines = self.rename(NESTED, "call @|k", "j").split("\n")
        self.assertEqual([n for n, line in enumerate(lines) if "@j" in line], [2, 4, 8])
        self.assertIn("path = @inner::@j, own = @k", lines[8])
        self.assertIn("// @k", lines[4])

    def test_rename_knows_escapes_and_titled_splits(self):
        part = 'func.func private @"\\66oo"()\nfunc.func private @g() attributes {a = @foo, b = @"f\\6Fo"}\n'
        renamed = 'func.func private @"bar"()\nfunc.func private @g() attributes {a = @bar, b = @"bar"}\n'
        rest = "// ----- // second\n" + part
        self.assertEqual(self.rename(part + rest, "a = @f|oo", "bar"), renamed + rest)

    def test_rename_refuses_a_clash_or_a_bad_name(self):
        for marked, name in (("%bo|th", "item"), ("%it|em", "%row"), ("^lo|op", "exit"), ("@s|um", "table")):
            self.assertIn("already", self.rename(PROGRAM, marked, name))
        self.assertIn("not a valid name", self.rename(PROGRAM, "%bo|th", "two words"))

    def test_navigation_inside_an_unknown_dialect(self):
        self.assertEqual(self.rename(FOREIGN, "%|a, %step", "x"), FOREIGN.replace("%a", "%x"))
        self.assertEqual(starts(self.editor.ask("definition", position=self.editor.at("%s|tep :"))), {(6, 20)})
        self.assertEqual(
            names(self.editor.ask("documentSymbol")), [("program", ("entry",), ("<builtin.module>", ("entry",)))]
        )

    def test_an_op_that_only_uses_a_symbol_does_not_define_it(self):
        text = """\
device.export @main
device.order @main : i32
device.pipeline @steps {
  device.stage @main
}
func.func private @main()
device.start @table
device.table @table : i32
device.link @kernels::@entry
module @kernels {
  device.kernel @entry
}
spirv.module Logical GLSL450 {
  spirv.func @shade() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @shade
}
"""
        for name in ("main", "table", "kernels", "entry", "shade"):
            self.assertEqual(self.rename(text, f"@|{name}", "x"), text.replace(f"@{name}", "@x"))
        for marked, place in (("export @m|ain", (5, 18)), ("stage @m|ain", (5, 18)), ("start @t|able", (7, 13))):
            self.assertEqual(starts(self.editor.ask("definition", position=self.editor.at(marked))), {place})
        self.assertEqual(
            names(self.editor.ask("documentSymbol")),
            [("steps",), ("main",), ("table",), ("kernels", ("entry",)), ("shade",)],
        )

    def test_navigation_in_a_function_that_is_being_typed(self):
        self.editor.open(PROGRAM.replace("arith.cmpi slt, %both, %both : i32", "arith.muli %bo"))
        self.assertEqual(starts(self.editor.ask("definition", position=self.editor.at("(%bo|th :"))), {(9, 4)})
        items = self.editor.ask("completion", position=self.editor.at("muli %bo|"))["items"]
        self.assertIn("%both", [item["label"] for item in items])

    def test_completion_of_ops_and_symbols(self):
        self.editor.open(PROGRAM)
        for marked, label in (("memref.lo|ad", "dealloc"), ("arith.|addi", "muli"), ("call @|split", "@sum")):
            items = self.editor.ask("completion", position=self.editor.at(marked))["items"]
            self.assertIn(label, [item["label"] for item in items])

    def test_highlights_tell_the_definition(self):
        self.editor.open(PROGRAM)
        found = self.editor.ask("documentHighlight", position=self.editor.at("%ac|c,"))
        self.assertEqual([(h["range"]["start"]["line"], h["kind"]) for h in found], [(13, 3), (15, 2)])

    def test_hover_keeps_a_name_as_text(self):
        self.editor.open('func.func private @"[x](y) ```"()\n')
        value = self.editor.ask("hover", position=self.editor.at("fu|nc"))["contents"]["value"]
        self.assertIn(r"@\[x\](y) \`\`\`", value)
        self.assertIn("\n````mlir\n", value)

    def test_a_dump_lists_its_passes(self):
        part = "// -----// IR Dump After {} //----- //\nfunc.func private @f()\n\n"
        self.editor.open(part.format("CSE (cse)") + part.format("Inliner (inline)"))
        self.assertEqual(
            names(self.editor.ask("documentSymbol")), [("After CSE (cse)", ("f",)), ("After Inliner (inline)", ("f",))]
        )
        self.assertEqual(self.editor.diagnostics(), [])

    def test_workspace_symbols_cover_open_files(self):
        self.editor.open(PROGRAM, "untitled:1")
        self.editor.open(NESTED, "git:/repo/a.mlir?ref")
        found = self.editor.request("workspace/symbol", {"query": "er"})["result"]
        self.assertEqual({symbol["name"] for symbol in found}, {"outer", "inner", "near"})

    def test_folding(self):
        self.editor.open("// one\n// two\n" + PROGRAM)
        folds = {(fold["startLine"], fold["endLine"]) for fold in self.editor.ask("foldingRange")}
        self.assertEqual(folds, {(0, 1), (4, 23), (7, 22), (15, 18)})

    def test_semantic_tokens(self):
        self.editor.open('func.func @"é😀"(%a: !t) {\n  %b = my.op %a\n}\n')
        data = self.editor.ask("semanticTokens/full")["data"]
        kinds = self.editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        self.assertEqual(
            [(*data[n : n + 3], kinds[data[n + 3]]) for n in range(0, len(data), 5)],
            [
                (0, 0, 9, "function"),
                (0, 10, 6, "enumMember"),
                (0, 7, 2, "parameter"),
                (0, 4, 2, "type"),
                (1, 2, 2, "variable"),
                (0, 5, 5, "function"),
                (0, 6, 2, "parameter"),
            ],
        )
