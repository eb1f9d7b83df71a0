#include "Buffers/Summary.h"

#include "Syntax/UnitSource.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace bufferlens;
using Result = Summary::Result;

/// A longer guard is dropped, which makes the access unconditional.
static constexpr unsigned kMaxClauses = 8;

Summary Summary::ofDeclaration(unsigned numArguments, unsigned numResults) {
  Summary summary{.isDeclaration = true, .elsewhere = MayRead | MayWrite};
  summary.arguments.assign(numArguments, {Reads | MayWrite | Unproved});
  summary.results.assign(numResults, {.kind = Result::New, .isProved = false});
  return summary;
}

static unsigned getAccesses(const Trace &trace, const Buffer &buffer) {
  unsigned uses = 0;
  for (EventId id : buffer.timeline.reads)
    if (const Event &read = trace.events[id]; read.action == Action::Read)
      uses |= read.isDefinite ? Summary::Reads : Summary::MayRead;
  for (EventId id : buffer.timeline.writes)
    uses |= trace.events[id].isDefinite ? Summary::Writes : Summary::MayWrite;
  return uses;
}

/// What the scalar arguments must be for `when` to hold.
static Summary::Guard findGuard(const Trace &trace, Cond when) {
  when = when.forgetTermsAfter(trace.argumentOfTerm.size());
  Summary::Guard guard;
  if (when.isAlways())
    return guard;
  for (const Witness &path : trace.conditions.listPaths(when, kMaxClauses)) {
    guard.emplace_back();
    for (const auto &[test, passes] : path)
      guard.back().push_back({trace.argumentOfTerm[test.term.id - 1], test.low,
                              test.high, passes});
  }
  return guard;
}

static Summary::Guard findGuard(const Trace &trace, ArrayRef<EventId> events) {
  Cond when;
  for (EventId id : events)
    if (const Event &event = trace.events[id]; event.action != Action::Return)
      when |= event.when.forgetTermsAfter(trace.argumentOfTerm.size());
  return findGuard(trace, when);
}

/// Such as an alignment that an argument promises, or weak linkage.
static bool hasUnknownAttributes(Operation *op) {
  auto isUnknown = [](NamedAttribute attribute) {
    return attribute.getName() != "llvm.emit_c_interface" &&
           !attribute.getName().strref().starts_with("bufferization.");
  };
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function || llvm::any_of(op->getDiscardableAttrs(), isUnknown))
    return true;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isa<BaseMemRefType>(type) &&
        llvm::any_of(function.getArgAttrs(index), isUnknown))
      return true;
  return false;
}

static Summary::Argument summarizeArgument(const Trace &trace,
                                           const Buffer &buffer) {
  bool frees = !buffer.freed.isNever();
  if (buffer.isOpaque || (frees && !trace.returns.implies(buffer.freed)))
    return {Summary::Anything};
  return {getAccesses(trace, buffer) | (frees ? Summary::Frees : 0) |
              (buffer.escaped.isNever() ? 0 : Summary::Keeps) |
              (buffer.isPinned ? Summary::Pins : 0) |
              (buffer.isLayoutSeen ? Summary::SeesLayout : 0) |
              (buffer.needsAlignment ? Summary::NeedsAlignment : 0) |
              (buffer.assumption ? Summary::Unproved : 0),
          findGuard(trace, buffer.timeline.reads),
          findGuard(trace, buffer.timeline.writes)};
}

static unsigned getArgumentNumber(const Buffer &buffer) {
  return cast<BlockArgument>(buffer.origin).getArgNumber();
}

static Result summarizeTarget(const Trace &trace, const Target &target) {
  const Buffer &buffer = trace.buffers[target.buffer];
  if (buffer.isOpaque || buffer.freed.meets(target.when))
    return {};
  if (buffer.storage == Storage::Argument)
    return {.kind = target.shown->keepsIndices ? Result::Argument
                                               : Result::ViewOfArgument,
            .argument = getArgumentNumber(buffer),
            .extent = target.shown->extent,
            .keepsBase = target.shown->keepsBase};
  bool isProved = !buffer.assumption && !buffer.isPinned;
  if (buffer.storage == Storage::Global)
    return {.kind = Result::Global, .isProved = isProved};
  if (buffer.storage == Storage::Heap && buffer.escaped.isNever())
    return {.kind = Result::New,
            .extent = std::min(target.shown->extent, Extent::Unsure),
            .keepsBase = target.shown->keepsBase,
            .isProved = isProved,
            .allocator = buffer.allocator ? buffer.allocator.str() : ""};
  return {};
}

