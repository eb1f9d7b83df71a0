"""Installs Bufferlens outside the checkout, in each way, and uses what was installed."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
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
        self.assertRegex(self.call("dpkg-deb", "--field", package, "Maintainer"), r"^[^<]+ <\S+@\S+>$")
        self.call("apt-get", "install", "--simulate", package)

        # A root of its own, with a copy of the system's database to meet the dependencies.
        root, database = self.folder / "root", self.folder / "database"
        root.mkdir()
        (database / "info").mkdir(parents=True)
        shutil.copy("/var/lib/dpkg/status", database)
        # The package's scripts run outside that root, where they must leave the loader's cache alone.
        (self.folder / "ldconfig").symlink_to("/bin/true")
        dpkg = ["env", f"PATH={self.folder}{os.pathsep}{os.environ['PATH']}"]
        dpkg += ["dpkg", f"--instdir={root}", f"--admindir={database}", f"--log={self.folder / 'log'}"]
        dpkg += ["--force-not-root", "--force-bad-path", "--force-script-chrootless", "--no-triggers"]
        self.call(*dpkg, "--install", package)
        self.assertIn("Status: install ok installed", self.call(*dpkg, "--status", "bufferlens"))
        self.assert_works(root / "usr")
        self.call(*dpkg, "--purge", "bufferlens")
        self.assertEqual([path for path in root.rglob("*") if path.is_file()], [])

    def bundle(self, kind):
        self.call(ROOT / "scripts" / "bundle", kind)
        version = self.call(ROOT / "build" / "bin" / "bufferlens", "--version").split()[1]
        return ROOT / "build" / f"bufferlens-{version}-linux-x64.{'tar.gz' if kind == 'tar' else kind}"

    def assert_needs_only_glibc(self, prefix):
        """Runs the program with the test's folder as the root, where nothing else is."""
        program = Path("/", prefix.relative_to(self.folder), "bin/bufferlens")
        for name in re.findall(r"(?m)^/.*/(?:ld-linux-x86-64|libc|libm)\.so\.\d$", self.call("dpkg", "-L", "libc6")):
            copy = self.folder / name.removeprefix("/usr").lstrip("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(name, copy)
        # The loader learns from this link where the program is.
        (self.folder / "proc" / "self").mkdir(parents=True)
        (self.folder / "proc" / "self" / "exe").symlink_to(program)
        as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
        alone = [*as_root, "/usr/sbin/chroot", self.folder, program]
        self.assertIn("[redundant-cast]", self.call(*alone, "check", "/case.mlir", status=1))
        self.assertIn("return %a", self.call(*alone, "preview", "--pipeline=cleanup", "/case.mlir"))

        binaries = [prefix / "bin" / "bufferlens", *(prefix / "lib").glob("*.so*")]
        needed = max(map(int, re.findall(r"GLIBC_2\.(\d+)", self.call("readelf", "--version-info", *binaries))))
        self.assertIn(f"glibc 2.{needed} or later", (ROOT / "docs" / "install.md").read_text())
        licences = prefix / "share" / "doc" / "bufferlens" / "licences"
        packages = [line.split()[0] for line in (licences / "PACKAGES").read_text().splitlines()]
        self.assertLessEqual({"libmlir-22", "libllvm22", "libseccomp2", "libstdc++6"}, set(packages))
        self.assertTrue(all((licences / package).stat().st_size for package in packages))

    def test_archive(self):
        self.call("tar", "--extract", "--file", self.bundle("tar"))
        (prefix,) = self.folder.glob("bufferlens-*-linux-x64")
        self.assert_needs_only_glibc(prefix)
        self.assert_works(prefix)

    def test_extension_with_its_server(self):
        with zipfile.ZipFile(self.bundle("vsix")) as package:
            self.assertIn(b'TargetPlatform="linux-x64"', package.read("extension.vsixmanifest"))
            for member in package.infolist():
                os.chmod(package.extract(member, self.folder), member.external_attr >> 16)
        self.assert_needs_only_glibc(self.folder / "extension" / "server")
        with zipfile.ZipFile(ROOT / "client-vscode" / "bufferlens.vsix") as package:
            self.assertNotIn("extension/server/bin/bufferlens", package.namelist())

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
