"""Programs with a planted fault: it is found, and its fix cures it."""

import unittest

from trials import TrialTest, findings_and_fixed, single_fixes, try_unsafe_fixes


class PlantedFaultTest(TrialTest):
    def try_family(self, family, default_count):
        trials = self.try_all(try_unsafe_fixes, family, default_count)
        harmful = [trial for trial in trials if trial.before.faults]
        missed = [trial.seed for trial in harmful if trial.alarms.isdisjoint(trial.before.faults)]
        print(f"{family}: {len(harmful) - len(missed)} of {len(harmful)} faults found; missed seeds: {missed}")
        self.assertGreater(len(harmful), len(trials) // 2)
        self.assertLessEqual(len(missed), len(harmful) // 10)
        self.assertTrue(any(trial.single_fixes for trial in trials))

    def test_careless_frees(self):
        self.try_family("slips", 15)

    def test_leaks_at_loop_exits(self):
        self.try_family("exits", 12)


class DeviceMemoryTest(unittest.TestCase):
    """These need a GPU to run, so only their text is checked."""

    def test_a_leak_of_device_memory_is_not_freed_as_host_memory(self):
        M = "memref<8xf32>"
        makers = {
            "directly": f"%m = gpu.alloc () : {M}",
            "through a call": f"%m = func.call @device() : () -> {M}",
            "through a cast": f"%any = gpu.alloc () : {M}\n  %m = memref.cast %any : {M} to {M}",
            "on one path": f"""%m = scf.if %p -> {M} {{
    %device = gpu.alloc () : {M}
    scf.yield %device : {M}
  }} else {{
    %host = memref.alloc() : {M}
    scf.yield %host : {M}
  }}""",
        }
        for way, maker in makers.items():
            text = f"""\
func.func private @device() -> {M} {{
  %m = gpu.alloc () : {M}
  return %m : {M}
}}
func.func private @make(%p: i1) -> {M} {{
  {maker}
  return %m : {M}
}}
func.func @work(%p: i1, %out: {M}) {{
  %m = func.call @make(%p) : (i1) -> {M}
  gpu.memcpy %out, %m : {M}, {M}
  return
}}
"""
            with self.subTest(way):
                leaks = [finding for finding in findings_and_fixed(text)[0] if finding["rule"] == "leak"]
                self.assertTrue(leaks)
                for fixed in single_fixes(text, leaks, safe=False):
                    self.assertNotIn("memref.dealloc", fixed)
                    if way == "on one path":
                        self.assertNotIn("gpu.dealloc", fixed)
