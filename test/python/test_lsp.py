"""Findings, fixes, settings and the protocol's edges, over LSP."""

import json
import os
import re
import signal
import tempfile
import time
import unittest
from pathlib import Path

from editor import URI, Editor, apply_edit, position, text_of
from tools import BUFFERLENS, ROOT, run

LATER = "%later = memref.cast %m : memref<2xi8> to memref<?xi8>"
TWICE = f"""\
func.func private @use(memref<?xi8>, memref<?xi8>)
func.func @twice(%m: memref<2xi8>) {{
  %first = memref.cast %m : memref<2xi8> to memref<?xi8>
  {LATER}
  "func.call"(%first, %later) {{text = "größe 🧮", callee = @use}} : (memref<?xi8>, memref<?xi8>) -> ()
  return
}}
"""
ONCE = TWICE.replace(f"  {LATER}\n", "").replace("%later", "%first")
CALLER = """\
func.func private @finish(%m: memref<2xi8>) {
  return
}
func.func @caller(%v: i8, %i: index) {
  %m = memref.alloc() : memref<2xi8>
  call @finish(%m) : (memref<2xi8>) -> ()
  memref.dealloc %m : memref<2xi8>
  return
}
"""
SLOW = (
    "func.func @slow(%t0: tensor<?xi8>, %v: i8, %i: index) -> tensor<?xi8> {\n"
    + "".join(f"  %t{n + 1} = tensor.insert %v into %t{n}[%i] : tensor<?xi8>\n" for n in range(1500))
    + "  return %t1500 : tensor<?xi8>\n}\n"
)
# The parser recurses on each bracket until it runs out of stack.
CRASHING = "func.func private @deep() attributes {a = " + "[" * 3_000_000 + "}\n"


