#include "Support/Shell.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

std::string bufferlens::consumeShellWord(StringRef &rest) {
  std::string word;
  char quote = 0;
  for (; !rest.empty(); rest = rest.drop_front()) {
    char c = rest.front();
    if (!quote && (llvm::isSpace(c) || StringRef("|&;<>").contains(c)))
      break;
    bool escapes =
        c == '\\' && rest.size() > 1 &&
        (!quote || (quote == '"' && StringRef("\"\\$`").contains(rest[1])));
    if (escapes) {
      rest = rest.drop_front();
      word += rest.front();
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else {
      word += c;
    }
  }
  return word;
}

std::vector<ShellCommand> bufferlens::splitShellCommands(StringRef line) {
  std::vector<ShellCommand> commands(1);
  while (!(line = line.ltrim()).empty()) {
    if (line.consume_front("&&") || line.consume_front("||") ||
        line.consume_front(";")) {
      commands.emplace_back();
    } else if (line.consume_front("|")) {
      commands.push_back({{}, /*isPiped=*/true});
    } else if (line.front() == '>') {
      line = line.ltrim(">&").ltrim();
      consumeShellWord(line);
    } else if (!line.consume_front("<") && !line.consume_front("&")) {
      commands.back().words.push_back(consumeShellWord(line));
    }
  }
  return commands;
}
