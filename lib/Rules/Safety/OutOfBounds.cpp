#include "Buffers/BufferModel.h"
#include "Rules/Safety/IterationNotes.h"

using namespace bufferlens;

static void report(RuleContext &context, const OutOfBounds &fault) {
  static constexpr std::array<StringLiteral, 3> kUnits = {"index", "element",
                                                          "byte"};
  auto type = cast<ShapedType>(fault.base.getType());
  std::string name = context.quote(fault.base);
  std::string index =
      kUnits[fault.unit].str() + " " + describe(context, fault.index);
  std::string place =
      fault.unit == OutOfBounds::Index && type.getRank() > 1
          ? "dimension " + std::to_string(fault.dimension) + " of " + name
          : name;
  Report &report =
      context.report(kOutOfBounds, fault.op,
                     index + " is out of bounds for " + place +
                         ", whose size is " + describe(context, fault.size));
  report.note(fault.base, name + " is defined here");
  if (!fault.iteration.empty())
    report.note(fault.iteration.back().first.loop,
                index + " is reached when " +
                    describe(context, fault.iteration));
  if (!fault.condition)
    return;
  report.severity = Severity::Warning;
  report.note(fault.condition, "the inputs decide here whether it runs");
}

static void check(RuleContext &context) {
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions())
    for (const OutOfBounds &fault : function->outOfBounds)
      report(context, fault);
}

const Rule bufferlens::kOutOfBounds = {
    .name = "out-of-bounds",
    .category = Category::Fault,
    .severity = Severity::Error,
    .summary = "An access or a view surely leaves its buffer or tensor.",
    .explanation = R"(
Nothing checks an index at run time, so the program reads or corrupts whatever
lies beside the buffer. A last tile that is not cut to size is the usual cause.

Loads, stores, vector accesses, subviews, views and tensor slices are checked.
The rule names an iteration in which the index is negative or past the size, and
in which every branch and assertion around the op lets it run. This is an error
if the op surely runs, and a warning if that takes certain inputs.

It is silent if the index is out of bounds for only some sizes or arguments, on
masked accesses, on transfers that are not `in_bounds`, and on a vector that
runs on into the next row.
)",
    .example = R"(
func.func @shift(%m: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %m[%i + 1] : memref<8xf32>
    affine.store %x, %m[%i] : memref<8xf32>
  }
  return
}
)",
    .check = check,
};
