#include "Lsp/MemoryFeatures.h"

#include "Engine/MemoryTask.h"
#include "Lsp/Dumps.h"
#include "Memory/Render.h"

using namespace bufferlens;

/// In a file with more functions, a lens is filled in when it comes into view.
static constexpr size_t kMaxEagerLenses = 32;

namespace {
struct MemoryParams {
  wire::DocumentId textDocument;
  wire::Position position;
  std::optional<unsigned> width;
  std::optional<bool> orOnlyFunction;
  BUFFERLENS_WIRE(MemoryParams, textDocument, position, width, orOnlyFunction)
};

struct MemoryView {
  wire::Version version;
  std::string function;
  std::string summary;
  std::string svg;
  BUFFERLENS_WIRE(MemoryView, version, function, summary, svg)
};

struct LensCommand {
  std::string title;
  std::string command;
  std::optional<std::tuple<std::string, wire::Position>> arguments;
  BUFFERLENS_WIRE(LensCommand, title, command, arguments)
};

struct CodeLens {
  wire::Range range;
  std::optional<LensCommand> command;
  std::optional<wire::ResolveData> data;
  BUFFERLENS_WIRE(CodeLens, range, command, data)
};
} // namespace

using CodeLenses = std::vector<CodeLens>;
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

/// Waits for the slow rules, whose plan the view and the lenses show.
static void whenPlanned(Request &request, const SmallVector<unsigned> &units,
                        std::function<void()> then) {
  for (unsigned unit : units)
    request.check->wantSlowRules(unit);
  request.when(
      [&request, units] {
        return llvm::all_of(units, [&](unsigned unit) {
          return request.check->isCheckedThoroughly(unit);
        });
      },
      std::move(then));
}

/// In a file with one function, any place stands for it.
static size_t preferOnlyFunction(const Outline &outline, size_t offset) {
  auto functions = llvm::make_filter_range(outline.items, [](const Item &item) {
    return item.isFunction && !item.body.empty();
  });
  if (!llvm::hasSingleElement(functions))
    return offset;
  Span code = functions.begin()->locate(functions.begin()->code);
  return code.contains(offset) ? offset : code.begin;
}

static void showMemory(Request &request, const MemoryParams &params,
                       Reply<std::optional<MemoryView>> reply) {
  size_t offset = request.getOffset(params.position);
  if (params.orOnlyFunction.value_or(false))
    offset = preferOnlyFunction(request.check->getOutline(), offset);
  unsigned unit = request.check->getOutline().findUnit(offset);
  if (unit == kNone)
    return reply(std::nullopt);
  auto show = [=, &request](const Functions &functions) {
    StringRef text = request.getDocument().getText();
    // Functions may nest, and the inner one comes later.
    for (const FunctionMemory &function : llvm::reverse(functions))
      if (Span{findLineStart(text, function.offset),
               findLineEnd(text, function.endOffset)}
              .touches(offset))
        return reply(
            MemoryView{request.version, function.function, function.summarize(),
                       renderSvg(function, request.getDocument(),
                                 params.width.value_or(kDefaultSvgWidth))});
    reply(std::nullopt);
  };
  whenPlanned(request, {unit}, [=, &request] {
    withMemory(request, {unit}, /*bufferize=*/true, Lane::Requested, show);
  });
}

static size_t countFixes(const DocumentCheck &check, Span function) {
  unsigned unit = check.getOutline().findUnit(function.begin);
  size_t count = 0;
  for (const CachedReport *report :
       {check.getFullestReport(unit),
        check.getReport(unit, Stage::Bufferization)}) {
    if (!report || !report->outcome->result)
      continue;
    UnitMap map(check.getOutline(), unit, report->sourceBegin);
    for (size_t offset : report->outcome->result->fixes)
      count += function.contains(map.toDocument(offset));
  }
  return count;
}

static bool hasClientCommands(const Request &request) {
  return lookUpPath(request.server.initializationOptions, "/clientCommands") ==
         true;
}

static CodeLens makeLens(const Request &request, size_t offset,
                         const std::string &title, const char *command) {
  const Document &document = request.getDocument();
  CodeLens lens = {toRange(document, {offset, offset}), LensCommand{title}};
  if (hasClientCommands(request)) {
    lens.command->command = command;
    lens.command->arguments.emplace(request.uri, toPosition(document, offset));
  }
  return lens;
}

static CodeLens makeMemoryLens(const Request &request,
                               const FunctionMemory &function) {
  std::string title = function.summarize();
  if (function.afterFixes &&
      function.afterFixes->peak.str() != function.getPeak().str())
    title += ", could be " + function.afterFixes->peak.str();
  if (!function.notes.empty() && function.accuracy == Accuracy::Exact)
    title += " (approximate)";
  if (size_t fixes =
          countFixes(*request.check, {function.offset, function.endOffset}))
    title += " · " + formatCount(fixes, "fix", "fixes");
  return makeLens(request, function.offset, title, "bufferlens.showMemory");
}

