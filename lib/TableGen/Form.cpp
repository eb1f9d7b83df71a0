#include "TableGen/Form.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static StringRef getSigil(const OpField &field) {
  static constexpr llvm::StringLiteral kSigils[] = {"%", "$", "%", "", "^"};
  return field.syntax == OpField::SymbolName ? "@" : kSigils[field.kind];
}

std::string bufferlens::showField(const OpField &field) {
  return (getSigil(field) + field.name +
          (field.count >= OpField::Variadic ? "..." : ""))
      .str();
}

namespace {
/// Puts spaces where MLIR's printer would.
class Writer {
public:
  /// Returns where the piece is.
  Span write(StringRef piece) {
    bool isClosing = piece.size() == 1 && StringRef(",)]>").contains(piece);
    bool isOpening = piece.size() == 1 && StringRef("([<").contains(piece);
    if (!isGlued && !isClosing && !(isOpening && takesBracket))
      text += ' ';
    text += piece;
    isGlued = isOpening;
    takesBracket =
        !piece.empty() && (llvm::isAlnum(piece.back()) || piece.back() == '}');
    return {text.size() - piece.size(), text.size()};
  }
  /// Brackets that are not part of the syntax.
  void open() {
    takesBracket = false;
    write("(");
  }
  void close(StringRef suffix) {
    text += ")" + suffix.str();
    isGlued = takesBracket = false;
  }

  std::string text;

private:
  bool isGlued = false;
  bool takesBracket = true;
};

class FormWriter : public Writer {
public:
  explicit FormWriter(const OpDefinition &op) : op(op) { text = op.name; }
  void add(const FormatElement &element);

  std::vector<Form::Part> parts;

private:
  std::string getName(const FormatElement &element) const;
  void addAlternatives(const FormatElement &group, StringRef suffix);

  const OpDefinition &op;
};

class SnippetWriter : public Writer {
public:
  explicit SnippetWriter(const OpDefinition &op) : op(op) {}
  void add(const FormatElement &element);

private:
  std::string makePlaceholder(StringRef hint) {
    return "${" + std::to_string(++numPlaceholders) + ":" + hint.str() + "}";
  }
  void addField(const OpField &field);

  const OpDefinition &op;
  unsigned numPlaceholders = 0;
};
} // namespace

std::string FormWriter::getName(const FormatElement &element) const {
  if (element.kind == FormatElement::Types)
    return "type(" + getName(element.children.front()) + ")";
  return element.kind == FormatElement::Field
             ? showField(op.fields[element.field])
             : element.text;
}

void FormWriter::addAlternatives(const FormatElement &group, StringRef suffix) {
  open();
  llvm::interleave(
      group.children, [&](const FormatElement &child) { add(child); },
      [&] { write("|"); });
  close(suffix);
}

void FormWriter::add(const FormatElement &element) {
  switch (element.kind) {
  case FormatElement::Literal:
    write(element.text);
    return;
  case FormatElement::Field:
    if (const OpField &field = op.fields[element.field];
        field.syntax == OpField::Unit)
      return;
    else if (field.kind == OpField::Region)
      return parts.push_back({&element, write("{ " + getName(element) + " }")});
    [[fallthrough]];
  case FormatElement::AllFields:
  case FormatElement::Types:
    return parts.push_back({&element, write(getName(element))});
  case FormatElement::FunctionType:
    open();
    add(element.children.front());
    close(" ->");
    return add(element.children.back());
  case FormatElement::Attributes:
  case FormatElement::Properties:
    return;
  case FormatElement::Sequence:
    for (const FormatElement &child : element.children)
      add(child);
    return;
  case FormatElement::Optional:
    return addAlternatives(element, element.children.size() == 1 ? "?" : "");
  case FormatElement::AnyOrder:
    return addAlternatives(element, "*");
  case FormatElement::Custom: {
    auto names = llvm::map_range(element.children,
                                 [&](auto &child) { return getName(child); });
    return parts.push_back({&element, write("custom<" + element.text + ">(" +
                                            llvm::join(names, ", ") + ")")});
  }
  }
}

Form bufferlens::showForm(const OpDefinition &op, const FormatElement &format) {
  FormWriter writer(op);
  writer.add(format);
  return {std::move(writer.text), std::move(writer.parts)};
}

void SnippetWriter::addField(const OpField &field) {
  auto isKeyword = [](StringRef word) {
    return !word.empty() && !llvm::isDigit(word.front()) &&
           llvm::all_of(word,
                        [](char c) { return llvm::isAlnum(c) || c == '_'; });
  };
  if (field.count == OpField::Optional || field.syntax == OpField::Unit)
    return;
  if (field.kind == OpField::Region)
    write("{\n\t" + makePlaceholder("") + "\n}");
  else if (field.syntax == OpField::Enum &&
           llvm::all_of(field.cases, isKeyword))
    write("${" + std::to_string(++numPlaceholders) + "|" +
          llvm::join(field.cases, ",") + "|}");
  else
    write(makePlaceholder(getSigil(field).trim('$').str() + field.name));
}

void SnippetWriter::add(const FormatElement &element) {
  switch (element.kind) {
  case FormatElement::Literal: {
    std::string escaped;
    for (char c : element.text)
      escaped +=
          StringRef("$}\\").contains(c) ? std::string{'\\', c} : std::string{c};
    write(escaped);
    return;
  }
  case FormatElement::Field:
    return addField(op.fields[element.field]);
  case FormatElement::Custom:
    if (!element.children.empty() &&
        element.children[0].kind == FormatElement::Field) {
      write(makePlaceholder(op.fields[element.children[0].field].name));
      return;
    }
    [[fallthrough]];
  case FormatElement::AllFields:
    write(makePlaceholder(element.text));
    return;
  case FormatElement::Types:
    write(makePlaceholder("type"));
    return;
  case FormatElement::FunctionType:
    open();
    write(makePlaceholder("types"));
    close(" ->");
    write(makePlaceholder("type"));
    return;
  case FormatElement::Sequence:
    for (const FormatElement &child : element.children)
      add(child);
    return;
  case FormatElement::Optional:
    if (element.children.size() == 2)
      add(element.children.front());
    return;
  case FormatElement::Attributes:
  case FormatElement::Properties:
  case FormatElement::AnyOrder:
    return;
  }
}

std::string bufferlens::writeSnippet(const OpDefinition &op,
                                     const FormatElement &format) {
  SnippetWriter writer(op);
  writer.add(format);
  return writer.text;
}
