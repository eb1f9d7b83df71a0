#include "Parse/Recovery.h"

#include "Dialects/ForeignDialects.h"
#include "Dialects/Irdl.h"
#include "Dialects/MlirVersion.h"
#include "Dialects/OtherReleases.h"
#include "Dialects/RenamedOps.h"
#include "Syntax/Grammar.h"

#include "mlir/Support/DebugStringHelper.h"

using namespace bufferlens;

/// Each error costs a parse, so a unit is given up after this many bytes.
static constexpr size_t kParseBudget = 24 << 20;
static constexpr size_t kMinAttempts = 16;
/// A probe costs a parse too, so it waits until this many guesses were wrong.
static constexpr unsigned kClashesBeforeProbe = 3;

static size_t getKey(const Statement &statement) {
  return statement.head.name.offset;
}

bool Recovery::isForeign(const Token &token) {
  if (!token.is(Token::Attribute) && !token.is(Token::Type))
    return false;
  auto [dialect, rest] = token.text.drop_front().split('.');
  bool isAlias = !token.text.contains('.') &&
                 !text.substr(token.getEnd()).starts_with("<");
  if (isAlias)
    return foreignAliases.contains(token.text);
  if (token.is(Token::Attribute))
    loadStandInDialect(context, dialect);
  return isForeignDialect(context, dialect);
}

bool Recovery::mentionsForeign(Span span) {
  if (!syntax)
    readSyntax();
  // Not `any_of`: each stand-in dialect is loaded on the way.
  return llvm::count_if(tokenize(text, span),
                        [&](const Token &t) { return isForeign(t); }) > 0;
}

Token Recovery::findSymbol(size_t name) const {
  assert(isPatched(name) && syntax);
  const Statement *statement = findStatement(syntax->statements, name);
  return statement && getKey(*statement) == name ? statement->symbol : Token();
}

bool Recovery::isForeignOp(const Statement &statement) const {
  StringRef name = statement.head.name.text;
  return statement.head.name.is(Token::Word) && name.contains('.') &&
         !name.ends_with(".") &&
         isForeignDialect(context, name.split('.').first);
}

void Recovery::noteAliases() {
  for (const Statement &statement : syntax->statements)
    if (mentionsForeign(statement.span) && statement.isAlias)
      foreignAliases.insert(statement.head.name.text);
}

/// False unless the project defines the op, or one that it is a typo for.
/// `isRefused` is set if its dialect is loaded and lacks it.
bool Recovery::patchProjectOp(const Statement &statement, bool isRefused) {
  const Token &name = statement.head.name;
  const Statement *parent = parents.lookup(&statement);
  if ((!isRefused && !isForeignOp(statement)) ||
      (parent && projectOps.holdsNoOps(*parent)))
    return false;
  if (projectOps.defines(name)) {
    if (std::optional<Finding> error = projectOps.read(statement))
      errors.push_back(std::move(*error));
  } else if (projectOps.isTypo(name) && !explainRenamedOp(text, statement)) {
    errors.push_back(reportMissingOp(name, projectOps.suggest(name.getName())));
  } else {
    return false;
  }
  fidelities[getKey(statement)] = Fidelity::GuessedTypes;
  return true;
}

/// Finds, without a parse for each, the ops that are sure to fail.
void Recovery::patchUnknownOp(const Statement &statement,
                              const Statement *parent) {
  parents[&statement] = parent;
  const Token &name = statement.head.name;
  if (statement.isAlias || isPatched(getKey(statement)) ||
      !(name.is(Token::Word) || name.is(Token::String)))
    return;
  auto [dialect, op] = name.getName().split('.');
  Dialect *known = op.empty() ? nullptr : context.getOrLoadDialect(dialect);
  bool isUnknown = known && !known->allowsUnknownOperations() &&
                   !RegisteredOperationName::lookup(name.getName(), &context);
  if (patchProjectOp(statement, isUnknown))
    return;
  // Without its parent, nothing tells which dialect a short name is of.
  bool isOrphan = name.is(Token::Word) && op.empty() && parent &&
                  !name.is("module") && isPatched(getKey(*parent));
  std::optional<Finding> outdated;
  if (!isOrphan && (isUnknown || name.is("func") || isForeignOp(statement)))
    outdated = explainRenamedOp(text, statement);
  if (outdated)
    errors.push_back(*outdated);
  else if (isUnknown)
    errors.push_back(reportMissingOp(name, projectOps.suggest(name.getName()),
                                     excuseUnknownOp(context, name.getName())));
  bool lacksParser =
      known && name.is(Token::Word) && isIrdlDialect(context, dialect);
  if (outdated || isUnknown || isOrphan || lacksParser ||
      isForeignOp(statement))
    fidelities[getKey(statement)] = Fidelity::GuessedTypes;
}

