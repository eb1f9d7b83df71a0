#include "Buffers/Summary.h"

#include "Syntax/UnitSource.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

Summary Summary::ofDeclaration(unsigned numArguments, unsigned numResults) {
  Summary summary{.elsewhere = MayRead | MayWrite};
  summary.arguments.assign(numArguments, Reads | MayWrite);
  summary.results.assign(numResults, {Result::New});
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

static unsigned summarizeArgument(const Trace &trace, const Buffer &buffer) {
  bool frees = !buffer.freed.isNever();
  if (buffer.isOpaque || (frees && !trace.returns.implies(buffer.freed)))
    return Summary::Anything;
  return getAccesses(trace, buffer) | (frees ? Summary::Frees : 0) |
         (buffer.escaped.isNever() ? 0 : Summary::Keeps) |
         (buffer.isPinned ? Summary::Pins : 0) |
         (buffer.isLayoutSeen ? Summary::SeesLayout : 0);
}

static unsigned getArgumentNumber(const Buffer &buffer) {
  return cast<BlockArgument>(buffer.origin).getArgNumber();
}

static Summary::Result summarizeTarget(const Trace &trace,
                                       const Target &target) {
  const Buffer &buffer = trace.buffers[target.buffer];
  if (buffer.isOpaque || buffer.freed.meets(target.when))
    return {};
  if (buffer.storage == Storage::Argument)
    return {Summary::Result::Argument, getArgumentNumber(buffer),
            target.extent};
  if (buffer.storage == Storage::Global)
    return {Summary::Result::Global};
  if (buffer.storage == Storage::Heap && buffer.escaped.isNever())
    return {Summary::Result::New};
  return {};
}

Summary Summary::of(const Trace &trace) {
  if (!trace.isExhaustive())
    return unknown();
  if (trace.returns.isNever())
    return {.neverReturns = true};
  Summary summary;
  summary.arguments.resize(trace.body->getNumArguments());
  for (const Buffer &buffer : trace.buffers) {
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
      if ((result.kind == Result::New &&
           returnedTwice.contains(target.buffer)) ||
          (common && result != *common))
        result = {};
      common = result;
    }
    summary.results.push_back(common.value_or(Result()));
    if (summary.results.back().kind != Result::Unknown)
      continue;
    for (const Target &target : targets)
      if (const Buffer &buffer = trace.buffers[target.buffer];
          buffer.storage == Storage::Argument)
        summary.arguments[getArgumentNumber(buffer)] = Anything;
  }
  return trace.isExhaustive() ? summary : unknown();
}

// The text is numbers: `elsewhere`, the count of arguments, each argument, and
// three for each result.
std::string Summary::encode() const {
  if (isUnknown || neverReturns)
    return kUnknownSummary.str();
  std::string text;
  llvm::raw_string_ostream out(text);
  out << elsewhere << ' ' << arguments.size();
  for (unsigned uses : arguments)
    out << ' ' << uses;
  for (const Result &result : results)
    out << ' ' << static_cast<unsigned>(result.kind) << ' ' << result.argument
        << ' ' << static_cast<unsigned>(result.extent);
  return text;
}

Summary Summary::decode(StringRef text) {
  SmallVector<unsigned> numbers;
  for (StringRef word : llvm::split(text, ' '))
    if (word.getAsInteger(10, numbers.emplace_back()))
      return unknown();
  if (numbers.size() < 2 || numbers[1] > numbers.size() - 2)
    return unknown();
  Summary summary{.elsewhere = numbers[0]};
  ArrayRef<unsigned> rest = ArrayRef(numbers).drop_front(2);
  summary.arguments.assign(rest.take_front(numbers[1]));
  for (rest = rest.drop_front(numbers[1]); rest.size() >= 3;
       rest = rest.drop_front(3)) {
    if (rest[0] > Result::Argument ||
        (rest[0] == Result::Argument && rest[1] >= numbers[1]) ||
        rest[2] > static_cast<unsigned>(Extent::Part))
      return unknown();
    summary.results.push_back({static_cast<Result::Kind>(rest[0]), rest[1],
                               static_cast<Extent>(rest[2])});
  }
  return summary;
}
