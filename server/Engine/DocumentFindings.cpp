// The half of `DocumentCheck` that gathers what its units reported.
#include "Engine/DocumentCheck.h"

#include "Engine/FindingOrigin.h"
#include "Syntax/Lexer.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace bufferlens;

static void moveIntoDocument(const UnitMap &map, Finding &finding) {
  finding.span = map.toDocument(finding.span);
  for (Note &note : finding.notes)
    note.span = map.toDocument(note.span);
  if (finding.fix)
    finding.fix->edits = map.toDocument(std::move(finding.fix->edits));
}

static Finding describeFailure(const Outline &outline, unsigned unit,
                               const Twine &message) {
  const Item &item = outline.items[outline.units[unit].firstItem];
  Span head = {item.code.begin,
               std::max({item.code.begin + 1, item.opName.end, item.name.end})};
  return {kInternalError.name.str(), kInternalError.severity, item.locate(head),
          message.str()};
}

void DocumentCheck::addUnitFindings(unsigned unit,
                                    std::vector<Finding> &findings) const {
  auto addFailure = [&](const Twine &message) -> Finding & {
    return findings.emplace_back(describeFailure(getOutline(), unit, message));
  };
  auto add = [&](const CachedReport &report, bool keptConstants,
                 function_ref<bool(const Finding &)> isWanted) {
    if (report.outcome->result->findings.empty())
      return;
    UnitMap map(getOutline(), unit, report.sourceBegin, keptConstants);
    for (Finding finding : report.outcome->result->findings) {
      moveIntoDocument(map, finding);
      if (!isWanted || isWanted(finding))
        findings.push_back(std::move(finding));
    }
  };

  size_t first = findings.size();
  if (isTooDeep(unit))
    addFailure("this is not checked: it nests more than " + Twine(kMaxNesting) +
               " regions deep");
  if (const auto &thorough = units[unit].thorough;
      thorough && thorough->outcome && thorough->outcome->result &&
      !hidesSlowRules(unit)) {
    add(*thorough, false, nullptr);
  } else if (const CachedReport *report = getReport(unit, Stage::Buffers)) {
    if (report->outcome->result)
      add(*report, false, nullptr);
    else
      addFailure("this is not checked: MLIR " + report->outcome->failure);
  }

  if (const auto &report = units[unit].constants; report && report->outcome) {
    // Of this second look, only errors in the constants are news.
    auto isNews = [&](const Finding &error) {
      return getOrigin(error) == FindingOrigin::Mlir &&
             llvm::none_of(llvm::drop_begin(findings, first),
                           [&](auto &f) { return f.span == error.span; });
    };
    if (report->outcome->result)
      add(*report, true, isNews);
    else
      addFailure("the large constants here are not checked: MLIR " +
                 report->outcome->failure)
          .severity = Severity::Information;
  }

  if (const CachedReport *report = getReport(unit, Stage::Bufferization)) {
    // Where nobody means to bufferize, One-Shot's crash is no news either.
    if (report->outcome->result)
      add(*report, false, nullptr);
    else if (report->outcome->timedOut || options.oneShot.requested)
      addFailure("copies are not explained here: One-Shot Bufferize " +
                 report->outcome->failure)
          .severity = Severity::Information;
  }
}

static void addUnclosedModules(const Outline &outline,
                               std::vector<Finding> &findings) {
  for (const Scope &scope : outline.scopes) {
    if (scope.openItem == kNone || scope.closeItem != kNone)
      continue;
    // A member that lacks a brace has its own error, and may have taken ours.
    if (llvm::any_of(outline.items.slice(scope.openItem,
                                         outline.splits[scope.split].endItem -
                                             scope.openItem),
                     [](const Item &item) { return !item.isBalanced; }))
      continue;
    const Item &open = outline.items[scope.openItem];
    size_t brace = open.offset + open.brace;
    findings.push_back({kSyntax.name.str(),
                        Severity::Error,
                        {brace, brace + 1},
                        "this '{' is never closed"});
  }
}

