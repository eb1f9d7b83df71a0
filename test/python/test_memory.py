"""`bufferlens memory` as JSON and SVG."""

import json
import unittest
from xml.etree import ElementTree

from tools import BUFFERLENS, ROOT, run

ATTENTION = (ROOT / "docs" / "examples" / "attention.mlir").read_text()
SVG = "{http://www.w3.org/2000/svg}"
IDLE = "#dd9a2b"


def memory(text, form):
    return run(BUFFERLENS, "memory", f"--format={form}", "-", stdin=text.encode())


def draw(text):
    return ElementTree.fromstring(memory(text, "svg").stdout)


def rows(picture):
    """The groups that draw a bar, by their buffer's name."""
    return {g.find(SVG + "text").text: g for g in picture.iter(SVG + "g") if g.find(SVG + "rect") is not None}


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
        buffers = {buffer["name"]: buffer for buffer in attention["buffers"]}
        self.assertEqual(
            [buffers[name]["fate"] for name in ("%kt", "%scores", "%result")], ["leaked", "freed", "returned"]
        )
        kinds = [event["kind"] for event in buffers["%context"]["events"]]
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
        self.assertEqual(found["peak"]["bytes"], sum(sizes))

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        saved = "\ufeff" + ATTENTION.replace("\n", "\r\n").rstrip()
        self.assertEqual(memory(saved, "svg").stdout, memory(ATTENTION, "svg").stdout)

    def test_a_bar_leads_to_its_allocation(self):
        bar = rows(draw(ATTENTION))["%scores"]
        self.assertEqual(
            (bar.get("data-line"), bar.get("data-character")), (str(line_of(ATTENTION, "%scores =") - 1), "2")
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

    def test_many_buffers_keep_the_width_and_the_largest_rows(self):
        def picture(count):
            return draw(function(*(f"%b{i} = memref.alloca() : memref<{i + 1}xf32>" for i in range(count))))

        few, many, too_many = picture(2), picture(200), picture(600)
        self.assertEqual(few.get("width"), many.get("width"))
        self.assertEqual(len(rows(many)), 200)
        self.assertEqual(list(rows(too_many)), [f"%b{i}" for i in range(100, 600)])
        self.assertIn("and 100 smaller buffers", "".join(too_many.itertext()))

    def test_a_broken_neighbour_is_named_and_the_rest_is_shown(self):
        done = memory("func.func @broken(%m: memref<4xf32>) {\n  memref.dealloc %m :\n}\n" + ATTENTION, "text")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr.decode(), r"<stdin>:\d: error: ")
        self.assertIn("@attention: 4 allocations", done.stdout.decode())

    def test_a_missing_file(self):
        done = run(BUFFERLENS, "memory", ROOT / "missing.mlir")
        self.assertEqual((done.returncode, done.stdout), (2, b""))
