"""The memory view, code lenses, hovers and inlay hints, over LSP."""

import re
import unittest

from editor import URI, Editor, position
from tools import ROOT

ATTENTION = (ROOT / "docs" / "examples" / "attention.mlir").read_text()
MATMUL = (ROOT / "docs" / "examples" / "tiled-matmul.mlir").read_text()


def ask(text, method, params=None, **options):
    """Opens the text in a new server, and returns the answer to one request."""
    with Editor(**options) as editor:
        editor.open(text)
        return editor.request(method, {"textDocument": {"uri": URI}, **(params or {})})["result"]


def at(text, part):
    return position(text, text.index(part))


def hover(text, part):
    return ask(text, "textDocument/hover", {"position": at(text, part)})["contents"]["value"]


def hints(text, **settings):
    """The labels, by the first two words of their line."""
    everything = {"start": {"line": 0, "character": 0}, "end": {"line": 10000, "character": 0}}
    found = ask(text, "textDocument/inlayHint", {"range": everything}, settings={"inlayHints": settings})
    return {" ".join(text.split("\n")[hint["position"]["line"]].split()[:2]): hint["label"] for hint in found}


def chain(name, count):
    kind = "memref<256xf32>"
    lines = [f"func.func @{name}(%b0: {kind}, %out: {kind}) {{"]
    for i in range(1, count + 1):
        lines.append(f"%b{i} = memref.alloc() : {kind}")
        lines.append(f"linalg.exp ins(%b{i - 1} : {kind}) outs(%b{i} : {kind})")
    lines.append(f"linalg.log ins(%b{count} : {kind}) outs(%out : {kind})")
    lines += [f"memref.dealloc %b{i} : {kind}" for i in range(1, count + 1)]
    return "\n".join([*lines, "return", "}\n"])


class MemoryView(unittest.TestCase):
    def test_shows_the_function_at_the_cursor(self):
        text = ATTENTION + MATMUL
        view = ask(text, "bufferlens/memory", {"position": at(text, "%relu =")})
        self.assertEqual((view["version"], view["function"]), (1, "@dense"))
        self.assertEqual(view["summary"], "2 allocations · 3 copies · peak 40 KiB")
        self.assertIn(f'data-line="{at(text, "%mm =")["line"]}" data-character="4"', view["svg"])

    def test_follows_edits(self):
        with Editor() as editor:

            def view():
                params = {"textDocument": {"uri": URI}, "position": at(editor.text, "%kt =")}
                return editor.request("bufferlens/memory", params)["result"]

            editor.open(ATTENTION)
            self.assertIn("leaked</text></g>", view()["svg"])
            editor.replace(0, 0, "\n" * 100)
            self.assertIn(f'data-line="{at(editor.text, "%kt =")["line"]}"', view()["svg"])
            place = editor.text.index("%weights =")
            editor.replace(place, place, "memref.dealloc %kt : memref<64x512xf32>\n")
            self.assertNotIn("leaked</text></g>", view()["svg"])

    def test_is_laid_out_for_the_width_of_its_pane(self):
        view = ask(ATTENTION, "bufferlens/memory", {"position": at(ATTENTION, "%kt ="), "width": 300})
        self.assertIn('viewBox="0 0 300 ', view["svg"])
        self.assertLess(max(float(x) for x in re.findall(r' x="([\d.]+)"', view["svg"])), 300)

    def test_takes_the_only_function_if_asked(self):
        params = {"position": {"line": 0, "character": 0}, "orOnlyFunction": True}
        self.assertEqual(ask(ATTENTION, "bufferlens/memory", params)["function"], "@attention")
        self.assertIsNone(ask(ATTENTION + "func.func @g() { return }\n", "bufferlens/memory", params))

    def test_is_null_outside_a_body(self):
        for part in ("One attention", "private"):
            self.assertIsNone(ask(ATTENTION, "bufferlens/memory", {"position": at(ATTENTION, part)}))

    def test_falls_back_when_bufferization_takes_too_long(self):
        writes = [f"%t{i + 1} = tensor.insert %i into %t{i}[%i] : tensor<4xindex>" for i in range(3000)]
        text = "\n".join(["func.func @f(%t0: tensor<4xindex>, %i: index) {", *writes, "return", "}"])
        settings = {"bufferization": {"timeLimit": 1}}
        view = ask(text, "bufferlens/memory", {"position": at(text, "@f")}, settings=settings)
        self.assertIn("tensors are left out", view["svg"])
        self.assertEqual(view["summary"], "peak unknown")


