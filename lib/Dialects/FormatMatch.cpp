#include "Dialects/FormatMatch.h"

#include "Dialects/FormatTokens.h"
#include "Support/Words.h"

using namespace bufferlens;

/// Backtracking could take exponential time, so it ends here, with no verdict.
static constexpr unsigned kMaxSteps = 20'000;

namespace {
/// Each `match...` tries the ways to read something at a position, and calls
/// `next` with the position after each. It returns true to end the search.
class Matcher {
public:
  using Next = function_ref<bool(size_t)>;

  Matcher(const OpDefinition &op, FormatTokens tokens)
      : op(op), tokens(std::move(tokens)) {}

  /// `mayEnd` is given the token after the op.
  FormatMatch run(const FormatElement &format,
                  function_ref<bool(const Token &)> mayEnd);

private:
  using End = FormatTokens::End;
  using Binding = FormatMatch::Binding;

  bool match(const FormatElement &element, size_t at, Next next);
  bool matchAll(ArrayRef<FormatElement> elements, size_t at, Next next);
  bool matchPresent(const FormatElement &sequence, size_t at, Next next);
  bool matchClauses(const FormatElement &list, uint64_t used, size_t at,
                    Next next);
  bool matchLiteral(const FormatElement &element, StringRef literal, size_t at,
                    Next next);
  bool matchList(const FormatElement &element, OpField::Count count, size_t at,
                 Next next);
  bool matchFunctionType(const FormatElement &element, size_t at, Next next);
  bool matchAttribute(const FormatElement &element, size_t at, Next next);
  bool matchAnything(const FormatElement &element, size_t at, Next next);
  bool bind(Binding binding, size_t end, Next next);
  End skipItem(const FormatElement &element, size_t at) const;
  End skipCases(const OpField &field, size_t at) const;
  bool reach(size_t at);
  bool fail(const FormatElement &element, size_t at, StringRef literal = "");

  /// Of a `Field`, `AllFields` or `Types`. Null for all of one kind.
  const OpField *getField(const FormatElement &element) const {
    if (element.kind == FormatElement::Types)
      return getField(element.children.front());
    return element.kind == FormatElement::Field ? &op.fields[element.field]
                                                : nullptr;
  }
  OpField::Count getCount(const FormatElement &element) const {
    const OpField *field = getField(element);
    return field ? field->count : OpField::Variadic;
  }

  const OpDefinition &op;
  FormatTokens tokens;
  std::vector<Binding> bindings;
  /// Those of the first reading that fits.
  std::optional<std::vector<Binding>> first;
  FormatMatch result;
  size_t furthest = 0;
  unsigned numSteps = 0;
  /// Whether some tokens were left to a parser in C++.
  bool hasGuessed = false;
  /// Whether such a parser may take a name for an argument of a region.
  bool mayDefineNames = false;
};
} // namespace

/// Whether reading has not been further than this.
bool Matcher::reach(size_t at) {
  if (at > furthest) {
    furthest = at;
    result.expected.clear();
  }
  return at == furthest;
}

bool Matcher::fail(const FormatElement &element, size_t at, StringRef literal) {
  if (reach(at))
    result.expected.push_back({&element, literal});
  return false;
}

bool Matcher::bind(Binding binding, size_t end, Next next) {
  bindings.push_back(binding);
  bool isDone = next(end);
  bindings.pop_back();
  return isDone;
}

bool Matcher::matchAll(ArrayRef<FormatElement> elements, size_t at, Next next) {
  if (elements.empty())
    return next(at);
  return match(elements.front(), at, [&](size_t after) {
    return matchAll(elements.drop_front(), after, next);
  });
}

/// A group is there only if its first element reads something.
bool Matcher::matchPresent(const FormatElement &sequence, size_t at,
                           Next next) {
  ArrayRef<FormatElement> elements = sequence.children;
  return !elements.empty() && match(elements.front(), at, [&](size_t after) {
    return after > at && matchAll(elements.drop_front(), after, next);
  });
}

bool Matcher::matchClauses(const FormatElement &list, uint64_t used, size_t at,
                           Next next) {
  for (auto [index, clause] : llvm::enumerate(list.children)) {
    uint64_t bit = index < 64 ? uint64_t{1} << index : 0;
    if (!(used & bit) && matchPresent(clause, at, [&](size_t after) {
          return matchClauses(list, used | bit, after, next);
        }))
      return true;
  }
  return next(at);
}

bool Matcher::matchLiteral(const FormatElement &element, StringRef literal,
                           size_t at, Next next) {
  // The syntax tree may have taken literal braces for a region.
  hasGuessed |= literal == "{" && tokens.isRegion(at);
  End end = tokens.skipLiteral(at, literal);
  return end ? next(*end) : fail(element, at, literal);
}

