#include "Lsp/Dumps.h"

#include "Engine/DumpFigures.h"
#include "Engine/PassHistory.h"

using namespace bufferlens;

namespace {
struct PassDiff {
  std::string title;
  std::string before;
  std::string after;
  BUFFERLENS_WIRE(PassDiff, title, before, after)
};
} // namespace

std::vector<size_t> bufferlens::findBanners(const Outline &outline) {
  std::vector<size_t> banners;
  for (const Split &split : outline.splits)
    if (!split.title.empty())
      banners.push_back(findLineStart(outline.text, split.title.begin));
  return banners;
}

static SmallVector<Span> getSpans(ArrayRef<DumpedFunction> functions) {
  return llvm::map_to_vector(functions, std::mem_fn(&DumpedFunction::span));
}

static std::string describe(const PassHistory &history, const Dump &dump,
                            const DumpFigures &figures,
                            ArrayRef<Finding> newFindings) {
  Figures now = figures.addUp(getSpans(dump.functions));
  std::optional<Figures> before;
  if (!dump.earlier.empty())
    before = figures.addUp(getSpans(dump.earlier));
  std::string title = "allocations " + now.describeAllocations(before) +
                      " · copies " + now.describeCopies(before) + " · peak " +
                      now.describePeak(before);
  if (!newFindings.empty())
    title += " · new: " + summarizeFindings(newFindings);
  if (auto [old, current] = history.getSides(dump); old == current)
    title = "unchanged · " + title;
  return title;
}

void bufferlens::describeDumps(
    Request &request, const std::vector<size_t> &banners,
    std::function<void(const std::vector<std::string> &)> then) {
  if (banners.empty())
    return then({});
  const DocumentCheck &check = *request.check;
  auto measure = [=, &request, &check] {
    auto history = std::make_shared<PassHistory>(check.getDocument());
    auto figures = std::make_shared<DumpFigures>(check);
    request.keep(figures);
    std::vector<const Dump *> dumps;
    std::vector<Span> functions;
    for (size_t banner : banners) {
      const Dump *dump = dumps.emplace_back(history->findDump(banner));
      assert(dump && "each banner begins a dump");
      llvm::append_range(functions, getSpans(dump->functions));
      llvm::append_range(functions, getSpans(dump->earlier));
    }
    figures->measure(functions, [=, &check, figures = figures.get()] {
      std::vector<Finding> findings = check.getFindings();
      auto byDump = history->takeNewFindings(findings);
      std::vector<std::string> titles;
      titles.reserve(dumps.size());
      for (const Dump *dump : dumps)
        titles.push_back(describe(*history, *dump, *figures,
                                  byDump[dump - history->dumps.data()]));
      then(titles);
    });
  };
  request.when([&check] { return check.isComplete(); }, measure);
}

static void showPassDiff(Request &request, const wire::PositionParams &params,
                         Reply<std::optional<PassDiff>> reply) {
  PassHistory history(request.getDocument());
  const Dump *dump = history.findDump(request.getOffset(params.position));
  if (!dump || dump->banner.empty())
    return reply(std::nullopt);
  auto [before, after] = history.getSides(*dump);
  std::string title =
      dump->cause.empty() ? dump->title.str() : dump->cause.str();
  if (!dump->isWhole && dump->functions.size() == 1)
    title += " on @" +
             StringRef(dump->functions.front().name).split('\n').first.str();
  reply(PassDiff{title, std::move(before), std::move(after)});
}

void bufferlens::addDumps(Binder &binder) {
  binder.onDocument("bufferlens/passDiff", showPassDiff);
}