class CodeLens(unittest.TestCase):
    def test_sums_up_and_opens_the_views(self):
        lenses = [lens["command"] for lens in ask(ATTENTION, "textDocument/codeLens", clientCommands=True)]
        self.assertEqual(lenses[0]["title"], "4 allocations · 1 copy · peak 1.2 MiB · 3 fixes")
        self.assertEqual([lens["command"] for lens in lenses], ["bufferlens.showMemory", "bufferlens.preview"])
        self.assertEqual(lenses[0]["arguments"], [URI, at(ATTENTION, "func.func @attention")])

    def test_gives_the_peak_that_one_fix_reaches(self):
        for count in (3, 600):  # A large function is planned in a second check.
            text = chain("f", count)
            title = ask(text, "textDocument/codeLens")[0]["command"]["title"]
            self.assertEqual(title, f"{count} allocations · 0 copies · peak {count} KiB, could be 1 KiB · 1 fix")
            view = ask(text, "bufferlens/memory", {"position": at(text, "@f")})
            self.assertIn("1 allocation · 0 copies · peak 1 KiB", view["svg"])

    def test_of_very_many_functions_only_the_largest_are_planned_unasked(self):
        def sums(found):
            return [d["range"]["start"]["line"] for d in found if d["code"] == "excess-memory"]

        text = "".join(chain(f"f{i}", 3 + (i >= 54)) for i in range(70))
        with Editor() as editor:
            editor.open(text)
            found = editor.diagnostics(lambda found: len(sums(found)) >= 16)
            self.assertEqual(sums(found), [at(text, f"@f{i}(")["line"] for i in range(54, 70)])
            lens = editor.request("codeLens/resolve", editor.ask("codeLens")[0])["result"]
            self.assertIn("peak 3 KiB, could be 1 KiB", lens["command"]["title"])
            cursor = {"start": at(text, "@f0"), "end": at(text, "@f0")}
            actions = editor.ask("codeAction", range=cursor, context={"only": ["quickfix"]})
            self.assertIn("excess-memory", [action["diagnostics"][0]["code"] for action in actions])

    def test_counts_one_edit_once(self):
        text = """func.func @f(%p: i1, %in: memref<4xf32>, %i: index) {
          %copy = bufferization.clone %in : memref<4xf32> to memref<4xf32>
          %x = memref.load %copy[%i] : memref<4xf32>
          vector.print %x : f32
          scf.if %p {
            memref.dealloc %copy : memref<4xf32>
          } else {
            memref.dealloc %copy : memref<4xf32>
          }
          return
        }"""
        self.assertRegex(ask(text, "textDocument/codeLens")[0]["command"]["title"], " · 1 fix$")

    def test_names_no_command_that_the_client_lacks(self):
        self.assertEqual([lens["command"]["command"] for lens in ask(ATTENTION, "textDocument/codeLens")], [""])

    def test_can_be_turned_off(self):
        self.assertEqual(ask(ATTENTION, "textDocument/codeLens", settings={"codeLens": False}), [])

    def test_of_many_functions_is_resolved_later(self):
        text = "".join(
            f"func.func @f{i}() {{\n  %a = memref.alloca() : memref<{i}xi8>\n  return\n}}\n" for i in range(40)
        )
        lenses = ask(text, "textDocument/codeLens")
        self.assertEqual((len(lenses), "command" in lenses[33]), (40, False))
        self.assertIn("peak 33 B", ask(text, "codeLens/resolve", lenses[33])["command"]["title"])