void Recovery::readSyntax() {
  syntax.emplace(text, scanItemsAround(text, source.span), forcedStarts);
  parents.clear();
  noteAliases();
}

void Recovery::reportBraces() {
  for (Span brace : syntax->strayBraces)
    errors.push_back(
        {"syntax", Severity::Error, brace, "this '}' closes nothing"});
  walkStatements(syntax->statements, [&](const Statement &statement, auto) {
    for (const RegionSyntax &region : statement.regions) {
      if (!region.isOpened &&
          fidelities.try_emplace(getKey(statement), Fidelity::GuessedTypes)
              .second)
        errors.push_back({"syntax", Severity::Error,
                          findToken(text, region.span.begin - 1).getSpan(),
                          "this op is incomplete: no '{' opens its region"});
      // Where an inner brace is missing too, only that one is to blame.
      bool followsOther = !region.statements.empty() &&
                          !region.statements.back().regions.empty() &&
                          !region.statements.back().regions.back().isClosed;
      if (!region.isClosed && !followsOther)
        errors.push_back({"syntax",
                          Severity::Error,
                          {region.span.begin, region.span.begin + 1},
                          "this '{' is never closed"});
    }
  });
}

void Recovery::addStandIn(const Statement &statement, Fidelity fidelity,
                          RegionPatcher patchRegion, TextEdits &edits) const {
  StringRef name = statement.head.name.text;
  if (statement.isAlias) {
    StringRef value = name.front() == '#' ? " = unit" : " = !unread.type";
    edits.push_back({statement.span, renamed.contains(statement.span.begin)
                                         ? ""
                                         : (name + value).str()});
    return;
  }
  for (const OpHead::ResultGroup &group : statement.head.results)
    if (renamed.contains(group.name.begin))
      edits.push_back(
          {group.name, "%unread" + std::to_string(group.name.begin)});
  addOpaqueForm(text, statement,
                isForeignOp(statement) ? name : StringRef(kOpaqueOpName),
                fidelity, learnt,
                fidelity == Fidelity::GuessedTypes
                    ? projectOps.getKnownTypes(getKey(statement))
                    : KnownTypes(),
                patchRegion, edits);
}

void Recovery::addPatches(ArrayRef<Statement> statements, size_t limit,
                          TextEdits &edits) const {
  for (const Statement &statement : statements) {
    Fidelity fidelity = fidelities.lookup(getKey(statement));
    bool holdsLimit = llvm::any_of(statement.regions, [&](auto &region) {
      return region.span.begin < limit;
    });
    if (statement.span.end >= limit && !holdsLimit)
      return;
    auto patchRegion = [&](const RegionSyntax &region) {
      addPatches(region.statements, limit, edits);
    };
    if (fidelity != Fidelity::AsWritten) {
      addStandIn(statement, fidelity, patchRegion, edits);
      continue;
    }
    for (const RegionSyntax &region : statement.regions) {
      patchRegion(region);
      if (!region.isClosed)
        edits.push_back({{region.span.end, region.span.end},
                         statement.head.name.is(Token::String)
                             ? "\n}) : () -> ()"
                             : "\n}"});
    }
  }
}

TextEdits Recovery::getPatches(size_t limit) const {
  TextEdits edits;
  if (!syntax)
    return edits;
  addPatches(syntax->statements, limit, edits);
  for (Span brace : syntax->strayBraces) {
    auto next = llvm::partition_point(
        edits, [&](const TextEdit &e) { return e.span.end <= brace.begin; });
    if (next == edits.end() || next->span.begin >= brace.end)
      edits.insert(next, {brace, " "});
  }
  return edits;
}

TextEdits Recovery::getPatchesBefore(size_t offset) const {
  TextEdits edits = getPatches(offset);
  std::erase_if(edits, [&](const TextEdit &e) { return e.span.end >= offset; });
  return edits;
}

/// A clash between a use and a guessed type shows the real one.
bool Recovery::learnType(const ParseError &error) {
  bool atUse = hasWording(error.message, Wording::UseOfOtherType);
  bool atDefinition = hasWording(error.message, Wording::DefinitionOfOtherType);
  if (!(atUse || atDefinition) || !error.offset || error.notes.empty() ||
      error.types.size() < 2)
    return false;
  size_t use = atUse ? *error.offset : error.notes.front().first;
  size_t definition = atUse ? error.notes.front().first : *error.offset;
  const Statement *owner = findStatement(syntax->statements, definition);
  if (!owner || !isPatched(getKey(*owner)))
    return false;
  unsigned number = Lexer(text, use).next().getResultNumber().value_or(0);
  return learnt
      .try_emplace(
          {definition, number},
          debugString(atUse ? error.types.front() : error.types.back()))
      .second;
}

