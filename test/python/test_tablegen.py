"""A project's TableGen files: how they are found, and what the editor shows of ops."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

from editor import Editor
from tools import BUFFERLENS, ROOT, check, run

DEPOT = ROOT / "test" / "lit" / "tablegen" / "Inputs" / "Depot"
FREES_TWICE = """\
func.func @f(%a: memref<8xf32>) {
  depot.give_back %a : memref<8xf32>
  depot.give_back %a : memref<8xf32>
  return
}
"""
EXTRA_OP = 'def Depot_CountOp : Depot_Op<"count"> { let summary = "Counts"; let assemblyFormat = "attr-dict"; }\n'
RICH = {
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}},
        "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}},
    }
}
PLAIN = {
    "textDocument": {
        "hover": {"contentFormat": ["plaintext"]},
        "completion": {"completionItem": {"documentationFormat": ["plaintext"]}},
    }
}


def in_function(line):
    return f"func.func @f(%a: memref<8xf32>, %ab: memref<8xf32>, %i: index) {{\n  {line}\n  return\n}}\n"


class InProject(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.scratch)
        self.root = self.scratch / "a project"
        (self.root / ".git").mkdir(parents=True)
        self.depot = shutil.copytree(DEPOT, self.root / "include" / "Depot")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def findings(self, text=FREES_TWICE):
        return check(self.write("test/case.mlir", text))

    def rules(self, text=FREES_TWICE):
        return [finding["rule"] for finding in self.findings(text)]

    def edit(self, text, **options):
        editor = Editor(**options)
        self.addCleanup(editor.__exit__)
        editor.open(text, (self.root / "test" / "case.mlir").as_uri())
        return editor


class Search(InProject):
    def test_needs_no_setting(self):
        self.assertEqual(self.rules(), ["double-free"])

    def test_stays_inside_the_project(self):
        self.write("test/.bufferlens.json", "{}")
        self.assertEqual(self.rules(), ["unknown-dialect"])

    def test_settings_name_files_and_includes(self):
        shutil.move(self.depot / "DepotOps.td", self.scratch)
        shutil.move(self.root / "include", self.scratch / "elsewhere")
        self.write(".bufferlens.json", '{"tablegen": {"files": ["../DepotOps.td"], "includes": ["../elsewhere"]}}')
        self.assertEqual(self.rules(), ["double-free"])

    def test_the_build_names_includes(self):
        (self.scratch / "outside" / "Depot").mkdir(parents=True)
        shutil.move(self.depot / "DepotBase.td", self.scratch / "outside" / "Depot")
        self.assertEqual(self.rules(), ["unknown-dialect"])
        entry = {"filepath": str(self.depot / "DepotOps.td"), "includes": str(self.scratch / "outside")}
        lines = "".join(f"  {key}: {json.dumps(value)}\n" for key, value in entry.items())
        self.write("build/tablegen_compile_commands.yml", "--- !FileInfo:\n" + lines)
        self.assertEqual(self.rules(), ["double-free"])

    def test_a_fragment_is_read_through_its_includer(self):
        self.write("include/Depot/More.td", EXTRA_OP)
        self.write("include/Depot/All.td", 'include "Depot/DepotBase.td"\ninclude "Depot/More.td"\n')
        self.assertEqual(self.rules(in_function("depot.count")), [])

    def test_a_broken_file_costs_only_its_ops(self):
        os.mkfifo(self.depot / "Pipe.td")
        for fault, reason in (
            ("def Lost : Missing;", "Couldn't find class 'Missing'"),
            ('include "Pipe.td"', "could not find include file"),
            ("def Fatal { int n = !div(1, 0); }", "division by zero"),
        ):
            self.write("include/Depot/More.td", f'include "Depot/DepotBase.td"\n{fault}\n{EXTRA_OP}')
            (notice,) = self.findings(in_function("depot.count"))
            self.assertEqual(notice["rule"], "unknown-dialect")
            self.assertIn(": include/Depot/More.td:2: ", notice["message"])
            self.assertIn(reason, notice["message"])
            self.assertEqual(self.rules(), ["double-free"])

    def test_an_op_that_is_defined_in_two_ways_is_not_checked(self):
        ops = (self.depot / "DepotOps.td").read_text()
        self.write("install/DepotOps.td", ops)
        self.assertEqual(self.rules(), ["double-free"])
        self.write("install/DepotOps.td", ops.replace("[MemFree]", "[MemWrite]"))
        self.assertEqual(self.rules(), [])

    def test_crlf_reads_alike(self):
        for file in self.depot.iterdir():
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.rules(FREES_TWICE.replace("\n", "\r\n")), ["double-free"])

    def test_an_op_that_extends_an_upstream_dialect(self):
        self.write(
            "include/Extra.td",
            'include "mlir/Dialect/MemRef/IR/MemRefBase.td"\ninclude "mlir/Interfaces/SideEffectInterfaces.td"\n'
            'def Drop : Op<MemRef_Dialect, "depot.drop"> { let arguments = (ins Arg<AnyMemRef, "", [MemFree]>:$m);\n'
            'let assemblyFormat = "$m attr-dict `:` type($m)"; }\n',
        )
        self.assertEqual(self.rules(FREES_TWICE.replace("depot.give_back", "memref.depot.drop")), ["double-free"])

    def test_a_change_on_disk_is_noticed(self):
        editor = self.edit(FREES_TWICE)
        self.assertEqual([found["code"] for found in editor.diagnostics()], ["double-free"])
        ops = self.depot / "DepotOps.td"
        original = ops.read_text()
        ops.write_text(original.replace("[MemFree]", "[MemWrite]"))
        editor.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": ops.as_uri(), "type": 2}]})
        self.assertEqual(editor.diagnostics(), [])
        # An editor that watches no files gets it with the next edit.
        ops.write_text(original)
        editor.replace(0, 0, "\n")
        self.assertEqual([found["code"] for found in editor.diagnostics()], ["double-free"])

    def test_two_projects_keep_their_own_definitions(self):
        other = shutil.copytree(self.root, self.scratch / "other")
        ops = other / "include" / "Depot" / "DepotOps.td"
        ops.write_text(ops.read_text().replace("[MemFree]", "[MemWrite]"))
        editor = self.edit(FREES_TWICE)
        self.assertEqual(len(editor.diagnostics()), 1)
        editor.open(FREES_TWICE, (other / "case.mlir").as_uri())
        self.assertEqual(editor.diagnostics(), [])

    def test_the_editor_is_told_of_settings(self):
        (notice,) = self.edit(in_function("radio.send")).diagnostics()
        self.assertIn("bufferlens.tablegen.files", notice["message"])
        self.assertNotIn("--", notice["message"])


class Documentation(InProject):
    def hover(self, marked, **options):
        editor = self.edit(in_function(marked.replace("|", "")), **options)
        return editor.ask("hover", position=editor.at(marked))["contents"]

    def test_hover(self):
        shown = self.hover("%b = depot.bo|rrow : memref<8xf32>")["value"]
        for part in (
            "Borrows a buffer",
            "%buffer = depot.borrow ([%sizes...])? : type(%buffer)",
            "- `%sizes...`: operands, index",
            "allocates `%buffer`",
            "\nThe buffer must go back through `depot.give_back`.",
            r"\<b>no\</b> \[link\]",
        ):
            self.assertIn(part, shown)

    def test_hover_on_upstream_ops(self):
        self.assertIn("writes `%target`", self.hover("memref.co|py %a, %ab : memref<8xf32> to memref<8xf32>")["value"])
        self.assertIn("`func.call`", self.hover("ca|ll @missing() : () -> ()")["value"])

    def test_hover_as_plain_text(self):
        shown = self.hover("%b = depot.bo|rrow : memref<8xf32>", capabilities=PLAIN)
        self.assertEqual(shown["kind"], "plaintext")
        self.assertIn("See <b>no</b> [link]", shown["value"])
        self.assertNotIn("`", shown["value"])

    def test_an_inferred_type_is_no_guess(self):
        self.assertIn("Type: `f32`\n", self.hover("%|x = depot.first %a : memref<8xf32>")["value"])

    def test_a_broken_op_keeps_its_name(self):
        text = in_function(
            "%m = memref.alloc() : memref<8xf32>\n  memref.copy %m, :\n  memref.dealloc %m : memref<8xf32>"
        )
        shown = run(BUFFERLENS, "memory", "--format=json", self.write("broken.mlir", text)).stdout.decode()
        self.assertIn("memref.copy", shown)
        self.assertNotIn("unread", shown)

    def test_definition(self):
        for marked, name in (("depot.give_|back %a", "Depot_GiveBackOp"), ("memref.de|alloc %a", "MemRef_DeallocOp")):
            editor = self.edit(in_function(marked.replace("|", "") + " : memref<8xf32>"))
            (place,) = editor.ask("definition", position=editor.at(marked))
            start = place["range"]["start"]
            line = Path(unquote(place["uri"].removeprefix("file://"))).read_text().split("\n")[start["line"]]
            self.assertTrue(line[start["character"] :].startswith(name), line)

    def test_signature_help_follows_the_cursor(self):
        editor = self.edit("", capabilities=RICH)
        for typed, active in (
            ("depot.sort ", "$order"),
            ("depot.sort rising %a", "%source"),
            ("depot.sort rising %a into ", "%target"),
            ("depot.sort rising %a into %ab : memref<8x", "type(%source)"),
            ("memref.copy %a, ", "%target"),
        ):
            editor.open(in_function(typed), editor.uri)
            shown = editor.ask("signatureHelp", position=editor.at(typed + "|"))
            (signature,) = shown["signatures"]
            self.assertEqual(
                signature["label"][slice(*signature["parameters"][shown["activeParameter"]]["label"])], active
            )
        self.assertIsNone(editor.ask("signatureHelp", position=editor.at("memref.co|py")))


class Completion(InProject):
    def setUp(self):
        super().setUp()
        self.editor = self.edit("", capabilities=RICH)

    def complete(self, marked, **params):
        self.editor.open(in_function(marked.replace("|", "")), self.editor.uri)
        place = {"line": 1, "character": 2 + marked.index("|")}
        return {item["label"]: item for item in self.editor.ask("completion", position=place, **params)["items"]}

    def test_ops_have_documentation_and_their_form(self):
        item = self.complete("depot.|")["sort"]
        self.assertEqual(item["detail"], "Sorts one buffer into another")
        self.assertIn("%source into %target", item["documentation"]["value"])
        self.assertEqual(
            item["textEdit"]["newText"], "depot.sort ${1|rising,falling|} ${2:%source} into ${3:%target} : ${4:type}"
        )
        self.assertEqual(item["textEdit"]["range"]["start"]["character"], 2)

    def test_a_snippet_repeats_no_result_and_no_text_after_it(self):
        self.assertEqual(
            self.complete("%c = arith.con|")["constant"]["textEdit"]["newText"], "arith.constant ${1:value}"
        )
        self.assertEqual(self.complete("memref.de| %a")["dealloc"]["textEdit"]["newText"], "memref.dealloc")

    def test_a_plain_client_gets_no_snippet(self):
        self.editor = self.edit("", capabilities=PLAIN)
        item = self.complete("memref.|")["copy"]
        self.assertEqual((item["textEdit"]["newText"], item["documentation"]["kind"]), ("memref.copy", "plaintext"))

    def test_key_by_key(self):
        for typed, label in (("m", "memref"), ("memre", "memref"), ("memref.", "alloc"), ("dep", "depot")):
            self.assertIn(label, self.complete(typed + "|"), typed)

    def test_a_space_brings_words_and_types_only(self):
        space = {"triggerKind": 2, "triggerCharacter": " "}
        for typed, label in (
            ("%c = arith.cmpi ", "slt"),
            ("memref.dealloc %a : ", "memref"),
            ("depot.sort ", "rising"),
            ("depot.sort rising %a ", "into"),
            ("depot.give_back %a : ", "memref"),
        ):
            self.assertIn(label, self.complete(typed + "|", context=space), typed)
        for typed in (" ", "%c = ", "depot.give_back %a : memref<8xf32> ", "// a "):
            self.assertEqual(self.complete(typed + "|", context=space), {}, typed)

    def test_a_finished_word_is_not_offered(self):
        for typed in ("%c = arith.constant 0 : i1", "memref.dealloc %a", "gpu.barrier"):
            self.assertEqual(self.complete(typed + "|"), {}, typed)
        self.assertIn("i16", self.complete("%c = arith.constant 0 : i|"))
