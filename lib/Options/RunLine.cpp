#include "Options/RunLine.h"

#include "Options/CheckOptions.h"
#include "Options/LitScript.h"
#include "Support/Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace bufferlens;

std::vector<std::string> bufferlens::splitShellWords(StringRef command) {
  return splitShellCommands(command).front().words;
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

bool bufferlens::isOptProgram(StringRef word) {
  // lit's configuration may define it, as `%{acme-opt}`.
  StringRef name = llvm::sys::path::filename(word).rtrim('}');
  name.consume_back(".exe");
  // A packaged program may end in its version, as `mlir-opt-22` does.
  name = name.rtrim("-.0123456789");
  return !word.starts_with("-") &&
         (name.ends_with("-opt") || name.ends_with("_opt"));
}

/// Adds the passes of one command, whose paths it expands.
static void addPasses(ArrayRef<std::string> arguments, StringRef path,
                      RunPipeline &pipeline) {
  auto note = [&](StringRef substitution) {
    if (pipeline.unexpanded.empty())
      pipeline.unexpanded = substitution;
  };
  // A word of its own may stand for any number of passes.
  for (auto [index, word] : llvm::enumerate(arguments))
    if (findSubstitution(word).data() == word.data() && !startsWithPath(word) &&
        (index == 0 || arguments[index - 1] != "-o"))
      note(findSubstitution(word));
  for (PassFlag &flag : readPassFlags(arguments)) {
    note(findSubstitution(flag.name));
    note(expandPaths(flag.value, path));
    pipeline.passes.push_back(std::move(flag));
  }
}

std::vector<RunPipeline>
bufferlens::readRunPipelines(ArrayRef<StringRef> runComments, StringRef path) {
  std::vector<RunPipeline> pipelines;
  RunPipeline current;
  auto finish = [&] {
    if ((!current.passes.empty() || !current.unexpanded.empty()) &&
        llvm::none_of(pipelines, [&](const RunPipeline &known) {
          return known.passes == current.passes &&
                 known.unexpanded == current.unexpanded;
        }))
      pipelines.push_back(current);
    current = {};
  };

  for (const std::string &line : readLitScript(runComments).commands) {
    bool pipeHoldsFile = false;
    for (const ShellCommand &command : splitShellCommands(line)) {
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
      addPasses(opt.drop_front(), path, current);
    }
    finish();
  }
  return pipelines;
}

static bool isOurOpt(StringRef word) {
  StringRef name = llvm::sys::path::filename(word).trim("%{}");
  name.consume_back("-" + std::to_string(LLVM_VERSION_MAJOR));
  return name == "mlir-opt";
}

/// Such as `acme-run`, which parses with the same MLIR as `acme-opt`.
static bool isOwnTool(StringRef word) {
  auto [project, tool] =
      llvm::sys::path::filename(word).trim("%{}").rsplit('-');
  return !word.starts_with("-") && !project.starts_with("mlir") &&
         (tool == "run" || tool == "translate" || tool == "compile");
}

bool bufferlens::runsOwnOpt(ArrayRef<StringRef> runComments) {
  for (const std::string &line : readLitScript(runComments).commands)
    for (const ShellCommand &command : splitShellCommands(line))
      for (StringRef word : command.words)
        if ((isOptProgram(word) && !isOurOpt(word)) || isOwnTool(word))
          return true;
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
  options.indirect = !readLitScript(runComments).commands.empty();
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
