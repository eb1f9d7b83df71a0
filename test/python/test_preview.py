"""Previews, the code actions that run pipelines, and bytecode, over LSP."""

import base64
import re
import tempfile
import time
import unittest
from pathlib import Path

from editor import Editor, apply_edit
from tools import BUFFERLENS, BUILD, LLVM_TOOLS, ROOT, run

PLUGIN = BUILD / "lib" / "PoolPlugin.so"
RESOLVING = {"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}, "disabledSupport": True}}}
CANONICAL, DEALLOCS = "Replace with canonical form", "Insert deallocations"

TWO_SPLITS = """\
// RUN: acme-opt %s --cse | FileCheck %s
func.func @first(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32

  %square = arith.muli %same,
                       %same : i32
  return %square : i32
}
// -----
func.func @second(%m: memref<4xf32>) {
  memref.copy %m, %m : memref<4xf32> to memref<4xf32>
  return
}
func.func @third() {
  return
}
"""
COMMENTED = """\
func.func @f(%x: i32) -> i32 { // größe
  // nothing is added
  %zero = arith.constant 0 : i32 // gone
  %same = arith.addi %x, %zero : i32
  %square = arith.muli %same, %same : i32 // stays
  return %square : i32
}
func.func @broken() { %half = arith.
}"""
COMMENTED_CANONICAL = """\
func.func @f(%x: i32) -> i32 { // größe
  // nothing is added
  // gone
  %square = arith.muli %x, %x : i32 // stays
  return %square : i32
}
func.func @broken() { %half = arith.
}"""
LEAKING = """\
module {
  func.func private @use(memref<4xf32>)
  func.func @f() {
    %m = memref.alloc() : memref<4xf32>
    call @use(%m) : (memref<4xf32>) -> ()
    return
  }
}
"""
FREED_BY_CALLEE = """\
func.func private @release(%m: memref<4xi32>) {
  memref.dealloc %m : memref<4xi32>
  return
}
func.func @cloning(%a: memref<4xi32>, %i: index) -> i32 {
  %b = bufferization.clone %a : memref<4xi32> to memref<4xi32>
  call @release(%a) : (memref<4xi32>) -> ()
  %x = memref.load %b[%i] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}
func.func @handing_over() {
  %m = memref.alloc() : memref<4xi32>
  call @release(%m) : (memref<4xi32>) -> ()
  return
}
"""
OWNERS = """\
!m = memref<4xf32>
memref.global @table : !m = dense<0.0>
func.func private @use(!m)
func.func @global() -> !m {
  %g = memref.get_global @table : !m
  return %g : !m
}
func.func @same(%m: !m) -> !m { return %m : !m }
func.func @loaded(%box: memref<!m>) -> !m {
  %m = memref.load %box[] : memref<!m>
  return %m : !m
}
func.func @keep(%m: !m, %box: memref<!m>) {
  memref.store %m, %box[] : memref<!m>
  return
}
func.func @device() -> !m {
  %m = gpu.alloc() : !m
  return %m : !m
}
func.func @fresh() -> !m {
  %m = memref.alloc() : !m
  return %m : !m
}
func.func @f(%in: !m, %out: memref<!m>) {
  %new = memref.alloc() : !m
  call @use(%new) : (!m) -> ()
  BODY
  return
}
"""
POOLED = """\
func.func @f(%out: memref<4xf32>) {
  %m = "pool.acquire"() : () -> memref<4xf32>
  memref.copy %m, %out : memref<4xf32> to memref<4xf32>
  "pool.release"(%m) : (memref<4xf32>) -> ()
  return
}
"""
LAID_OUT = """\
func.func @f(%p: i1,  // which
             %x: f32) -> f32 {
    scf.if %p {  // then
        %one = arith.constant 1.0 : f32  // one
        "acme.use"(%one)  // used
            : (f32) -> () loc("model.py":1:1)
    } else {  // else
        %same = arith.select %p, %x, %x : f32
        "acme.use"(%same) : (f32) -> ()  // also
    }  // end
    cf.cond_br %p, ^next, ^last  // branch
  ^next:  // label
    "acme.step"() : () -> ()  // step
    cf.br ^last
  ^last:
    // before
    func.return %x : f32  // result
}
"""
LAID_OUT_CANONICAL = """\
func.func @f(%p: i1,  // which
             %x: f32) -> f32 {
    %one = arith.constant 1.0 : f32  // one
    scf.if %p {  // then
        "acme.use"(%one)  // used
            : (f32) -> () loc("model.py":1:1)
    } else {  // else
        "acme.use"(%x) : (f32) -> ()  // also
    }  // end
    cf.cond_br %p, ^next, ^last  // branch
  ^next:  // label
    "acme.step"() : () -> ()  // step
    cf.br ^last
  ^last:
    // before
    func.return %x : f32  // result
}
"""
YIELDING = """\
module {
\tfunc.func private @use(memref<4xf32>)
\tfunc.func @f(%p: i1, %in: memref<4xf32>) {
\t\t%own = memref.alloc() : memref<4xf32>
\t\t%m = scf.if %p -> memref<4xf32> {
\t\t\t%new = memref.alloc() : memref<4xf32>
\t\t\tscf.yield %new : memref<4xf32>
\t\t} else {
\t\t\tscf.yield %own : memref<4xf32>
\t\t}
\t\tcall @use(%m) : (memref<4xf32>) -> ()
\t\treturn // done
\t}
}
"""


def preview(editor, **params):
    return editor.request("bufferlens/preview", {"textDocument": {"uri": editor.uri}, **params})["result"]


def op_names(text):
    return re.findall(r'(?m)^ *(?:%.* = )?"?(\w+\.\w+)', text)


def sources(printed):
    return dict(zip(map(str.strip, printed["text"].splitlines()), printed["sourceLines"], strict=True))


def actions(editor, marked):
    place = editor.at(marked)
    context = {"diagnostics": [], "only": ["refactor"]}
    return {a["title"]: a for a in editor.ask("codeAction", range={"start": place, "end": place}, context=context)}


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("it never happened")


class Previews(unittest.TestCase):
    def test_lines_map_to_the_source(self):
        with Editor() as editor:
            editor.open(TWO_SPLITS)
            result = preview(editor)
        self.assertEqual((result["version"], result["error"], result["steps"]), (1, None, []))
        self.assertEqual(result["arguments"], ["--canonicalize", "--split-input-file"])
        self.assertEqual(sources(result["before"])["%same = arith.addi %x, %zero : i32"], 3)
        after = sources(result["after"])
        self.assertEqual(after["%square = arith.muli %x, %x : i32"], 5)
        self.assertEqual(after["func.func @third() {"], 14)
        self.assertIsNone(after["// -----"])

    def test_scopes(self):
        with Editor() as editor:
            editor.open(TWO_SPLITS)
            for scope, wanted in {"split": ["@second", "@third"], "function": ["@second"]}.items():
                text = preview(editor, scope=scope, position=editor.at("memref.|copy"))["after"]["text"]
                self.assertEqual([name for name in ("@first", "@second", "@third") if name in text], wanted)
            result = preview(editor, scope="function", position=editor.at("// --|---"))
            self.assertEqual(result["error"], "there is no function at the cursor")
            for params in ({"scope": "module"}, {"scope": "split"}, {"steps": "yes"}):
                answer = editor.request("bufferlens/preview", {"textDocument": {"uri": editor.uri}, **params})
                self.assertEqual(answer["error"]["code"], -32602)

    def test_steps(self):
        with Editor() as editor:
            editor.open(TWO_SPLITS)
            result = preview(editor, pipeline="symbol-dce,canonicalize", steps=True)
        idle, step = result["steps"]
        self.assertEqual((idle["pass"], idle["changed"], idle["text"]), ("symbol-dce", False, ""))
        self.assertEqual((idle["counts"]["copies"], step["delta"]["copies"]), (1, -1))
        self.assertIn({"name": "FoldSelfCopy", "line": 11}, step["patterns"])
        self.assertEqual(sources(step), sources(result["after"]))

    def test_pipelines(self):
        with Editor() as editor:
            editor.open(TWO_SPLITS)
            choices = editor.request("bufferlens/pipelines", {"textDocument": {"uri": editor.uri}})["result"]
            self.assertEqual(choices[-1], {"pipeline": "run-line", "kind": "run-line", "description": "acme-opt --cse"})
            self.assertEqual([preview(editor, pipeline=c["pipeline"])["error"] for c in choices], [None] * 7)
            self.assertIn("cannot read 'cse('", preview(editor, pipeline="cse(")["error"])

    def test_a_function_brings_what_a_kernel_that_it_names_needs(self):
        with Editor() as editor:
            editor.open(
                "module @kernels {\n  memref.global @g : memref<i8>\n  func.func @k() {\n"
                "    %g = memref.get_global @g : memref<i8>\n    return\n  }\n}\n"
                'func.func @f() {\n  "acme.launch"() {kernel = @kernels::@k} : () -> ()\n  return\n}\n'
            )
            self.assertIsNone(preview(editor, scope="function", position=editor.at("@|f"))["error"])

    def test_a_function_is_found_again_by_its_name(self):
        with Editor() as editor:
            editor.open(TWO_SPLITS)
            wanted = {"name": "second", "position": editor.at("|func.func @second")}
            self.assertEqual(preview(editor, scope="function", position=editor.at("memref.|copy"))["function"], wanted)
            elsewhere = {"scope": "function", "position": editor.at("@|third")}
            self.assertEqual(preview(editor, function="second", **elsewhere)["function"], wanted)
            self.assertEqual(preview(editor, function="gone", **elsewhere)["error"], "there is no function '@gone'")

    def test_the_arguments_make_mlir_opt_do_the_same(self):
        for text, pipeline in (
            (TWO_SPLITS.replace("@third", "@first"), "canonicalize"),
            (TWO_SPLITS, "cleanup"),
            (
                TWO_SPLITS.replace("@third", "@first")
                .replace("--cse", "--split-input-file='// ='==")
                .replace("-----", "==="),
                "cse",
            ),
            (LEAKING, "pack,affine-scalrep"),
            (LEAKING, "func.func(cse),dealloc"),
            (POOLED, "cse"),
            ("func.func private @f(!acme.t)\n", "cse"),
        ):
            with self.subTest(pipeline), Editor() as editor:
                editor.open(text)
                result = preview(editor, pipeline=pipeline)
                self.assertIsNone(result["error"])
                done = run(LLVM_TOOLS / "mlir-opt", *result["arguments"], "-", stdin=text.encode())
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertEqual(op_names(done.stdout.decode()), op_names(result["after"]["text"]))

    def test_a_plugin_pass_runs_here_and_by_the_arguments(self):
        flags = [f"--load-dialect-plugin={PLUGIN}", f"--load-pass-plugin={PLUGIN}"]
        with Editor(BUFFERLENS, *flags) as editor:
            editor.open(POOLED)
            result = preview(editor, pipeline="pool-release-first")
        self.assertEqual(
            op_names(result["after"]["text"]), ["func.func", "pool.acquire", "pool.release", "memref.copy"]
        )
        done = run(LLVM_TOOLS / "mlir-opt", *flags, *result["arguments"], "-", stdin=POOLED.encode())
        self.assertEqual(op_names(done.stdout.decode()), op_names(result["after"]["text"]), done.stderr)

    def test_a_pass_past_the_memory_limit_costs_one_preview(self):
        with Editor(BUFFERLENS, f"--load-pass-plugin={PLUGIN}") as editor:
            editor.open(LEAKING)
            stopped = preview(editor, pipeline="dealloc,pool-hoard")
            self.assertEqual(stopped["error"], "'pool-hoard' ran out of memory")
            self.assertEqual(stopped["after"], preview(editor, pipeline="dealloc")["after"])

    def test_faults_name_their_pass(self):
        with Editor() as editor:
            editor.open(FREED_BY_CALLEE)
            (fault,) = preview(editor, pipeline="cse,canonicalize")["faults"]
        self.assertEqual((fault["pass"], fault["rule"], fault["line"]), ("canonicalize", "use-after-free", 7))

    def test_the_server_outlives_a_crash_and_a_hang(self):
        with Editor(BUFFERLENS, f"--load-pass-plugin={PLUGIN}") as editor:
            editor.open(TWO_SPLITS)
            hanging = editor.send("bufferlens/preview", {"textDocument": {"uri": editor.uri}, "pipeline": "pool-hang"})
            editor.notify("$/cancelRequest", {"id": hanging})
            self.assertEqual(editor.answer(hanging)["error"]["code"], -32800)
            crashed = preview(editor, pipeline="canonicalize,pool-crash")
            self.assertEqual(crashed["error"], "'pool-crash' crashed (Aborted)")
            self.assertEqual(crashed["after"], preview(editor)["after"])

    def test_cancelling_ends_what_an_outside_program_started(self):
        with tempfile.TemporaryDirectory() as folder:
            script, note = Path(folder, "slow-opt"), Path(folder, "child")
            script.write_text(f"#!/bin/sh\nsleep 300 &\necho $! > '{note}'\nwait\n")
            script.chmod(0o755)
            with Editor(settings={"optPath": str(script)}) as editor:
                editor.open(LEAKING)
                request = editor.send("bufferlens/preview", {"textDocument": {"uri": editor.uri}})
                wait_until(lambda: note.exists() and note.read_text())
                child = int(note.read_text())
                self.assertTrue(is_running(child))
                editor.notify("$/cancelRequest", {"id": request})
                wait_until(lambda: not is_running(child))


class Actions(unittest.TestCase):
    def test_canonical_form_keeps_comments_and_the_form_of_the_file(self):
        for save in (str, lambda text: "\ufeff" + text.replace("\n", "\r\n")):
            with Editor() as editor:
                editor.open(save(COMMENTED))
                offered = actions(editor, "func.func @|f")
                self.assertEqual(list(offered), [CANONICAL])
                self.assertNotIn("isPreferred", offered[CANONICAL])
                self.assertEqual(apply_edit(editor.text, offered[CANONICAL]["edit"]), save(COMMENTED_CANONICAL))
                self.assertEqual(actions(editor, "%sa|me ="), {})

    def test_deallocations_are_inserted(self):
        freed = LEAKING.replace("    return", "    memref.dealloc %m : memref<4xf32>\n    return")
        with Editor(capabilities=RESOLVING) as editor:
            editor.open(LEAKING)
            for marked in ("func.func @|f", "%|m = "):
                resolved = editor.request("codeAction/resolve", actions(editor, marked)[DEALLOCS])["result"]
                self.assertEqual(apply_edit(LEAKING, resolved["edit"]), freed)
            editor.open(freed)
            self.assertNotIn(DEALLOCS, actions(editor, "func.func @|f"))

    def test_what_the_passes_leave_alone_keeps_its_text_and_comments_follow_their_ops(self):
        with Editor() as editor:
            editor.open(LAID_OUT)
            self.assertEqual(apply_edit(LAID_OUT, actions(editor, "@|f")[CANONICAL]["edit"]), LAID_OUT_CANONICAL)

    def test_deallocations_bring_their_helper_into_a_module(self):
        with Editor() as editor:
            editor.open(YIELDING)
            text = apply_edit(YIELDING, actions(editor, "@|f")[DEALLOCS]["edit"])
        self.assertIn("\n\tfunc.func private @dealloc_helper(", text)
        self.assertIn("\n\t\treturn // done\n", text)
        self.assertNotRegex(text, r"(?m)^\t* ")
        self.assertEqual(run(LLVM_TOOLS / "mlir-opt", stdin=text.encode()).returncode, 0)

    def test_an_action_that_would_decline_is_not_offered_unless_the_function_is_large(self):
        resolving = {"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}}
        with Editor(capabilities=resolving) as editor:
            editor.open(FREED_BY_CALLEE)
            self.assertEqual(actions(editor, "@|handing_over"), {})
            editor.open("func.func @f() {\n" + "  // padding\n" * 4000 + "  return\n}\n")
            answer = editor.request("codeAction/resolve", actions(editor, "@|f")[CANONICAL])
            self.assertIn("change nothing", answer["error"]["message"])

    def test_packing_leaves_an_arena_and_the_result(self):
        text = (ROOT / "docs" / "examples" / "encoder.mlir").read_text()
        with Editor(capabilities=RESOLVING) as editor:
            editor.open(text)
            editor.diagnostics(lambda found: any(f["code"] == "excess-memory" for f in found))
            action = actions(editor, "func.func @|encoder")["Pack buffers into one arena"]
            packed = apply_edit(text, editor.request("codeAction/resolve", action)["result"]["edit"])
        self.assertEqual(packed.count("memref.alloc"), 2)
        self.assertIn("// Layer 2", packed)

    def test_an_action_declines_with_its_reason(self):
        with Editor(capabilities=RESOLVING) as editor:
            editor.open(FREED_BY_CALLEE)
            for marked, title, reason in (
                ("@|cloning", CANONICAL, "freed already"),
                ("@|handing_over", DEALLOCS, "freed already"),
                ("@|handing_over", CANONICAL, "change nothing"),
            ):
                self.assertIn(reason, actions(editor, marked)[title]["disabled"]["reason"])

    def test_deallocations_free_only_what_the_function_owns(self):
        for body, reason in (
            ("%r = call @global() : () -> !m", "not the function's to free"),
            ("%r = call @same(%in) : (!m) -> !m", "not the function's to free"),
            ("%r = call @loaded(%out) : (memref<!m>) -> !m", "not the function's to free"),
            ("memref.store %new, %out[] : memref<!m>", "still be in use"),
            (
                "%v = memref.reinterpret_cast %new to offset: [0], sizes: [4], strides: [1] : !m to !m\n"
                "memref.store %v, %out[] : memref<!m>",
                "still be in use",
            ),
            ("call @keep(%new, %out) : (!m, memref<!m>) -> ()", "still be in use"),
            ("%r = gpu.alloc() : !m", "the buffer of 'gpu.alloc'"),
            ("%r = call @device() : () -> !m", "the buffer of 'gpu.alloc'"),
            ("%r = call @fresh() : () -> !m", None),
        ):
            with self.subTest(body), Editor(capabilities=RESOLVING) as editor:
                editor.open(OWNERS.replace("BODY", body))
                answer = editor.request("codeAction/resolve", actions(editor, "@|f(")[DEALLOCS])
                if reason:
                    self.assertIn(reason, answer["error"]["message"])
                else:
                    self.assertIn("memref.dealloc", apply_edit(editor.text, answer["result"]["edit"]))

    def test_a_function_that_shares_a_line_is_left_alone(self):
        with Editor(capabilities=RESOLVING) as editor:
            editor.open("module { func.func @f() {\n  return\n} }\n")
            self.assertEqual(actions(editor, "@|f"), {})


class Bytecode(unittest.TestCase):
    def test_round_trip(self):
        with Editor() as editor, tempfile.TemporaryDirectory() as folder:
            editor.open(LEAKING)
            output = editor.request("mlir/convertToBytecode", {"uri": editor.uri})["result"]["output"]
            path = Path(folder, "größe.mlirbc")
            path.write_bytes(base64.b64decode(output))
            text = editor.request("mlir/convertFromBytecode", {"uri": path.as_uri()})["result"]["output"]
            printed = run(LLVM_TOOLS / "mlir-opt", "--mlir-print-debuginfo", path).stdout.decode()
        self.assertIn("memref.alloc", text)
        self.assertEqual(text.strip(), printed.strip())

    def test_refusals(self):
        with Editor() as editor, tempfile.TemporaryDirectory() as folder:
            for text, reason in ((TWO_SPLITS, "one module"), (COMMENTED, "line 8: ")):
                editor.open(text)
                self.assertIn(reason, editor.request("mlir/convertToBytecode", {"uri": editor.uri})["error"]["message"])
            Path(folder, "text").write_text(LEAKING)
            for name, reason in (("text", "not MLIR bytecode"), ("missing", "No such file"), (".", "is no file")):
                answer = editor.request("mlir/convertFromBytecode", {"uri": Path(folder, name).as_uri()})
                self.assertIn(reason, answer["error"]["message"])