/// That of the first op in custom syntax, which could not even be read, or else
/// of the first in generic form.
static void keepOneForEachDialect(StringRef text,
                                  std::vector<Finding> &findings) {
  llvm::StringMap<Span> chosen;
  for (bool takesGeneric : {false, true})
    for (const Finding &finding : findings)
      if (finding.rule == kUnknownDialect.name &&
          finding.span.of(text).ends_with("\"") == takesGeneric)
        chosen.try_emplace(finding.message, finding.span);
  std::erase_if(findings, [&](const Finding &finding) {
    return finding.rule == kUnknownDialect.name &&
           chosen.lookup(finding.message) != finding.span;
  });
}

void DocumentCheck::applyVerdicts(std::vector<Finding> &findings) const {
  auto program = getSettings().get<std::string>("optPath", "");
  StringRef text = document->getCode();
  bool hasFailed = false;
  for (auto [verdict, split] : llvm::zip(verdicts, getOutline().splits)) {
    if (!verdict->outcome)
      continue;
    const auto &result = verdict->outcome->result;
    StringRef failure = result ? result->failure : verdict->outcome->failure;
    if (failure.empty())
      result->overrule(llvm::sys::path::filename(program), text, split.span,
                       findings);
    else if (!std::exchange(hasFailed, true))
      findings.push_back(
          {kInternalError.name.str(), kInternalError.severity,
           Lexer(text, split.span).next().getSpan(),
           "'" + program + "' did not check this: " + failure.str()});
  }
}

void DocumentCheck::applyStrictParses(std::vector<Finding> &findings) const {
  if (strictParses.empty())
    return;
  const Outline &outline = getOutline();
  auto findSplit = [&](Span span) {
    return outline.getScope(outline.findItem(span.begin)).split;
  };
  auto isOfMlir = [](const Finding &finding) {
    return getOrigin(finding) == FindingOrigin::Mlir;
  };
  std::vector<Finding> refusals;
  llvm::copy_if(findings, std::back_inserter(refusals), isOfMlir);
  llvm::SmallDenseSet<unsigned> refusedAsExpected;
  for (Span span :
       dropExpectedErrors(document->getText(), expectations, refusals))
    refusedAsExpected.insert(findSplit(span));

  llvm::SmallDenseSet<unsigned> failingAsExpected;
  for (const auto &[split, entry] : strictParses) {
    if (!entry->outcome || !entry->outcome->result)
      continue;
    // Only the project's own parser knows where such a split stops.
    if (!*entry->outcome->result) {
      if (intent.verifiesParserOnly || refusedAsExpected.contains(split))
        failingAsExpected.insert(split);
      continue;
    }
    SplitVerdict verdict =
        compareExpectations(*document, outline.splits[split].span, expectations,
                            **entry->outcome->result);
    if (verdict.failsAsExpected)
      failingAsExpected.insert(split);
    if (intent.verifiesParserOnly)
      llvm::append_range(findings, verdict.unmet);
  }
  std::erase_if(findings, [&](const Finding &finding) {
    return isOfMlir(finding) &&
           failingAsExpected.contains(findSplit(finding.span));
  });
}

/// Whether it says only that the program could do with less.
static bool isAboutWaste(const Finding &finding) {
  const Rule *rule = findRule(finding.rule);
  return rule->category == Category::Waste ||
         rule->category == Category::Leak ||
         (rule->category == Category::Bufferization &&
          rule != &kNotBufferizable && finding.severity != Severity::Error) ||
         rule == &kRedundantCast || rule == &kDuplicateCast;
}

/// The severity of a finding in a lit test.
static Severity getSeverityIn(const TestIntent &test, const Finding &finding) {
  const Rule *rule = findRule(finding.rule);
  // A test casts a buffer again each time that it prints it, at no cost.
  if (test.isInputOnly() ? isAboutWaste(finding)
                         : test.runsProgram && rule == &kDuplicateCast)
    return Severity::Hint;
  // A pass's input needs no contents, and never has a stack.
  bool mattersOnlyIfRun = rule == &kUninitializedRead ||
                          rule == &kAllocaInLoop || rule == &kLargeAlloca;
  bool mayBeInvalid = test.expectsFailure || test.isForXdsl;
  if ((test.isInputOnly() && mattersOnlyIfRun) ||
      (mayBeInvalid && rule == &kInternalError) ||
      (test.isTemplate && getOrigin(finding) == FindingOrigin::Mlir))
    return std::max(finding.severity, Severity::Information);
  return finding.severity;
}

