#include "Options/LitScript.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace bufferlens;

/// A few DEFINE lines can double a text again and again. Past these limits,
/// substitutions stay as they are.
static constexpr size_t kMaxExpandedBytes = 1 << 20;
static constexpr size_t kMaxExpansionDepth = 32;

StringRef bufferlens::findSubstitution(StringRef text) {
  for (size_t at = text.find('%'); at != StringRef::npos;
       at = text.find('%', at + 1)) {
    StringRef rest = text.substr(at + 1);
    if (rest.starts_with("%")) {
      ++at;
      continue;
    }
    bool isBraced = rest.consume_front("{");
    StringRef name = rest.take_while([&](char c) {
      return llvm::isAlnum(c) || c == '_' ||
             (isBraced && StringRef("-:/").contains(c));
    });
    if (name.empty() || llvm::isDigit(name.front()))
      continue;
    if (!isBraced)
      return text.substr(at, name.size() + 1);
    if (rest.substr(name.size()).starts_with("}"))
      return text.substr(at, name.size() + 3);
  }
  return {};
}

/// Replaces each substitution by what `getValue` gives for it.
static std::string substitute(StringRef text,
                              function_ref<std::string(StringRef)> getValue) {
  std::string result;
  for (StringRef name = findSubstitution(text); !name.empty();
       name = findSubstitution(text)) {
    size_t at = name.data() - text.data();
    result += text.take_front(at);
    result += getValue(name);
    text = text.drop_front(at + name.size());
  }
  return result += text;
}

/// The letter of a path, however it is spelled: `%S` or `%{S:real}`. Else 0.
static char getPathLetter(StringRef name) {
  if (name.consume_front("%{") && !name.consume_back(":real}"))
    return 0;
  name = name.ltrim("%/");
  return name.size() == 1 && StringRef("sSptT").contains(name) ? name.front()
                                                               : '\0';
}

bool bufferlens::startsWithPath(StringRef word) {
  StringRef name = findSubstitution(word);
  return !name.empty() && name.data() == word.data() && getPathLetter(name);
}

std::string bufferlens::expandPaths(std::string &text, StringRef path) {
  std::string left;
  SmallVector<std::string> parts;
  for (StringRef part : llvm::split(text, "%%"))
    parts.push_back(substitute(part, [&](StringRef name) {
      char letter = getPathLetter(name);
      if (!path.empty() && StringRef("sSp").contains(letter))
        return (letter == 's' ? path : llvm::sys::path::parent_path(path))
            .str();
      if (left.empty())
        left = name;
      return name.str();
    }));
  text = llvm::join(parts, "%");
  return left;
}

namespace {
class Definitions {
public:
  /// `%{name} = value`
  void define(StringRef line) {
    auto [name, value] = line.split('=');
    values[name.trim()] = value.trim();
  }
  std::string expand(StringRef text);

private:
  llvm::StringMap<std::string> values;
  SmallVector<StringRef> beingExpanded;
  size_t numBytes = 0;
};
} // namespace

std::string Definitions::expand(StringRef text) {
  return substitute(text, [&](StringRef name) -> std::string {
    if (char letter = getPathLetter(name))
      return {'%', letter};
    auto found = values.find(name);
    if (found == values.end() || numBytes > kMaxExpandedBytes ||
        beingExpanded.size() == kMaxExpansionDepth ||
        llvm::is_contained(beingExpanded, name))
      return name.str();
    numBytes += found->second.size();
    beingExpanded.push_back(name);
    std::string value = expand(found->second);
    beingExpanded.pop_back();
    return value;
  });
}

LitScript bufferlens::readLitScript(ArrayRef<StringRef> runComments) {
  static constexpr llvm::StringLiteral kRun = "RUN:";
  static constexpr llvm::StringLiteral kDefine = "DEFINE:";
  static constexpr llvm::StringLiteral kExpectedFailure = "XFAIL:";
  LitScript script;
  Definitions definitions;
  std::string joined;
  for (auto [index, comment] : llvm::enumerate(runComments)) {
    size_t at = std::min({comment.find(kRun), comment.find(kDefine),
                          comment.find(kExpectedFailure)});
    StringRef line = comment.substr(at).trim();
    if (line.consume_front(kExpectedFailure)) {
      for (StringRef condition : llvm::split(line, ','))
        script.alwaysFails |= condition.trim() == "*";
      continue;
    }
    // REDEFINE differs from DEFINE only in which mistakes lit reports.
    bool defines = line.consume_front(kDefine);
    line.consume_front(kRun);
    bool continues = line.consume_back("\\") && index + 1 < runComments.size();
    joined += defines ? line.trim().str() + " " : line.str();
    if (continues)
      continue;
    if (defines)
      definitions.define(joined);
    else
      script.commands.push_back(definitions.expand(StringRef(joined).trim()));
    joined.clear();
  }
  return script;
}
