#include "Navigation/OpHelp.h"

#include "Dialects/FormatMatch.h"
#include "Support/Markdown.h"
#include "TableGen/Form.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

std::optional<OpAtCursor> bufferlens::findOpAtCursor(const Outline &outline,
                                                     size_t offset) {
  StringRef text = outline.text;
  size_t place = offset;
  if (offset >= text.size() || llvm::isSpace(text[offset]))
    place = text.take_front(offset).find_last_not_of(" \t");
  if (place == StringRef::npos || findToken(text, place).is(Token::Comment))
    return std::nullopt;
  unsigned item = outline.findItem(place);
  if (outline.items[item].isTooDeep)
    return std::nullopt;

  SyntaxTree tree(text, outline.items.slice(item, 1));
  const Statement *statement = findStatement(tree.statements, place);
  if (!statement || statement->isAlias ||
      !(statement->head.name.is(Token::Word) ||
        statement->head.name.is(Token::String)) ||
      llvm::any_of(statement->regions, [&](const RegionSyntax &region) {
        return region.span.begin < offset && offset < region.span.end;
      }))
    return std::nullopt;

  OpAtCursor found{*statement};
  for (RegionSyntax &region : found.statement.regions)
    region.statements.clear();
  StringRef name = statement->head.name.getName();
  if (name.contains('.')) {
    found.names = {name.str()};
    return found;
  }
  walkStatements(tree.statements, [&](const Statement &op,
                                      const Statement *parent) {
    if (&op == statement && parent)
      found.names.push_back(
          (parent->head.name.getName().split('.').first + "." + name).str());
  });
  found.names.push_back("func." + name.str());
  found.names.push_back("builtin." + name.str());
  return found;
}

static std::string describeEffects(Effects effects) {
  SmallVector<StringRef> verbs;
  if (effects & kAllocates)
    verbs.push_back(effects & kOnStack ? "allocates on the stack"
                                       : "allocates");
  for (auto [effect, verb] :
       {std::pair(kReads, "reads"), {kWrites, "writes"}, {kFrees, "frees"}})
    if (effects & effect)
      verbs.push_back(verb);
  return llvm::join(verbs, " and ");
}

static std::string describeField(const OpField &field) {
  static constexpr llvm::StringLiteral kKinds[] = {
      "operand", "attribute", "result", "region", "successor"};
  std::string text = (field.count == OpField::Optional ? "optional " : "") +
                     kKinds[field.kind].str() +
                     (field.count >= OpField::Variadic ? "s" : "");
  if (!field.cases.empty())
    text += ", one of " + llvm::join(field.cases, ", ");
  else if (!field.constraint.empty())
    text += ", " + field.constraint;
  return field.summary.empty() ? text : text + ": " + field.summary;
}

static std::string describeAllEffects(const OpDefinition &op) {
  std::vector<std::string> parts;
  for (const OpField &field : op.fields)
    if (field.effects)
      parts.push_back(describeEffects(field.effects) + " " +
                      asCodeSpan(showField(field)));
  if (op.effects)
    parts.push_back(describeEffects(op.effects) + " memory");
  if (op.has(OpDefinition::RecursiveEffects))
    parts.emplace_back("those of the ops in its regions");
  if (!parts.empty())
    return llvm::join(parts, "; ");
  return op.has(OpDefinition::DeclaresEffects) ? "none"
                                               : "not stated in TableGen";
}

static std::string showResults(const OpDefinition &op) {
  std::vector<std::string> results;
  for (unsigned result : op.getFields(OpField::Result))
    results.push_back(op.fields[result].name.empty()
                          ? "%result"
                          : showField(op.fields[result]));
  return results.empty() ? "" : llvm::join(results, ", ") + " = ";
}

std::string bufferlens::documentOp(const OpDefinition &op, bool isBrief) {
  std::string text;
  if (!isBrief)
    text = asCodeSpan(op.name) + (op.summary.empty() ? "" : ": ") +
           confineMarkdown(op.summary) + "\n\n";
  if (std::optional<FormatElement> format = parseFormat(op))
    text += asCodeBlock(showResults(op) + showForm(op, *format).text) + "\n";
  if (isBrief)
    return text +
           confineMarkdown(StringRef(op.description).split("\n\n").first);

  for (const OpField &field : op.fields)
    if (!field.name.empty())
      text += "- " + asCodeSpan(showField(field)) + ": " +
              escapeMarkdown(describeField(field)) + "\n";
  text += "\nMemory effects: " + describeAllEffects(op) + ".\n\n";
  if (op.has(OpDefinition::Ambiguous))
    text += "The project defines this op in more than one way, so it is not "
            "checked.\n\n";
  return text + confineMarkdown(op.description) + "\n\n";
}

/// For an op whose syntax is in C++, nothing tells how its fields are written.
static Signature listFields(const OpDefinition &op) {
  Signature signature{op.name};
  for (const OpField &field : op.fields) {
    if (field.kind == OpField::Result || field.name.empty())
      continue;
    signature.label += signature.parameters.empty() ? " takes " : ", ";
    size_t begin = signature.label.size();
    signature.label += showField(field);
    signature.parameters.push_back(
        {{begin, signature.label.size()}, describeField(field)});
  }
  return signature;
}

Signature bufferlens::getSignature(const OpDefinition &op, StringRef text,
                                   const Statement &statement, size_t offset) {
  std::optional<FormatElement> format = parseFormat(op);
  if (!format || statement.head.name.is(Token::String))
    return listFields(op);
  Form form = showForm(op, *format);
  Signature signature{form.text};
  for (auto [element, span] : form.parts) {
    if (element->kind == FormatElement::Types)
      element = &element->children.front();
    signature.parameters.push_back(
        {span, element->kind == FormatElement::Field
                   ? describeField(op.fields[element->field])
                   : ""});
  }

  // The field that is being typed, or else the last one before the cursor.
  std::vector<Token> tokens = statement.getOwnTokens(text);
  std::erase_if(tokens, [&](const Token &t) { return t.offset >= offset; });
  if (!tokens.empty() && tokens.back().getEnd() >= offset &&
      !tokens.back().is(Token::Punctuation) && !tokens.back().is(Token::Arrow))
    tokens.pop_back();
  constexpr int kMaxTokensBack = 4;
  for (int back = 0; back <= kMaxTokensBack; ++back) {
    size_t end =
        (tokens.empty() ? statement.head.name : tokens.back()).getEnd();
    for (auto expected :
         matchFormatUpTo(op, *format, text, statement, end).expected)
      for (auto [index, part] : llvm::enumerate(form.parts))
        if (part.element == expected.element) {
          signature.active = index;
          return signature;
        }
    if (tokens.empty())
      break;
    tokens.pop_back();
  }
  return signature;
}