/// The op that the parser was in. The error's place does not tell: a half-typed
/// op reads on into the next. Null after splitting a statement that was two.
const Statement *Recovery::blame(ArrayRef<Statement> statements, size_t offset,
                                 const Statement *parent) {
  const Statement *last = nullptr;
  size_t reached = 0;
  for (const Statement &statement : statements) {
    if (statement.span.end <= reached || statement.span.begin > offset)
      continue;
    if (statement.span.begin < reached)
      return last;
    auto parsed = parsedEnds.find(getKey(statement));
    bool isParsed = parsed != parsedEnds.end();
    bool isInside = statement.span.touches(offset);
    bool isResources = text.substr(statement.span.begin).starts_with("{-#");
    if ((statement.isAlias || isResources) && !isParsed && !isInside)
      continue;
    if (!isParsed || offset < parsed->second) {
      if (fidelities.lookup(getKey(statement)) < Fidelity::Results)
        for (const RegionSyntax &region : statement.regions)
          if (region.span.touches(offset))
            return blame(region.statements, offset, &statement);
      return &statement;
    }
    last = &statement;
    reached = parsed->second;
    Lexer after(text, reached);
    Token rest = after.peek();
    // Operands that the op's parser left over are no op of their own.
    if (isInside && !statement.isAlias && rest.offset < statement.span.end &&
        rest.is(Token::Value) && readOpHead(after).results.empty() &&
        !text.slice(reached, rest.offset).contains('\n'))
      return &statement;
    if (rest.offset < statement.span.end && !statement.isAlias &&
        forcedStarts.insert(rest.offset).second)
      return nullptr;
  }
  return parent ? parent : last;
}

/// The op that holds the error, if the parser read it to its end. Unlike
/// `blame` this looks at no other op, so it is quick enough for thousands of
/// errors.
const Statement *Recovery::findParsedOp(const ParseError &error) const {
  const Statement *op =
      error.offset ? findStatement(syntax->statements, *error.offset) : nullptr;
  return op && parsedEnds.lookup(getKey(*op)) == op->span.end ? op : nullptr;
}

/// A half-typed alias reads on, and fails at the head of what follows it.
const Statement *Recovery::findUnfinishedAlias(const ParseError &error) const {
  StringRef message = error.message;
  if (!error.offset || hasWording(message, Wording::Redefinition) ||
      hasWording(message, Wording::InCustomOp))
    return nullptr;
  auto next =
      llvm::partition_point(syntax->statements, [&](const Statement &s) {
        return s.span.end <= *error.offset;
      });
  if (next == syntax->statements.begin() || next == syntax->statements.end())
    return nullptr;
  size_t headEnd =
      next->isAlias ? text.find('=', next->span.begin) : next->span.begin;
  const Statement &previous = next[-1];
  return previous.isAlias && !isPatched(getKey(previous)) &&
                 *error.offset <= headEnd
             ? &previous
             : nullptr;
}

void Recovery::report(const Statement &statement, const ParseError &error) {
  StringRef message = error.message;
  if (auto outdated = explainOldSyntax(text, statement, message))
    return errors.push_back(std::move(*outdated));
  std::vector<Token> tokens = statement.getOwnTokens(text);
  // Two spellings of an unknown type may well mean the same.
  bool isTypo = hasWording(message, Wording::Typo);
  auto isOfIrdl = [&](const Token &token) {
    return (token.is(Token::Type) || token.is(Token::Attribute)) &&
           !hasWording(message, Wording::BadLocalName) &&
           isIrdlDialect(context, token.text.drop_front().split('.').first);
  };
  if (llvm::any_of(tokens, [&](const Token &token) {
        return brokenAliases.contains(token.text) ||
               (!isTypo && isForeign(token)) || isOfIrdl(token);
      }))
    return;
  // An op that was not understood may define names in ways of its own.
  if (hasWording(message, Wording::BadLocalName))
    for (const Statement *outer = parents.lookup(&statement); outer;
         outer = parents.lookup(outer))
      if (isPatched(getKey(*outer)))
        return;

  size_t offset = error.offset.value_or(getKey(statement));
  Span span = Lexer(text, offset).next().getSpan();
  if (span.begin != offset || !statement.span.contains(span) || span.empty()) {
    // Something is missing there; mark the last byte before it.
    size_t end =
        std::clamp(offset, statement.span.begin + 1, statement.span.end);
    span = findToken(text, end - 1).getSpan();
    if (span.empty())
      span = {end - 1, end};
  }
  // The rest of a broken line rarely has an error of its own.
  if (!errors.empty() && errors.back().message != message &&
      findLineStart(text, errors.back().span.begin) ==
          findLineStart(text, span.begin))
    return;
  Finding finding{"syntax", Severity::Error, span, error.message};
  if (offset < statement.span.end)
    finding.excuse = excuseSyntax(text, statement, message);
  for (const auto &[place, note] : error.notes)
    finding.notes.push_back({Lexer(text, place).next().getSpan(), note});
  errors.push_back(std::move(finding));
}

