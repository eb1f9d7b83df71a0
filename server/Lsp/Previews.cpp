// `bufferlens/preview` and `bufferlens/pipelines`
#include "Engine/PreviewTask.h"
#include "Lsp/Request.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

/// Each of a file's splits can have an error of its own.
static constexpr size_t kMaxErrorsShown = 5;

static json describeErrors(ArrayRef<std::string> errors) {
  if (errors.empty())
    return nullptr;
  std::string text = llvm::join(errors.take_front(kMaxErrorsShown), "\n");
  if (errors.size() > kMaxErrorsShown)
    text +=
        "\nand " + std::to_string(errors.size() - kMaxErrorsShown) + " more";
  return text;
}

static void reply(Request &request, const Preview &preview,
                  const std::vector<std::string> &arguments) {
  json steps = json::array();
  for (const Step &step : preview.steps) {
    json &flat = steps.emplace_back(step);
    flat.erase("printed");
    flat.update(step.printed);
  }
  request.reply({{"version", request.version},
                 {"before", preview.input.printed},
                 {"after", preview.after},
                 {"steps", std::move(steps)},
                 {"faults", preview.faults},
                 {"arguments", arguments},
                 {"error", describeErrors(preview.errors)}});
}

template <typename T>
static T getOptional(const Request &request, const char *path, T fallback) {
  json value = lookUpPath(request.params, path);
  return value.is_null() ? fallback : value.get<T>();
}

static llvm::Error selectScope(const Request &request, StringRef scope,
                               PreviewPlan &plan) {
  const Document &document = request.getDocument();
  const Outline &outline = document.getOutline();
  if (scope == "file")
    plan.selectSplits(document, outline.splits);
  else if (scope == "split")
    plan.selectSplits(document,
                      outline.getSplit(outline.findItem(request.getOffset())));
  else if (auto item = findFunction(document, request.getOffset()))
    plan.selectFunction(document, *item);
  else
    return llvm::createStringError("there is no function at the cursor");
  return llvm::Error::success();
}

static void preview(Request &request) {
  auto scope = getOptional<std::string>(request, "/scope", "file");
  if (scope != "file" && scope != "split" && scope != "function")
    return request.fail(ErrorCode::InvalidParams,
                        "'scope' must be 'file', 'split' or 'function'");
  llvm::Expected<PreviewPlan> plan = PreviewPlan::create(
      request.getDocument(), request.check->getSetup().settings,
      getOptional<std::string>(request, "/pipeline", "canonicalize"));
  if (llvm::Error error =
          plan ? selectScope(request, scope, *plan) : plan.takeError())
    return reply(request, {.errors = {llvm::toString(std::move(error))}}, {});

  plan->keepsSteps = getOptional(request, "/steps", false);
  auto onDone = [&request, arguments = getOptArguments(plan->common.pipeline)](
                    const Preview &done) { reply(request, done, arguments); };
  request.keep(startPreview(request.session.pool, std::move(*plan), onDone));
}

void bufferlens::addPreviews(Features &features) {
  features.onDocument("bufferlens/preview", preview);
  features.onDocument("bufferlens/pipelines", [](Request &request) {
    request.reply(listPipelines(request.getDocument().getRunComments()));
  });
}
