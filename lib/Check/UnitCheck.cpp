#include "Check/UnitCheck.h"

#include "Buffers/BufferModel.h"
#include "Dialects/MlirVersion.h"
#include "Rewrite/Compatibility.h"
#include "Rewrite/Validation.h"
#include "Rules/Waste/Arena.h"
#include "Rules/Waste/MemoryPlan.h"
#include "Syntax/Directives.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace bufferlens;

/// How many bytes are parsed to validate a unit's fixes one by one.
static constexpr size_t kValidationBudget = 2 << 20;
static constexpr size_t kMinValidations = 4;

static bool isCutShort(const Token &token) {
  bool isLoneSigil =
      token.text.size() == 1 && StringRef("%^@#!").contains(token.text);
  return isLoneSigil ||
         (token.is(Token::String) &&
          (token.text.size() < 2 || !token.text.ends_with("\"")));
}

/// Whether the text of an unknown op stops where more must follow. Only its
/// head counts if it holds other ops.
static bool isHalfTyped(const ParsedUnit &unit, Operation *op) {
  const SourceMap &map = unit.getMap();
  const OpSource *source = map.lookUp(op);
  if (!source || op->isRegistered())
    return false;
  Span own = source->span;
  for (Region &region : op->getRegions())
    if (!region.getOps().empty())
      own.end = std::clamp(map.locate(&*region.op_begin()).span.begin,
                           source->name.end, own.end);

  std::vector<Token> tokens = tokenize(unit.getText(), own);
  int open = 0;
  for (auto [previous, token] : llvm::zip(tokens, llvm::drop_begin(tokens))) {
    if (isCutShort(token) || (previous.is(',') && token.isAnyOf(")]{")))
      return true;
    // In `a <= b` and `d0 >= 0`, it is no bracket.
    bool isComparison = unit.getText().substr(token.getEnd()).starts_with("=");
    open += static_cast<int>(token.isAnyOf(isComparison ? "([{" : "([{<")) -
            static_cast<int>(token.isAnyOf(isComparison ? ")]}" : ")]}>"));
  }
  if (own != source->span)
    return false;
  const Token &last = tokens.back();
  return open > 0 || last.isAnyOf(",:=") || last.is(Token::Arrow) ||
         last.is("to") || last.is("into") ||
         llvm::any_of(map.getOccurrences(own),
                      [](const Occurrence &o) { return !o.value && !o.block; });
}

static bool isExcused(const Finding &error, const CheckOptions &options) {
  return error.excuse == Excuse::Extension ||
         (error.excuse == Excuse::OtherRelease &&
          options.release != Release::Ours);
}

static Subject describeSubject(const ParsedUnit &unit,
                               const CheckOptions &options) {
  Subject subject = unit.getSubject(options);
  subject.getSpelling = [&unit](Operation *op) {
    const OpSource *source = unit.getMap().lookUp(op);
    return source ? source->name.of(unit.getText()) : StringRef();
  };
  subject.isUnfinished = llvm::any_of(unit.getErrors(), [&](const Finding &e) {
    return !isExcused(e, options);
  });
  for (Operation *outer : unit.getOps())
    outer->walk([&](Operation *op) {
      subject.isUnfinished = subject.isUnfinished || isHalfTyped(unit, op);
    });
  return subject;
}

namespace {
/// One run of a stage's rules over a unit that has IR.
class Analysis {
public:
  Analysis(const ParsedUnit &unit, const CheckOptions &options, Stage stage)
      : unit(unit), map(unit.getMap()), subject(describeSubject(unit, options)),
        ignored(unit.getText(), unit.getSource().span), context(subject),
        stage(stage) {
    context.run(stage, [&](const Rule &rule, Operation *op) {
      return ignored.silences(rule.name, getOwnSpan(op));
    });
  }

  Finding describe(const Report &report) const;
  /// The edits of fixes that are applied together, if they pass all checks.
  EditedUnit apply(ArrayRef<const Fix *> fixes);

  const ParsedUnit &unit;
  const SourceMap &map;
  Subject subject;
  IgnoreComments ignored;
  RuleContext context;
  Stage stage;

private:
  Span getOwnSpan(Operation *op) const;
  Span locate(Report::Anchor anchor) const;
};
} // namespace

Span Analysis::getOwnSpan(Operation *op) const {
  OpSource source = map.locate(op);
  return op->getNumRegions() == 0 && map.lookUp(op) ? source.span
                                                    : source.getHead();
}

Span Analysis::locate(Report::Anchor anchor) const {
  auto value = dyn_cast<Value>(anchor);
  if (!value)
    return map.locate(cast<Operation *>(anchor)).getHead();
  if (std::optional<Span> name = map.getDefinition(value))
    return *name;
  Operation *op = value.getDefiningOp();
  return map.locate(op ? op : value.getParentBlock()->getParentOp()).getHead();
}

