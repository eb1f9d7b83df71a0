// `bufferlens/preview` and `bufferlens/pipelines`
#include "Engine/PreviewTask.h"
#include "Lsp/Binder.h"
#include "Preview/OptCommand.h"
#include "Syntax/SplitMarker.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

/// Each of a file's splits can have an error of its own.
static constexpr size_t kMaxErrorsShown = 5;

// docs/lsp-extensions.md describes these, and clients rely on them.
namespace {
struct PreviewParams {
  std::optional<std::string> pipeline;
  std::optional<std::string> scope;
  std::optional<wire::Position> position;
  std::optional<bool> steps;
  std::optional<std::string> function;
  BUFFERLENS_WIRE(PreviewParams, pipeline, scope, position, steps, function)
};

struct WireFunction {
  std::string name;
  wire::Position position;
  BUFFERLENS_WIRE(WireFunction, name, position)
};

struct WirePrinted {
  std::string text;
  std::vector<std::optional<unsigned>> sourceLines;
  BUFFERLENS_WIRE(WirePrinted, text, sourceLines)
};

struct WireCounts {
  int allocations = 0;
  int copies = 0;
  int clones = 0;
  int deallocs = 0;
  BUFFERLENS_WIRE(WireCounts, allocations, copies, clones, deallocs)
};

struct WirePattern {
  std::string name;
  wire::Nullable<unsigned> line;
  BUFFERLENS_WIRE(WirePattern, name, line)
};

struct WireStep {
  std::string pass;
  bool changed = false;
  std::string text;
  std::vector<std::optional<unsigned>> sourceLines;
  WireCounts counts;
  WireCounts delta;
  std::vector<WirePattern> patterns;
  wire::Nullable<std::string> peak;
  wire::Nullable<std::string> stack;
  BUFFERLENS_WIRE(WireStep, pass, changed, text, sourceLines, counts, delta,
                  patterns, peak, stack)
};

struct WireFault {
  std::string pass;
  std::string rule;
  std::string message;
  wire::Nullable<unsigned> line;
  BUFFERLENS_WIRE(WireFault, pass, rule, message, line)
};

struct PreviewResult {
  wire::Version version;
  WirePrinted before;
  WirePrinted after;
  std::vector<WireStep> steps;
  std::vector<WireFault> faults;
  std::vector<std::string> arguments;
  wire::Nullable<std::string> error;
  std::optional<WireFunction> function;
  BUFFERLENS_WIRE(PreviewResult, version, before, after, steps, faults,
                  arguments, error, function)
};

struct WirePipeline {
  std::string pipeline;
  std::string kind;
  std::string description;
  BUFFERLENS_WIRE(WirePipeline, pipeline, kind, description)
};
} // namespace

static std::optional<std::string>
describeErrors(ArrayRef<PreviewError> errors) {
  if (errors.empty())
    return std::nullopt;
  std::string text = llvm::join(
      llvm::map_range(errors.take_front(kMaxErrorsShown),
                      [](const PreviewError &error) { return error.str(); }),
      "\n");
  if (errors.size() > kMaxErrorsShown)
    text +=
        "\nand " + std::to_string(errors.size() - kMaxErrorsShown) + " more";
  return text;
}

static WirePrinted toWire(const Printed &printed) {
  return {printed.text, printed.sourceLines};
}

static WireCounts toWire(const Counts &counts) {
  return {counts.allocations, counts.copies, counts.clones, counts.deallocs};
}

static WireStep toWire(const Step &step) {
  WireStep result = {.pass = step.pass,
                     .changed = step.changed,
                     .text = step.printed.text,
                     .sourceLines = step.printed.sourceLines,
                     .counts = toWire(step.counts),
                     .delta = toWire(step.delta)};
  if (step.memory.peak != MemoryAmount())
    result.peak = {step.memory.peak.str()};
  if (step.memory.stack != MemoryAmount())
    result.stack = {step.memory.stack.str()};
  for (const FiredPattern &pattern : step.patterns)
    result.patterns.push_back({pattern.name, {pattern.line}});
  return result;
}

