#include "Options/TestIntent.h"

#include "Options/LitScript.h"
#include "Options/RunLine.h"
#include "Support/Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace bufferlens;
using Words = ArrayRef<std::string>;

static StringRef getFlagName(StringRef word) {
  return word.starts_with("-") ? word.ltrim('-').split('=').first : "";
}

static bool hasFlag(Words words, StringRef name) {
  return llvm::any_of(
      words, [&](StringRef word) { return getFlagName(word) == name; });
}

/// Drops `not`, `env`, their flags and assignments.
static Words dropWrappers(Words words) {
  return words.drop_while([](StringRef word) {
    return word == "not" || word == "%not" || word == "env" ||
           word.starts_with("-") || word.contains('=');
  });
}

/// `mlir-runner`, `tpp-run`, `iree-run-module`, `lli`, `%mcr_aarch64_cmd`, or
/// what the test has built.
static bool isRunner(StringRef program) {
  SmallVector<StringRef> parts;
  llvm::SplitString(llvm::sys::path::filename(program), parts, "-_.%{}");
  return (program.starts_with("%t") && startsWithPath(program)) ||
         program == "./a.out" || llvm::any_of(parts, [](StringRef part) {
           return part == "run" || part == "runner" || part == "lli" ||
                  part == "mcr";
         });
}

static bool rewritesText(StringRef program) {
  return llvm::is_contained({"cpp", "envsubst", "m4", "sed"}, program);
}

static bool printsIr(Words words) {
  return llvm::any_of(words, [](StringRef word) {
    return getFlagName(word).contains("print-mlir") ||
           getFlagName(word).contains("print-ir") ||
           getFlagName(word).contains("print-llvm");
  });
}

/// A whole command that lit's configuration defines, as `XDSL_ROUNDTRIP`.
static bool isMacro(Words words) {
  StringRef word = words.front();
  return words.size() == 1 &&
         (word == word.upper() || findSubstitution(word) == word);
}

static std::vector<std::string> readCheckPrefixes(Words words) {
  std::vector<std::string> prefixes;
  while (!words.empty()) {
    StringRef word = words.consume_front();
    if (!getFlagName(word).starts_with("check-prefix"))
      continue;
    StringRef list = word.contains('=') || words.empty()
                         ? word.split('=').second
                         : StringRef(words.consume_front());
    for (StringRef prefix : llvm::split(list, ','))
      prefixes.push_back(prefix.str());
  }
  if (prefixes.empty())
    prefixes.emplace_back("CHECK");
  return prefixes;
}

/// Whether an `*-opt` program only parses, verifies and prints the file.
static bool onlyParses(Words arguments) {
  static constexpr llvm::StringLiteral kHarmless[] = {
      "allow-unregistered-dialect", "mlir-disable-threading", "o",
      "split-input-file", "verify-diagnostics"};
  return llvm::is_contained(arguments, "%s") &&
         llvm::all_of(arguments, [](StringRef word) {
           StringRef flag = getFlagName(word);
           return llvm::is_contained(kHarmless, flag) ||
                  flag.starts_with("mlir-print-") || startsWithPath(word) ||
                  word == "/dev/null" || word == "-" || word == "2";
         });
}

namespace {
class IntentReader {
public:
  void readLine(StringRef line);
  TestIntent finish(bool alwaysFails);

private:
  void readTool(Words words, bool isNegated, bool readsFile);

  TestIntent intent;
  bool mustRefuseFile = false;
  bool mustAcceptFile = false;
  bool verifiesPasses = false;
  bool readsRewrittenFile = false;
  bool readsFileAsWritten = false;
};
} // namespace

void IntentReader::readTool(Words words, bool isNegated, bool readsFile) {
  bool verifies = hasFlag(words, "verify-diagnostics");
  bool isXdsl =
      llvm::sys::path::filename(words.front()).starts_with_insensitive("xdsl");
  intent.isForXdsl |= isXdsl && (readsFile || isMacro(words));
  // With these flags, xDSL prints the error for FileCheck, and succeeds.
  bool printsErrors =
      isXdsl && (verifies || hasFlag(words, "parsing-diagnostics"));
  intent.testsText |= verifies;
  if (verifies && !printsErrors) {
    intent.verifiesDiagnostics = true;
    intent.splitsInput |= hasFlag(words, "split-input-file");
    verifiesPasses |= isNegated || !isOptProgram(words.front()) ||
                      !onlyParses(words.drop_front());
  }
  bool ignoresErrors = llvm::any_of(words, [](StringRef word) {
    return word.ends_with("verify-diagnostics=only-expected");
  });
  if (readsFile && (isNegated || printsErrors || ignoresErrors))
    mustRefuseFile = true;
  else if (readsFile && !verifies && isOptProgram(words.front()) &&
           !hasFlag(words, "mlir-very-unsafe-disable-verifier-on-parsing"))
    mustAcceptFile = true;
}

void IntentReader::readLine(StringRef line) {
  bool pipeHoldsOutput = false;
  bool pipeHoldsFile = false;
  bool isRewritten = false;
  for (const ShellCommand &command : splitShellCommands(line)) {
    Words words = dropWrappers(command.words);
    pipeHoldsOutput &= command.isPiped;
    isRewritten &= command.isPiped;
    bool readsFile =
        llvm::is_contained(words, "%s") || (pipeHoldsFile && command.isPiped);
    if (words.empty())
      continue;
    StringRef program = words.front();
    pipeHoldsFile = readsFile && (program == "cat" || rewritesText(program));
    if (program.contains_insensitive("filecheck")) {
      intent.checkPrefixes.push_back(readCheckPrefixes(words));
      intent.testsText |= !pipeHoldsOutput;
    } else if (program == "diff" || program == "grep") {
      intent.testsText |= !pipeHoldsOutput;
    } else if (rewritesText(program)) {
      isRewritten = true;
      readsRewrittenFile |= readsFile;
    } else {
      readsFileAsWritten |= readsFile && !isRewritten && program != "cat";
      // An emulator or `mpirun` may come before the runner.
      bool runs = isRunner(program) || llvm::any_of(words, [](StringRef word) {
                    return !word.starts_with("-") && word.ends_with("-runner");
                  });
      intent.runsProgram |= runs;
      intent.testsText |= !runs && isMacro(words);
      pipeHoldsOutput |= runs && !printsIr(words);
      Words wrappers = Words(command.words).drop_back(words.size());
      readTool(
          words,
          llvm::any_of(wrappers,
                       [](StringRef word) { return word.ltrim('%') == "not"; }),
          readsFile);
    }
  }
}

TestIntent IntentReader::finish(bool alwaysFails) {
  intent.expectsFailure = alwaysFails || (mustRefuseFile && !mustAcceptFile);
  intent.isTemplate = readsRewrittenFile && !readsFileAsWritten;
  intent.verifiesParserOnly = intent.verifiesDiagnostics && !verifiesPasses &&
                              !intent.expectsFailure && !readsRewrittenFile;
  return std::move(intent);
}

TestIntent bufferlens::readTestIntent(ArrayRef<StringRef> runComments) {
  LitScript script = readLitScript(runComments);
  IntentReader reader;
  for (const std::string &line : script.commands)
    reader.readLine(line);
  return reader.finish(script.alwaysFails);
}