void DocumentCheck::applyIntent(std::vector<Finding> &findings) const {
  StringRef text = document->getText();
  dropExpectedErrors(text, expectations, findings);
  std::erase_if(findings, [&](const Finding &finding) {
    const Rule *rule = findRule(finding.rule);
    return intent.expectsFailure && finding.severity == Severity::Error &&
           (rule->category == Category::Invalid ||
            rule->category == Category::Bufferization || rule->explains);
  });
  for (Finding &finding : findings) {
    finding.severity = getSeverityIn(intent, finding);
    if (intent.isForXdsl && verdicts.empty() &&
        getOrigin(finding) == FindingOrigin::Mlir) {
      finding.rule = kOtherVersion.name;
      finding.severity = kOtherVersion.severity;
      finding.message.insert(0, "xDSL may accept this, but MLIR does not: ");
    }
    if (finding.fix)
      finding.fix->edits =
          keepExpectations(text, expectations, std::move(finding.fix->edits));
  }
}

void DocumentCheck::explainUnknownOps(std::vector<Finding> &findings) const {
  StringRef advice =
      setup.isForEditor
          ? "; name its files in one of the settings "
            "bufferlens.tablegen.files, "
            "bufferlens.dialectPlugins or bufferlens.irdlFiles"
          : "; name its files in the setting tablegen.files, or load it with "
            "--load-dialect-plugin or --irdl-file";
  // A misspelt op has its error.
  DenseSet<size_t> errorEnds;
  for (const Finding &finding : findings)
    if (finding.rule == kSyntax.name)
      errorEnds.insert(finding.span.end);
  auto getOp = [&](const Finding &finding) {
    return tokenize(document->getText(), finding.span).back().getName();
  };
  std::erase_if(findings, [&](const Finding &finding) {
    return finding.rule == kUnknownDialect.name &&
           errorEnds.contains(finding.span.end) &&
           setup.catalog.explainUnknown(getOp(finding));
  });
  for (Finding &finding : findings)
    if (finding.rule == kUnknownDialect.name) {
      finding.message = setup.catalog.explainUnknown(getOp(finding))
                            .value_or(finding.message + advice.str());
    }
}

void DocumentCheck::applySettings(std::vector<Finding> &findings) const {
  applyIntent(findings);
  std::erase_if(findings, [&](const Finding &finding) {
    return getSettings().isExcluded ||
           options.disabledRules.contains(finding.rule);
  });
  for (Finding &finding : findings)
    finding.severity =
        getSettings().getSeverity(finding.rule).value_or(finding.severity);
}

std::vector<Finding> DocumentCheck::getFindings() const {
  std::vector<Finding> findings;
  for (unsigned unit = 0; unit < units.size(); ++unit)
    addUnitFindings(unit, findings);
  addUnclosedModules(getOutline(), findings);
  applyVerdicts(findings);
  applyStrictParses(findings);
  llvm::stable_sort(findings, [](const Finding &a, const Finding &b) {
    return a.span.begin < b.span.begin;
  });
  explainUnknownOps(findings);
  keepOneForEachDialect(document->getText(), findings);
  applySettings(findings);
  return findings;
}

std::vector<Finding> DocumentCheck::adopt(unsigned unit, size_t sourceBegin,
                                          std::vector<Finding> findings) const {
  UnitMap map(getOutline(), unit, sourceBegin);
  for (Finding &finding : findings)
    moveIntoDocument(map, finding);
  explainUnknownOps(findings);
  applySettings(findings);
  return findings;
}

std::vector<LineHint> DocumentCheck::getHints(unsigned unit) const {
  std::vector<LineHint> hints;
  for (Stage stage : {Stage::Buffers, Stage::Bufferization}) {
    const CachedReport *report = getReport(unit, stage);
    if (!report || !report->outcome->result)
      continue;
    UnitMap map(getOutline(), unit, report->sourceBegin);
    for (const LineHint &hint : report->outcome->result->hints)
      hints.push_back({map.toDocument(hint.offset), hint.label, hint.tooltip});
  }
  return hints;
}