Finding Analysis::describe(const Report &report) const {
  Finding finding{report.rule->name.str(), report.severity,
                  report.unnecessary ? getOwnSpan(report.op)
                                     : locate(report.op),
                  report.message};
  finding.unnecessary = report.unnecessary;
  finding.isSummedUp = report.sum != nullptr;
  for (const auto &[anchor, message] : report.notes) {
    // A place in a callee is not known here, and would move with its edits.
    Span span = locate(anchor);
    finding.notes.push_back(
        {unit.getSource().span.contains(span) ? span : finding.span, message});
  }
  if (report.fix)
    finding.fix = {report.fix->title, report.fix->isSafe(), {}, stage};
  return finding;
}

EditedUnit Analysis::apply(ArrayRef<const Fix *> fixes) {
  EditedUnit edited = rewriteText(unit, combineFixes(fixes));
  bool changesBehavior =
      llvm::any_of(fixes, [](const Fix *fix) { return !fix->keepsBehavior; });
  if (edited && changesBehavior &&
      addsFault(context.getAnalysis<BufferModel>(),
                BufferModel(edited.unit->getSubject(subject.options))))
    return {};
  return edited;
}

static void turnIntoNotice(Finding &error, Release release) {
  error.rule = kOtherVersion.name;
  error.severity = kOtherVersion.severity;
  error.message =
      (error.excuse == Excuse::Extension
           ? "this is taken for an op of your project, and is not checked: "
           : "this is taken to be for another release than " + getMlirName() +
                 ", and is not checked: ") +
      error.message;
  // That release would refuse today's spelling.
  if (release == Release::Other)
    error.fix.reset();
}

static std::vector<Finding> getWantedErrors(const ParsedUnit &unit,
                                            const CheckOptions &options) {
  std::vector<Finding> errors = unit.getErrors();
  if (errors.empty())
    return errors;
  IgnoreComments ignored(unit.getText(), unit.getSource().span);
  std::erase_if(errors, [&](Finding &error) {
    if (isExcused(error, options) && !ignored.silences(error.rule, error.span))
      turnIntoNotice(error, options.release);
    return options.disabledRules.contains(error.rule) ||
           ignored.silences(error.rule, error.span);
  });
  return errors;
}

/// Equal for fixes that make the same edit, whichever findings offer them.
static uint64_t identify(const Fix &fix) {
  llvm::hash_code hash{};
  for (const Rewrite::Step &step : fix.rewrite.getSteps()) {
    hash = llvm::hash_combine(hash, step.kind, step.op, step.from,
                              step.operandNumber, step.place.anchor);
    for (const ValueRef &operand : step.values)
      hash = llvm::hash_combine(hash, operand.value);
  }
  return hash;
}

static PlannedSavings getSavings(Analysis &analysis, Operation *function) {
  const MemoryPlan &plan = *llvm::find_if(
      analysis.context.getAnalysis<MemoryPlans>(),
      [&](const MemoryPlan &plan) { return plan.function == function; });
  auto saved = [&](size_t MemoryCost::*count) {
    return static_cast<int64_t>(plan.before.*count - plan.after.*count);
  };
  return {analysis.map.locate(function).span.begin,
          saved(&MemoryCost::allocations), saved(&MemoryCost::copies),
          plan.after.peak.amount};
}

UnitReport bufferlens::checkUnit(const ParsedUnit &unit,
                                 const CheckOptions &options, Stage stage,
                                 std::optional<Span> fixesIn) {
  UnitReport result;
  size_t affordable = kValidationBudget / unit.getText().size();
  size_t validations = 0;
  auto wantsEdits = [&](const Finding &finding) {
    // A check of the whole unit has the sum's fix to offer.
    bool isSpare = finding.isSummedUp && fixesIn == unit.getSource().span;
    if (!finding.fix || !fixesIn || !fixesIn->touches(finding.span) ||
        validations >= std::max(affordable, isSpare ? 0 : kMinValidations))
      return false;
    ++validations;
    return true;
  };

  if (stage == Stage::Buffers)
    result.findings = getWantedErrors(unit, options);
  for (Finding &error : result.findings) {
    bool isWanted = wantsEdits(error);
    if (isWanted && !repairText(unit, error.fix->edits))
      error.fix.reset();
    else if (!isWanted && error.fix)
      error.fix->edits.clear();
    if (error.fix)
      result.fixes.push_back(error.span.begin);
  }
  if (!unit.getRoot())
    return result;

  Analysis analysis(unit, options, stage);
  DenseMap<const Fix *, TextEdits> validated;
  DenseSet<const Fix *> counted;
  std::set<uint64_t> edits;
  for (const Report &report : analysis.context.getReports()) {
    Finding &finding = result.findings.emplace_back(analysis.describe(report));
    const Fix *fix = report.fix.get();
    if (!validated.contains(fix) && wantsEdits(finding))
      validated[fix] = analysis.apply(fix).edits;
    if (auto known = validated.find(fix); known != validated.end()) {
      finding.fix->edits = known->second;
      if (known->second.empty())
        finding.fix.reset();
    }
    if (finding.fix && !finding.isSummedUp && counted.insert(fix).second &&
        edits.insert(identify(*fix)).second)
      result.fixes.push_back(finding.span.begin);
    if (report.rule == &kExcessMemory && finding.fix && finding.fix->safe)
      result.savings.push_back(getSavings(analysis, report.op));
  }
  // From the last hint's op to the end of the code on its line.
  Span code;
  for (const OpHint &hint : analysis.context.hints) {
    if (size_t op = analysis.map.locate(hint.op).span.begin; !code.contains(op))
      code = {op,
              tokenize(unit.getText(), {op, findLineEnd(unit.getText(), op)})
                  .back()
                  .getEnd()};
    result.hints.push_back({code.end, hint.label, hint.tooltip});
  }
  if (stage != Stage::Buffers)
    return result;

  // Without a summary, callers assume that the function may do anything.
  if (analysis.subject.isUnfinished)
    return result;
  for (Operation *op : unit.getOps())
    if (auto function = dyn_cast<FunctionOpInterface>(op);
        function && !function.isExternal())
      result.summaries[function.getName().str()] =
          analysis.context.getAnalysis<BufferModel>().encodeSummary(function);
  return result;
}

