"""Fixes and previews lose no text, and say when they fail."""

import ctypes
import errno
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from editor import Editor, apply_edit
from tools import BUFFERLENS, BUILD, LLVM_TOOLS, run

PLUGIN = BUILD / "lib" / "PoolPlugin.so"
WASTE = """\
func.func @f(%m: memref<2xi8>) -> memref<2xi8> {
  %same = memref.cast %m : memref<2xi8> to memref<2xi8>
  return %same : memref<2xi8>
}
"""
TIDY = "func.func @f(%m: memref<2xi8>) -> memref<2xi8> {\n  return %m : memref<2xi8>\n}\n"
# Each fix is valid alone, and the verifier aborts on both together.
FRAGILE = """\
func.func @fragile(%m: memref<2xi8>, %n: memref<2xi8>) {
  %a = memref.cast %m : memref<2xi8> to memref<2xi8>
  %b = memref.cast %n : memref<2xi8> to memref<2xi8>
  "pool.fragile"(%a, %b) : (memref<2xi8>, memref<2xi8>) -> ()
  return
}
"""
SCRIPT = """\
// RUN: acme-opt %s --transform-interpreter
module attributes {transform.with_named_sequence} {
  module @payload {}
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %all = transform.structured.match attributes {sym_name = "payload"} in %root
      : (!transform.any_op) -> !transform.any_op
    %done = transform.apply_registered_pass "snapshot-op-locations"
      with options = {"filename" = "notes.txt"} to %all : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def call(self, *arguments, **options):
        done = run(BUFFERLENS, *arguments, cwd=self.folder, **options)
        return done.returncode, done.stdout, done.stderr.decode()


class Fixing(InFolder):
    def test_a_file_that_is_saved_meanwhile_is_left(self):
        path = self.write("a.mlir", WASTE)
        # The command reads this after the file, and waits on it.
        os.mkfifo(self.folder / "pipe")
        command = [BUFFERLENS, "check", "--fix", "a.mlir", "pipe"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as process:
            with (self.folder / "pipe").open("w"):
                path.write_text("// saved\n" + WASTE)
            self.assertIn("changed while it was being fixed", process.stderr.read())
        self.assertEqual((process.returncode, path.read_text()), (2, "// saved\n" + WASTE))
        self.assertEqual({p.name for p in self.folder.iterdir()}, {"a.mlir", "pipe"})

    def test_a_link_is_followed_only_inside_the_folder(self):
        inside, outside = self.write("in/deep/real.mlir", WASTE), self.write("inner/real.mlir", WASTE)
        (self.folder / "in" / "near.mlir").symlink_to(inside)
        (self.folder / "in" / "far.mlir").symlink_to(outside)
        code, out, error = self.call("check", "--fix", "in")
        self.assertEqual((code, inside.read_text(), outside.read_text()), (1, TIDY, WASTE))
        self.assertIn(b"in/far.mlir:2:3", out)
        self.assertIn("'in/far.mlir' is a link out of the folder", error)

    def test_a_hard_link_is_not_split(self):
        path = self.write("a.mlir", WASTE)
        os.link(path, self.folder / "b.mlir")
        code, _, error = self.call("check", "--fix", "a.mlir")
        self.assertEqual((code, path.read_text(), path.stat().st_nlink), (2, WASTE, 2))
        self.assertIn("hard links", error)

    def test_stdin_comes_back_if_it_cannot_be_fixed(self):
        text = WASTE.encode()
        for settings, flags, given, wanted in (
            ('{"exclude": ["*"]}', [], text, 0),
            ("{", [], text, 2),
            ("{}", ["--select=nothing"], text, 2),
            ("{}", ["--irdl-file=missing"], text, 2),
            ("{}", [], WASTE.encode("utf-16"), 2),
            ("{}", [], text.replace(b"\n", b"\r"), 2),
            ("{}", [], run(LLVM_TOOLS / "mlir-opt", "--emit-bytecode", stdin=text).stdout, 2),
        ):
            self.write(".bufferlens.json", settings)
            self.assertEqual(self.call("check", "--fix", *flags, "-", stdin=given)[:2], (wanted, given))

    def test_a_crash_is_reported_and_the_rest_is_fixed(self):
        path = self.write("a.mlir", FRAGILE + WASTE)
        code, _, error = self.call("check", "--fix", f"--load-dialect-plugin={PLUGIN}", "a.mlir")
        self.assertEqual((code, path.read_text()), (2, FRAGILE + TIDY))
        self.assertEqual(error.count("'a.mlir' is not fully fixed: fixing '@fragile' crashed"), 1)

    def test_the_editor_is_told_of_a_crash(self):
        def shown():
            return editor.wait(lambda message: message.get("method") == "window/showMessage")["params"]["message"]

        def ask(kind):
            place = editor.at("%|a =")
            return editor.ask("codeAction", range={"start": place, "end": place}, context={"only": [kind]})

        with Editor(BUFFERLENS, f"--load-dialect-plugin={PLUGIN}") as editor:
            editor.open(FRAGILE + WASTE)
            (action,) = ask("source.fixAll")
            self.assertEqual(apply_edit(editor.text, action["edit"]), FRAGILE + TIDY)
            self.assertIn("Not all fixes are applied: fixing '@fragile' crashed", shown())
            editor.open(FRAGILE.replace("(%a, %b)", "(%a, %n)"))
            ask("quickfix")
            self.assertIn("No quick fix is offered: fixing '@fragile' crashed", shown())


class Output(InFolder):
    def test_a_full_or_closed_stdout_is_trouble(self):
        self.write("a.mlir", WASTE)
        request = b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}\n// -----\n'
        reader, unread = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, unread)
        full = self.enterContext(Path("/dev/full").open("wb"))
        commands = ("check a.mlir", "check --fix -", "memory a.mlir", "preview a.mlir", "explain", "--version")
        for command in (*commands, "--input-style=delimited"):
            for stdout in ({"stdout": full}, {"stdout": unread}, {"preexec_fn": lambda: os.close(1)}):
                done = subprocess.run(
                    [BUFFERLENS, *command.split()],
                    cwd=self.folder,
                    input=request,
                    stderr=subprocess.PIPE,
                    check=False,
                    timeout=120,
                    **stdout,
                )
                self.assertEqual((done.returncode, done.stderr.count(b"cannot write to stdout: ")), (2, 1), command)


class Sandbox(InFolder):
    def wrap_opt(self):
        script = self.write("acme-opt", f'#!/bin/sh -e\necho > /dev/null\nexec {LLVM_TOOLS}/mlir-opt "$@"\n')
        script.chmod(0o755)
        return f"--opt={script}"

    def test_a_document_cannot_have_a_file_written(self):
        notes = self.write("notes.txt", "mine")
        direct = "// RUN: acme-opt %s --snapshot-op-locations=filename=notes.txt\n" + WASTE
        generic = run(LLVM_TOOLS / "mlir-opt", "--mlir-print-op-generic", stdin=SCRIPT.encode()).stdout.decode()
        escaped = generic.replace('"transform.', '"\\74ransform.').replace("!transform.any_op", "!pdl.operation")
        escaped = escaped.replace("transform.with_named_sequence", '"\\74ransform.with_named_sequence"')
        for text, pipeline in (
            (direct, "run-line"),
            (SCRIPT, "run-line"),
            (SCRIPT, "transform-interpreter"),
            (escaped, "transform-interpreter"),
        ):
            self.write("a.mlir", text)
            for flags, reason in (([], "Operation not permitted"), ([self.wrap_opt()], "Permission denied")):
                code, _, error = self.call("preview", f"--pipeline={pipeline}", *flags, "a.mlir")
                self.assertEqual((code, notes.read_text()), (1, "mine"))
                self.assertIn(reason, error)

    def test_a_run_line_starts_no_program(self):
        self.write("a.mlir", "// RUN: acme-opt %s --pool-start-program\n" + WASTE)
        preview = ["preview", f"--load-pass-plugin={PLUGIN}", "a.mlir"]
        self.assertIn("no program started", self.call(*preview, "--pipeline=run-line")[2])
        self.assertEqual(self.call(*preview, "--pipeline=pool-start-program")[0], 0)

    def test_a_system_without_a_sandbox_runs_no_run_line(self):
        def take_away():
            seccomp, allow, fail = ctypes.CDLL("libseccomp.so.2"), 0x7FFF0000, 0x50000 | errno.ENOSYS
            seccomp.seccomp_init.restype = ctypes.c_void_p
            rules = ctypes.c_void_p(seccomp.seccomp_init(allow))
            for call in (b"seccomp", b"prctl", b"landlock_create_ruleset"):
                seccomp.seccomp_rule_add(rules, fail, seccomp.seccomp_syscall_resolve_name(call), 0)
            seccomp.seccomp_load(rules)

        notes = self.write("notes.txt", "mine")
        self.write("a.mlir", SCRIPT)
        for flags in ([], [self.wrap_opt()]):
            code, _, error = self.call("preview", "--pipeline=run-line", *flags, "a.mlir", preexec_fn=take_away)
            self.assertEqual((code, notes.read_text()), (1, "mine"))
            self.assertIn("this system cannot deny it the writing of files", error)

    def test_a_typed_pipeline_may_write(self):
        self.write("a.mlir", WASTE)
        for flags in ([], [self.wrap_opt()]):
            notes = self.write("notes.txt", "")
            self.call("preview", "--pipeline=snapshot-op-locations{filename=notes.txt}", *flags, "a.mlir")
            self.assertIn("func.func @f", notes.read_text())