/// What holds of a result that is one or the other.
static Result join(Result a, Result b) {
  a.isProved = b.isProved = a.isProved && b.isProved;
  if (a.kind == Result::New) {
    a.extent = b.extent = std::max(a.extent, b.extent);
    a.keepsBase = b.keepsBase = a.keepsBase && b.keepsBase;
  }
  if (a.allocator != b.allocator)
    a.allocator = b.allocator = "";
  return a == b ? a : Result();
}

Summary Summary::of(const Trace &trace) {
  if (!trace.isComplete() || trace.controlAssumption)
    return unknown();
  if (trace.returns.isNever())
    return {.neverReturns = true};
  Summary summary{.returnGuard = findGuard(trace, trace.returns - trace.aborts),
                  .allocates = !trace.allocatingCalls.empty(),
                  .elsewhere = trace.doubts.empty() ? 0U : Unproved};
  summary.arguments.resize(trace.body->getNumArguments());
  for (const Buffer &buffer : trace.buffers) {
    summary.allocates |=
        buffer.storage == Storage::Heap && !buffer.freed.isNever();
    if (buffer.storage == Storage::Argument)
      summary.arguments[getArgumentNumber(buffer)] =
          summarizeArgument(trace, buffer);
    else if (buffer.isShared())
      summary.elsewhere |=
          getAccesses(trace, buffer) | (buffer.freed.isNever() ? 0 : MayWrite);
  }

  // A new buffer that is returned twice is not two new buffers.
  DenseMap<BufferId, Cond> returned;
  DenseSet<BufferId> returnedTwice;
  for (const Targets &targets : trace.results)
    for (const Target &target : targets) {
      if (returned[target.buffer].meets(target.when))
        returnedTwice.insert(target.buffer);
      returned[target.buffer] |= target.when;
    }
  for (const Targets &targets : trace.results) {
    std::optional<Result> common;
    for (const Target &target : targets) {
      Result result = summarizeTarget(trace, target);
      if (result.kind == Result::New && returnedTwice.contains(target.buffer))
        result = {};
      common = common ? join(*common, result) : result;
    }
    summary.results.push_back(common.value_or(Result()));
    if (summary.results.back().kind != Result::Unknown)
      continue;
    for (const Target &target : targets)
      if (const Buffer &buffer = trace.buffers[target.buffer];
          buffer.storage == Storage::Argument)
        summary.arguments[getArgumentNumber(buffer)] = {Anything};
  }
  if (hasUnknownAttributes(trace.body->getParentOp())) {
    summary.elsewhere |= Unproved;
    for (Argument &argument : summary.arguments)
      argument.uses |= Unproved;
    for (Result &result : summary.results)
      result.isProved = false;
  }
  return trace.isComplete() ? summary : unknown();
}

std::string Summary::encode() const {
  if ((isUnknown && !aborts) || neverReturns)
    return kUnknownSummary.str();
  return nlohmann::json(*this).dump();
}

/// Whether all that it says is of arguments that it has.
static bool isWellFormed(const Summary &summary) {
  size_t count = summary.arguments.size();
  SmallVector<const Summary::Guard *> guards{&summary.returnGuard};
  for (const Summary::Argument &argument : summary.arguments)
    guards.append({&argument.readGuard, &argument.writeGuard});
  for (const Summary::Guard *guard : guards)
    for (const auto &clause : *guard)
      if (llvm::any_of(clause, [&](auto &p) { return p.argument >= count; }))
        return false;
  return llvm::all_of(summary.results, [&](const Result &result) {
    return result.kind < Result::Argument || result.argument < count;
  });
}

Summary Summary::decode(StringRef text) {
  if (text == kUnknownSummary)
    return unknown();
  // The attribute that holds the text can also be written by hand.
  try {
    auto summary = nlohmann::json::parse(text).get<Summary>();
    return isWellFormed(summary) ? summary : unknown();
  } catch (const nlohmann::json::exception &) {
    return unknown();
  }
}
