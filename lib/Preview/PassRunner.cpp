#include "Preview/PassRunner.h"

#include "Dialects/MlirVersion.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"

using namespace bufferlens;

namespace {

class PatternRecorder : public RewriterBase::Listener {
public:
  explicit PatternRecorder(const Provenance &provenance)
      : provenance(provenance) {}

  void notifyPatternBegin(const Pattern &pattern, Operation *op) override {
    // The op may be gone by the end.
    attempt.emplace(op->getName(), op->getLoc());
  }

  void notifyPatternEnd(const Pattern &pattern, LogicalResult status) override {
    if (succeeded(status))
      fired.push_back({getPatternName(pattern, attempt->first),
                       provenance.findLine(attempt->second)});
    attempt.reset();
  }

  using Listener::notifyOperationReplaced;
  void notifyOperationReplaced(Operation *op, ValueRange) override {
    if (!attempt && !op->hasTrait<OpTrait::ConstantLike>())
      fired.push_back({("fold " + op->getName().getStringRef()).str(),
                       provenance.findLine(op->getLoc())});
  }

  std::vector<FiredPattern> fired;

private:
  /// The class's name without namespaces and template arguments.
  static std::string getPatternName(const Pattern &pattern, OperationName op) {
    StringRef name = pattern.getDebugName().split('<').first;
    name = name.substr(name.rfind(':') + 1);
    if (name.empty() || name == "FnPattern")
      return ("canonicalize " + op.getStringRef()).str();
    return name.str();
  }

  const Provenance &provenance;
  std::optional<std::pair<OperationName, Location>> attempt;
};

/// Reports the passes that run on the whole module. Passes nested under other
/// ops count as one, since they take turns op by op.
class StepInstrumentation : public PassInstrumentation {
public:
  StepInstrumentation(Operation *root, PatternRecorder &recorder,
                      PassObserver &observer, std::string &current)
      : root(root), recorder(recorder), observer(observer), current(current) {}

  void runBeforePass(Pass *pass, Operation *op) override {
    // A pass may run others on the same module.
    if (op != root || running)
      return;
    running = pass;
    current = getName(*pass);
    observer.beforePass(current);
  }

  void runAfterPass(Pass *pass, Operation *op) override {
    if (pass != running)
      return;
    running = nullptr;
    observer.afterPass(current, std::exchange(recorder.fired, {}));
  }

private:
  static std::string getName(Pass &pass) {
    if (!pass.getArgument().empty())
      return pass.getArgument().str();
    std::string text, name;
    llvm::raw_string_ostream os(text);
    pass.printAsTextualPipeline(os);
    int depth = 0;
    for (char c : text) {
      depth += c == '{';
      if (depth == 0)
        name += c;
      depth -= c == '}';
    }
    return name;
  }

  Operation *root;
  PatternRecorder &recorder;
  PassObserver &observer;
  std::string &current;
  Pass *running = nullptr;
};

} // namespace

static const PassRegistryEntry *findEntry(StringRef name) {
  if (const PassRegistryEntry *pipeline = PassPipelineInfo::lookup(name))
    return pipeline;
  return PassInfo::lookup(name);
}

/// Replaces each canonicalizer by one with the same options and a listener.
static void listenToCanonicalizers(OpPassManager &manager,
                                   PatternRecorder &recorder) {
  // A pass manager has no method to replace a pass.
  struct Slot : OpPassManager::pass_iterator {
    void reset(std::unique_ptr<Pass> pass) { *wrapped() = std::move(pass); }
  };
  for (auto pass = manager.begin(); pass != manager.end(); ++pass) {
    if (pass->getArgument() != "canonicalize")
      continue;
    std::string text;
    llvm::raw_string_ostream os(text);
    pass->printAsTextualPipeline(os);
    StringRef options = StringRef(text).split('{').second.rsplit('}').first;
    std::unique_ptr<Pass> listening =
        createCanonicalizerPass(GreedyRewriteConfig().setListener(&recorder));
    if (succeeded(listening->initializeOptions(
            options.trim(), [](const Twine &) { return failure(); })))
      Slot{pass}.reset(std::move(listening));
  }
}

static llvm::Error addPassCall(const PassCall &call, OpPassManager &top,
                               PatternRecorder &recorder) {
  const PassRegistryEntry *entry = findEntry(call.name);
  if (!entry)
    return llvm::createStringError(
        "'" + call.name +
        "' is neither a preset nor a known pass; a project's own passes need "
        "--load-pass-plugin, or its *-opt program in --opt or the setting "
        "'optPath'");

  OpPassManager *manager = &top;
  for (const std::string &anchor : call.anchors)
    manager = anchor == OpPassManager::getAnyOpAnchorName()
                  ? &manager->nestAny()
                  : &manager->nest(anchor);

  std::string reason;
  auto onError = [&](const Twine &message) {
    reason = message.str();
    return failure();
  };
  if (succeeded(entry->addToPipeline(*manager, call.options, onError))) {
    listenToCanonicalizers(*manager, recorder);
    return llvm::Error::success();
  }
  StringRef detail = getPassOptionsReason(reason);
  return llvm::createStringError(
      "'" + call.name + "' does not take the options '" + call.options + "'" +
      (detail.empty() ? "" : ": ") + detail);
}

llvm::Error bufferlens::createPassError(StringRef pass, SourceLine line,
                                        StringRef message) {
  if (hasWording(message, Wording::AlreadyDeallocates))
    return createErrorAt(line, "'" + pass +
                                   "' refuses IR that already frees buffers; "
                                   "remove the deallocs, and it will place its "
                                   "own");
  return createErrorAt(line, "'" + pass + "' failed" +
                                 (message.empty() ? "" : ": ") + message);
}

llvm::Error bufferlens::runPassCall(const PassCall &call, ModuleOp module,
                                    const Provenance &provenance,
                                    PassObserver &observer) {
  PatternRecorder recorder(provenance);
  PassManager manager(module->getName(), PassManager::Nesting::Implicit);
  if (llvm::Error error = addPassCall(call, manager, recorder))
    return error;
  std::string current = call.name;
  manager.addInstrumentation(std::make_unique<StepInstrumentation>(
      module, recorder, observer, current));

  // A pass may report an error and still succeed, so each has its own first.
  std::string message, failingPass;
  SourceLine line;
  ScopedDiagnosticHandler handler(
      module.getContext(), [&](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() != DiagnosticSeverity::Error ||
            std::exchange(failingPass, current) == current)
          return;
        message = diagnostic.str();
        line = provenance.findLine(diagnostic.getLocation());
      });
  if (succeeded(manager.run(module)))
    return llvm::Error::success();
  return failingPass == current ? createPassError(current, line, message)
                                : createPassError(current, {}, "");
}