static PreviewResult toWire(const Request &request, const Preview &preview) {
  PreviewResult result = {.version = request.version,
                          .before = toWire(preview.input.printed),
                          .after = toWire(preview.after),
                          .error = {describeErrors(preview.errors)}};
  for (const Step &step : preview.steps)
    result.steps.push_back(toWire(step));
  for (const Fault &fault : preview.faults)
    result.faults.push_back(
        {fault.pass, fault.rule, fault.message, {fault.line}});
  return result;
}

/// Returns the function that it has selected, if that is the scope.
static llvm::Expected<std::optional<WireFunction>>
selectScope(const Document &document, const PreviewParams &params,
            PreviewPlan &plan) {
  const Outline &outline = document.getOutline();
  size_t offset = params.position ? toOffset(document, *params.position) : 0;
  if (params.scope != "function") {
    plan.selectSplits(document,
                      params.scope == "split"
                          ? ArrayRef(outline.getSplit(outline.findItem(offset)))
                          : ArrayRef(outline.splits));
    return std::nullopt;
  }
  std::optional<unsigned> index =
      params.function ? findFunctionNear(document, offset, *params.function)
                      : findFunction(document, offset);
  if (!index)
    return llvm::createStringError(
        "there is no function " +
        (params.function ? "'@" + *params.function + "'" : "at the cursor"));
  plan.selectFunction(document, *index);
  const Item &item = outline.items[*index];
  return WireFunction{outline.getName(*index).str(),
                      toPosition(document, item.locate(item.code).begin)};
}

static void preview(Request &request, const PreviewParams &params,
                    Reply<PreviewResult> reply) {
  std::string scope = params.scope.value_or("file");
  if (scope != "file" && scope != "split" && scope != "function")
    return request.fail(ErrorCode::InvalidParams,
                        "'scope' must be 'file', 'split' or 'function'");
  if (scope != "file" && !params.position)
    return request.fail(ErrorCode::InvalidParams,
                        "this 'scope' needs a 'position'");
  const Document &document = request.getDocument();
  auto refuse = [&](llvm::Error error) {
    reply(toWire(request, {.errors = {takeError(std::move(error))}}));
  };
  llvm::Expected<PreviewPlan> plan =
      PreviewPlan::create(document, request.check->getSettings(),
                          params.pipeline.value_or("canonicalize"));
  if (!plan)
    return refuse(plan.takeError());
  std::optional<WireFunction> function;
  if (llvm::Error error =
          selectScope(document, params, *plan).moveInto(function))
    return refuse(std::move(error));

  plan->keepsSteps = params.steps.value_or(false);
  auto onDone = [=, &request,
                 pipeline = plan->common.pipeline](const Preview &done) {
    OptCommand command = {
        .pipeline = pipeline,
        .hasPassPlugins = request.server.flagSettings.contains("passPlugins"),
        .hasSplits = request.check->getOutline().splits.size() > 1,
        .splitMarker = findSplitMarker(request.getDocument().getRunComments()),
        // The command also reads the parts of the file that were not previewed.
        .hasUnknownDialects = done.hasUnknownDialects || scope != "file"};
    PreviewResult result = toWire(request, done);
    result.arguments = command.getArguments();
    result.function = function;
    reply(result);
  };
  request.keep(startPreview(request.server.pool, std::move(*plan), onDone));
}

static void pipelines(Request &request, const wire::DocumentParams &,
                      Reply<std::vector<WirePipeline>> reply) {
  std::vector<WirePipeline> choices;
  for (const PipelineChoice &choice :
       listPipelines(request.getDocument().getRunComments()))
    choices.push_back({choice.pipeline, choice.kind, choice.description});
  reply(choices);
}

void bufferlens::addPreviews(Binder &binder) {
  binder.onDocument("bufferlens/preview", preview);
  binder.onDocument("bufferlens/pipelines", pipelines);
}
