"""`bufferlens memory`: its formats, its limit, and its figures beside those of real runs."""

import json
import re
import unittest
from xml.etree import ElementTree

from execution import execute, flatten, optimize
from programs import networks
from tools import BUFFERLENS, LLVM_TOOLS, ROOT, run

ATTENTION = (ROOT / "docs" / "examples" / "attention.mlir").read_text()
ENCODER = (ROOT / "docs" / "examples" / "encoder.mlir").read_text()
SVG = "{http://www.w3.org/2000/svg}"
IDLE = "#dd9a2b"


def memory(text, form, *flags):
    return run(BUFFERLENS, "memory", f"--format={form}", *flags, "-", stdin=text.encode())


def figures(text):
    return json.loads(memory(text, "json").stdout)


def draw(text):
    return ElementTree.fromstring(memory(text, "svg").stdout)


def buffers(picture):
    """The groups that stand for a buffer: first those of the list, then those of the timeline."""
    return [g for g in picture.iter(SVG + "g") if g.get("data-buffer-lines")]


def name_of(group):
    return group.find(SVG + "title").text.split(":")[0]


def rows(picture):
    """The timeline's groups, by their buffer's name."""
    return {name_of(group): group for group in buffers(picture)}


def bar(group):
    """The left, top, right and bottom of a buffer's bar."""
    shape = next(rect for rect in group.iter(SVG + "rect") if rect.get("fill") != "currentColor")
    x, y, width, height = (float(shape.get(key)) for key in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def height_of(group):
    return bar(group)[3] - bar(group)[1]


def growing(count):
    return function(*(f"%b{i} = memref.alloca() : memref<{i + 1}xf32>" for i in range(count)))


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def function(*lines):
    return "\n".join(["func.func @f(%v: f32, %n: index, %m: index) {", *lines, "return", "}"])


def fill(name, size=4):
    return f"linalg.fill ins(%v : f32) outs({name} : memref<{size}xf32>)"


class Memory(unittest.TestCase):
    def test_json(self):
        (attention,) = json.loads(memory(ATTENTION, "json").stdout)
        self.assertEqual(
            attention["peak"], {"line": line_of(ATTENTION, "%context ="), "bytes": 1280 << 10, "dynamic": 0}
        )
        by_name = {buffer["name"]: buffer for buffer in attention["buffers"]}
        self.assertEqual(
            [by_name[name]["fate"] for name in ("%kt", "%scores", "%result")], ["leaked", "freed", "returned"]
        )
        kinds = [event["kind"] for event in by_name["%context"]["events"]]
        self.assertEqual(kinds, ["use", "use", "view", "copy-from", "free"])

    def test_a_dynamic_size_is_not_zero(self):
        (found,) = json.loads(memory(function("%a = memref.alloc(%n) : memref<?xf32>"), "json").stdout)
        self.assertIsNone(found["buffers"][0]["bytes"])
        self.assertEqual(found["peak"]["dynamic"], 1)

    def test_too_many_paths_give_an_upper_bound(self):
        sizes, lines = [1 << i for i in range(10)], []
        for size in sizes:
            kind = f"memref<{size}xi8>"
            lines += [
                f"%b{size} = memref.alloc() : {kind}",
                f"scf.if %p{size} {{",
                f"memref.dealloc %b{size} : {kind}",
                "}",
            ]
        text = function(*lines).replace("%v: f32", ", ".join(f"%p{size}: i1" for size in sizes))
        (found,) = json.loads(memory(text, "json").stdout)
        self.assertIn("upper bound", found["note"])
        self.assertEqual(found["accuracy"], "at most")
        self.assertEqual(found["peak"]["bytes"], sum(sizes))

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        saved = "\ufeff" + ATTENTION.replace("\n", "\r\n").rstrip()
        self.assertEqual(memory(saved, "svg").stdout, memory(ATTENTION, "svg").stdout)

    def test_a_bar_leads_to_its_allocation(self):
        row = rows(draw(ATTENTION))["%scores"]
        self.assertEqual(
            (row.get("data-line"), row.get("data-character")), (str(line_of(ATTENTION, "%scores =") - 1), "2")
        )

    def test_names_stay_text(self):
        picture = draw(function("%a = memref.alloc() : memref<4xf32>").replace("@f", '@"<script>é&\\01</script>"'))
        self.assertIn("<script>", "".join(picture.itertext()))
        self.assertEqual(
            {e.tag.removeprefix(SVG) for e in picture.iter()}, {"svg", "g", "title", "text", "rect", "path"}
        )
        self.assertFalse(any("style" in e.attrib for e in picture.iter()))

    def test_a_buffer_idles_only_after_the_loop_that_uses_it(self):
        def idle(*lines):
            start = [f"%{name} = memref.alloc() : memref<4xf32>" for name in "ab"]
            end = [f"memref.dealloc %{name} : memref<4xf32>" for name in "ba"]
            found = rows(draw(function(*start, *lines, *end)))
            return [name for name, row in found.items() if any(e.get("fill") == IDLE for e in row)]

        self.assertEqual(idle(fill("%a"), fill("%b")), ["%a"])
        self.assertEqual(idle("scf.for %i = %n to %m step %n {", fill("%a"), fill("%b"), "}"), [])

    def test_what_is_live_at_the_peak_comes_first_and_largest_first(self):
        (attention,) = figures(ATTENTION)
        names = ["%scores", "%kt", "%context"]
        self.assertEqual([entry["name"] for entry in attention["atPeak"]], names)
        self.assertEqual([attention["buffers"][entry["buffer"]]["name"] for entry in attention["atPeak"]], names)
        self.assertEqual([name_of(group) for group in buffers(draw(ATTENTION))[:3]], names)
        self.assertEqual(re.findall(r"%\w+", memory(ATTENTION, "text").stdout.decode())[:3], names)

    def test_only_one_branch_is_live_at_the_peak(self):
        arms = [f"%{name} = memref.alloca() : memref<4xf32>" for name in "ab"]
        text = function("%p = arith.cmpi eq, %n, %m : index", "scf.if %p {", arms[0], "} else {", arms[1], "}")
        self.assertEqual([entry["name"] for entry in figures(text)[0]["atPeak"]], ["%a"])

    def test_an_unknown_peak_does_not_read_as_zero(self):
        (found,) = figures(function('%t = "other.make"() : () -> tensor<4xf32>'))
        self.assertEqual((found["accuracy"], found["peak"]["dynamic"]), ("unknown", 1))

    def test_long_lists_are_cut_unless_all_is_asked_for(self):
        short, full = (memory(growing(100), "text", *flags).stdout.decode() for flags in ([], ["--all"]))
        self.assertEqual(re.findall(r"%\w+", short), [f"%b{i}" for i in range(99, 89, -1)])
        self.assertIn("and 90 more, 16 KiB together", short)
        self.assertEqual(len(re.findall(r"%\w+", full)), 100)

    def test_heights_show_sizes(self):
        for count in (8, 40):
            with self.subTest(count):
                found = rows(draw(growing(count)))
                large, half = (height_of(found[f"%b{size - 1}"]) for size in (count, count // 2))
                self.assertAlmostEqual(large / half, 2, delta=0.2)

    def test_many_buffers_fit_a_screen(self):
        picture = draw(growing(1300))
        self.assertEqual(len(rows(picture)), 1300)
        self.assertLess(int(picture.get("height")), 700)

    def test_a_small_leak_among_many_buffers_is_listed(self):
        lines = ["%lost = memref.alloc() : memref<1xi8>"]
        for i in range(40):
            lines += [f"%b{i} = memref.alloc() : memref<4096xf32>"]
        lines += [f"memref.dealloc %b{i} : memref<4096xf32>" for i in range(40)]
        self.assertIn("%lost", [text.text for text in draw(function(*lines)).iter(SVG + "text")])
        self.assertIn("%lost", memory(function(*lines), "text").stdout.decode())

    def test_no_bar_covers_another(self):
        kinds = [f"memref<{i * 7 % 11 + 1}xf32>" for i in range(60)]
        lines = []
        for i, kind in enumerate(kinds):
            lines.append(f"%b{i} = memref.alloc() : {kind}")
            if i >= 5:
                lines += [fill(f"%b{i - 5}", (i - 5) * 7 % 11 + 1), f"memref.dealloc %b{i - 5} : {kinds[i - 5]}"]
        bars = [bar(group) for group in rows(draw(function(*lines))).values()]
        for i, (left, top, right, bottom) in enumerate(bars):
            for other in bars[:i]:
                self.assertFalse(left < other[2] and other[0] < right and top < other[3] and other[1] < bottom)

    def test_a_long_name_keeps_its_end(self):
        picture = draw(function(f"%{'model_' * 20}query = memref.alloca() : memref<4xf32>"))
        for group in buffers(picture):
            self.assertRegex(group.find(SVG + "text").text, r"^%….{0,40}model_query$")

    def test_only_a_pass_that_runs_frees_what_bufferization_allocates(self):
        text = function(
            "%e = tensor.empty() : tensor<4xf32>",
            "%t = tensor.insert %v into %e[%n] : tensor<4xf32>",
            "%x = tensor.extract %t[%m] : tensor<4xf32>",
            "vector.print %x : f32",
        )
        bufferize = "// RUN: mlir-opt %s --one-shot-bufferize"
        for header, expected in {
            "": ("freed", True),
            bufferize: ("not freed", False),
            bufferize + " --buffer-deallocation-pipeline": ("freed", True),
        }.items():
            (buffer,) = figures(f"{header}\n{text}")[0]["buffers"]
            self.assertEqual((buffer["fate"], buffer["freedByPass"]), expected, header)

    def test_bytecode(self):
        bytecode = run(LLVM_TOOLS / "mlir-opt", "--emit-bytecode", stdin=ATTENTION.encode()).stdout
        done = run(BUFFERLENS, "memory", "-", stdin=bytecode)
        self.assertEqual((done.returncode, done.stdout), (0, memory(optimize(ATTENTION), "text").stdout))
        self.assertEqual(run(BUFFERLENS, "memory", "-", stdin=bytecode[:40]).returncode, 2)

    def test_a_broken_neighbour_is_named_and_the_rest_is_shown(self):
        done = memory("func.func @broken(%m: memref<4xf32>) {\n  memref.dealloc %m :\n}\n" + ATTENTION, "text")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr.decode(), r"<stdin>:\d: error: ")
        self.assertIn("@attention: 4 allocations", done.stdout.decode())

    def test_a_missing_file(self):
        done = run(BUFFERLENS, "memory", ROOT / "missing.mlir")
        self.assertEqual((done.returncode, done.stdout), (2, b""))


class MaxPeak(unittest.TestCase):
    def test_fails_only_above_the_limit(self):
        peak = 1280 << 10
        codes = {peak: 0, peak - 1: 1, "1.25MiB": 0, "1.2 MiB": 1, "1280k": 0, "1280kB": 1, "1GB": 0, "0B": 1}
        for limit, code in codes.items():
            self.assertEqual(memory(ATTENTION, "json", f"--max-peak={limit}").returncode, code, limit)

    def test_names_the_function_and_the_line(self):
        error = memory(ATTENTION, "text", "--max-peak=1MiB").stderr.decode()
        self.assertIn(f"<stdin>:{line_of(ATTENTION, '%context =')}: error: the peak of @attention is 1.2 MiB", error)

    def test_warns_of_a_peak_that_it_cannot_bound(self):
        done = memory(function("%a = memref.alloc(%n) : memref<?xf32>"), "text", "--max-peak=1MiB")
        self.assertEqual(done.returncode, 0)
        self.assertIn("warning: the peak of @f is dynamic", done.stderr.decode())

    def test_refuses_what_is_no_size(self):
        for limit in ("", "big", "-1", "1.2.3M", "4 bits", "1iB", "1km"):
            done = memory(ATTENTION, "text", f"--max-peak={limit}")
            self.assertEqual((done.returncode, done.stdout), (2, b""), limit)


class AfterFixes(unittest.TestCase):
    def test_is_what_the_fix_reaches(self):
        rules = "excess-memory,late-dealloc,reusable-buffer,alloc-in-loop,dead-write,copy-into-destination,unused-alloc"
        for text in (ENCODER.replace("@encoder", "@network"), *(networks.bufferized_program(n)[0] for n in range(3))):
            fixed = run(BUFFERLENS, "check", "--fix", f"--select={rules}", "-", stdin=text.encode()).stdout.decode()
            before, after = (next(f for f in figures(t) if f["function"] == "@network") for t in (text, fixed))
            self.assertLess(after["peak"]["bytes"], before["peak"]["bytes"])
            del after["peak"]["line"]
            self.assertEqual(before["afterFixes"], {key: after[key] for key in ("allocations", "copies", "peak")})
            self.assertIsNone(after["afterFixes"])

    def test_keeps_an_emptied_buffer_that_may_not_be_removed(self):
        (free,), (kept,) = figures(ENCODER), figures("// bufferlens-ignore-file: unused-alloc\n" + ENCODER)
        self.assertEqual(kept["afterFixes"]["allocations"], free["afterFixes"]["allocations"] + 1)

    def test_is_not_promised_where_the_fix_is_silenced(self):
        text, _ = networks.bufferized_program(0)
        for function_figures in figures("// bufferlens-ignore-file: excess-memory\n" + text):
            self.assertIsNone(function_figures["afterFixes"])


class RealRuns(unittest.TestCase):
    def test_the_peak_of_a_network_is_that_of_its_run(self):
        for seed in range(3):
            text, driver = networks.bufferized_program(seed)
            # An aligned allocation asks for more than its size, and a callee's own buffers are not counted.
            text = flatten(text.replace(" {alignment = 64 : i64}", ""), "--inline")
            (found,) = (function for function in figures(text) if function["function"] == "@network")
            (behaviour,) = execute([text], driver)
            real = behaviour.peak - 4 * 4 * 4 * 4  # The driver holds the image.
            self.assertEqual((found["accuracy"], found["peak"]["bytes"]), ("exact", real))
            self.assertEqual(sum(entry["bytes"] * entry["count"] for entry in found["atPeak"]), real)