/// Applies all of `fixes`, or else as large a part as halving finds valid.
static EditedUnit applyValidPart(Analysis &analysis,
                                 ArrayRef<const Fix *> fixes) {
  EditedUnit edited = analysis.apply(fixes);
  if (edited || fixes.size() == 1)
    return edited;
  edited = applyValidPart(analysis, fixes.take_front(fixes.size() / 2));
  return edited ? std::move(edited)
                : applyValidPart(analysis, fixes.drop_front(fixes.size() / 2));
}

static EditedUnit applyFirstValid(Analysis &analysis,
                                  SmallVector<const Fix *> fixes) {
  while (!fixes.empty()) {
    SmallVector<const Fix *> selected = selectCompatible(fixes);
    if (EditedUnit edited = applyValidPart(analysis, selected))
      return edited;
    DenseSet<const Fix *> refused(llvm::from_range, selected);
    llvm::erase_if(fixes, [&](auto *fix) { return refused.contains(fix); });
  }
  return {};
}

static EditedUnit applyRepairs(const ParsedUnit &unit, ArrayRef<Finding> errors,
                               bool safe) {
  SmallVector<TextEdits> repairs;
  TextEdits all;
  for (const Finding &error : errors)
    if (error.fix && error.fix->safe == safe)
      llvm::append_range(all, repairs.emplace_back(error.fix->edits));
  if (EditedUnit edited = repairText(unit, all);
      edited && edited.unit->getErrors().size() + repairs.size() <=
                    unit.getErrors().size())
    return edited;
  for (const TextEdits &edits : repairs)
    if (EditedUnit edited = repairText(unit, edits))
      return edited;
  return {};
}

static EditedUnit applyRound(const ParsedUnit &unit,
                             const CheckOptions &options, Stage stage,
                             bool withUnsafe) {
  Analysis analysis(unit, options, stage);
  for (bool safe : {true, false}) {
    if (!safe && !withUnsafe)
      break;
    if (stage == Stage::Buffers)
      if (EditedUnit edited =
              applyRepairs(unit, getWantedErrors(unit, options), safe))
        return edited;
    // The parts of a sum are applied only if the whole cannot be.
    for (bool summedUp : {false, true})
      if (EditedUnit edited = applyFirstValid(
              analysis, analysis.context.getFixes(safe, summedUp)))
        return edited;
  }
  return {};
}

TextEdits bufferlens::fixUnit(const ParsedUnit &unit,
                              const CheckOptions &options, Stage stage,
                              bool withUnsafe) {
  TextEdits edits;
  std::unique_ptr<ParsedUnit> latest;
  for (unsigned round = 0; unit.getRoot() && round < kMaxFixRounds; ++round) {
    const ParsedUnit &current = latest ? *latest : unit;
    EditedUnit edited = applyRound(current, options, stage, withUnsafe);
    if (!edited)
      break;
    edits = composeEdits(edits, current.getText(), edited.edits);
    latest = std::move(edited.unit);
  }
  return edits;
}

TextEdits bufferlens::packUnit(const ParsedUnit &unit) {
  if (!unit.getRoot())
    return {};
  Subject subject = describeSubject(unit, {});
  if (subject.isUnfinished)
    return {};
  subject.root->getContext()->loadDialect<arith::ArithDialect>();
  return rewriteText(unit, packIntoArenas(BufferModel(subject))).edits;
}
