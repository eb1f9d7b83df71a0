"""Logs that mlir-opt writes: `check`, `passes`, `memory`, and the lenses on their banners."""

import json
import unittest

from editor import Editor
from tools import BUFFERLENS, LLVM_TOOLS, run

SOURCE = """#next = affine_map<(d0) -> (d0 + 1)>
func.func private @use(memref<8xf32>)
func.func @grow() {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.realloc %a : memref<4xf32> to memref<8xf32>
  call @use(%b) : (memref<8xf32>) -> ()
  memref.dealloc %b : memref<8xf32>
  return
}
func.func @late(%v: f32, %i: index) -> f32 {
  %idle = memref.alloc() : memref<64xf32>
  memref.dealloc %idle : memref<64xf32>
  %m = memref.alloc() : memref<4xf32>
  %j = affine.apply #next(%i)
  memref.store %v, %m[%i] : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  %x = memref.load %m[%j] : memref<4xf32>
  return %x : f32
}
"""
PIPELINE = "symbol-dce,func.func(cse,canonicalize,cse),expand-realloc{emit-deallocs=false},func.func(cse),symbol-dce"
PASSES = ["symbol-dce", "cse", "canonicalize", "cse", "expand-realloc", "cse", "symbol-dce"]
AFTER = "--mlir-print-ir-after-all"


def make_log(*flags, pipeline=PIPELINE):
    """With the compiler's output at its end, as `2>&1` gives it."""
    done = run(LLVM_TOOLS / "mlir-opt", f"--pass-pipeline=builtin.module({pipeline})", *flags, stdin=SOURCE.encode())
    return (done.stderr + done.stdout).decode()


def ask(command, log, *flags):
    return json.loads(run(BUFFERLENS, command, "--format=json", *flags, "-", stdin=log.encode()).stdout)


def faults(findings):
    return [f for f in findings if f["rule"] in ("leak", "use-after-free", "syntax", "verifier", "internal-error")]


def blame(log):
    return [(f["rule"], f["message"].split(",")[0]) for f in faults(ask("check", log))]


def dump(name, body):
    return f"// -----// IR Dump After {name.title()} ({name}) //----- //\nmodule {{\n{body}}}\n\n"


def leaking(*sizes, freed=()):
    lines = ["func.func @f(%v: f32, %i: index) {"]
    for size in (*sizes, *freed):
        lines += [f"%m{size} = memref.alloc() : memref<{size}xf32>"]
        lines += [f"memref.store %v, %m{size}[%i] : memref<{size}xf32>"]
    lines += [f"memref.dealloc %m{size} : memref<{size}xf32>" for size in freed]
    return "".join(f"  {line}\n" for line in [*lines, "return", "}"])


BLAME = [("use-after-free", "after 'symbol-dce'"), ("leak", "after 'expand-realloc'")]


