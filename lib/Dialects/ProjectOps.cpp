#include "Dialects/ProjectOps.h"

#include "Support/Words.h"

using namespace bufferlens;
using nlohmann::json;

/// Two letters that changed places are two edits.
static constexpr unsigned kMaxEdits = 2;
static constexpr size_t kMaxSuggestions = 3;

ProjectOps ProjectOps::decode(StringRef encoded) {
  return encoded.empty() ? ProjectOps()
                         : json::from_msgpack(encoded).get<ProjectOps>();
}

std::string ProjectOps::encode() const {
  std::string encoded;
  if (!definitions.empty() || !nearNames.empty())
    json::to_msgpack(json(*this), encoded);
  return encoded;
}

std::set<StringRef> bufferlens::findOpNames(StringRef text) {
  std::set<StringRef> names;
  Lexer lexer(text);
  Token previous;
  for (Token token = lexer.next(); !token.is(Token::End);
       previous = std::exchange(token, lexer.next())) {
    if (!(token.is(Token::Word) || token.is(Token::String)) ||
        !token.text.contains('.'))
      continue;
    Token next = lexer.peek();
    // Attributes have such names too: `{llvm.emit_c_interface, acme.id = 1}`.
    if (token.is(Token::String)
            ? next.is('(')
            : !previous.is(',') && !next.isAnyOf("=,") &&
                  (token.startsLine || !previous.is('{') || !next.is('}')))
      names.insert(token.getName());
  }
  return names;
}

std::vector<std::string> bufferlens::findNearNames(StringRef name,
                                                   ArrayRef<StringRef> known) {
  // Of two that are as near, the one that begins alike for longer comes first.
  std::set<std::tuple<unsigned, ptrdiff_t, StringRef>> ranked;
  for (StringRef other : known)
    if (unsigned edits = name.edit_distance(other, true, kMaxEdits);
        edits <= kMaxEdits)
      ranked.emplace(
          edits, other.end() - std::ranges::mismatch(name, other).in2, other);
  std::vector<std::string> near;
  for (auto [edits, unshared, other] : ranked)
    if (edits == std::get<0>(*ranked.begin()) && near.size() < kMaxSuggestions)
      near.push_back(other.str());
  return near;
}

Finding bufferlens::reportMissingOp(const Token &name,
                                    ArrayRef<std::string> near, Excuse excuse) {
  Finding error{"syntax", Severity::Error, name.getSpan(),
                ("the '" + name.getName().split('.').first +
                 "' dialect has no op '" + name.getName() + "'")
                    .str()};
  error.excuse = excuse;
  std::vector<std::string> quoted;
  for (const std::string &other : near)
    quoted.push_back("'" + other + "'");
  if (!near.empty())
    error.message += "; did you mean " + listChoices(quoted) + "?";
  if (near.size() == 1 && excuse == Excuse::None)
    error.fix = {"write " + quoted.front(),
                 /*safe=*/false,
                 {{name.getNameSpan(), near.front()}}};
  return error;
}
