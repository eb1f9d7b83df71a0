#include "Rewrite/TextEditor.h"

#include "Rewrite/Naming.h"
#include "Rewrite/OpLayout.h"

using namespace bufferlens;

RewrittenCopy::RewrittenCopy(const ParsedUnit &unit, const Rewrite &rewrite)
    : root(unit.getRoot()->clone(mapping)), created(rewrite.apply(mapping)) {}

namespace {
class TextEditor {
public:
  TextEditor(const ParsedUnit &unit, const Rewrite &rewrite,
             const RewrittenCopy &copy)
      : unit(unit), text(unit.getText()), map(unit.getMap()),
        steps(rewrite.getSteps()), copy(copy),
        naming(unit, *copy.root, copy.mapping) {}

  FailureOr<TextEdits> run(bool avoidsCapture);

private:
  void renameAmbiguous(Value value);
  void editOps(Operation *op);
  void editOperands(Operation *op);
  void editReplaced(Operation *op);
  void editOperandType(OpOperand &operand, Type type);
  std::string takeText(Operation *op);
  void place(const Place &place, StringRef op, StringRef comment);
  std::optional<size_t> findClosingBrace(Block *empty) const;
  void removeErased();

  bool isGeneric(Operation *op) const {
    return map.locate(op).name.of(text).starts_with("\"");
  }

  const ParsedUnit &unit;
  StringRef text;
  const SourceMap &map;
  ArrayRef<Rewrite::Step> steps;
  const RewrittenCopy &copy;
  Naming naming;

  DenseSet<Operation *> alive;
  DenseSet<Operation *> replaced;
  /// New names, by the offset of the definition.
  DenseMap<size_t, std::string> renamed;
  std::vector<Span> erased;
  DenseSet<size_t> anchors;
  /// Edits of ops that stay, by offset, so that moved text can take its own.
  std::multimap<size_t, TextEdit> inside;
  /// What follows one op goes before what precedes the next.
  TextEdits after;
  TextEdits before;
  bool isPossible = true;
};
} // namespace

void TextEditor::renameAmbiguous(Value value) {
  if (!value || !naming.isAmbiguous(value))
    return;
  auto [name, isNew] = renamed.try_emplace(map.getDefinition(value)->begin);
  if (isNew)
    name->second = naming.rename(value);
}

void TextEditor::editOperands(Operation *op) {
  Operation *copied = copy.mapping.lookup(op);
  // What each use of a value becomes, in the order of the operands.
  llvm::SmallDenseMap<Value, SmallVector<Value, 1>> targets;
  bool changes = !renamed.empty();
  for (auto [from, to] : llvm::zip(op->getOperands(), copied->getOperands()))
    changes |= copy.mapping.lookup(from) != to;
  if (!changes || !map.lookUp(op))
    return;
  for (auto [from, to] : llvm::zip(op->getOperands(), copied->getOperands()))
    targets[from].push_back(to);

  for (const Occurrence &found : map.getOccurrences(map.locate(op).span)) {
    auto target = targets.find(found.value);
    if (found.owner != op || found.isDefinition || target == targets.end())
      continue;
    SmallVector<Value, 1> &values = target->second;
    Value value = values.front();
    // The text may name an operand more often than the op holds it.
    if (values.size() > 1)
      values.erase(values.begin());
    std::string name = naming.getName(value);
    if (name != map.getName(found.value))
      inside.insert({found.name.begin, {{found.name.begin, found.end}, name}});
  }
}

void TextEditor::editReplaced(Operation *op) {
  OpSource source = map.locate(op);
  Span span = {source.name.begin, source.span.end};
  int depth = 0;
  Token previous;
  for (const Token &token : tokenize(text, span)) {
    if (depth == 0 && token.is("loc")) {
      span.end = previous.getEnd();
      break;
    }
    depth += static_cast<int>(token.isAnyOf("([{")) -
             static_cast<int>(token.isAnyOf(")]}"));
    previous = token;
  }
  std::string printed = naming.print(copy.mapping.lookup(op), isGeneric(op));
  // Inside a function, its dialect's name may have been left out.
  if (StringRef name = source.name.of(text);
      !isGeneric(op) && !name.contains('.') &&
      copy.mapping.lookup(op)->getName() == op->getName())
    printed = name.str() + StringRef(printed).drop_until(llvm::isSpace).str();
  inside.insert({span.begin, replaceTokens(text, span, printed)});
}

/// For an op with regions, which is not printed again.
void TextEditor::editOperandType(OpOperand &operand, Type type) {
  OpSource source = map.locate(operand.getOwner());
  std::optional<Span> written = findOperandType(
      text, {source.name.begin, source.span.end}, operand.getOperandNumber());
  isPossible &= written.has_value();
  if (written)
    inside.insert(
        {written->begin, replaceTokens(text, *written, naming.print(type))});
}

void TextEditor::editOps(Operation *op) {
  if (!alive.contains(copy.mapping.lookup(op))) {
    if (const OpSource *source = map.lookUp(op))
      erased.push_back(source->span);
    return;
  }
  auto editDefinitions = [&](ValueRange values) {
    std::optional<Span> last;
    for (Value value : values) {
      std::optional<Span> name = map.getDefinition(value);
      if (name && std::exchange(last, name) != name &&
          renamed.contains(name->begin))
        inside.insert({name->begin, {*name, renamed[name->begin]}});
    }
  };
  if (!renamed.empty())
    editDefinitions(op->getResults());
  Operation *copied = copy.mapping.lookup(op);
  bool isRetyped =
      !llvm::equal(op->getOperandTypes(), copied->getOperandTypes());
  if ((replaced.contains(op) || (isRetyped && op->getNumRegions() == 0)) &&
      map.lookUp(op))
    return editReplaced(op);
  editOperands(op);
  for (auto [operand, type] :
       llvm::zip(op->getOpOperands(), copied->getOperandTypes()))
    if (isRetyped && operand.get().getType() != type)
      editOperandType(operand, type);
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      if (!renamed.empty())
        editDefinitions(block.getArguments());
      for (Operation &inner : block)
        editOps(&inner);
    }
  }
}