bool Recovery::degrade(const Statement &statement, const ParseError &error) {
  Fidelity &fidelity = fidelities[getKey(statement)];
  Fidelity before = fidelity;
  if (before == Fidelity::Results ||
      (statement.isAlias && before != Fidelity::AsWritten))
    return false;
  fidelity = static_cast<Fidelity>(static_cast<int>(before) + 1);

  // The name of a result that is taken would clash in any form.
  if (hasWording(error.message, Wording::Redefinition)) {
    if (error.offset && *error.offset <= getKey(statement))
      renamed.insert(*error.offset);
    else if (statement.isAlias)
      renamed.insert(statement.span.begin);
  }
  bool isInLabel = before == Fidelity::GuessedTypes && error.offset &&
                   llvm::any_of(statement.regions, [&](auto &region) {
                     return region.span.contains(*error.offset);
                   });
  // Such a stand-in guesses nothing, so its error is in the user's types.
  bool isFaithful = before == Fidelity::GuessedTypes &&
                    statement.regions.empty() &&
                    projectOps.fits(getKey(statement));
  if (before == Fidelity::AsWritten || isFaithful ||
      (isInLabel && isForeignOp(statement)))
    report(statement, error);
  if (statement.isAlias) {
    brokenAliases.insert(statement.head.name.text);
    foreignAliases.insert(statement.head.name.text);
    noteAliases();
  }
  return true;
}

bool Recovery::recover(const ParseAttempt &attempt) {
  assert(syntax && "the first failure reads the syntax");
  parsedEnds.clear();
  for (const auto &op : attempt.state.getOpDefs())
    parsedEnds[attempt.getOffset(op.loc.Start)] = attempt.getOpSpan(op).end;

  // Undefined names come all at once; other errors end the attempt, and any
  // that follow only add context.
  SmallPtrSet<const Statement *, 4> blamed;
  for (const ParseError &error : attempt.errors) {
    if (!blamed.empty() && error.message != attempt.errors.front().message)
      break;
    if (learnType(error)) {
      if (++numClashes >= kClashesBeforeProbe && !probe)
        probe.emplace(text, syntax->statements,
                      [&](const Statement &s) { return isPatched(getKey(s)); });
      return true;
    }
    const Statement *culprit =
        blamed.empty() ? findUnfinishedAlias(error) : findParsedOp(error);
    if (!culprit)
      culprit = blame(syntax->statements, error.offset.value_or(text.size()),
                      nullptr);
    if (!culprit) {
      size_t known = forcedStarts.size();
      if (std::exchange(numForcedStarts, known) == known)
        return false;
      readSyntax();
      return true;
    }
    if (blamed.insert(culprit).second && !degrade(*culprit, error))
      return false;
  }
  return !blamed.empty();
}

std::unique_ptr<ParseAttempt> Recovery::prepareAttempt() const {
  TextEdits patches = getPatches(StringRef::npos);
  if (probe)
    probe->addPatches(patches);
  return std::make_unique<ParseAttempt>(context, text, patches);
}

void Recovery::giveUp(const ParseAttempt &last, bool isOutOfAttempts) {
  if (llvm::any_of(errors, [&](const Finding &f) {
        return source.span.contains(f.span);
      }))
    return;
  // The parser's last words may be about a patch, and not about the user's
  // text.
  std::string reason =
      isOutOfAttempts
          ? "it has too many ops that depend on dialects that are not loaded"
      : last.errors.empty() ? "the parser gave no reason"
                            : last.errors.front().message;
  errors.push_back({"internal-error", Severity::Warning,
                    Lexer(text, source.span.begin).next().getSpan(),
                    "this could not be read, so it is not checked: " + reason});
}

std::unique_ptr<ParseAttempt> Recovery::run() {
  size_t maxAttempts =
      std::max(kMinAttempts, kParseBudget / (text.size() + 4096));
  for (size_t count = 1;; ++count) {
    std::unique_ptr<ParseAttempt> attempt = prepareAttempt();
    bool isParsed = succeeded(attempt->parse());
    if (isParsed && !probe)
      return attempt;

    bool madeProgress = true;
    if (!syntax) {
      readSyntax();
      reportBraces();
    } else if (probe && (isParsed || !attempt->undefinedUses.empty())) {
      probe->learn(*attempt, learnt);
      probe.reset();
      numClashes = 0;
    } else {
      madeProgress = recover(*attempt);
    }
    if (madeProgress)
      walkStatements(syntax->statements, [&](auto &op, auto *parent) {
        patchUnknownOp(op, parent);
      });
    if (!madeProgress || count == maxAttempts) {
      giveUp(*attempt, madeProgress);
      return nullptr;
    }
  }
}