/// One operand, type, region or successor.
Matcher::End Matcher::skipItem(const FormatElement &element, size_t at) const {
  const OpField *field = getField(element);
  if (element.kind == FormatElement::Types) {
    // MLIR's own types have no short form, but C++ may give any other one.
    End stripped = tokens.skipBrackets(at, '<');
    return stripped ? stripped : tokens.skipType(at);
  }
  auto kind = field ? field->kind : static_cast<OpField::Kind>(element.field);
  if (kind == OpField::Region)
    return tokens.skipBrackets(at, '{');
  return tokens[at].is(kind == OpField::Successor ? Token::Block : Token::Value)
             ? End(at + 1)
             : std::nullopt;
}

bool Matcher::matchList(const FormatElement &element, OpField::Count count,
                        size_t at, Next next) {
  const OpField *field = getField(element);
  bool isOwnType = element.kind == FormatElement::Types && field &&
                   field->syntax == OpField::Custom && count == OpField::One;
  if (count == OpField::Nested || (isOwnType && !skipItem(element, at)))
    return matchAnything(element, at, next);

  size_t numBound = bindings.size();
  size_t end = at;
  for (size_t begin = at;; begin = end + 1) {
    End item = skipItem(element, begin);
    if (!item) {
      fail(element, begin);
      break;
    }
    bindings.push_back({&element, tokens.getSpan(begin, *item)});
    end = *item;
    if (count != OpField::Variadic || !tokens[end].is(','))
      break;
  }
  bool isDone = (end > at || count != OpField::One) && next(end);
  bindings.resize(numBound);
  // The short form of such a type may go on after its brackets: `<4>[2]`.
  if (!isDone && !first && isOwnType && tokens[at].is('<'))
    return matchAnything(element, at, next);
  return isDone;
}

bool Matcher::matchFunctionType(const FormatElement &element, size_t at,
                                Next next) {
  auto matchTuple = [&](const FormatElement &types, size_t begin, Next then) {
    return matchLiteral(element, "(", begin, [&](size_t inside) {
      return matchList(types, OpField::Variadic, inside, [&](size_t end) {
        return matchLiteral(element, ")", end, then);
      });
    });
  };
  const FormatElement &results = element.children.back();
  return matchTuple(element.children.front(), at, [&](size_t arrow) {
    return matchLiteral(element, "->", arrow, [&](size_t after) {
      return tokens[after].is('(')
                 ? matchTuple(results, after, next)
                 : matchList(results, OpField::One, after, next);
    });
  });
}

Matcher::End Matcher::skipCases(const OpField &field, size_t at) const {
  auto isCase = [&](size_t word) {
    return tokens[word].is(Token::Word) &&
           llvm::is_contained(field.cases, tokens[word].text);
  };
  if (!isCase(at))
    return std::nullopt;
  while (tokens[at + 1].isAnyOf("|,") && isCase(at + 2))
    at += 2;
  return at + 1;
}

bool Matcher::matchAttribute(const FormatElement &element, size_t at,
                             Next next) {
  const OpField &field = op.fields[element.field];
  if (field.syntax == OpField::Unit)
    return (tokens[at].is("unit") && next(at + 1)) || next(at);
  auto take = [&](End end, Span type = {}) {
    return end && bind({&element, tokens.getSpan(at, *end), type}, *end, next);
  };
  // The cases of a bit enum may be joined by ',', as two enums may be.
  if (End cases = skipCases(field, at);
      cases && (take(cases) || (*cases > at + 1 && take(at + 1))))
    return true;
  if (field.syntax == OpField::Bracketed && take(tokens.skipBrackets(at, '<')))
    return true;
  End end = tokens.skipAttribute(at);
  End typed = end && tokens[*end].is(':') && !tokens[at].is(Token::Symbol)
                  ? tokens.skipType(*end + 1)
                  : std::nullopt;
  if ((typed && take(typed, tokens.getSpan(*end + 1, *typed))) || take(end))
    return true;
  if (field.syntax == OpField::Custom)
    return matchAnything(element, at, next);
  fail(element, at);
  return field.count == OpField::Optional && next(at);
}

bool Matcher::matchAnything(const FormatElement &element, size_t at,
                            Next next) {
  hasGuessed = true;
  fail(element, at);
  // The values that it reads are known to be a field's if it has just that one.
  const FormatElement *owner = &element;
  auto isFieldOf = [&](OpField::Kind kind) {
    return [&, kind](const FormatElement &child) {
      return child.kind == FormatElement::Field &&
             op.fields[child.field].kind == kind;
    };
  };
  auto isOperand = isFieldOf(OpField::Operand);
  bool isCustom = element.kind == FormatElement::Custom;
  if (isCustom && llvm::count_if(element.children, isOperand) == 1)
    owner = &*llvm::find_if(element.children, isOperand);
  bool readsRegion =
      isCustom && llvm::any_of(element.children, isFieldOf(OpField::Region));
  bool readsValues = isOperand(element) || readsRegion ||
                     (isCustom && llvm::any_of(element.children, isOperand));

  size_t numBound = bindings.size();
  bool isDone = next(at);
  while (!isDone && at < tokens.size() && !tokens[at].isAnyOf(")]}")) {
    size_t numBefore = bindings.size();
    for (size_t end = tokens.skipAny(at); at < end; ++at)
      if (tokens[at].is(Token::Value))
        bindings.push_back({owner, tokens[at].getSpan()});
    if (!readsValues && bindings.size() > numBefore)
      break;
    mayDefineNames |= readsRegion && bindings.size() > numBefore;
    fail(element, at);
    isDone = next(at);
  }
  bindings.resize(numBound);
  return isDone;
}

