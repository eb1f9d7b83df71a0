// The half of `PassHistory` that follows functions.
#include "Engine/PassHistory.h"

#include "Navigation/SymbolTree.h"
#include "Syntax/Grammar.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace bufferlens;

namespace {
/// Reads the dumps in order, and merges them into runs.
class DumpReader {
public:
  DumpReader(const Outline &outline, PassHistory &history)
      : outline(outline), history(history) {}

  void read(const Split &split);

private:
  void addFunctions(const SymbolNode &node, StringRef anchor, Dump &dump);
  void noteNestedModules(const SymbolNode &node);
  bool isModule(const SymbolNode &node) const;
  PassRun &findRun(const Dump &dump, StringRef subject);

  const Outline &outline;
  PassHistory &history;
  llvm::StringSet<> seenFunctions;
  /// How often the current dump has each name.
  llvm::StringMap<unsigned> homonyms;
  /// What `identify` gives for the modules inside the last whole dump.
  llvm::StringSet<> nestedModules;
  /// The first run since that dump, and the one after each subject's last.
  size_t firstNestedRun = 0;
  llvm::StringMap<size_t> nextRuns;
};
} // namespace

/// A module without a name goes by its first member.
static std::string identify(const SymbolNode &node) {
  return !node.name.empty() || node.members.empty()
             ? node.name
             : "{" + identify(node.members.front());
}

bool DumpReader::isModule(const SymbolNode &node) const {
  StringRef name = node.opName.of(outline.text).trim('"');
  return name == "module" || name == "builtin.module";
}

void DumpReader::noteNestedModules(const SymbolNode &node) {
  for (const SymbolNode &member : node.members) {
    if (isModule(member))
      nestedModules.insert(identify(member));
    noteNestedModules(member);
  }
}

/// `anchor` is empty inside the op that the pass ran on.
void DumpReader::addFunctions(const SymbolNode &node, StringRef anchor,
                              Dump &dump) {
  if (node.name == anchor)
    anchor = "";
  if (!node.isFunction) {
    for (const SymbolNode &member : node.members)
      addFunctions(member, anchor, dump);
    return;
  }
  std::string name = node.name;
  if (unsigned earlier = homonyms[name]++)
    name += "\n" + std::to_string(earlier);
  if (seenFunctions.insert(name).second || anchor.empty())
    dump.functions.push_back({name, node.span});
  else
    dump.repeated.push_back(node.span);
}

PassRun &DumpReader::findRun(const Dump &dump, StringRef subject) {
  std::vector<PassRun> &runs = history.runs;
  if (dump.isWhole) {
    nextRuns.clear();
    firstNestedRun = runs.size() + 1;
    return runs.emplace_back();
  }
  size_t &next = nextRuns.try_emplace(subject, firstNestedRun).first->second;
  for (; next < runs.size(); ++next) {
    const DumpTitle &title = history.dumps[runs[next].dumps.front()].title;
    if (title.pass == dump.title.pass && title.isBefore == dump.title.isBefore)
      return runs[next++];
  }
  ++next;
  return runs.emplace_back();
}

void DumpReader::read(const Split &split) {
  Dump dump{split.title, split.span,
            readDumpTitle(split.title.of(outline.text))};
  SymbolNode root = buildSymbolTree(outline, split);
  const SymbolNode *top =
      root.members.size() == 1 ? &root.members.front() : nullptr;
  std::string subject = top ? identify(*top) : "";
  StringRef anchor = dump.title.anchorSymbol;
  if (top && top->name == anchor)
    anchor = "";
  if (!anchor.empty())
    subject = anchor;
  else
    dump.isWhole = top ? isModule(*top) && !nestedModules.contains(subject)
                       : !root.members.empty();
  if (dump.isWhole) {
    nestedModules.clear();
    noteNestedModules(top ? *top : root);
  }
  homonyms.clear();
  addFunctions(root, anchor, dump);
  findRun(dump, subject).dumps.push_back(history.dumps.size());
  history.dumps.push_back(std::move(dump));
}

PassHistory::PassHistory(const Document &document) : code(document.getCode()) {
  if (!document.isLog())
    return;
  const Outline &outline = document.getOutline();
  DumpReader reader(outline, *this);
  for (const Split &split : outline.splits) {
    // What follows a plain marker has nothing to do with the dumps.
    bool isApart = split.firstItem > 0 &&
                   outline.items[split.firstItem - 1].kind == Item::Split;
    if (!split.title.empty() ||
        (!isApart && outline.unitOf[split.firstItem] != kNone))
      reader.read(split);
  }
  followFunctions();
}

void PassHistory::followFunctions() {
  // Where a log has only dumps before passes, each shows what the last one did.
  bool isBeforeOnly = llvm::all_of(dumps, [](const Dump &dump) {
    return dump.title.isBefore || dump.banner.empty();
  });
  llvm::MapVector<StringRef, Span> latest;
  const Dump *previous = nullptr;
  for (PassRun &run : runs) {
    for (unsigned index : run.dumps) {
      Dump &dump = dumps[index];
      if (!dump.banner.empty() && !dump.title.isBefore)
        dump.cause = dump.title.pass;
      else if (!dump.banner.empty() && isBeforeOnly && previous)
        dump.cause = previous->title.pass;

      if (dump.isWhole) {
        for (auto [name, span] : latest.takeVector())
          dump.earlier.push_back({name.str(), span});
        if (previous && previous->isWhole)
          dump.earlierModule = previous->span;
      }
      for (const auto &[name, span] : dump.functions) {
        if (latest.contains(name))
          dump.earlier.push_back({name, latest[name]});
        latest[name] = span;
      }
    }
    llvm::append_range(run.functions, llvm::make_second_range(latest));
    previous = &dumps[run.dumps.front()];
  }
}

const Dump *PassHistory::findDump(size_t offset) const {
  auto found = llvm::partition_point(
      dumps, [&](const Dump &dump) { return dump.span.end <= offset; });
  if (found == dumps.end())
    return nullptr;
  size_t begin = found->banner.empty()
                     ? found->span.begin
                     : findLineStart(code, found->banner.begin);
  return begin <= offset ? &*found : nullptr;
}

/// Without the indentation that it has in a module, or blanks that were noise.
static std::string getText(StringRef code, Span span) {
  size_t indent = getIndentation(code, span.begin).size();
  std::string text;
  for (StringRef line : llvm::split(span.of(code).trim(), '\n')) {
    line = line.rtrim();
    if (!line.empty())
      (text +=
       line.drop_front(std::min(indent, line.size() - line.ltrim().size()))) +=
          '\n';
  }
  return text;
}

std::pair<std::string, std::string>
PassHistory::getSides(const Dump &dump) const {
  if (dump.earlierModule)
    return {getText(code, *dump.earlierModule), getText(code, dump.span)};
  auto join = [&](ArrayRef<DumpedFunction> functions) {
    std::string text;
    for (const DumpedFunction &function : functions)
      text += getText(code, function.span);
    return text;
  };
  // Threads dump functions in any order, which the module does not have.
  llvm::StringMap<size_t> ranks;
  for (const DumpedFunction &function : dump.functions)
    ranks.try_emplace(function.name, ranks.size() + 1);
  std::vector<DumpedFunction> earlier = dump.earlier;
  llvm::stable_sort(earlier, [&](const auto &a, const auto &b) {
    return ranks.lookup(a.name) < ranks.lookup(b.name);
  });
  return {join(earlier), join(dump.functions)};
}
