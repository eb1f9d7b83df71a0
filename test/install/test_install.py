"""Installs Bufferlens outside the checkout, in each way, and uses what was installed."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PRESET = os.environ.get("BUFFERLENS_PRESET", "release")

WASTEFUL = """\
func.func @f(%a: memref<4xf32>) -> memref<4xf32> {
  %b = memref.cast %a : memref<4xf32> to memref<?xf32>
  %c = memref.cast %b : memref<?xf32> to memref<4xf32>
  return %c : memref<4xf32>
}
"""
FIXED = "func.func @f(%a: memref<4xf32>) -> memref<4xf32> {\n  return %a : memref<4xf32>\n}\n"


class InstallTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="bufferlens install ")))
        self.file = self.folder / "case.mlir"
        self.file.write_text(WASTEFUL)

    def call(self, *command, status=0, **options):
        options.setdefault("cwd", self.folder)
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done.stdout

    def assert_works(self, prefix):
        plugin = next(prefix.glob("lib*/**/BufferlensPlugin.so"))
        pipeline = "--pass-pipeline=builtin.module(bufferlens-simplify)"
        output = self.call("mlir-opt-22", f"--load-pass-plugin={plugin}", pipeline, self.file)
        self.assertIn("return %arg0", output)

        program = prefix / "bin" / "bufferlens"
        self.assertIn("[redundant-cast]", self.call(program, "check", self.file, status=1, env={}))
        self.call(program, "check", "--fix", self.file, env={})
        self.assertEqual(self.file.read_text(), FIXED)

    def test_debian_package(self):
        self.call("cpack", "--config", ROOT / "build" / "CPackConfig.cmake")
        (package,) = self.folder.glob("bufferlens_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends")
        self.assertRegex(depends, r"\blibmlir-22\b")
        self.assertRegex(depends, r"\blibllvm22\b")
        self.call("apt-get", "install", "--simulate", package)
        self.call("dpkg-deb", "--extract", package, "unpacked")
        self.assert_works(self.folder / "unpacked" / "usr")

    def test_clone(self):
        clone, prefix = self.folder / "clone", self.folder / "prefix"
        self.call("git", "clone", "--quiet", ROOT.as_uri(), clone)
        steps = f"""
            cmake --preset {PRESET} -DBUFFERLENS_TESTS=OFF
            cmake --build build --parallel $(nproc)
            cmake --install build --prefix "$1"
        """
        # ccache knows a precompiled header by its path. So, where it can, the
        # build gets a mount namespace that shows the clone at the checkout's path.
        isolate = ["unshare", "--map-root-user", "--mount"]
        if subprocess.run([*isolate, "true"], capture_output=True, check=False).returncode == 0:
            self.call(*isolate, "sh", "-ec", f'mount --bind . "$2"; cd "$2"; {steps}', "sh", prefix, ROOT, cwd=clone)
        else:
            self.call("sh", "-ec", steps, "sh", prefix, cwd=clone)
        shutil.rmtree(clone)
        self.assert_works(prefix)

    def test_downstream_project(self):
        prefix = self.folder / "prefix"
        self.call("cmake", "--install", ROOT / "build", "--prefix", prefix)
        shutil.copytree(HERE / "downstream", self.folder / "downstream")
        compilers = {**os.environ, "CC": "clang-22", "CXX": "clang++-22"}
        self.call("cmake", "-GNinja", "-Sdownstream", "-Bbuild", f"-DCMAKE_PREFIX_PATH={prefix}", env=compilers)
        self.call("cmake", "--build", "build")

        self.file.write_text(WASTEFUL + '"greeter.hello"() : () -> ()\n')

        def rules(program):
            return {f["rule"] for f in json.loads(self.call(program, "check", "--format=json", self.file, status=1))}

        self.assertEqual(rules(prefix / "bin" / "bufferlens"), {"redundant-cast", "unknown-dialect"})
        self.assertEqual(rules(self.folder / "build" / "my-bufferlens"), {"redundant-cast"})

    def test_pre_commit_hooks(self):
        self.call("git", "init", "--quiet")
        self.call("git", "add", self.file)
        path = f"{ROOT / 'build' / 'bin'}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "PRE_COMMIT_HOME": str(self.folder / ".pre-commit")}

        def hook(name, status):
            return self.call("pre-commit", "try-repo", ROOT.as_uri(), name, "-a", status=status, env=environment)

        self.assertIn("[redundant-cast]", hook("bufferlens", status=1))
        self.assertIn("files were modified", hook("bufferlens-fix", status=1))
        self.assertEqual(self.file.read_text(), FIXED)
        self.assertIn("Passed", hook("bufferlens", status=0))