bool Matcher::match(const FormatElement &element, size_t at, Next next) {
  if (++numSteps > kMaxSteps)
    return true;
  switch (element.kind) {
  case FormatElement::Literal:
    return matchLiteral(element, element.text, at, next);
  case FormatElement::Field:
    if (op.fields[element.field].kind == OpField::Attribute)
      return matchAttribute(element, at, next);
    [[fallthrough]];
  case FormatElement::AllFields:
  case FormatElement::Types:
    return matchList(element, getCount(element), at, next);
  case FormatElement::FunctionType:
    return matchFunctionType(element, at, next);
  case FormatElement::Attributes: {
    End brace = tokens.skipLiteral(at, element.text);
    End end = brace ? tokens.skipBrackets(*brace, '{') : std::nullopt;
    return (end && next(*end)) || next(at);
  }
  case FormatElement::Properties: {
    End end = tokens.skipBrackets(at, '<');
    return (end && next(*end)) || next(at);
  }
  case FormatElement::Sequence:
    return matchAll(element.children, at, next);
  case FormatElement::Optional:
    return matchPresent(element.children.front(), at, next) ||
           matchAll(ArrayRef(element.children).drop_front(), at, next);
  case FormatElement::AnyOrder:
    return matchClauses(element, 0, at, next);
  case FormatElement::Custom:
    return matchAnything(element, at, next);
  }
  llvm_unreachable("each kind is handled");
}

FormatMatch Matcher::run(const FormatElement &format,
                         function_ref<bool(const Token &)> mayEnd) {
  bool isAmbiguous = false;
  match(format, 0, [&](size_t at) {
    if (tokens[at].is("loc"))
      at = tokens.skipBrackets(at + 1, '(').value_or(at);
    reach(at);
    if (!mayEnd(tokens[at]))
      return false;
    if (!first)
      first = bindings;
    isAmbiguous = first != bindings;
    // Otherwise the first reading is the greediest, and so MLIR's.
    return !hasGuessed || isAmbiguous;
  });
  result.furthest = tokens[furthest];
  if (numSteps > kMaxSteps || isAmbiguous || mayDefineNames ||
      (!first && hasGuessed))
    return std::move(result);
  result.verdict = first ? FormatMatch::Fits : FormatMatch::DoesNotFit;
  result.bindings = first.value_or(std::vector<Binding>());
  return std::move(result);
}

FormatMatch bufferlens::matchFormat(const OpDefinition &op,
                                    const FormatElement &format, StringRef text,
                                    const Statement &statement) {
  FormatMatch match =
      Matcher(op, {text, statement, statement.span.end})
          .run(format, [](const Token &token) { return token.is(Token::End); });
  if (match.verdict != FormatMatch::DoesNotFit)
    return match;
  // The syntax tree only guesses where an op ends.
  auto mayEnd = [&](const Token &token) {
    Lexer rest(text, token.offset);
    // In a region with a default dialect, any word may name an op.
    Lexer head = rest;
    return token.is(Token::End) || token.is('}') || startsOp(rest) ||
           (token.startsLine && readOpHead(head).name.is(Token::Word)) ||
           startsAlias(rest) || skipBlockLabel(rest);
  };
  bool lacksBrace = llvm::any_of(statement.regions, [](const RegionSyntax &r) {
    return !r.isOpened || !r.isClosed;
  });
  if (lacksBrace ||
      Matcher(op, {text, statement, text.size()}).run(format, mayEnd).verdict ==
          FormatMatch::Fits)
    match.verdict = FormatMatch::Unknown;
  return match;
}

FormatMatch bufferlens::matchFormatUpTo(const OpDefinition &op,
                                        const FormatElement &format,
                                        StringRef text,
                                        const Statement &statement,
                                        size_t end) {
  return Matcher(op, {text, statement, end}).run(format, [](const Token &) {
    return false;
  });
}

std::string bufferlens::describeExpected(const OpDefinition &op,
                                         const FormatMatch &match) {
  static constexpr llvm::StringLiteral kNouns[] = {
      "an operand", "an attribute", "a result", "a region", "a block"};
  std::vector<std::string> choices;
  auto add = [&](const Twine &choice) {
    if (!llvm::is_contained(choices, choice.str()))
      choices.push_back(choice.str());
  };
  for (auto [element, literal] : match.expected) {
    if (!literal.empty())
      add("'" + literal + "'");
    else if (element->kind == FormatElement::Types)
      add("a type");
    else if (element->kind == FormatElement::AllFields)
      add(kNouns[element->field]);
    else if (const OpField &field = op.fields[element->field];
             field.syntax != OpField::Enum)
      add(kNouns[field.kind]);
    else
      for (const std::string &option : field.cases)
        add("'" + option + "'");
  }
  return choices.empty() ? "the end of the op" : listChoices(choices);
}
