"""Valid text that a reader of TableGen files could take for an error or a fault."""

from test_tablegen import InProject, in_function

PRELUDE = """\
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Acme : Dialect { let name = "acme"; }
class Def<string mnemonic, dag operands, dag outputs, string format, list<Trait> traits = []>
    : Op<Acme, mnemonic, traits> {
  let arguments = operands;
  let results = outputs;
  let assemblyFormat = format;
}
def Use : Def<"use", (ins AnyType:$a), (outs), "$a attr-dict `:` type($a)">;
"""


class ValidText(InProject):
    def assert_quiet(self, definitions, text, broken, rule="syntax"):
        """`broken` shows that the definitions are read, and that a like fault is still found."""
        self.write("Acme.td", PRELUDE + definitions)
        self.assertEqual([r for r in self.rules(in_function(text)) if r != "unknown-dialect"], [])
        self.assertIn(rule, self.rules(in_function(broken)))

    def test_the_next_op_needs_no_dialect(self):
        use = "acme.use %i : index"
        self.assert_quiet("", f'{use}\n"other"(%i) : (index) -> ()', f"{use} other")
        self.assert_quiet("", f"other.scope {{\n{use}\nuse %i : index\n}}", f"{use} other")

    def test_a_directive_may_name_the_arguments_of_a_region(self):
        loop = """def Loop : Def<"loop", (ins Index:$n), (outs), "custom<Loop>($n, $body) attr-dict", [NoTerminator]> {
          let regions = (region AnyRegion:$body);
        }"""
        self.assert_quiet(loop, "acme.loop %k to %i {\n}", "acme.use %k : index")

    def test_a_directive_may_read_a_type(self):
        cast = """def Cast : Def<"cast", (ins AnyType:$a), (outs AnyType:$r),
          "$a attr-dict `:` type($r) custom<From>(type($a))", [SameOperandsAndResultType]>;"""
        self.assert_quiet(cast, "%r = acme.cast %a : memref<?xf32> from memref<8xf32>", "acme.use %a : memref<?xf32>")

    def test_properties_are_no_parameters_of_a_type(self):
        tag = """def Tag : Def<"tag", (ins I64Prop:$n), (outs AnyType:$r), "`:` type($r) prop-dict attr-dict">;"""
        self.assert_quiet(tag, "%r = acme.tag : !acme.token <{n = 1}>", "%r = acme.tag : <{n = 1}> index")

    def test_a_short_form_may_go_on_after_its_brackets(self):
        make = """def Ref : TypeDef<Acme, "Ref"> {
          let mnemonic = "ref";
          let parameters = (ins "int":$n, "int":$k);
          let assemblyFormat = "`<` $n `>` `[` $k `]`";
        }
        def Make : Def<"make", (ins), (outs Ref:$r), "attr-dict `:` type($r)">;"""
        self.assert_quiet(make, "%r = acme.make : <4>[2]", "%r = acme.make <4>[2]")

    def test_a_name_in_braces_need_not_be_an_op(self):
        self.assert_quiet("", "acme.use %i {\nacme.used\n} : index", "acme.used %i : index")

    def test_an_op_that_is_not_read_is_no_typo(self):
        hidden = '#ifdef EXTRA\ndef Fuse : Def<"fuse", (ins), (outs), "attr-dict">;\n#endif\n'
        self.assert_quiet(hidden, "acme.fuse", "acme.muse")

    def test_an_integer_may_be_an_address(self):
        ops = """def Address : Def<"address", (ins AnyMemRef:$a), (outs I64:$r), "$a attr-dict `:` type($a)", [Pure]>;
        def Empty : Def<"is_empty", (ins AnyMemRef:$a), (outs I1:$r), "$a attr-dict `:` type($a)", [Pure]>;"""
        text = "%b = memref.alloc() : memref<8xf32>\n%p = acme.address %b : memref<8xf32>\n"
        text += "memref.copy %b, %a : memref<8xf32> to memref<8xf32>"
        self.assert_quiet(ops, text, text.replace("address", "is_empty"), "uninitialized-read")

    def test_a_resource_of_the_project_is_not_the_heap(self):
        ops = """def Lock : Resource<"::acme::Lock">;
        class Frees<string name, Resource what>
            : Def<name, (ins Arg<AnyMemRef, "", [MemFree<what>]>:$a), (outs), "$a attr-dict `:` type($a)">;
        def Unlock : Frees<"unlock", Lock>;
        def Drop : Frees<"drop", DefaultResource>;"""
        text = "acme.unlock %a : memref<8xf32>\nmemref.copy %a, %ab : memref<8xf32> to memref<8xf32>"
        self.assert_quiet(ops, text, text.replace("unlock", "drop"), "use-after-free")
