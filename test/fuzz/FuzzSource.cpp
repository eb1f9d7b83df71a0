// A libFuzzer target for the scanner and the recovery; see
// docs/contributing.md.
#include "Dialects/ForeignDialects.h"
#include "Parse/ParsedUnit.h"
#include "Syntax/Document.h"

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

static void checkItems(const Document &document) {
  size_t offset = 0;
  for (const Item &item : document.getOutline().items) {
    require(item.offset == offset || (offset == 0 && item.offset == 3),
            "each item begins where the last one ended");
    for (Span part : {item.code, item.opName, item.name, item.body})
      require(part.begin <= part.end && part.end <= item.size,
              "an item holds its parts");
    offset = item.getSpan().end;
  }
  require(offset == document.getText().size(), "the items reach the end");
}

/// Replaces one stretch of the text by another.
static void checkRescan(const Document &original) {
  StringRef text = original.getText();
  std::minstd_rand random(llvm::xxh3_64bits(text));
  auto pick = [&] {
    size_t begin = random() % (text.size() + 1);
    return Span{begin, std::min(text.size(), begin + random() % 16)};
  };
  Document edited(original);
  Span replaced = pick();
  edited.replace(replaced, pick().of(text));
  auto describe = [](const Item &item) {
    return std::tie(item.kind, item.offset, item.size, item.depth, item.code,
                    item.name, item.body, item.aliases, item.symbols,
                    item.directives, item.hash, item.headHash);
  };
  require(std::ranges::equal(edited.getOutline().items,
                             scanItems(edited.getText()), {}, describe,
                             describe),
          "a rescan gives the items of a fresh scan");
}

static void checkUnit(const ParsedUnit &unit) {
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

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Document document(std::string(data, data + size));
  checkItems(document);
  checkRescan(document);

  DialectRegistry registry;
  registry
      .insert<arith::ArithDialect, bufferization::BufferizationDialect,
              cf::ControlFlowDialect, func::FuncDialect, memref::MemRefDialect,
              scf::SCFDialect, tensor::TensorDialect>();
  std::unique_ptr<MLIRContext> context = createContext(registry);
  const Outline &outline = document.getOutline();
  for (auto [index, unit] : llvm::enumerate(outline.units))
    if (llvm::none_of(outline.getItems(unit), std::mem_fn(&Item::isTooDeep)))
      checkUnit(ParsedUnit(*context, UnitPlan(outline, index).assemble(),
                           [](Operation *) { return false; }));
  return 0;
}
