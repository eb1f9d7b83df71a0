#include "Engine/PreviewTask.h"

#include "Dialects/ForeignDialects.h"
#include "Process/Subprocess.h"
#include "Syntax/Lexer.h"

using namespace bufferlens;
using nlohmann::json;

/// Whether the text may hold a transform script, which can call any pass.
static bool mayHoldScript(StringRef text) {
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.is(Token::End);) {
    StringRef name = token.getName();
    token = lexer.next();
    // A generic op can spell its name with escapes.
    if (name.starts_with("transform.") ||
        (name.contains('\\') && token.getSpan().of(text) == "("))
      return true;
  }
  return false;
}

/// Only passes that the user chose get all of the user's rights. A preset needs
/// none, but a project's program may, just to start.
static bool needsSandbox(const Document &document, StringRef pipeline,
                         bool runsOutside) {
  if (isPreset(pipeline))
    return !runsOutside;
  return isRunLine(pipeline) || mayHoldScript(document.getText());
}

llvm::Expected<PreviewPlan> PreviewPlan::create(const Document &document,
                                                const Settings &settings,
                                                StringRef pipeline) {
  PresetOptions options = {
      settings.getCheckOptions(document).oneShot,
      settings.get("preview.privateFunctionDynamicOwnership", false)};
  PreviewPlan plan;
  if (llvm::Error error = resolvePipeline(pipeline, document.getRunComments(),
                                          options, settings.path)
                              .moveInto(plan.common.pipeline))
    return error;
  plan.common.optPath = settings.get<std::string>("optPath", "");
  plan.isPreset = bufferlens::isPreset(pipeline);
  plan.isSandboxed =
      needsSandbox(document, pipeline, !plan.common.optPath.empty());
  plan.common.stackLimit = settings.get("stackLimit", plan.common.stackLimit);
  plan.timeLimit = settings.get("preview.timeLimit", kDefaultPreviewLimit);
  return plan;
}

void PreviewPlan::selectSplits(const Document &document,
                               ArrayRef<Split> splits) {
  for (const Split &split : splits)
    requests.push_back(requestSplit(document, split, common));
}

void PreviewPlan::selectFunction(const Document &document, unsigned item) {
  PreviewRequest alone = requestFunctionAlone(document, item, common);
  if (isPreset)
    return requests.push_back(std::move(alone));
  // Other passes may look at callers, or at a transform script.
  requests.push_back(requestFunction(document, item, common));
  fallback = std::move(alone);
}

namespace {

/// Its events are its partial results.
struct PreviewJob {
  static constexpr llvm::StringLiteral kName = "preview";
  using Result = std::nullptr_t;

  Result run(Worker &worker) const {
    runPreview(
        request, *createContext(worker.getRegistry()),
        [&](const PreviewEvent &event) { worker.sendPartial(event); },
        [&](ArrayRef<std::string> command, StringRef input) {
          return runSubprocess(command, input, programMayWrite);
        });
    return nullptr;
  }

  PreviewRequest request;
  bool programMayWrite = false;
  BUFFERLENS_FIELDS(PreviewJob, request, programMayWrite)
};

class PreviewTask {
public:
  PreviewTask(WorkerPool &pool, PreviewPlan given,
              std::function<void(Preview)> onDone)
      : pool(pool), plan(std::move(given)), onDone(std::move(onDone)) {
    start(std::move(plan.requests));
  }

private:
  void start(std::vector<PreviewRequest> requests) {
    assert(!requests.empty() && "the plan has no scope");
    // A worker that only drives an outside program has to start it.
    Lane lane = plan.isSandboxed && plan.common.optPath.empty()
                    ? Lane::Sandboxed
                    : Lane::Requested;
    previews.assign(requests.size(), {});
    for (size_t index = 0; index < requests.size(); ++index) {
      auto onEnd = [this, index](const Outcome<std::nullptr_t> &outcome) {
        if (!outcome.result)
          previews[index].interrupt(outcome.failure);
        jobs.erase(index);
        if (jobs.empty())
          finish();
      };
      auto onEvent = [this, index](const json &event) {
        previews[index].add(event.get<PreviewEvent>(), plan.keepsSteps);
      };
      jobs[index] =
          pool.submit(PreviewJob{std::move(requests[index]), !plan.isSandboxed},
                      {.lane = lane, .timeLimit = 0}, onEnd, onEvent);
    }
    auto limit = std::chrono::duration<double>(plan.timeLimit);
    deadline = pool.getLoop().after(
        std::chrono::duration_cast<Clock::duration>(limit), [this] { stop(); });
  }

  void stop() {
    std::string how =
        llvm::formatv("did not end within the limit of {0} s; the setting "
                      "'preview.timeLimit' raises it",
                      llvm::format("%g", plan.timeLimit));
    for (const auto &[index, job] : std::exchange(jobs, {}))
      previews[index].interrupt(how);
    finish();
  }

  void finish() {
    deadline.reset();
    Preview preview = joinSplits(std::move(previews));
    if (!preview.errors.empty() && plan.fallback) {
      firstTry = std::move(preview);
      return start({*std::exchange(plan.fallback, std::nullopt)});
    }
    if (!preview.errors.empty() && firstTry && !firstTry->after.text.empty())
      preview = std::move(*firstTry);
    // It may destroy this task.
    std::exchange(onDone, nullptr)(std::move(preview));
  }

  WorkerPool &pool;
  PreviewPlan plan;
  std::function<void(Preview)> onDone;
  std::vector<Preview> previews;
  std::optional<Preview> firstTry;
  /// Those that have not ended, by their index in `previews`.
  std::map<size_t, Handle> jobs;
  Handle deadline;
};

} // namespace

Handle bufferlens::startPreview(WorkerPool &pool, PreviewPlan plan,
                                std::function<void(Preview)> onDone) {
  return std::make_shared<PreviewTask>(pool, std::move(plan),
                                       std::move(onDone));
}