def rules(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def actions(editor, diagnostic, **context):
    return editor.ask("codeAction", range=diagnostic["range"], context={"diagnostics": [diagnostic], **context})


def is_gone(process):
    for _ in range(600):
        stat = Path(f"/proc/{process}/stat")
        try:
            if stat.read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


class Findings(unittest.TestCase):
    def test_a_finding_has_its_rule_notes_and_tag(self):
        with Editor() as editor:
            editor.open(TWICE)
            (found,) = editor.diagnostics()
        self.assertEqual((found["code"], found["severity"], found["tags"]), ("duplicate-cast", 2, [1]))
        self.assertEqual(text_of(TWICE, found["range"]), LATER)
        self.assertEqual(found["relatedInformation"][0]["location"]["range"]["start"]["line"], 2)

    def test_findings_move_with_edits_and_go_on_close(self):
        with Editor() as editor:
            editor.open(TWICE)
            editor.diagnostics()
            editor.replace(0, 0, "// ✂\n\n")
            self.assertEqual(text_of(editor.text, editor.diagnostics()[0]["range"]), LATER)
            editor.notify("textDocument/didClose", {"textDocument": {"uri": URI}})
            self.assertEqual(editor.wait(lambda m: "method" in m)["params"], {"uri": URI, "diagnostics": []})

    def test_an_edit_of_a_callee_reaches_its_caller(self):
        with Editor() as editor:
            editor.open(CALLER)
            self.assertNotIn("double-free", rules(editor.diagnostics()))
            at = CALLER.index("  return")
            editor.replace(at, at, "  memref.dealloc %m : memref<2xi8>\n")
            self.assertIn("double-free", rules(editor.diagnostics()))

    def test_an_edit_of_an_alias_reaches_its_users(self):
        text = "!t = i8\nfunc.func @f(%a: !t) -> i8 {\n  return %a : i8\n}\n"
        with Editor() as editor:
            editor.open(text)
            self.assertEqual(editor.diagnostics(), [])
            editor.replace(5, 7, "i16")
            self.assertEqual(rules(editor.diagnostics()), ["syntax"])

    def test_an_error_inside_a_large_constant_is_found(self):
        constant = 'dense<"0x' + "00" * 40_001 + '"> : tensor<10000xi32>'
        with Editor() as editor:
            editor.open(f'memref.global "private" @g : memref<10000xi32> = uninitialized {{a = {constant}}}\n')
            self.assertEqual(rules(editor.diagnostics(bool)), ["syntax"])


class Fixes(unittest.TestCase):
    def test_a_quick_fix_keeps_the_form_of_the_file(self):
        for form in (
            lambda t: t,
            lambda t: t.replace("\n", "\r\n"),
            lambda t: "\ufeff" + t.replace("  ", "\t").strip(),
        ):
            with Editor() as editor:
                editor.open(form(TWICE))
                fix = actions(editor, editor.diagnostics()[0])[0]
            self.assertTrue(fix["isPreferred"])
            self.assertEqual(apply_edit(form(TWICE), fix["edit"]), form(ONCE))

    def test_an_unsafe_fix_is_not_preferred_nor_part_of_fix_all(self):
        text = CALLER.replace("  return", "  memref.dealloc %m : memref<2xi8>\n  return", 1)
        with Editor() as editor:
            editor.open(text)
            found = next(d for d in editor.diagnostics() if d["code"] == "double-free")
            self.assertIs(actions(editor, found)[0]["isPreferred"], False)
            self.assertEqual(actions(editor, found, only=["source.fixAll"]), [])

    def test_fix_all_covers_every_function(self):
        text = TWICE + "// -----\n" + TWICE
        with Editor() as editor:
            editor.open(text)
            start = position(text, 0)
            (action,) = actions(editor, {"range": {"start": start, "end": start}}, only=["source.fixAll.bufferlens"])
        self.assertEqual(apply_edit(text, action["edit"]), ONCE + "// -----\n" + ONCE)

    def test_a_client_that_resolves_gets_costly_edits_later(self):
        with Editor(
            capabilities={"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}}
        ) as editor:
            editor.open(TWICE)
            action = next(a for a in actions(editor, editor.diagnostics()[0]) if a["kind"].startswith("source.fixAll"))
            self.assertNotIn("edit", action)
            self.assertEqual(apply_edit(TWICE, editor.request("codeAction/resolve", action)["result"]["edit"]), ONCE)
            editor.replace(0, 0, "\n")
            self.assertEqual(editor.request("codeAction/resolve", action)["error"]["code"], -32801)

    def test_a_comment_from_an_action_silences_the_finding(self):
        for text, title in ((TWICE, "Ignore"), (ONCE.replace("%m :", "%n :"), "Add expected")):
            with Editor() as editor:
                editor.open(text)
                (found,) = editor.diagnostics()
                action = next(a for a in actions(editor, found) if a["title"].startswith(title))
                editor.open(apply_edit(text, action["edit"]))
                self.assertEqual(editor.diagnostics(), [])

    def test_ignoring_a_clone_silences_its_dealloc_too(self):
        with Editor() as editor:
            editor.open((ROOT / "docs" / "examples" / "attention.mlir").read_text())
            twins = {found["code"]: found for found in editor.diagnostics() if found["code"].startswith("redundant-")}
            self.assertEqual(set(twins), {"redundant-clone", "redundant-dealloc"})
            action = next(a for a in actions(editor, twins["redundant-clone"]) if a["title"].startswith("Ignore"))
            editor.open(apply_edit(editor.text, action["edit"]))
            self.assertEqual(twins.keys() & rules(editor.diagnostics()), set())


class Settings(unittest.TestCase):
    def test_the_editor_overrides_the_file_without_a_restart(self):
        with tempfile.TemporaryDirectory(suffix=" é") as folder, Editor() as editor:
            Path(folder, ".bufferlens.json").write_text('{"rules": {"duplicate-cast": "error"}}')
            editor.open(TWICE, Path(folder, "a.mlir").as_uri())
            self.assertEqual(editor.diagnostics()[0]["severity"], 1)
            settings = {"bufferlens": {"rules": {"duplicate-cast": "off"}}}
            editor.notify("workspace/didChangeConfiguration", {"settings": settings})
            self.assertEqual(editor.diagnostics(), [])

    def test_a_bad_file_is_named_and_checking_goes_on(self):
        with tempfile.TemporaryDirectory() as folder, Editor() as editor:
            Path(folder, ".bufferlens.json").write_text('{"deallocation": "never"}')
            editor.open(TWICE, Path(folder, "a.mlir").as_uri())
            self.assertEqual(rules(editor.diagnostics()), ["duplicate-cast"])
            shown = editor.wait(lambda m: m.get("method") == "window/showMessage")["params"]["message"]
        self.assertRegex(shown, r"\.bufferlens\.json: 'deallocation' must be one of .*manual")


class Robustness(unittest.TestCase):
    def test_a_malformed_message_gets_an_error_and_the_server_goes_on(self):
        with Editor() as editor:
            editor.open(TWICE)
            for body, code in ((b"{oops", -32700), (b"[1]", -32600), (b'{"method": 7}', -32600), (b"[" * 9999, -32700)):
                editor.send_bytes(body)
                self.assertEqual(editor.answer(None)["error"]["code"], code)
            self.assertEqual(editor.request("no/such", {})["error"]["code"], -32601)
            self.assertEqual(editor.ask("hover", position="here")["code"], -32602)
            editor.notify("textDocument/didChange", {"textDocument": {"uri": URI}, "contentChanges": [{"range": 1}]})
            self.assertIsNone(editor.ask("hover", position={"line": 999, "character": 999}))
            self.assertIsNotNone(editor.ask("hover", position=editor.at("%la|ter")))

    def test_a_crash_costs_one_function(self):
        with Editor() as editor:
            editor.open(CRASHING + TWICE)
            found = editor.diagnostics(lambda all_found: len(all_found) == 2)
            self.assertEqual(rules(found), ["internal-error", "duplicate-cast"])
            self.assertIsNotNone(editor.ask("hover", position=editor.at("%la|ter")))
            workers = editor.workers()
            editor.replace(len(editor.text), len(editor.text), "\n")
            self.assertEqual(len(editor.diagnostics()), 2)
            self.assertEqual(editor.workers(), workers, "the function that crashed was tried again")

    def test_slow_analysis_blocks_nothing_and_can_be_cancelled(self):
        with Editor(
            capabilities={"window": {"workDoneProgress": True}}, settings={"bufferization": {"timeLimit": 600}}
        ) as editor:
            editor.open(TWICE + SLOW)
            self.assertEqual(rules(editor.diagnostics(bool)), ["duplicate-cast"])
            everything = {"start": position(editor.text, 0), "end": position(editor.text, len(editor.text))}
            waiting = editor.send("textDocument/inlayHint", {"textDocument": {"uri": URI}, "range": everything})
            editor.respond(editor.called("window/workDoneProgress/create"), result=None)
            self.assertEqual(editor.called("$/progress")["params"]["value"]["kind"], "begin")
            editor.notify("$/cancelRequest", {"id": waiting})
            self.assertEqual(editor.answer(waiting)["error"]["code"], -32800)

    def test_analysis_past_its_limit_says_so(self):
        with Editor(settings={"bufferization": {"timeLimit": 0.2}}) as editor:
            editor.open(SLOW)
            self.assertIn("ran past its limit of 0.2 s", editor.diagnostics(bool)[0]["message"])

    def test_idle_workers_are_replaced_when_killed(self):
        with Editor() as editor:
            for worker in editor.workers():
                os.kill(worker, signal.SIGKILL)
                self.assertTrue(is_gone(worker))
            editor.request("no/such", {})
            editor.open(TWICE)
            self.assertEqual(rules(editor.diagnostics()), ["duplicate-cast"])

    def test_no_worker_outlives_a_killed_server(self):
        with Editor() as editor:
            editor.open(TWICE + SLOW)
            editor.diagnostics(bool)
            workers = editor.workers()
        self.assertGreater(len(workers), 2)
        self.assertTrue(all(map(is_gone, workers)))

    def test_lit_tests_and_clean_shutdown(self):
        messages = [
            {"id": 0, "method": "initialize", "params": {}},
            {"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "test:///a.mlir", "text": TWICE}}},
            {"id": 1, "method": "shutdown"},
            {"method": "exit"},
        ]
        script = [json.dumps({"jsonrpc": "2.0", **message}) + "\n// -----\n" for message in messages]
        done = run(BUFFERLENS, "--lit-test", stdin=("// RUN: a comment\n" + "".join(script)).encode())
        self.assertEqual(done.returncode, 0)
        order = re.findall(r'"id": \d|"code": "duplicate-cast"', done.stdout.decode())
        self.assertEqual(order, ['"id": 0', '"code": "duplicate-cast"', '"id": 1'])
        self.assertEqual(run(BUFFERLENS, "--lit-test", stdin=(script[0] + script[3]).encode()).returncode, 1)
