"""What LSP 3.17 asks of any server: line ends, settings, capabilities, selections and call hierarchy."""

import random
import re
import tempfile
import unittest
from pathlib import Path

from editor import Editor, apply_edit, text_of
from test_lsp import LATER, ONCE, SLOW, TWICE, actions, rules

OFF = {"rules": {"duplicate-cast": "off"}}
CALLS = """\
module @kernels {
  func.func @leaf() { return }
}
func.func private @leaf(memref<4xf32>)
func.func @middle(%m: memref<4xf32>) {
  call @leaf(%m) : (memref<4xf32>) -> ()
  acme.launch @kernels::@leaf
  call @leaf(%m) : (memref<4xf32>) -> ()
  return
}
func.func @top(%m: memref<4xf32>, %p: i1) {
  scf.if %p {
    func.call @middle(%m) : (memref<4xf32>) -> ()
    func.call @top(%m, %p) : (memref<4xf32>, i1) -> ()
  }
  return
}
// -----
func.func @other() {
  call @leaf() : () -> ()
  return
}
"""


def place(text, offset):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le", "surrogatepass")) // 2}


def sent(editor, method):
    """All messages of that name so far."""
    editor.request("no/such", {})
    return [message for message in editor.unread if message.get("method") == method]


class Text(unittest.TestCase):
    def test_a_lone_cr_ends_a_line_and_a_comment(self):
        text = "// note\r" + TWICE.replace("\n", "\r")
        with Editor() as editor:
            editor.open(text)
            (found,) = editor.diagnostics()
        self.assertEqual(found["range"]["start"], place(text, text.index(LATER)))

    def test_edits_join_and_part_line_ends(self):
        generator, head = random.Random(1), ""
        with Editor() as editor:
            editor.open(TWICE)
            for _ in range(150):
                gaps = [at for at in range(len(head) + 1) if head[at - 1 : at + 1] != "\r\n"]
                first = generator.randrange(len(gaps))
                begin, end = gaps[first], generator.choice(gaps[first : first + 3])
                new = "".join(generator.choices(["\r", "\n", "\r\n", " "], k=generator.randrange(3)))
                editor.change({"range": {"start": place(head, begin), "end": place(head, end)}, "text": new})
                head = head[:begin] + new + head[end:]
                self.assertEqual(editor.ask("documentSymbol")[0]["range"]["start"], place(head, len(head)), repr(head))

    def test_a_lone_surrogate_takes_one_column(self):
        text = 'func.func @f() attributes {a = "\udc00\ud83d😀\\\\ud83d\ud83d"} { return %absent : i8 }\n'
        with Editor() as editor:
            editor.open(text)
            (found,) = editor.diagnostics()
        self.assertEqual(found["range"]["start"], place(text, text.index("%absent")))


class Workspace(unittest.TestCase):
    def test_null_settings_change_nothing(self):
        with Editor(settings=OFF) as editor:
            editor.notify("workspace/didChangeConfiguration", {"settings": None})
            editor.open(TWICE)
            self.assertEqual(editor.diagnostics(), [])
            self.assertEqual(sent(editor, "workspace/configuration") + sent(editor, "client/registerCapability"), [])

    def test_settings_are_asked_for_at_the_start_and_after_a_change(self):
        with Editor(capabilities={"workspace": {"configuration": True}}) as editor:
            call = editor.called("workspace/configuration")
            self.assertEqual(call["params"], {"items": [{"section": "bufferlens"}]})
            editor.respond(call, result=[OFF])
            editor.open(TWICE)
            self.assertEqual(editor.diagnostics(), [])
            editor.notify("workspace/didChangeConfiguration", {"settings": None})
            editor.respond(editor.called("workspace/configuration"), result=[None])
            self.assertEqual(rules(editor.diagnostics(bool)), ["duplicate-cast"])

    def test_an_empty_or_bad_answer_leaves_the_first_settings(self):
        for outcome in ({"result": [None]}, {"result": [{}]}, {"result": 7}, {"error": {"code": 1, "message": ""}}):
            with Editor(capabilities={"workspace": {"configuration": True}}, settings=OFF) as editor:
                editor.respond(editor.called("workspace/configuration"), **outcome)
                editor.open(TWICE)
                self.assertEqual(editor.diagnostics(), [])

    def test_project_files_are_watched(self):
        watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        with tempfile.TemporaryDirectory() as folder, Editor(capabilities=watching) as editor:
            (registration,) = editor.called("client/registerCapability")["params"]["registrations"]
            globs = {watcher["globPattern"] for watcher in registration["registerOptions"]["watchers"]}
            self.assertLessEqual({"**/.bufferlens.json", "**/*.td"}, globs)
            editor.open(TWICE, Path(folder, "a.mlir").as_uri())
            editor.diagnostics(bool)
            settings = Path(folder, ".bufferlens.json")
            settings.write_text('{"exclude": ["a.mlir"]}')
            editor.notify(registration["method"], {"changes": [{"uri": settings.as_uri(), "type": 1}]})
            self.assertEqual(editor.diagnostics(), [])

    def test_exclude_is_relative_to_the_workspace_without_a_settings_file(self):
        with tempfile.TemporaryDirectory() as name, Editor(root=Path(name), settings={"exclude": ["out/**"]}) as editor:
            for path, wanted in (("out/a.mlir", []), ("src/out/a.mlir", ["duplicate-cast"])):
                editor.open(TWICE, Path(name, path).as_uri())
                self.assertEqual(rules(editor.diagnostics()), wanted)
            added = [{"uri": Path(name, "src").as_uri(), "name": "src"}]
            editor.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
            self.assertEqual(editor.diagnostics(), [])


