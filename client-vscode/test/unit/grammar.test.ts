// Runs the grammar in the tokenizer that VS Code uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const path = "syntaxes/mlir.tmLanguage.json";
const engine = loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const loading = new Registry({
  onigLib: engine.then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(path, "utf8"), path)),
}).loadGrammar("source.mlir");

/** The tokens whose innermost scope starts with `scope`. */
async function tokens(text: string, scope: string): Promise<string[]> {
  const grammar = await loading;
  assert.ok(grammar);
  let state = INITIAL;
  return text.split("\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens
      .filter(({ scopes }) => scopes.at(-1)?.startsWith(scope))
      .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex));
  });
}

const cases: [text: string, scope: string, expected: string[]][] = [
  ["%r:2 = my.op %a-b, %r#1, %0", "variable.other.value", ["%r", "%a-b", "%r#1", "%0"]],
  ['%0 = "my.op"(%a) {k = "a.b"}', "entity.name.function", ['"my.op"']],
  ['func.func private @f() { call @"a b"() }', "entity.name.function", ["func.func", "call"]],
  ['func.func private @f() { call @"a b"() }', "variable.other.constant", ["@f", '@"a b"']],
  ["cf.br ^bb1(%a : index)", "entity.name.label", ["^bb1"]],
  ["memref<4x?xvector<[8]xf32>>", "entity.name.type", ["memref", "vector", "f32"]],
  ["memref<4x?xvector<[8]xf32>>", "constant.numeric", ["4", "?", "8"]],
  ["tensor<0x4xi1>, tensor<*xbf16>", "constant.numeric", ["0", "4", "*"]],
  ["tensor<2xcomplex<f8E4M3FN>>, !llvm.ptr", "entity.name.type", ["tensor", "complex", "f8E4M3FN", "!llvm.ptr"]],
  ["maxf32 index.add i32x", "entity.name.type", []],
  ["dense<[1.5e-3, 0xFF, 7]> d0", "constant.numeric", ["1.5e-3", "0xFF", "7"]],
  ["#map = #gpu.space {llvm.align = 8}", "entity.other.attribute-name", ["#map", "#gpu.space", "llvm.align"]],
  ["affine_set<(d0) : (d0 >= 0)> -> i1", "keyword.operator", [">=", "->"]],
  ["scf.for %i = %a to %b step %c total", "keyword.other", ["to", "step"]],
  ['"a\\"b // %x" %y', "variable", ["%y"]],
  ['"never closed\n%y', "variable", ["%y"]],
  ["%x // %y\n%z", "variable", ["%x", "%z"]],
  ["// CHECK-NEXT: RUN: x\n// bufferlens-ignore: leak", "keyword", ["CHECK-NEXT:", "bufferlens-ignore:"]],
];

for (const [text, scope, expected] of cases) {
  test(`${scope} in ${JSON.stringify(text)}`, async () => assert.deepEqual(await tokens(text, scope), expected));
}
