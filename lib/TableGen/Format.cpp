#include "TableGen/Format.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

namespace {
class FormatParser {
public:
  explicit FormatParser(const OpDefinition &op) : op(op), rest(*op.format) {}

  std::optional<FormatElement> run() {
    FormatElement format = parseSequence();
    if (hasFailed || !rest.ltrim().empty())
      return std::nullopt;
    return format;
  }

private:
  bool consume(StringRef text) {
    rest = rest.ltrim();
    return rest.consume_front(text);
  }
  void expect(StringRef text) { hasFailed |= !consume(text); }
  StringRef takeName(bool withDashes);
  FormatElement parseSequence();
  FormatElement parseGroup();
  std::optional<FormatElement> parseElement();
  std::optional<FormatElement> parseDirective(StringRef name);
  FormatElement parseArgument();
  FormatElement parseTypes() {
    return {.kind = FormatElement::Types, .children = {parseArgument()}};
  }

  const OpDefinition &op;
  StringRef rest;
  bool hasFailed = false;
};
} // namespace

StringRef FormatParser::takeName(bool withDashes) {
  rest = rest.ltrim();
  StringRef name = rest.take_while([&](char c) {
    return llvm::isAlnum(c) || c == '_' || (withDashes && c == '-');
  });
  rest = rest.drop_front(name.size());
  return name;
}

FormatElement FormatParser::parseSequence() {
  FormatElement sequence;
  while (!hasFailed && !(rest = rest.ltrim()).empty() &&
         !StringRef(")|,").contains(rest.front())) {
    if (std::optional<FormatElement> element = parseElement())
      sequence.children.push_back(std::move(*element));
    // The anchor matters only for printing.
    consume("^");
  }
  return sequence;
}

FormatElement FormatParser::parseGroup() {
  FormatElement group{FormatElement::Optional};
  group.children.push_back(parseSequence());
  expect(")");
  if (consume(":")) {
    expect("(");
    group.children.push_back(parseSequence());
    expect(")");
  }
  expect("?");
  return group;
}

FormatElement FormatParser::parseArgument() {
  std::optional<FormatElement> argument = parseElement();
  hasFailed |= !argument || (argument->kind != FormatElement::Field &&
                             argument->kind != FormatElement::AllFields);
  return argument.value_or(FormatElement());
}

/// Absent for what reads no text.
std::optional<FormatElement> FormatParser::parseElement() {
  if (consume("`")) {
    auto [literal, after] = rest.split('`');
    rest = after;
    if (literal.trim().empty() || literal == "\\n")
      return std::nullopt;
    return FormatElement{FormatElement::Literal, literal.str()};
  }
  if (consume("\"")) {
    rest = rest.split('"').second;
    return std::nullopt;
  }
  if (consume("("))
    return parseGroup();
  if (!consume("$"))
    return parseDirective(takeName(/*withDashes=*/true));
  StringRef name = takeName(/*withDashes=*/false);
  for (auto [index, field] : llvm::enumerate(op.fields))
    if (field.name == name)
      return FormatElement{FormatElement::Field, "",
                           static_cast<unsigned>(index)};
  hasFailed = true;
  return std::nullopt;
}

std::optional<FormatElement> FormatParser::parseDirective(StringRef name) {
  static constexpr std::pair<llvm::StringLiteral, OpField::Kind> kLists[] = {
      {"operands", OpField::Operand},
      {"results", OpField::Result},
      {"regions", OpField::Region},
      {"successors", OpField::Successor}};
  for (auto [list, kind] : kLists)
    if (name == list)
      return FormatElement{FormatElement::AllFields, name.str(), kind};
  if (name == "attr-dict")
    return FormatElement{FormatElement::Attributes};
  if (name == "attr-dict-with-keyword")
    return FormatElement{FormatElement::Attributes, "attributes"};
  if (name == "prop-dict")
    return FormatElement{FormatElement::Properties};

  std::optional<FormatElement> directive;
  if (name == "custom") {
    expect("<");
    auto [function, after] = rest.split('>');
    rest = after;
    directive = {FormatElement::Custom, function.trim().str()};
  }
  expect("(");
  if (hasFailed)
    return std::nullopt;
  if (name == "custom") {
    do
      llvm::append_range(directive->children, parseSequence().children);
    while (consume(","));
  } else if (name == "oilist") {
    directive = {FormatElement::AnyOrder};
    do
      directive->children.push_back(parseSequence());
    while (consume("|"));
  } else if (name == "functional-type") {
    directive = {.kind = FormatElement::FunctionType,
                 .children = {parseTypes()}};
    expect(",");
    directive->children.push_back(parseTypes());
  } else if (name == "type") {
    directive = parseTypes();
  } else if (name == "qualified") {
    directive = parseElement();
  } else if (name == "ref") {
    parseElement();
  } else {
    hasFailed = true;
  }
  expect(")");
  return directive;
}

std::optional<FormatElement> bufferlens::parseFormat(const OpDefinition &op) {
  if (!op.format || op.has(OpDefinition::Ambiguous))
    return std::nullopt;
  return FormatParser(op).run();
}
