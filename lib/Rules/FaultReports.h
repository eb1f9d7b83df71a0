// The wording that the memory-safety rules share.
#pragma once

#include "Buffers/BufferModel.h"
#include "Rules/Rule.h"

namespace bufferlens {

/// Visits the faults of one kind in every function of the subject.
void forEachFault(RuleContext &context, MemoryFault::Kind kind,
                  function_ref<void(const Trace &, const MemoryFault &)> visit);

/// Such as " when '%p' is true and the loop runs zero times", or nothing.
std::string describe(const RuleContext &context, const Witness &witness);

/// Reports at the fault's op: an error if it is certain, else a warning that
/// says when it happens. The notes lead from the allocation to the op.
Report &reportFault(RuleContext &context, const Rule &rule, const Trace &trace,
                    const MemoryFault &fault, const Twine &message);

/// Notes where `value`, if it is another name for `origin`, comes from.
void noteAlias(const RuleContext &context, Report &report, Value value,
               Value origin);

/// Gives the report a fix that changes what the program does.
Rewrite &addUnsafeFix(Report &report, const Twine &title, Value buffer);

} // namespace bufferlens