class Check(unittest.TestCase):
    def test_a_finding_is_reported_once_with_its_pass(self):
        for flags in [
            [AFTER],
            [AFTER, "--mlir-timing", "--mlir-pass-statistics", "--dump-pass-pipeline"],
            [AFTER, "--mlir-timing", "--mlir-output-format=json"],
            [AFTER, "--mlir-print-ir-module-scope", "--mlir-disable-threading"],
            [AFTER, "--mlir-print-debuginfo"],
            [AFTER, "--mlir-print-op-generic"],
        ]:
            with self.subTest(flags):
                self.assertEqual(blame(make_log(*flags)), BLAME)
        self.assertEqual(blame("\ufeff" + make_log(AFTER, "--mlir-timing").replace("\n", "\r\n")), BLAME)

    def test_dumps_before_passes_blame_the_pass_before(self):
        wanted = [("use-after-free", "before 'symbol-dce'"), BLAME[1]]
        self.assertEqual(blame(make_log("--mlir-print-ir-before-all")), wanted)
        self.assertEqual(blame(make_log("--mlir-print-ir-before-all", AFTER)), wanted)

    def test_a_failed_pass_with_coloured_diagnostics(self):
        log = make_log(AFTER, "--color", pipeline="cse,ownership-based-buffer-deallocation")
        self.assertIn("\x1b[", log)
        self.assertEqual({f["rule"] for f in faults(ask("check", log))}, {"use-after-free"})
        table = run(BUFFERLENS, "passes", "-", stdin=log.encode()).stdout.decode()
        self.assertIn("ownership-based-buffer-deallocation (failed)", table)

    def test_noise_is_no_error_and_hides_nothing(self):
        clean = dump("one", leaking(4, freed=[2])).splitlines(keepends=True)
        for noise, places in [
            ("f.mlir:1:1: remark: here\nfunc.func @f(%v: f32) {\n^\n", range(len(clean) + 1)),
            (
                'f.mlir:1:1: note: see current operation: \n"func.func"() ({\n^bb0:\n  "a.b"()\n}) : () -> ()\n',
                [0, 2, 12],
            ),
            ("loc(\"x\"): error: expected '{'\n", [0, 1, 4, 12]),
            ("compile.py: done.\nStack dump:\n #0 0x7f main {\nmodule loaded\n", [0, 12]),
        ]:
            for place in places:
                with self.subTest(noise, place=place):
                    log = "".join([*clean[:place], noise, *clean[place:]])
                    self.assertEqual(blame(log), [("leak", "after 'one'")])

    def test_a_function_that_is_dumped_alone_has_its_callees(self):
        free = "func.func @free(%m: memref<4xf32>) {\n  memref.dealloc %m : memref<4xf32>\n  return\n}\n"
        caller = "func.func @f(%m: memref<4xf32>, %i: index) -> f32 {\n{}  return %x : f32\n}\n"
        call, load = "  call @free(%m) : (memref<4xf32>) -> ()\n", "  %x = memref.load %m[%i] : memref<4xf32>\n"
        alone = "// -----// IR Dump After Sink (sink) //----- //\n" + caller.replace("{}", call + load)
        module = dump("one", free + caller.replace("{}", load + call))
        self.assertEqual(blame(module + alone), [("use-after-free", "after 'sink'")])
        self.assertEqual(blame(alone + module), [("use-after-free", "after 'sink'")])
        self.assertEqual(blame(module.replace("4xf32", "8xf32") + alone), [], "a pass between is not dumped")

    def test_a_finding_is_new_again_only_if_it_grows_worse(self):
        mild, severe = dump("mild", leaking(4)), dump("severe", leaking(4, freed=[2]))
        self.assertEqual(
            [cause for _, cause in blame(mild + severe + mild + severe)], ["after 'mild'", "after 'severe'"]
        )

    def test_an_error_in_a_dump_is_still_one(self):
        self.assertEqual(blame(dump("one", "  func.func @f( {\n    return\n  }\n")), [("syntax", "after 'one'")])

    def test_a_finding_is_followed_through_rewrites_but_not_mistaken_for_another(self):
        log = dump("one", leaking(4, freed=[2])) + dump("retype", leaking(8, freed=[2]))
        log += dump("swap", leaking(2, freed=[8])) + dump("mend", leaking(freed=[2, 8]))
        log += dump("undo", leaking(2, freed=[8]))
        self.assertEqual([cause for _, cause in blame(log)], ["after 'one'", "after 'swap'", "after 'undo'"])