class Hover(unittest.TestCase):
    def test_a_view(self):
        made, used, freed = (
            at(ATTENTION, part)["line"] + 1 for part in ("%scores =", "linalg.matmul ins(%scores", "dealloc %scores")
        )
        self.assertIn(
            f"Views `%scores` (1 MiB, line {made}): on the heap, owned by this function;"
            f" last used on line {used}, freed on line {freed}",
            hover(ATTENTION, "%rows :"),
        )

    def test_an_argument(self):
        self.assertIn("Size: 128 KiB\n\nBuffer: an argument, owned by the caller", hover(ATTENTION, "%q:"))

    def test_a_choice(self):
        text = """func.func @f(%p: i1, %in: memref<4xf32>) {
          %a = memref.alloca() : memref<4xf32>
          %r = arith.select %p, %a, %in : memref<4xf32>
          return
        }"""
        self.assertEqual(re.findall(r"May view `(%\w+)`", hover(text, "%r")), ["%a", "%in"])

    def test_a_tensor_has_only_a_size_and_a_scalar_none(self):
        self.assertTrue(hover(MATMUL, "%mm =").endswith("Size: 8 KiB\n\n"))
        self.assertNotIn("Size", hover(MATMUL, "%zero ="))


class InlayHints(unittest.TestCase):
    def test_sizes_and_deallocs_are_optional(self):
        self.assertEqual(hints(ATTENTION), {})
        self.assertEqual(hints(ATTENTION, sizes=True)["%scores ="], "1 MiB")
        self.assertEqual(
            hints(ATTENTION, deallocs=True),
            {"memref.dealloc %scores": "frees %scores (1 MiB)", "memref.dealloc %context": "frees %context (128 KiB)"},
        )

    def test_tensor_writes(self):
        found = hints(MATMUL)
        self.assertEqual([found["%init ="], found["%mm ="]], ["in place", "copies 8 KiB"])
        self.assertEqual(hints(MATMUL, bufferization=False), {})

    def test_an_allocation_is_not_called_a_copy(self):
        text = """func.func @f(%t: tensor<8xf32>, %v: f32) -> (tensor<8xf32>, tensor<8xf32>) {
          %all = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<8xf32>
          return %all, %t : tensor<8xf32>, tensor<8xf32>
        }"""
        self.assertEqual(hints(text), {"%all =": "allocates 32 B"})

    def test_a_conversion_that_changes_the_layout_copies(self):
        text = """!any = memref<8xf32, strided<[?], offset: ?>>
        func.func @f(%t: tensor<8xf32>, %u: tensor<8xf32>) -> (memref<8xf32>, !any) {
          %packed = bufferization.to_buffer %t : tensor<8xf32> to memref<8xf32>
          %any = bufferization.to_buffer %u : tensor<8xf32> to !any
          return %packed, %any : memref<8xf32>, !any
        }"""
        self.assertEqual(hints(text), {"%packed =": "copies 32 B", "%any =": "in place"})

    def test_says_when_eliminating_empty_tensors_saves_a_copy(self):
        text = """func.func @f(%t: tensor<8xf32>, %u: tensor<4xf32>, %v: f32) -> tensor<8xf32> {
          %e = tensor.empty() : tensor<4xf32>
          %tile = linalg.fill ins(%v : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
          %low = tensor.insert_slice %tile into %t[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
          %high = tensor.insert_slice %u into %low[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
          return %high : tensor<8xf32>
        }"""
        found = hints(text)
        self.assertEqual(found["%low ="], "in place; --eliminate-empty-tensors saves a copy")
        self.assertEqual(found["%high ="], "in place")
