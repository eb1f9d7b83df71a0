#include "Buffers/BufferModel.h"
#include "Buffers/Races.h"
#include "Rules/Safety/IterationNotes.h"

using namespace bufferlens;

static void report(RuleContext &context, const Race &race) {
  std::string name = context.quote(race.base);
  Report &report = context.report(
      kParallelRace, race.second.op,
      "two iterations of '" + race.loop->getName().getStringRef() + "' " +
          (race.isUpdate ? "update" : "write") + " the same element of " +
          name);
  report.note(race.base, "all iterations share " + name);
  report.note(race.loop,
              "it is written when " + describe(context, race.first.iteration) +
                  ", and when " + describe(context, race.second.iteration));
  if (race.first.op != race.second.op)
    report.note(race.first.op, "the first of the two writes is here");
}

static void check(RuleContext &context) {
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions())
    for (const Race &race : findRaces(function->trace))
      report(context, race);
}

const Rule bufferlens::kParallelRace = {
    .name = "parallel-race",
    .category = Category::Fault,
    .summary = "Two iterations of a parallel loop surely write one element.",
    .explanation = R"(
The iterations of `scf.parallel`, `scf.forall` and `affine.parallel`, and the
threads of `gpu.launch`, may run at once, so which write lasts is chance. It
happens when a reduction is made parallel, or a temporary is hoisted out of the
loop. Run on one thread, such a program seems to work.

The rule names two iterations. It is silent if they store the same value, if an
index or a guard depends on data, on atomic ops, and in a loop that takes a lock
or holds an unknown op.
)",
    .example = R"(
func.func @sum(%in: memref<8xf32>, %total: memref<f32>) {
  affine.parallel (%i) = (0) to (8) {
    %x = affine.load %in[%i] : memref<8xf32>
    %old = affine.load %total[] : memref<f32>
    %new = arith.addf %old, %x : f32
    affine.store %new, %total[] : memref<f32>
  }
  return
}
)",
    .check = check,
};
