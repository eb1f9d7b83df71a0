// A libFuzzer target for the syntax tree and the recovery; see
// docs/contributing.md.
#include "Dialects/ForeignDialects.h"
#include "Parse/ParsedUnit.h"
#include "SyntaxInvariants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/xxhash.h"

#include <random>

using namespace bufferlens;

static void require(bool holds, StringRef what) {
  if (holds)
    return;
  llvm::errs() << "It does not hold that " << what << ".\n";
  std::abort();
}

static void require(StringRef broken) { require(broken.empty(), broken); }

/// Replaces some stretches of the text by others.
static void checkEdits(const Document &original) {
  StringRef text = original.getText();
  std::minstd_rand random(llvm::xxh3_64bits(text));
  auto pick = [&](size_t size) {
    size_t begin = random() % (size + 1);
    return Span{begin, std::min<size_t>(size, begin + random() % 16)};
  };
  Document edited(original);
  for (int count = 0; count < 2; ++count) {
    Span replaced = pick(edited.getText().size());
    edited.replace(replaced, pick(text.size()).of(text));
    require(checkDocument(edited));
  }
}

/// On `scf.if %p { %p = ... }` MLIR's own parser uses freed memory. In the
/// product that costs one worker, and here it would end the run.
static bool definesOwnOperand(const SyntaxTree &tree) {
  DenseMap<const Statement *, const Statement *> parents;
  bool found = false;
  auto define = [&](Span name, const Statement *around) {
    for (; around; around = parents.lookup(around))
      for (const RegionSyntax &region : around->regions)
        for (Span operand : region.arguments)
          found |= operand.of(tree.text) == name.of(tree.text);
  };
  walkStatements(tree.statements,
                 [&](const Statement &op, const Statement *parent) {
                   parents[&op] = parent;
                   for (const OpHead::ResultGroup &group : op.head.results)
                     define(group.name, parent);
                   for (const RegionSyntax &region : op.regions)
                     for (const BlockLabel &label : region.labels)
                       for (Span argument : label.arguments)
                         define(argument, &op);
                 });
  return found;
}

static void checkUnit(MLIRContext &context, const UnitSource &source) {
  SyntaxTree tree(source.text, scanItemsAround(source.text, source.span));
  require(checkNesting(tree.statements, tree.span));
  if (definesOwnOperand(tree))
    return;
  ParsedUnit unit(context, source, [](Operation *) { return false; });
  for (Finding error : unit.getErrors()) {
    error.forEachSpan([&](Span span) {
      require(span.begin <= span.end && span.end <= unit.getText().size(),
              "an error is in the text");
    });
    require(!error.fix || succeeded(sortEdits(error.fix->edits)),
            "a fix's edits do not overlap");
  }
  if (unit.getRoot())
    for (const Occurrence &name : unit.getMap().getOccurrences())
      require(name.end <= unit.getText().size(), "a name is in the text");
}

/// MLIR's own libraries are not instrumented.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "detect_leaks=0:allow_user_poisoning=0:detect_container_overflow=0";
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Document document(std::string(data, data + size));
  require(checkDocument(document));
  checkEdits(document);

  DialectRegistry registry;
  registry
      .insert<arith::ArithDialect, bufferization::BufferizationDialect,
              cf::ControlFlowDialect, func::FuncDialect, memref::MemRefDialect,
              scf::SCFDialect, tensor::TensorDialect>();
  std::unique_ptr<MLIRContext> context = createContext(registry);
  const Outline &outline = document.getOutline();
  for (auto [index, unit] : llvm::enumerate(outline.units))
    if (llvm::none_of(outline.getItems(unit), std::mem_fn(&Item::isTooDeep)))
      checkUnit(*context, UnitPlan(outline, index).assemble());
  return 0;
}
