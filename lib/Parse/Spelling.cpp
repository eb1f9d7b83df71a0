#include "Parse/Spelling.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

std::string bufferlens::spellUse(const NameGroup &group, unsigned index) {
  assert(index < group.size);
  return "%" + group.name + (group.size > 1 ? "#" + std::to_string(index) : "");
}

std::string bufferlens::spellResults(ArrayRef<NameGroup> groups) {
  auto spell = [](const NameGroup &group) {
    return "%" + group.name +
           (group.size > 1 ? ":" + std::to_string(group.size) : "");
  };
  return llvm::join(llvm::map_range(groups, spell), ", ");
}

StringRef bufferlens::dropResults(StringRef printed) {
  Lexer lexer(printed);
  if (lexer.peek().is(Token::Value))
    for (Token token = lexer.next(); !token.is('=') && !token.is(Token::End);)
      token = lexer.next();
  return printed.substr(lexer.peek().offset);
}

void bufferlens::forEachName(StringRef printed,
                             function_ref<void(const Token &)> visit) {
  Lexer lexer(printed);
  for (Token token = lexer.nextOrComment(); !token.is(Token::End);
       token = lexer.nextOrComment()) {
    // The printer lists a block's predecessors in a comment.
    if (token.is(Token::Comment))
      lexer = Lexer(printed, token.offset + 2);
    else if (token.is(Token::Value) || token.is(Token::Block) ||
             token.is(Token::Attribute) || token.is(Token::Type))
      visit(token);
  }
}

std::string
bufferlens::replaceNames(StringRef printed,
                         function_ref<std::string(const Token &)> getName) {
  TextEdits edits;
  forEachName(printed, [&](const Token &token) {
    if (std::string name = getName(token); !name.empty())
      edits.push_back({token.getSpan(), std::move(name)});
  });
  return applyEdits(printed, edits);
}