/// The text of an op that moves, with the edits inside it.
std::string TextEditor::takeText(Operation *op) {
  Span span = map.locate(op).span;
  TextEdits edits;
  auto edit = inside.lower_bound(span.begin);
  for (; edit != inside.end() && edit->first < span.end;
       edit = inside.erase(edit))
    edits.push_back(
        {edit->second.span.shifted(-span.begin), edit->second.text});
  return unindent(text, span.begin, applyEdits(span.of(text), edits));
}

std::optional<size_t> TextEditor::findClosingBrace(Block *empty) const {
  Operation *parent = empty->getParentOp();
  size_t begin = map.locate(parent).name.end;
  unsigned emptyBefore = 0;
  for (Region &region :
       parent->getRegions().take_front(empty->getParent()->getRegionNumber())) {
    emptyBefore += !region.empty();
    for (Operation &op : region.getOps()) {
      if (const OpSource *source = map.lookUp(&op)) {
        // The brace of that region is still ahead.
        begin = source->span.end;
        emptyBefore = 1;
      }
    }
  }
  for (const Token &token :
       tokenize(text, {begin, map.locate(parent).span.end}))
    if (token.is('}') && emptyBefore-- == 0)
      return token.offset;
  return std::nullopt;
}

void TextEditor::place(const Place &place, StringRef op, StringRef comment) {
  if (const OpSource *anchor = map.lookUp(place.anchor)) {
    anchors.insert(anchor->span.begin);
    if (place.isAfter)
      after.push_back(insertOpAfter(text, anchor->span, op, comment));
    else
      before.push_back(insertOpBefore(text, anchor->span, op, comment));
    return;
  }
  // The anchor is an implicit terminator.
  if (Operation *last = place.anchor->getPrevNode()) {
    anchors.insert(map.locate(last).span.begin);
    before.push_back(insertOpAfter(text, map.locate(last).span, op, comment));
  } else if (std::optional<size_t> brace =
                 findClosingBrace(place.anchor->getBlock())) {
    before.push_back(insertOpInEmptyRegion(text, *brace, op));
  } else {
    isPossible = false;
  }
}

void TextEditor::removeErased() {
  llvm::sort(erased);
  for (size_t i = 0; i < erased.size();) {
    Span ops = erased[i];
    bool isAnchor = false;
    // Ops on one line go as one, unless something is put between them.
    do {
      isAnchor |= anchors.contains(erased[i].begin);
      ops.end = erased[i++].end;
    } while (i < erased.size() && !isAnchor &&
             !anchors.contains(erased[i].begin) &&
             text.slice(ops.end, erased[i].begin).trim(" \t").empty());
    bool touchesNext = i < erased.size() &&
                       !text.slice(ops.end, erased[i].begin).contains('\n');
    before.push_back(
        removeOps(text, ops, /*keepsComments=*/true, isAnchor || touchesNext));
  }
}

FailureOr<TextEdits> TextEditor::run(bool avoidsCapture) {
  copy.root.get()->walk([&](Operation *op) { alive.insert(op); });
  for (auto [step, created] : llvm::zip(steps, copy.created)) {
    if (step.kind == Rewrite::Kind::Insert)
      naming.nameResults(created, step.name);
    if (step.kind == Rewrite::Kind::Replace)
      replaced.insert(step.op);
    if (!avoidsCapture)
      continue;
    for (const ValueRef &used : step.values)
      renameAmbiguous(used.value);
    if (step.kind == Rewrite::Kind::Move)
      step.op->walk([&](Operation *op) {
        for (Value value : llvm::concat<Value>(ValueRange(op->getOperands()),
                                               ValueRange(op->getResults())))
          renameAmbiguous(value);
      });
  }
  editOps(unit.getRoot());

  for (auto [step, created] : llvm::zip(steps, copy.created)) {
    if (step.kind == Rewrite::Kind::Insert) {
      place(step.place,
            naming.printResults(created) +
                naming.print(created, isGeneric(step.place.anchor)),
            "");
    } else if (step.kind == Rewrite::Kind::Move) {
      Span span = map.locate(step.op).span;
      std::optional<Span> comment = findTrailingComment(text, span);
      const OpSource *anchor = map.lookUp(step.place.anchor);
      bool takesComment = comment && ownsLines(text, span) && anchor &&
                          ownsLines(text, anchor->span);
      place(step.place, takeText(step.op),
            takesComment ? text.slice(span.end, comment->end) : "");
      before.push_back(comment && !takesComment && ownsLines(text, span)
                           ? TextEdit{{span.begin, comment->begin}, ""}
                           : removeOps(text, span, /*keepsComments=*/false,
                                       /*keepsBlanks=*/false));
    }
  }
  removeErased();

  TextEdits edits = std::move(after);
  llvm::append_range(edits, before);
  llvm::append_range(edits, llvm::make_second_range(inside));
  std::erase_if(edits, [](const TextEdit &edit) {
    return edit.span.empty() && edit.text.empty();
  });
  if (!isPossible || failed(sortEdits(edits)))
    return failure();
  return edits;
}

FailureOr<TextEdits> bufferlens::deriveEdits(const ParsedUnit &unit,
                                             const Rewrite &rewrite,
                                             const RewrittenCopy &copy,
                                             bool avoidsCapture) {
  return TextEditor(unit, rewrite, copy).run(avoidsCapture);
}
