#include "Rules/FaultReports.h"

#include "Buffers/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

/// More conditions than this make a message hard to read.
static constexpr unsigned kMaxConditionsNamed = 3;

void bufferlens::forEachFault(
    RuleContext &context, MemoryFault::Kind kind,
    function_ref<void(const Trace &, const MemoryFault &)> visit) {
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions())
    for (const MemoryFault &fault : function->faults)
      if (fault.kind == kind)
        visit(function->trace, fault);
}

static std::string describeIterations(const TestOutcome &outcome) {
  static constexpr std::array<StringLiteral, 3> kTimes = {"zero times", "once",
                                                          "twice"};
  unsigned iterations = outcome.test.iterations;
  std::string times = iterations < kTimes.size()
                          ? kTimes[iterations].str()
                          : llvm::utostr(iterations) + " times";
  if (outcome.passes)
    return "the loop runs " + times;
  return iterations == 0 ? "the loop runs" : "the loop runs more than " + times;
}

std::string bufferlens::describe(const RuleContext &context,
                                 const Witness &witness) {
  SmallVector<std::string> parts;
  for (auto [index, outcome] : llvm::enumerate(witness)) {
    const Test &test = outcome.test;
    std::string part;
    if (test.loop) {
      // A later test of the same loop says more.
      if (llvm::none_of(llvm::drop_begin(witness, index + 1),
                        [&](const TestOutcome &later) {
                          return later.test.loop == test.loop;
                        }))
        part = describeIterations(outcome);
    } else if (test.selector) {
      part = context.quote(test.selector) +
             (outcome.passes ? " is " : " is not ") + std::to_string(test.low);
    } else if (test.condition) {
      part = context.quote(test.condition) +
             (outcome.passes == test.conditionValue ? " is true" : " is false");
    }
    if (!part.empty() && !llvm::is_contained(parts, part))
      parts.push_back(part);
  }
  if (parts.empty() || parts.size() > kMaxConditionsNamed)
    return witness.empty() ? "" : " on some paths";
  return " when " + llvm::join(parts, " and ");
}

void bufferlens::noteAlias(const RuleContext &context, Report &report,
                           Value value, Value origin) {
  if (value != origin)
    report.note(value, context.quote(value) +
                           (stripViews(value) == origin ? " is a view of "
                                                        : " can be ") +
                           context.quote(origin));
}

Report &bufferlens::reportFault(RuleContext &context, const Rule &rule,
                                const Trace &trace, const MemoryFault &fault,
                                const Twine &message) {
  const Event &event = trace.events[fault.event];
  const Buffer &buffer = trace.buffers[event.buffer];
  Report &report = context.report(
      rule, event.op,
      message + (fault.isCertain ? "" : describe(context, fault.witness)));
  if (!fault.isCertain)
    report.severity = Severity::Warning;

  static constexpr std::array<StringLiteral, 5> kOrigins = {
      " is allocated here", " is allocated on the stack here", " is a global",
      " is an argument", " is defined here"};
  std::string name = context.quote(buffer.origin);
  report.note(buffer.origin,
              name + kOrigins[static_cast<unsigned>(buffer.storage)]);
  const Event *cause = fault.cause ? &trace.events[*fault.cause] : nullptr;
  if (cause && cause->value != event.value)
    noteAlias(context, report, cause->value, buffer.origin);
  noteAlias(context, report, event.value, buffer.origin);
  if (cause)
    report.note(cause->op,
                name + " is freed here" +
                    (cause->op == event.op
                         ? ", in an earlier iteration of the loop"
                     : fault.isCertain ? ""
                                       : describe(context, fault.witness)));
  return report;
}

Rewrite &bufferlens::addUnsafeFix(Report &report, const Twine &title,
                                  Value buffer) {
  auto fix = std::make_shared<Fix>(Fix{.title = title.str()});
  fix->changes.push_back(buffer);
  report.fix = fix;
  return fix->rewrite;
}