class Capabilities(unittest.TestCase):
    def test_rename_is_prepared_only_for_a_client_that_can(self):
        for can, wanted in ((True, {"prepareProvider": True}), (False, True)):
            with Editor(capabilities={"textDocument": {"rename": {"prepareSupport": can}}}) as editor:
                self.assertEqual(editor.capabilities["renameProvider"], wanted)

    def test_a_client_without_literals_gets_commands(self):
        with Editor(capabilities={"workspace": {"applyEdit": True}}) as editor:
            editor.open(TWICE)
            command = actions(editor, editor.diagnostics()[0])[0]
            self.assertEqual(set(command), {"title", "command", "arguments"})
            self.assertIs(editor.capabilities["codeActionProvider"], True)
            self.assertIn(command["command"], editor.capabilities["executeCommandProvider"]["commands"])
            self.assertIsNone(editor.request("workspace/executeCommand", command)["result"])
            self.assertEqual(apply_edit(TWICE, editor.called("workspace/applyEdit")["params"]["edit"]), ONCE)

    def test_progress_waits_for_its_token(self):
        capabilities = {"window": {"workDoneProgress": True}}
        for outcome, kinds in (({"result": None}, ["begin", "end"]), ({"error": {"code": 1, "message": ""}}, [])):
            with Editor(capabilities=capabilities, settings={"bufferization": {"timeLimit": 600}}) as editor:
                editor.open(SLOW)
                call = editor.called("window/workDoneProgress/create")
                self.assertEqual(sent(editor, "$/progress"), [])
                editor.respond(call, **outcome)
                editor.notify("textDocument/didClose", {"textDocument": {"uri": editor.uri}})
                shown = [message["params"]["value"]["kind"] for message in sent(editor, "$/progress")]
                self.assertEqual([kind for kind in shown if kind != "report"], kinds)


class Structure(unittest.TestCase):
    def selections(self, editor, marked):
        (selection,) = editor.ask("selectionRange", positions=[editor.at(marked)])
        texts = []
        while selection:
            texts.append(text_of(editor.text, selection["range"]))
            selection = selection.get("parent")
        return texts

    def test_a_selection_grows_through_brackets_ops_and_regions(self):
        with Editor() as editor:
            editor.open(CALLS)
            texts = self.selections(editor, "@top(%m, %p) : (mem|ref")
            self.assertEqual(
                texts[:5],
                [
                    "memref",
                    "memref<4xf32>",
                    "memref<4xf32>, i1",
                    "(memref<4xf32>, i1)",
                    "func.call @top(%m, %p) : (memref<4xf32>, i1) -> ()",
                ],
            )
            starts = ["func.call", "{", "scf.if", "scf.if", "{", "func.func", "module", "module"]
            self.assertEqual([text.split()[0] for text in texts[5:]], starts)
            self.assertIn(CALLS[: CALLS.index("\nfunc.func private")], self.selections(editor, "{ ret|urn }"))
            editor.open("")
            self.assertEqual(self.selections(editor, "|"), [""])

    def test_calls_lead_both_ways(self):
        def calls(marked, direction):
            (item,) = editor.ask("prepareCallHierarchy", position=editor.at(marked))
            found = editor.request(f"callHierarchy/{direction}Calls", {"item": item})["result"]
            return [
                ((c.get("from") or c["to"])["range"]["start"]["line"], [r["start"]["line"] for r in c["fromRanges"]])
                for c in found
            ]

        with Editor() as editor:
            editor.open(CALLS)
            self.assertEqual(calls("private @le|af", "incoming"), [(4, [5, 7])])
            self.assertEqual(calls("::@le|af", "incoming"), [(4, [6])])
            self.assertEqual(calls("call @mid|dle", "outgoing"), [(3, [5, 7]), (1, [6])])
            self.assertEqual(calls("scf.|if", "outgoing"), [(4, [12]), (10, [13])])
            self.assertEqual(calls("@ot|her", "outgoing"), [])
            self.assertIsNone(editor.ask("prepareCallHierarchy", position=editor.at("mod|ule")))
