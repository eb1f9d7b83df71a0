#include "Navigation/PassCompletion.h"

#include "Options/RunLine.h"
#include "Support/Shell.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace bufferlens;

static constexpr llvm::StringLiteral kRun = "RUN:";
static constexpr llvm::StringLiteral kDefine = "DEFINE:";

static StringRef takeLastName(StringRef text) {
  size_t size = 0;
  while (size < text.size() &&
         (llvm::isAlnum(text.end()[-1 - size]) ||
          StringRef("-_").contains(text.end()[-1 - size])))
    ++size;
  return text.take_back(size);
}

/// The command up to `offset`, with the lines that it continues.
static std::string readCommand(StringRef text, size_t offset,
                               StringRef keyword) {
  size_t line = findLineStart(text, offset);
  SmallVector<StringRef> parts = {
      text.slice(line, offset).split(keyword).second};
  while (line > 0) {
    size_t end = std::exchange(line, findLineStart(text, line - 1));
    StringRef part = text.slice(line, end).split(keyword).second.rtrim();
    if (!part.consume_back("\\"))
      break;
    parts.push_back(part);
  }
  return llvm::join(llvm::reverse(parts), "");
}

std::optional<PassCursor> bufferlens::findPassCursor(StringRef text,
                                                     size_t offset) {
  Token comment = findToken(text, offset);
  StringRef before = text.slice(comment.offset, offset);
  bool defines = before.contains(kDefine);
  if (!comment.is(Token::Comment) || (!defines && !before.contains(kRun)))
    return std::nullopt;
  // The mark keeps the word at the cursor, even if it is empty.
  std::vector<std::string> words =
      splitShellCommands(readCommand(text, offset, defines ? kDefine : kRun) +
                         "?")
          .back()
          .words;
  if (words.empty() || (!defines && llvm::none_of(words, isOptProgram)))
    return std::nullopt;
  StringRef word = StringRef(words.back()).drop_back();
  StringRef typed = takeLastName(word);
  auto [flag, value] = word.ltrim('-').split('=');
  if (word.starts_with("-") && !word.contains('='))
    return PassCursor{offset - flag.size()};

  PassCursor cursor{offset - typed.size()};
  auto isPipelineFlag = [](StringRef flag) {
    return flag == "p" || flag == kPipelineFlag;
  };
  if (!word.starts_with("-")) {
    StringRef previous = words.size() > 1 ? StringRef(words.end()[-2]) : "";
    if (!previous.starts_with("-") || !isPipelineFlag(previous.ltrim('-')))
      return std::nullopt;
    flag = kPipelineFlag;
    value = word;
  }
  if (!isPipelineFlag(flag))
    cursor.pass = flag;
  else if (value.count('{') > value.count('}'))
    cursor.pass = takeLastName(value.rsplit('{').first.rtrim());
  else if (value.drop_back(typed.size()).ends_with("."))
    return std::nullopt;
  if (StringRef option = value.drop_back(typed.size());
      option.consume_back("="))
    cursor.option = takeLastName(option);
  return cursor;
}

static const PassRegistryEntry *lookUpPass(StringRef name) {
  const PassRegistryEntry *pipeline = PassPipelineInfo::lookup(name);
  return pipeline ? pipeline : PassInfo::lookup(name);
}

std::vector<Completion> bufferlens::listPasses() {
  // MLIR lists its registry only as the flags of a command line.
  llvm::cl::ResetCommandLineParser();
  PassPipelineCLParser flags("", "");
  std::vector<Completion> passes;
  for (const auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (const PassRegistryEntry *pass = lookUpPass(name))
      passes.push_back(
          {name.str(), Completion::Op, pass->getPassDescription().str()});
  llvm::cl::ResetCommandLineParser();
  llvm::sort(passes, [](auto &a, auto &b) { return a.label < b.label; });
  return passes;
}

void bufferlens::printPassHelp(StringRef pass) {
  if (const PassRegistryEntry *entry = lookUpPass(pass))
    entry->printHelpStr(/*indent=*/0,
                        entry->getOptionWidth() + pass.size() + 8);
}

/// After a line for the pass, it has `--option=<value> - Why` and `=value`.
std::vector<Completion> bufferlens::readPassOptions(StringRef help,
                                                    StringRef option) {
  std::vector<Completion> found;
  StringRef current;
  for (StringRef line : llvm::drop_begin(llvm::split(help, '\n'))) {
    auto [head, description] = line.trim().split(" - ");
    bool isOption = head.starts_with("-");
    if (!isOption && !head.starts_with("="))
      continue;
    StringRef name = head.ltrim("-=").take_until(
        [](char c) { return StringRef("=[ ").contains(c); });
    if (isOption)
      current = name;
    if (!name.empty() && (isOption ? option.empty() : option == current))
      found.push_back(
          {name.str(), Completion::Keyword, description.trim().str()});
  }
  return found;
}