static void addPreviewLens(const Request &request, size_t offset,
                           CodeLenses &lenses) {
  if (hasClientCommands(request))
    lenses.push_back(
        makeLens(request, offset, "Preview", "bufferlens.preview"));
}

/// Waits for the findings too, since a lens counts their fixes.
static void withLensMemory(Request &request, const SmallVector<unsigned> &units,
                           std::function<void(Functions)> then) {
  request.whenReported(units, Stage::Bufferization, [=, &request] {
    whenPlanned(request, units, [=, &request] {
      withMemory(request, units, /*bufferize=*/true, Lane::Slow, then);
    });
  });
}

static CodeLens makeLazyLens(const Request &request, size_t offset) {
  return {.range = toRange(request.getDocument(), {offset, offset}),
          .data = wire::ResolveData{request.uri, request.version}};
}

static void listFunctionLenses(Request &request,
                               const std::function<void(CodeLenses)> &reply) {
  const DocumentCheck &check = *request.check;
  SmallVector<unsigned> units = findUnitsWithMemory(check);
  if (units.size() <= kMaxEagerLenses)
    return withLensMemory(
        request, units, [&request, reply](const Functions &functions) {
          CodeLenses lenses;
          for (const FunctionMemory &function : functions) {
            if (function.isEmpty() ||
                (function.buffers.empty() && !function.hasTensors))
              continue;
            lenses.push_back(makeMemoryLens(request, function));
            addPreviewLens(request, function.offset, lenses);
          }
          reply(lenses);
        });

  const Outline &outline = check.getOutline();
  CodeLenses lenses;
  for (unsigned unit : units)
    for (const Item &item : outline.getItems(outline.units[unit])) {
      if (!item.isFunction)
        continue;
      size_t offset = item.locate(item.code).begin;
      lenses.push_back(makeLazyLens(request, offset));
      addPreviewLens(request, offset, lenses);
    }
  reply(lenses);
}

static void withDumpLenses(Request &request, const std::vector<size_t> &banners,
                           const std::function<void(CodeLenses)> &then) {
  describeDumps(request, banners, [=, &request](const auto &titles) {
    CodeLenses lenses;
    for (auto [banner, title] : llvm::zip_equal(banners, titles))
      lenses.push_back(
          makeLens(request, banner, title, "bufferlens.showPassDiff"));
    then(std::move(lenses));
  });
}

static void listLenses(Request &request, const wire::DocumentParams &,
                       Reply<CodeLenses> reply) {
  if (!request.check->getSettings().get("codeLens", true))
    return reply({});
  auto addFunctions = [&request, reply](const CodeLenses &ofDumps) {
    listFunctionLenses(request, [=](CodeLenses lenses) {
      llvm::append_range(lenses, ofDumps);
      reply(lenses);
    });
  };
  std::vector<size_t> banners = findBanners(request.check->getOutline());
  if (banners.size() <= kMaxEagerLenses)
    return withDumpLenses(request, banners, addFunctions);
  CodeLenses lazy;
  for (size_t banner : banners)
    lazy.push_back(makeLazyLens(request, banner));
  addFunctions(lazy);
}

static void resolveLens(Request &request, const CodeLens &lens,
                        Reply<CodeLens> reply) {
  if (lens.command)
    return reply(lens);
  if (failed(request.bindResolved(lens.data)))
    return;
  size_t offset = toSpan(request.getDocument(), lens.range).begin;
  if (llvm::is_contained(findBanners(request.check->getOutline()), offset))
    return withDumpLenses(request, {offset}, [reply](const CodeLenses &lenses) {
      reply(lenses.front());
    });
  unsigned unit = request.check->getOutline().findUnit(offset);
  if (unit == kNone)
    return request.fail(ErrorCode::InvalidParams, "no function is there");
  withLensMemory(request, {unit}, [=, &request](const Functions &functions) {
    auto found = llvm::find_if(functions, [&](const FunctionMemory &function) {
      return function.offset == offset;
    });
    reply(found == functions.end()
              ? makeLens(request, offset, "memory unknown", "")
              : makeMemoryLens(request, *found));
  });
}

void bufferlens::addMemory(Binder &binder) {
  binder.onDocument("bufferlens/memory", showMemory);
  binder.onDocument("textDocument/codeLens", listLenses);
  binder.on("codeLens/resolve", resolveLens);
  binder.announce("codeLensProvider", {{"resolveProvider", true}});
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
