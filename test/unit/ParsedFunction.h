// Parses a text for a test, and finds its values by the locations written on
// them.
#pragma once

#include "Buffers/BufferModel.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"

namespace bufferlens {

class ParsedFunction {
public:
  explicit ParsedFunction(StringRef text)
      : module(parseSourceString<ModuleOp>(text, &getContext())) {
    if (!module)
      llvm::report_fatal_error("the test's text does not parse");
    model.emplace(Subject{*module, {&module->getBody()->back()}});
  }

  const Trace &getTrace() const { return model->getFunctions().front()->trace; }

  /// The op that ends in `loc("name")`.
  Operation *find(StringRef name) {
    Operation *found = nullptr;
    module->walk([&](Operation *op) {
      if (auto named = dyn_cast<NameLoc>(op->getLoc());
          named && named.getName() == name)
        found = op;
    });
    return found;
  }

  /// The last event of that op.
  const Event &findEvent(StringRef name) {
    return getTrace().events[getTrace().getEvents(find(name)).back()];
  }

private:
  static MLIRContext &getContext() {
    static MLIRContext context = [] {
      DialectRegistry registry;
      registerAllDialects(registry);
      return MLIRContext(registry, MLIRContext::Threading::DISABLED);
    }();
    return context;
  }

  OwningOpRef<ModuleOp> module;
  std::optional<BufferModel> model;
};

} // namespace bufferlens
