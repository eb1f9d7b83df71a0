// The half of `PassHistory` that tells new findings from old ones.
//
// Passes rename values and rewrite ops, and a dump has nothing else to know an
// op by. So a function's findings are paired with those that it last had, of
// the same rule: first where the op and the message are the same,
// then where the op is but for its names, and last with any whose op has gone.
#include "Engine/PassHistory.h"

#include "Support/Words.h"
#include "Syntax/Lexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace bufferlens;

namespace {
struct Sighting {
  std::string rule;
  /// The worst that it has had.
  Severity severity = Severity::Hint;
  /// Its op's line without names, and with them and the message.
  std::string shape;
  std::string words;
  Span function;
  bool isPaired = false;
  /// It has no partner, or is worse than that.
  bool isNews = true;
};
using Sightings = std::vector<Sighting>;
} // namespace

/// Aliases are left out too, since a function that is dumped alone has none.
static std::string getShape(StringRef line) {
  std::string shape;
  for (const Token &token : tokenize(line, {0, line.size()}))
    if (!token.is(Token::Value) && !token.is(Token::Attribute))
      shape += token.text;
  return shape;
}

static Sighting describe(StringRef code, const Finding &finding,
                         Span function) {
  constexpr size_t kMaxCompared = 1024;
  StringRef line =
      code.substr(finding.span.begin, kMaxCompared).split('\n').first.trim();
  return {finding.rule, finding.severity, getShape(line),
          line.str() + finding.message, function};
}

static void pairUp(Sightings &old, Sightings &now,
                   function_ref<std::string(const Sighting &)> getKey,
                   function_ref<bool(const Sighting &)> isCandidate = nullptr) {
  if (llvm::all_of(now, std::mem_fn(&Sighting::isPaired)))
    return;
  llvm::StringMap<SmallVector<Sighting *, 1>> unpaired;
  for (Sighting &sighting : llvm::reverse(old))
    if (!sighting.isPaired && (!isCandidate || isCandidate(sighting)))
      unpaired[getKey(sighting)].push_back(&sighting);
  for (Sighting &sighting : now) {
    auto &same = unpaired[getKey(sighting)];
    if (sighting.isPaired || same.empty())
      continue;
    Sighting &partner = *same.pop_back_val();
    sighting.isPaired = partner.isPaired = true;
    sighting.isNews = sighting.severity < partner.severity;
    sighting.severity = std::min(sighting.severity, partner.severity);
  }
}

static void pairUp(StringRef code, Sightings &old, Sightings &now,
                   Span function) {
  pairUp(old, now, [](const Sighting &s) { return s.rule + s.words; });
  pairUp(old, now, [](const Sighting &s) { return s.rule + s.shape; });

  std::map<Span, llvm::StringMap<unsigned>> shapes;
  auto count = [&](Span where, StringRef shape) {
    auto [known, isNew] = shapes.try_emplace(where);
    if (isNew)
      for (StringRef line : llvm::split(where.of(code), '\n'))
        ++known->second[getShape(line)];
    return known->second.lookup(shape);
  };
  // If the op is still there, its finding was fixed, and this is another.
  pairUp(
      old, now, [](const Sighting &s) { return s.rule; },
      [&](const Sighting &s) {
        return count(function, s.shape) <
               std::max(1U, count(s.function, s.shape));
      });
}

static size_t findSpan(ArrayRef<Span> spans, size_t offset) {
  const Span *found = llvm::partition_point(
      spans, [&](Span span) { return span.end <= offset; });
  return found != spans.end() && found->contains(offset) ? found - spans.begin()
                                                         : spans.size();
}

/// By function; the last list is of those in none.
static std::vector<std::vector<Finding>>
groupByFunction(const Dump &dump, std::vector<Finding> findings) {
  auto spans =
      llvm::map_to_vector(dump.functions, std::mem_fn(&DumpedFunction::span));
  std::vector<std::vector<Finding>> groups(spans.size() + 1);
  for (Finding &finding : findings)
    if (findSpan(dump.repeated, finding.span.begin) == dump.repeated.size())
      groups[findSpan(spans, finding.span.begin)].push_back(std::move(finding));
  return groups;
}

static void sortByPlace(std::vector<Finding> &findings) {
  llvm::stable_sort(findings, [](const Finding &a, const Finding &b) {
    return a.span.begin < b.span.begin;
  });
}

std::vector<std::vector<Finding>>
PassHistory::takeNewFindings(std::vector<Finding> &findings) const {
  std::vector<std::vector<Finding>> byDump(dumps.size());
  for (Finding &finding : std::exchange(findings, {})) {
    const Dump *dump = findDump(finding.span.begin);
    (dump ? byDump[dump - dumps.data()] : findings)
        .push_back(std::move(finding));
  }

  llvm::StringMap<Sightings> known;
  auto keepNew = [&](unsigned index, const DumpedFunction &function,
                     std::vector<Finding> &found) {
    Sightings now;
    for (const Finding &finding : found)
      now.push_back(describe(code, finding, function.span));
    Sightings &old = known[function.name];
    pairUp(code, old, now, function.span);
    for (auto [finding, sighting] : llvm::zip_equal(found, now))
      if (sighting.isNews)
        byDump[index].push_back(std::move(finding));
    // Without its callees, a function may not show all that is wrong with it.
    for (Sighting &sighting : old)
      if (!dumps[index].isWhole && !sighting.isPaired)
        now.push_back(std::move(sighting));
    old = std::move(now);
    for (Sighting &sighting : old)
      sighting.isPaired = false;
  };
  for (const PassRun &run : runs) {
    for (unsigned index : run.dumps) {
      const Dump &dump = dumps[index];
      auto groups = groupByFunction(dump, std::exchange(byDump[index], {}));
      for (auto [function, found] : llvm::zip(dump.functions, groups))
        keepNew(index, function, found);
      keepNew(index, {}, groups.back());
      sortByPlace(byDump[index]);
    }
  }
  return byDump;
}

void bufferlens::keepFirstAppearances(const Document &document,
                                      std::vector<Finding> &findings) {
  PassHistory history(document);
  std::vector<std::vector<Finding>> byDump = history.takeNewFindings(findings);
  for (auto [dump, found] : llvm::zip_equal(history.dumps, byDump)) {
    DumpTitle title =
        dump.cause.empty() ? dump.title : DumpTitle{.pass = dump.cause};
    for (Finding &finding : found) {
      if (!dump.banner.empty())
        finding.message = title.str() + ", " + finding.message;
      findings.push_back(std::move(finding));
    }
  }
  sortByPlace(findings);
}

std::string bufferlens::summarizeFindings(ArrayRef<Finding> findings) {
  std::map<std::pair<Severity, StringRef>, size_t> counts;
  size_t numHints = 0;
  for (const Finding &finding : findings) {
    if (finding.severity != Severity::Hint)
      ++counts[{finding.severity, finding.rule}];
    else
      ++numHints;
  }
  SmallVector<std::string> parts;
  for (auto [kind, count] : counts)
    parts.push_back((count > 1 ? std::to_string(count) + " " : "") +
                    kind.second.str());
  if (numHints > 0)
    parts.push_back(countOf(numHints, "hint"));
  return llvm::join(parts, ", ");
}
