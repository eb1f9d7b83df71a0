// The part of the tracer that applies a callee's summary at a call.
#include "Buffers/Tracer.h"

using namespace bufferlens;

void Tracer::applyArgument(CallOpInterface call, Value argument,
                           const Summary::Argument &summary) {
  auto apply = [&](unsigned mask, const Summary::Guard &guard) {
    Targets targets = getTargets(argument);
    Cond holds = evaluateGuard(guard, call.getArgOperands());
    for (Target &target : targets)
      target.when = target.when & holds;
    applyUses(call, targets, argument, summary.uses & mask);
  };
  constexpr unsigned kReading = Summary::Reads | Summary::MayRead;
  constexpr unsigned kWriting = Summary::Writes | Summary::MayWrite;
  apply(kReading, summary.readGuard);
  apply(kWriting, summary.writeGuard);
  apply(~(kReading | kWriting | Summary::Frees), {});
}

void Tracer::defineResult(CallOpInterface call, Value result,
                          const Summary::Result &summary,
                          Assumption assumption) {
  using Result = Summary::Result;
  OperandRange arguments = call.getArgOperands();
  if (summary.kind == Result::New) {
    Buffer &buffer = allocate(Storage::Heap, result);
    if (summary.extent != Extent::Whole || !summary.keepsBase) {
      assert(buffer.elements == &trace.elements.back());
      trace.elements.back() = Elements::someOf(result.getType());
      trace.elements.back().keepsBase = summary.keepsBase;
    }
    if (!summary.allocator.empty())
      buffer.allocator = StringAttr::get(call.getContext(), summary.allocator);
  } else if (summary.kind == Result::Global) {
    define(result, newBuffer(Storage::Global, result));
  } else if (summary.kind != Result::Unknown &&
             isBuffer(arguments[summary.argument])) {
    Fact fact{getTargets(arguments[summary.argument])};
    for (Target &target : fact.targets) {
      if (summary.kind == Result::Argument)
        continue;
      Elements shown = Elements::someOf(result.getType());
      shown.extent = summary.extent == Extent::Whole ? target.shown->extent
                                                     : summary.extent;
      shown.keepsBase = summary.keepsBase && target.shown->keepsBase;
      target.shown = keep(std::move(shown));
    }
    define(result, std::move(fact));
  } else {
    define(result, makeUnknown(result, Trust::Flag));
  }
  if (!summary.isProved)
    assume(getTargets(result), assumption);
}

void Tracer::runCall(CallOpInterface call) {
  const Summary &summary = getSummary(call);
  if (summary.neverReturns) {
    path = {};
    return;
  }
  OperandRange arguments = call.getArgOperands();
  // The callee of an asynchronous call goes on after it.
  bool isKnown = !summary.isUnknown &&
                 summary.arguments.size() == arguments.size() &&
                 summary.results.size() == call->getNumResults() &&
                 call->getName().getDialectNamespace() != "async";
  Assumption assumption{summary.isDeclaration ? Assumption::Declaration
                                              : Assumption::Callee,
                        call};
  touchElsewhere(call, isKnown ? summary.elsewhere
                               : Summary::MayRead | Summary::MayWrite);
  if (isKnown && (summary.elsewhere & Summary::Unproved))
    trace.doubts.push_back({time, assumption});

  if (!isKnown || summary.allocates)
    trace.allocatingCalls.push_back(call);

  // A tensor or a pointer that it returns may lead to an argument.
  bool mayWrap = llvm::any_of(call->getResults(), [](Value result) {
    return !isBuffer(result) && !isPlainData(result.getType());
  });
  SmallVector<Value> freed;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    if (!isBuffer(argument))
      continue;
    Summary::Argument used = isKnown ? summary.arguments[index]
                                     : Summary::Argument{Summary::Anything};
    used.uses |= mayWrap ? Summary::Keeps : 0;
    applyArgument(call, argument, used);
    if (used.uses & Summary::Unproved)
      assume(getTargets(argument), assumption);
    if (used.uses & Summary::Frees)
      freed.push_back(argument);
  }
  // A callee's frees come after its uses, of whichever argument.
  for (Value argument : freed)
    record(Action::Free, call, argument);
  if (summary.aborts)
    recordAbort(call, Cond::always());
  else if (isKnown)
    recordAbort(call, !evaluateGuard(summary.returnGuard, arguments));

  for (auto [index, result] : llvm::enumerate(call->getResults()))
    if (isBuffer(result))
      defineResult(call, result,
                   isKnown ? summary.results[index] : Summary::Result(),
                   assumption);
}
