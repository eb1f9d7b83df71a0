#include "Memory/UnitMemory.h"

#include "Memory/Bufferized.h"
#include "Memory/Chart.h"
#include "Parse/OpaqueForm.h"
#include "Support/Bytes.h"

#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;

static bool passAddsFrees(const CheckOptions &options,
                          const MemoryOptions &wanted) {
  return options.deallocation == Deallocation::Auto
             ? !wanted.isNeverDeallocated
             : options.deallocation == Deallocation::Pipeline;
}

static FunctionMemory chartFunction(FunctionModel &model, const SourceMap &map,
                                    const CheckOptions &options,
                                    const MemoryOptions &wanted) {
  Operation *op = model.trace.body->getParentOp();
  if (model.trace.limit == Limit::Nesting) {
    FunctionMemory memory{.moments = {{map.locate(op).span.begin}}};
    memory.addNote(Accuracy::Unknown, "it is nested too deeply to follow");
    return memory;
  }
  auto chartAsWritten = [&] {
    return chartMemory(model, ChartLabels::asWritten(map),
                       options.deallocation);
  };
  if (!holdsTensors(op))
    return chartAsWritten();

  std::string note = "tensors are left out";
  if (auto function = dyn_cast<func::FuncOp>(op); !function) {
    note += ": only a 'func.func' is bufferized";
  } else if (wanted.bufferize) {
    llvm::Expected<FunctionMemory> bufferized =
        chartBufferized(function, map, options, passAddsFrees(options, wanted));
    if (bufferized) {
      bufferized->hasTensors = true;
      return std::move(*bufferized);
    }
    note += ": " + toString(bufferized.takeError());
  }
  FunctionMemory memory = chartAsWritten();
  memory.hasTensors = true;
  memory.addNote(Accuracy::Unknown, note);
  return memory;
}

std::vector<FunctionMemory>
bufferlens::getUnitMemory(const ParsedUnit &unit, const CheckOptions &options,
                          const MemoryOptions &wanted) {
  std::vector<FunctionMemory> functions;
  if (!unit.getRoot())
    return functions;
  BufferModel model(unit.getSubject(options));
  for (FunctionModel *function : model.getFunctions()) {
    Operation *op = function->trace.body->getParentOp();
    auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (!name)
      continue;
    FunctionMemory &memory = functions.emplace_back(
        chartFunction(*function, unit.getMap(), options, wanted));
    memory.function = llvm::formatv("{0}", FlatSymbolRefAttr::get(name));
    Span span = unit.getMap().locate(op).span;
    memory.offset = span.begin;
    memory.endOffset = span.end;
  }
  return functions;
}

std::optional<ValueMemory>
bufferlens::getValueMemory(const ParsedUnit &unit, const CheckOptions &options,
                           Value value) {
  Operation *op = value.getDefiningOp();
  // The types of an op that did not parse are guesses.
  if (!isa<BaseMemRefType, TensorType>(value.getType()) ||
      (op && op->getName().getStringRef() == kOpaqueOpName))
    return std::nullopt;
  ValueMemory found{unit.getMap().getName(value), formatSize(value.getType())};
  if (isa<TensorType>(value.getType()))
    return found;
  BufferModel model(unit.getSubject(options));
  FunctionModel *function =
      model.lookup(op ? op : value.getParentRegion()->getParentOp());
  // Of a function that was only partly followed, "never used" could be false.
  if (function && function->trace.isComplete())
    found.memory = chartMemory(*function, ChartLabels::asWritten(unit.getMap()),
                               options.deallocation, value);
  return found;
}
