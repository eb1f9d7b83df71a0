#include "Lsp/MemoryFeatures.h"

#include "Engine/MemoryTask.h"
#include "Memory/Render.h"

using namespace bufferlens;

/// In a file with more functions, a lens is filled in when it comes into view.
static constexpr size_t kMaxEagerLenses = 32;

using Functions = std::vector<FunctionMemory>;

/// Calls `then` with the functions of the units, in order.
static void withMemory(Request &request, const SmallVector<unsigned> &units,
                       bool bufferize, Lane slowLane,
                       std::function<void(Functions)> then) {
  const DocumentCheck &check = *request.check;
  request.whenReported(units, Stage::Buffers, [=, &request, &check] {
    auto byUnit = std::make_shared<std::map<unsigned, Functions>>();
    auto add = [=](unsigned unit, Functions functions) {
      (*byUnit)[unit] = std::move(functions);
      if (byUnit->size() < units.size())
        return;
      Functions all;
      for (auto &[ignored, found] : *byUnit)
        llvm::move(found, std::back_inserter(all));
      then(std::move(all));
    };
    if (units.empty())
      then({});
    for (unsigned unit : units) {
      if (!check.isReadable(unit))
        add(unit, {});
      else
        request.keep(startMemory(
            check, unit, bufferize, slowLane, [=](Outcome<Functions> outcome) {
              add(unit, std::move(outcome.result).value_or(Functions()));
            }));
    }
  });
}

static void showMemory(Request &request) {
  size_t offset = request.getOffset();
  unsigned unit = request.check->getOutline().findUnit(offset);
  if (unit == kNone)
    return request.reply(nullptr);
  auto reply = [&request, offset](const Functions &functions) {
    StringRef text = request.getDocument().getText();
    // Functions may nest, and the inner one comes later.
    for (const FunctionMemory &function : llvm::reverse(functions))
      if (Span{findLineStart(text, function.offset),
               findLineEnd(text, function.endOffset)}
              .touches(offset))
        return request.reply(
            {{"version", request.version},
             {"function", function.function},
             {"summary", function.summarize()},
             {"svg", renderSvg(function, request.getDocument())}});
    request.reply(nullptr);
  };
  withMemory(request, {unit}, /*bufferize=*/true, Lane::Requested, reply);
}

/// Findings of different rules with the same title share one fix.
static size_t countFixes(const DocumentCheck &check, Span function) {
  unsigned unit = check.getOutline().findUnit(function.begin);
  std::map<std::string, std::map<std::string, size_t>> byTitle;
  for (Stage stage : {Stage::Buffers, Stage::Bufferization}) {
    const CachedReport *report = check.getReport(unit, stage);
    if (!report || !report->outcome->result)
      continue;
    for (const Finding &finding : check.adopt(
             unit, report->sourceBegin, report->outcome->result->findings))
      if (finding.fix && function.contains(finding.span.begin))
        ++byTitle[finding.fix->title][finding.rule];
  }
  size_t count = 0;
  for (const auto &[title, byRule] : byTitle)
    count += std::ranges::max(llvm::make_second_range(byRule));
  return count;
}

static bool hasClientCommands(const Request &request) {
  return lookUpPath(request.session.initializationOptions, "/clientCommands") ==
         true;
}

static json makeLens(const Request &request, size_t offset,
                     const std::string &title, const char *command) {
  const Document &document = request.getDocument();
  json lens = {{"range", toRange(document, {offset, offset})},
               {"command", {{"title", title}, {"command", ""}}}};
  if (hasClientCommands(request))
    lens["command"].update(
        {{"command", command},
         {"arguments",
          json::array({request.uri, toPosition(document, offset)})}});
  return lens;
}

static json makeMemoryLens(const Request &request,
                           const FunctionMemory &function) {
  std::string title = function.summarize();
  if (!function.caveat.empty())
    title += " (approximate)";
  if (size_t fixes =
          countFixes(*request.check, {function.offset, function.endOffset}))
    title += " · " + formatCount(fixes, "fix", "fixes");
  return makeLens(request, function.offset, title, "bufferlens.showMemory");
}

static void addPreviewLens(const Request &request, size_t offset,
                           json &lenses) {
  if (hasClientCommands(request))
    lenses.push_back(
        makeLens(request, offset, "Preview", "bufferlens.preview"));
}

/// Waits for the findings too, since a lens counts their fixes.
static void withLensMemory(Request &request, const SmallVector<unsigned> &units,
                           std::function<void(Functions)> then) {
  request.whenReported(units, Stage::Bufferization, [=, &request] {
    withMemory(request, units, true, Lane::Slow, then);
  });
}

static void listLenses(Request &request) {
  const DocumentCheck &check = *request.check;
  if (!check.getSettings().get("codeLens", true))
    return request.reply(json::array());
  SmallVector<unsigned> units = findUnitsWithMemory(check);
  if (units.size() <= kMaxEagerLenses)
    return withLensMemory(
        request, units, [&request](const Functions &functions) {
          json lenses = json::array();
          for (const FunctionMemory &function : functions) {
            if (function.isEmpty())
              continue;
            lenses.push_back(makeMemoryLens(request, function));
            addPreviewLens(request, function.offset, lenses);
          }
          request.reply(std::move(lenses));
        });

  const Outline &outline = check.getOutline();
  json lenses = json::array();
  for (unsigned unit : units)
    for (const Item &item : outline.getItems(outline.units[unit])) {
      if (!item.isFunction)
        continue;
      size_t offset = item.locate(item.code).begin;
      lenses.push_back(
          {{"range", toRange(check.getDocument(), {offset, offset})},
           {"data", {{"uri", request.uri}, {"version", request.version}}}});
      addPreviewLens(request, offset, lenses);
    }
  request.reply(std::move(lenses));
}

static void resolveLens(Request &request, Features &features) {
  if (request.params.contains("command"))
    return request.reply(request.params);
  if (failed(features.bindResolved(request)))
    return;
  size_t offset =
      toSpan(request.getDocument(), request.params.at("range")).begin;
  unsigned unit = request.check->getOutline().findUnit(offset);
  if (unit == kNone)
    return request.fail(ErrorCode::InvalidParams, "no function is there");
  withLensMemory(
      request, {unit}, [&request, offset](const Functions &functions) {
        auto found =
            llvm::find_if(functions, [&](const FunctionMemory &function) {
              return function.offset == offset;
            });
        request.reply(found == functions.end()
                          ? makeLens(request, offset, "memory unknown", "")
                          : makeMemoryLens(request, *found));
      });
}

void bufferlens::addMemory(Features &features) {
  features.onDocument("bufferlens/memory", showMemory);
  features.onDocument("textDocument/codeLens", listLenses);
  features.on("codeLens/resolve", [&features](Request &request) {
    resolveLens(request, features);
  });
  features.capabilities["codeLensProvider"] = {{"resolveProvider", true}};
}

void bufferlens::getMemoryHints(
    Request &request, const SmallVector<unsigned> &units,
    std::function<void(std::vector<LineHint>)> then) {
  const Settings &settings = request.check->getSettings();
  bool sizes = settings.get("inlayHints.sizes", false);
  bool frees = settings.get("inlayHints.deallocs", false);
  if (!sizes && !frees)
    return then({});
  withMemory(request, units, /*bufferize=*/false, Lane::Slow,
             [=, &request](const Functions &functions) {
               std::vector<LineHint> hints;
               for (const FunctionMemory &function : functions)
                 llvm::append_range(hints,
                                    renderHints(function, request.getDocument(),
                                                sizes, frees));
               then(std::move(hints));
             });
}
