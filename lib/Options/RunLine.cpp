#include "Options/RunLine.h"

#include "Options/CheckOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace bufferlens;

namespace {
/// One program with its arguments.
struct Command {
  std::vector<std::string> words;
  /// Its input is the output of the command before it.
  bool isPiped = false;
};
} // namespace

/// Joins continued lines as lit does.
static std::vector<std::string> joinRunLines(ArrayRef<StringRef> comments) {
  std::vector<std::string> lines;
  bool continues = false;
  for (StringRef comment : comments) {
    StringRef line = comment.split("RUN:").second.rtrim();
    if (!continues)
      lines.emplace_back();
    continues = line.consume_back("\\");
    lines.back() += line;
  }
  return lines;
}

/// Takes one word, with any quoted parts, from the front of `rest`.
static std::string consumeWord(StringRef &rest) {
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

static std::vector<Command> splitCommands(StringRef line) {
  std::vector<Command> commands(1);
  while (!(line = line.ltrim()).empty()) {
    if (line.consume_front("&&") || line.consume_front("||") ||
        line.consume_front(";")) {
      commands.emplace_back();
    } else if (line.consume_front("|")) {
      commands.push_back({{}, /*isPiped=*/true});
    } else if (line.front() == '>') {
      line = line.ltrim(">&").ltrim();
      consumeWord(line);
    } else if (!line.consume_front("<") && !line.consume_front("&")) {
      commands.back().words.push_back(consumeWord(line));
    }
  }
  return commands;
}

std::vector<std::string> bufferlens::splitShellWords(StringRef command) {
  return splitCommands(command).front().words;
}

/// True for the flags of `mlir-opt` and of LLVM that name no pass.
static bool isDriverFlag(StringRef name) {
  static constexpr llvm::StringLiteral kNames[] = {
      "allow-unregistered-dialect", "color", "dump-pass-pipeline",
      "elide-resource-data-from-bytecode", "help", "info-output-file",
      "irdl-file", "list-passes", "load", "no-implicit-module", "o",
      "output-split-marker", "run-reproducer", "show-dialects",
      "split-input-file", "stats", "time-passes", "version",
      // xDSL's driver.
      "parsing-diagnostics", "print-debuginfo", "print-op-generic"};
  static constexpr llvm::StringLiteral kPrefixes[] = {
      "debug",       "emit-bytecode",   "load-",  "log-",
      "mlir-",       "profile-actions", "remark", "verify-diagnostics",
      "verify-each", "verify-roundtrip"};
  return llvm::is_contained(kNames, name) ||
         llvm::any_of(kPrefixes, [&](StringRef prefix) {
           return name.starts_with(prefix);
         });
}

std::vector<PassFlag>
bufferlens::readPassFlags(ArrayRef<std::string> arguments) {
  std::vector<PassFlag> passes;
  while (!arguments.empty()) {
    StringRef argument = arguments.consume_front();
    auto [name, value] = argument.ltrim('-').split('=');
    if (!argument.starts_with("-") || name.empty() || isDriverFlag(name))
      continue;
    if (name == "p" || name == kPipelineFlag) {
      name = kPipelineFlag;
      if (!argument.contains('=') && !arguments.empty())
        value = arguments.consume_front();
    }
    passes.push_back({name.str(), value.trim().str()});
  }
  return passes;
}

static bool isOptProgram(StringRef word) {
  StringRef name = llvm::sys::path::filename(word);
  name.consume_back(".exe");
  // A packaged program may end in its version, as `mlir-opt-22` does.
  name = name.rtrim("-.0123456789");
  return !word.starts_with("-") &&
         (name.ends_with("-opt") || name.ends_with("_opt"));
}

std::vector<RunPipeline>
bufferlens::readRunPipelines(ArrayRef<StringRef> runComments) {
  std::vector<RunPipeline> pipelines;
  RunPipeline current;
  auto finish = [&] {
    if (!current.passes.empty() &&
        llvm::none_of(pipelines, [&](const RunPipeline &known) {
          return known.passes == current.passes;
        }))
      pipelines.push_back(current);
    current = {};
  };

  for (const std::string &line : joinRunLines(runComments)) {
    bool pipeHoldsFile = false;
    for (const Command &command : splitCommands(line)) {
      ArrayRef<std::string> words = command.words;
      bool namesFile = llvm::is_contained(words, "%s");
      bool continues = command.isPiped && pipeHoldsFile && !namesFile;
      // `not` and `env` may come before the program.
      ArrayRef<std::string> opt = words.drop_until(isOptProgram);
      if (!continues || opt.empty())
        finish();
      pipeHoldsFile = opt.empty() ? namesFile && words.front() == "cat"
                                  : namesFile || continues;
      if (opt.empty() || !pipeHoldsFile)
        continue;
      if (current.program.empty())
        current.program = opt.front();
      llvm::append_range(current.passes, readPassFlags(opt.drop_front()));
    }
    finish();
  }
  return pipelines;
}

static bool isOurOpt(StringRef word) {
  StringRef name = llvm::sys::path::filename(word).ltrim('%');
  name.consume_back("-" + std::to_string(LLVM_VERSION_MAJOR));
  return name == "mlir-opt";
}

bool bufferlens::runsOwnOpt(ArrayRef<StringRef> runComments) {
  for (const std::string &line : joinRunLines(runComments))
    for (const Command &command : splitCommands(line))
      for (StringRef word : command.words)
        if (isOptProgram(word) && !isOurOpt(word))
          return true;
  return false;
}

static bool runsProgram(StringRef word) {
  StringRef name = llvm::sys::path::filename(word);
  return !word.starts_with("-") && (name.contains("-runner") || name == "lli");
}

bool bufferlens::testsText(ArrayRef<StringRef> runComments) {
  for (const std::string &line : joinRunLines(runComments)) {
    bool pipeHoldsOutput = false;
    for (const Command &command : splitCommands(line)) {
      pipeHoldsOutput &= command.isPiped;
      for (StringRef word : command.words) {
        pipeHoldsOutput |= runsProgram(word);
        if (word.contains("-verify-diagnostics") ||
            (word.contains_insensitive("filecheck") && !pipeHoldsOutput))
          return true;
      }
    }
  }
  return false;
}

SmallVector<StringRef> bufferlens::splitOutsideBrackets(StringRef text,
                                                        char separator) {
  SmallVector<StringRef> parts;
  size_t start = 0;
  auto finish = [&](size_t end) {
    if (StringRef part = text.slice(start, end).trim(); !part.empty())
      parts.push_back(part);
    start = end + 1;
  };
  int depth = 0;
  char quote = 0;
  for (auto [at, c] : llvm::enumerate(text)) {
    if (quote)
      quote = c == quote ? '\0' : quote;
    else if (c == '"' || c == '\'')
      quote = c;
    else if (c == '(' || c == '{')
      ++depth;
    else if (c == ')' || c == '}')
      --depth;
    else if (depth == 0 && (llvm::isSpace(c) ? ' ' : c) == separator)
      finish(at);
  }
  finish(text.size());
  return parts;
}

/// The options of the first `one-shot-bufferize` that the flag names.
static std::optional<StringRef> findOneShotOptions(const PassFlag &flag) {
  constexpr llvm::StringLiteral kPass = "one-shot-bufferize";
  if (flag.name == kPass)
    return StringRef(flag.value);
  if (flag.name != kPipelineFlag)
    return std::nullopt;

  StringRef text = flag.value;
  for (size_t at = text.find(kPass); at != StringRef::npos;
       at = text.find(kPass, at + 1)) {
    if (at > 0 && !StringRef("(, \t").contains(text[at - 1]))
      continue;
    StringRef rest = text.substr(at + kPass.size()).ltrim();
    if (rest.consume_front("{"))
      return rest.split('}').first;
    if (rest.empty() || rest.front() == ',' || rest.front() == ')')
      return StringRef();
  }
  return std::nullopt;
}

static void applyOneShotOption(StringRef option, OneShotOptions &options) {
  auto [key, value] = option.split('=');
  value = value.trim("\"'");
  bool isOn = value != "0" && !value.equals_insensitive("false");
  bool isFixedLayout =
      value == "identity-layout-map" || value == "fully-dynamic-layout-map";
  if (key == "bufferize-function-boundaries")
    options.functionBoundaries = isOn;
  else if (key == "allow-return-allocs-from-loops")
    options.allowReturnAllocsFromLoops = isOn;
  else if (key == "allow-unknown-ops")
    options.allowUnknownOps = isOn;
  else if (key == "function-boundary-type-conversion" &&
           (isFixedLayout || value == "infer-layout-map"))
    options.functionBoundaryLayout = value;
  else if (key == "unknown-type-conversion" && isFixedLayout)
    options.unknownTypeLayout = value;
  else if (key == "analysis-heuristic" &&
           (value == "bottom-up" || value == "top-down" ||
            value == "bottom-up-from-terminators"))
    options.heuristic = value;
  else if (key == "dialect-filter" || key == "copy-before-write")
    options.indirect = true;
}

void bufferlens::applyRunLines(ArrayRef<StringRef> runComments,
                               OneShotOptions &options) {
  options.indirect = !runComments.empty();
  for (const RunPipeline &pipeline : readRunPipelines(runComments)) {
    for (const PassFlag &flag : pipeline.passes) {
      std::optional<StringRef> written = findOneShotOptions(flag);
      if (!written)
        continue;
      options.indirect =
          &flag != &pipeline.passes.front() ||
          (flag.name == kPipelineFlag && StringRef(flag.value)
                                             .split("one-shot-bufferize")
                                             .first.contains(','));
      // Unlike ours, the pass's default is to leave function boundaries alone.
      options.functionBoundaries = false;
      for (StringRef option : splitOutsideBrackets(*written, ' '))
        applyOneShotOption(option, options);
      options.requested = true;
      return;
    }
  }
}
