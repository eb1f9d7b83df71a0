#include "Rewrite/Validation.h"

#include "Rewrite/TextEditor.h"

using namespace bufferlens;

namespace {
/// Compares rewritten IR with what its edited text parses to. Attributes are
/// compared only on new ops, since the text of the others' is not touched.
class Comparison {
public:
  explicit Comparison(ArrayRef<Operation *> created)
      : created(created.begin(), created.end()) {}

  bool areEqual(Operation *wanted, Operation *parsed) {
    return haveSameShape(wanted, parsed) && llvm::all_of(pairs, [&](auto pair) {
             return haveSameOperands(pair.first, pair.second);
           });
  }

private:
  bool match(ValueRange wanted, ValueRange parsed, bool comparesTypes);
  bool haveSameShape(Operation *wanted, Operation *parsed);
  bool haveSameOperands(Operation *wanted, Operation *parsed) const;

  DenseSet<Operation *> created;
  IRMapping mapping;
  std::vector<std::pair<Operation *, Operation *>> pairs;
};
} // namespace

bool Comparison::match(ValueRange wanted, ValueRange parsed,
                       bool comparesTypes) {
  mapping.map(wanted, parsed);
  return wanted.size() == parsed.size() &&
         (!comparesTypes || wanted.getTypes() == parsed.getTypes());
}

bool Comparison::haveSameShape(Operation *wanted, Operation *parsed) {
  // The types of an opaque op are guesses, which its uses inform.
  bool comparesTypes = wanted->isRegistered();
  if (wanted->getName() != parsed->getName() ||
      !match(wanted->getResults(), parsed->getResults(), comparesTypes) ||
      (created.contains(wanted) &&
       wanted->getAttrDictionary() != parsed->getAttrDictionary()))
    return false;
  pairs.emplace_back(wanted, parsed);
  auto haveSameBlocks = [&](Block &a, Block &b) {
    return match(a.getArguments(), b.getArguments(), comparesTypes) &&
           llvm::equal(a, b, [&](Operation &x, Operation &y) {
             return haveSameShape(&x, &y);
           });
  };
  return llvm::equal(
      wanted->getRegions(), parsed->getRegions(),
      [&](Region &a, Region &b) { return llvm::equal(a, b, haveSameBlocks); });
}

bool Comparison::haveSameOperands(Operation *wanted, Operation *parsed) const {
  auto operands = llvm::map_range(wanted->getOperands(), [&](Value operand) {
    return mapping.lookupOrNull(operand);
  });
  if (wanted->isRegistered())
    return llvm::equal(operands, parsed->getOperands());
  // An opaque op holds each value that it names once.
  return SetVector<Value>(llvm::from_range, operands) ==
         SetVector<Value>(llvm::from_range, parsed->getOperands());
}

static std::unique_ptr<ParsedUnit> parseEdited(const ParsedUnit &unit,
                                               ArrayRef<TextEdit> edits) {
  const UnitSource &old = unit.getSource();
  if (edits.empty() || !unit.getRoot() ||
      !old.span.contains({edits.front().span.begin, edits.back().span.end}))
    return nullptr;
  UnitSource source{applyEdits(old.text, edits), old.span, old.stubs,
                    old.isFragment, old.projectOps};
  size_t growth = source.text.size() - old.text.size();
  source.span.end += growth;
  for (UnitSource::Stub &stub : source.stubs)
    if (stub.offset >= old.span.end)
      stub.offset += growth;
  std::unique_ptr<ParsedUnit> parsed = unit.parseAlike(std::move(source));
  return parsed->getRoot() ? std::move(parsed) : nullptr;
}

EditedUnit bufferlens::rewriteText(const ParsedUnit &unit,
                                   const Rewrite &rewrite) {
  RewrittenCopy copy(unit, rewrite);
  TextEdits tried;
  for (bool avoidsCapture : {false, true}) {
    FailureOr<TextEdits> edits =
        deriveEdits(unit, rewrite, copy, avoidsCapture);
    if (failed(edits) || *edits == tried)
      break;
    tried = std::move(*edits);
    std::unique_ptr<ParsedUnit> after = parseEdited(unit, tried);
    if (after && after->getErrors().size() <= unit.getErrors().size() &&
        after->getNumExplained() <= unit.getNumExplained() &&
        Comparison(copy.created).areEqual(*copy.root, after->getRoot()))
      return {std::move(tried), std::move(after)};
  }
  return {};
}

EditedUnit bufferlens::repairText(const ParsedUnit &unit, TextEdits edits) {
  if (failed(sortEdits(edits)))
    return {};
  std::unique_ptr<ParsedUnit> after = parseEdited(unit, edits);
  if (!after || after->getErrors().size() >= unit.getErrors().size())
    return {};
  return {std::move(edits), std::move(after)};
}