class Passes(unittest.TestCase):
    def test_dumps_of_functions_are_merged_into_rows(self):
        for flags in [[], ["--mlir-disable-threading"], ["--mlir-print-ir-module-scope", "--mlir-disable-threading"]]:
            with self.subTest(flags):
                log = make_log(AFTER, *flags)
                rows = ask("passes", log)
                self.assertEqual([row["pass"] for row in rows], PASSES)
                self.assertEqual([row["allocations"] for row in rows], [4, 4, 3, 3, 3, 3, 3])
                self.assertEqual([row["peak"] for row in rows][1:4], [256, 32, 32])
                new = [[f["rule"] for f in faults(row["newFindings"])] for row in rows]
                self.assertEqual(new, [["use-after-free"], [], [], [], ["leak"], [], []])
                for row in rows:
                    self.assertIn(f"({row['pass']})", log.split("\n")[row["line"] - 1])

    def test_the_table_shows_changes(self):
        table = run(BUFFERLENS, "passes", "-", stdin=make_log(AFTER).encode()).stdout.decode()
        self.assertRegex(table, r"canonicalize +3 \(-1\) +\d +32 B \(was 256 B\)")
        self.assertRegex(table, r"warning: after 'expand-realloc', .*\[leak\]")

    def test_the_peak_of_lowered_code_is_unknown(self):
        rows = ask("passes", make_log(AFTER, pipeline="expand-realloc,canonicalize,finalize-memref-to-llvm"))
        self.assertEqual([row["peak"] is None for row in rows], [False, False, True])

    def test_a_nested_module_does_not_stand_for_the_whole(self):
        inner = leaking(freed=[2]).replace("@f", "@g")
        rows = ask("passes", dump("one", f"{leaking(freed=[4])}  module {{\n{inner}  }}\n") + dump("two", inner))
        self.assertEqual([row["allocations"] for row in rows], [2, 2])

    def test_banners_of_other_releases(self):
        for title, name in [("CSE", "CSE"), ("CSEPass: cse{a=1}", "cse"), ("(anonymous namespace)::P (p)", "p")]:
            log = f"// -----// IR Dump After {title} //----- //\nmodule {{\n}}\n"
            self.assertEqual([row["pass"] for row in ask("passes", log)], [name])

    def test_a_file_without_dumps_is_refused(self):
        done = run(BUFFERLENS, "passes", "-", stdin=SOURCE.encode())
        self.assertEqual(done.returncode, 2)
        self.assertIn(AFTER, done.stderr.decode())

    def test_memory_names_the_pass(self):
        log = dump("one", leaking(4)) + dump("two", leaking(8))
        self.assertEqual([function["pass"] for function in ask("memory", log)], ["one", "two"])
        self.assertIn(b"@f after 'two': 1 allocation", run(BUFFERLENS, "memory", "-", stdin=log.encode()).stdout)


class Lenses(unittest.TestCase):
    def test_a_banner_tells_the_change_and_leads_to_its_diff(self):
        for padding in (0, 40):
            log = make_log(AFTER, "--mlir-disable-threading") + dump("idle", "") * padding
            lines = log.split("\n")
            with self.subTest(padding), Editor(clientCommands=True) as editor:
                editor.open(log)
                lenses = [lens for lens in editor.ask("codeLens") if "IR Dump" in lines[lens["range"]["start"]["line"]]]
                self.assertEqual(len(lenses), log.count("IR Dump"))
                commands = [editor.request("codeLens/resolve", lens)["result"]["command"] for lens in lenses[:11]]
                self.assertEqual(commands[8]["title"], "allocations 1 (-1) · copies 0 · peak 16 B (was 256 B)")
                self.assertRegex(commands[9]["title"], "^unchanged")
                self.assertIn("new: leak", commands[10]["title"])

                def diff(command):
                    uri, position = command["arguments"]
                    params = {"textDocument": {"uri": uri}, "position": position}
                    return editor.request("bufferlens/passDiff", params)["result"]

                late, module = diff(commands[8]), diff(commands[10])
                self.assertEqual(late["title"], "canonicalize on @late")
                self.assertEqual(["64xf32" in late[side] for side in ("before", "after")], [True, False])
                self.assertNotIn("@grow", late["before"])
                self.assertEqual(["realloc" in module[side] for side in ("before", "after")], [True, False])
                self.assertNotIn("64xf32", module["before"])
