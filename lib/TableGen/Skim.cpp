#include "TableGen/Skim.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static bool isNamePart(char c) { return llvm::isAlnum(c) || c == '_'; }

namespace {
class Skimmer {
public:
  explicit Skimmer(StringRef text) : rest(text) { advance(); }
  SkimmedFile run();

private:
  void advance();
  void skipPast(StringRef end) { rest = rest.split(end).second; }
  bool isString() const { return token.starts_with("\""); }
  StringRef getString() const { return token.trim('"'); }
  void readHead(Declaration &declaration);
  void readBody(Declaration &declaration);

  StringRef rest;
  /// A name, a string or one byte; empty at the end.
  StringRef token;
};
} // namespace

void Skimmer::advance() {
  while (true) {
    rest = rest.ltrim();
    if (rest.consume_front("//"))
      skipPast("\n");
    else if (rest.consume_front("/*"))
      skipPast("*/");
    else if (rest.consume_front("[{"))
      skipPast("}]");
    else
      break;
  }
  size_t size = 1;
  if (rest.starts_with("\"")) {
    while (size < rest.size() && rest[size] != '"' && rest[size] != '\n')
      size += rest[size] == '\\' ? 2 : 1;
    ++size;
  } else if (!rest.empty() && isNamePart(rest.front())) {
    size = rest.find_if_not(isNamePart);
  }
  token = rest.take_front(size);
  rest = rest.substr(size);
}

/// Stops at the '{' or ';' after the parents.
void Skimmer::readHead(Declaration &declaration) {
  advance();
  if (token != ":")
    declaration.name = token;
  bool isInParents = false;
  for (int depth = 0; !token.empty() && token != ";"; advance()) {
    if (token == "{" && depth == 0)
      return;
    depth += static_cast<int>(token == "<") - static_cast<int>(token == ">");
    isInParents |= token == ":" && depth == 0;
    if (isInParents && isString() && !getString().empty())
      declaration.strings.push_back(getString());
    else if (isInParents && isNamePart(token.front()))
      (depth == 0 ? declaration.parents : declaration.arguments)
          .push_back(token);
  }
}

/// A multiclass counts as derived from all that its `def`s are.
void Skimmer::readBody(Declaration &declaration) {
  StringRef previous;
  StringRef assigned;
  for (int depth = 0; !token.empty(); previous = token, advance()) {
    if (token == "def" || token == "defm") {
      Declaration inner;
      readHead(inner);
      declaration.parents.append(inner.parents);
      declaration.arguments.append(inner.arguments);
    }
    depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    if (depth == 0)
      return;
    if (token == "=")
      assigned = previous;
    else if (isString() && previous == "=" && assigned == "name")
      declaration.nameField = getString();
  }
}

SkimmedFile Skimmer::run() {
  SkimmedFile file;
  for (; !token.empty(); advance()) {
    bool isClass = token == "class" || token == "multiclass";
    if (token == "include") {
      advance();
      if (isString())
        file.includes.push_back(getString());
    } else if (isClass || token == "def" || token == "defm") {
      Declaration &declaration = file.declarations.emplace_back();
      declaration.isClass = isClass;
      readHead(declaration);
      readBody(declaration);
    }
  }
  return file;
}

SkimmedFile bufferlens::skimTableGen(StringRef text) {
  return Skimmer(text).run();
}
