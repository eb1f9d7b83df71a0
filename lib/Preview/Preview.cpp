#include "Preview/Preview.h"

#include "Preview/Audit.h"
#include "Preview/OutsideOpt.h"
#include "Preview/PassRunner.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace bufferlens;

static bool usesUnknownDialect(Operation *root) {
  AttrTypeWalker walker;
  walker.addWalk([](OpaqueType) { return WalkResult::interrupt(); });
  walker.addWalk([](OpaqueAttr) { return WalkResult::interrupt(); });
  auto isUnknown = [&](auto element) {
    return walker.walk(element).wasInterrupted();
  };
  bool found = false;
  root->walk([&](Operation *op) {
    found = found || !op->isRegistered() ||
            isUnknown(op->getAttrDictionary()) ||
            llvm::any_of(op->getResultTypes(), isUnknown);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        found = found || llvm::any_of(block.getArgumentTypes(), isUnknown);
  });
  return found;
}

/// MLIR takes any name as an anchor, and then runs the passes on nothing. An
/// outside program has dialects whose ops are not known here.
static llvm::Error checkAnchors(const PassCall &call, ModuleOp module,
                                bool runsOutside) {
  for (StringRef anchor : call.anchors) {
    Dialect *dialect =
        module.getContext()->getOrLoadDialect(anchor.split('.').first);
    auto findAnchor = [&](Operation *op) {
      return op->getName().getStringRef() == anchor ? WalkResult::interrupt()
                                                    : WalkResult::advance();
    };
    if (anchor != "any" && (dialect || !runsOutside) &&
        !RegisteredOperationName::lookup(anchor, module.getContext()) &&
        !module->walk(findAnchor).wasInterrupted())
      return llvm::createStringError("the pipeline nests passes under '" +
                                     anchor + "', which is not a known op");
  }
  return llvm::Error::success();
}

namespace {

/// The IR of one preview, from pass to pass.
class PipelineRun : public PassObserver {
public:
  PipelineRun(const PreviewRequest &request, Input parsed,
              function_ref<void(PreviewEvent)> report)
      : request(request), report(report), input(std::move(parsed)),
        provenance(input), printer(provenance, input),
        faultHistory(provenance, printer.getNames(), request.stackLimit) {
    report({.hasUnknownDialects = usesUnknownDialect(*input.module)});
    if (request.isolatesFocus)
      dropOtherBodies();
    takeStep("", {});
  }

  llvm::Error runHere(const PassCall &call) {
    if (llvm::Error error =
            checkAnchors(call, *input.module, /*runsOutside=*/false))
      return error;
    return runPassCall(call, *input.module, provenance, *this);
  }

  llvm::Error runOutside(const PassCall &call, OutsideOpt &opt) {
    if (llvm::Error error =
            checkAnchors(call, *input.module, /*runsOutside=*/true))
      return error;
    std::string name = PassCall{call.anchors, call.name, ""}.str();
    beforePass(name);
    if (llvm::Error error = opt.run(call, input).moveInto(input))
      return error;
    afterPass(name, {});
    return llvm::Error::success();
  }

  void beforePass(StringRef pass) override {
    report({.activity = "'" + pass.str() + "'"});
  }

  void afterPass(StringRef pass, std::vector<FiredPattern> patterns) override {
    provenance.follow(*input.module);
    takeStep(pass, std::move(patterns));
  }

  /// Once all passes have run, none is left to free what leaks.
  void finish() { report({.faults = faultHistory.takeLeaks()}); }

private:
  SmallVector<Operation *> getShownOps() {
    return findOpsFrom(request.focus.value_or(LineRange{0, UINT_MAX}),
                       *input.module, provenance);
  }

  void dropOtherBodies() {
    SmallVector<Operation *> shown = getShownOps();
    input.module->walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
      if (!function.isExternal() && !llvm::is_contained(shown, function)) {
        function.eraseBody();
        function.setPrivate();
      }
      return WalkResult::skip();
    });
  }

  void takeStep(StringRef pass, std::vector<FiredPattern> patterns) {
    SmallVector<Operation *> ops = getShownOps();
    std::optional<ArrayRef<Operation *>> only;
    if (request.focus) {
      only = ops;
      std::erase_if(patterns, [&](const FiredPattern &pattern) {
        return !pattern.line || !request.focus->contains(*pattern.line);
      });
    }

    Printed printed = printer.print(input, only);
    Step step = {.pass = pass.str(),
                 .changed = printed.text != lastText,
                 .counts = countBufferOps(ops),
                 .patterns = std::move(patterns)};
    step.delta = step.counts;
    step.delta.add(std::exchange(lastCounts, step.counts), -1);
    if (step.changed) {
      lastText = printed.text;
      step.printed = std::move(printed);
      lastMemory = measureMemory(*input.module, ops);
    }
    step.memory = lastMemory;
    bool changed = step.changed;
    report({.activity = pass.empty()
                            ? "checking the input"
                            : "checking the result of '" + pass.str() + "'",
            .step = std::move(step)});
    if (!changed)
      return;

    std::vector<Fault> faults = faultHistory.findNew(pass, *input.module, ops);
    if (!pass.empty() && !faults.empty())
      report({.faults = std::move(faults)});
  }

  const PreviewRequest &request;
  function_ref<void(PreviewEvent)> report;
  Input input;
  Provenance provenance;
  Printer printer;
  FaultHistory faultHistory;
  std::string lastText;
  Counts lastCounts;
  StepMemory lastMemory;
};

} // namespace

static llvm::Error runHere(const PreviewRequest &request, MLIRContext &context,
                           function_ref<void(PreviewEvent)> report) {
  llvm::Expected<Input> input =
      parseInput(request.text, request.firstLine, context);
  if (!input)
    return input.takeError();
  PipelineRun run(request, std::move(*input), report);
  for (const PassCall &call : request.pipeline)
    if (llvm::Error error = run.runHere(call))
      return error;
  run.finish();
  return llvm::Error::success();
}

static llvm::Error runOutside(const PreviewRequest &request,
                              MLIRContext &context,
                              function_ref<void(PreviewEvent)> report,
                              RunProgram runProgram) {
  assert(runProgram && "the caller must say how to run a program");
  report({.activity = "'" + request.optPath + "'"});
  OutsideOpt opt(request.optPath, runProgram, context);
  Pipeline pipeline = request.pipeline;
  opt.takeOptions(pipeline);
  llvm::Expected<Input> input = opt.read(request.text, request.firstLine);
  if (!input)
    return input.takeError();
  PipelineRun run(request, std::move(*input), report);
  for (const PassCall &call : pipeline) {
    if (llvm::Error error =
            call.isOurs() ? run.runHere(call) : run.runOutside(call, opt))
      return error;
  }
  run.finish();
  return llvm::Error::success();
}

void bufferlens::runPreview(const PreviewRequest &request, MLIRContext &context,
                            function_ref<void(PreviewEvent)> report,
                            RunProgram runProgram) {
  context.allowUnregisteredDialects();
  if (llvm::Error error =
          request.optPath.empty()
              ? runHere(request, context, report)
              : runOutside(request, context, report, runProgram))
    report({.error = takeError(std::move(error))});
}
