// `bufferlens check`
#include "Cli/BytecodeInput.h"
#include "Cli/Command.h"
#include "Cli/Files.h"
#include "Cli/Reporter.h"
#include "Engine/DocumentFix.h"
#include "Engine/PassHistory.h"
#include "Parse/Bytecode.h"
#include "Support/Diff.h"
#include "Support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/WithColor.h"

using namespace bufferlens;
namespace cl = llvm::cl;

/// Files are checked ahead of the one to be printed next, up to these bounds.
static constexpr size_t kMaxOpenFiles = 256;
static constexpr size_t kMaxOpenBytes = 32 << 20;

namespace {
enum class Format : uint8_t { Text, Json, Sarif, Github };

struct OpenFile {
  bool isDone() const { return check && check->isComplete(); }

  std::string path;
  std::shared_ptr<const Document> original;
  bool isDecoded = false;
  std::unique_ptr<DocumentFix> fix;
  bool isChanged = false;
  std::vector<std::string> fixFailures;
  /// Of the fixed text, if there is a `fix`.
  std::shared_ptr<DocumentCheck> check;
};

struct Totals {
  void print(bool isFixing, bool isDiff) const;

  size_t files = 0;
  size_t changed = 0;
  std::map<Severity, size_t> findings;
  size_t safeFixes = 0;
  size_t unsafeFixes = 0;
};

class CheckCommand : public Command {
public:
  CheckCommand()
      : Command("check", "Report, and optionally fix, files and folders") {}

  int run(Environment &environment) override;
  void cleanUp() override;

private:
  LogicalResult applyRuleFlags(nlohmann::json &overrides);
  void open(const FoundFile &found, Environment &environment);
  void finish(OpenFile &file);
  void createReporters();
  bool isFixing() const { return fix || diff; }
  bool isFilter() const {
    return fix && !diff && llvm::is_contained(paths, "-");
  }

  cl::list<std::string> paths{cl::Positional, cl::OneOrMore,
                              cl::desc("<files, folders or ->"),
                              cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<Format> format{
      "format", cl::desc("How to print findings"),
      cl::values(clEnumValN(Format::Text, "text", "As a compiler does"),
                 clEnumValN(Format::Json, "json", "One array of objects"),
                 clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
                 clEnumValN(Format::Github, "github",
                            "Annotations for GitHub Actions")),
      cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<bool> statistics{"statistics",
                           cl::desc("Count the findings of each rule"),
                           cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<bool> fix{"fix",
                    cl::desc("Apply safe fixes, then report what remains"),
                    cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<bool> unsafeFixes{
      "unsafe-fixes",
      cl::desc("With --fix or --diff, also apply fixes that change behaviour"),
      cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<bool> diff{
      "diff", cl::desc("Print what --fix would change, and change nothing"),
      cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::list<std::string> select{"select",
                               cl::CommaSeparated,
                               cl::desc("Report only these rules"),
                               cl::value_desc("rules"),
                               cl::sub(subcommand),
                               cl::cat(getFlagCategory())};
  cl::list<std::string> ignore{"ignore",
                               cl::CommaSeparated,
                               cl::desc("Do not report these rules"),
                               cl::value_desc("rules"),
                               cl::sub(subcommand),
                               cl::cat(getFlagCategory())};
  cl::opt<std::string> deallocation{
      "deallocation", cl::desc("Who frees buffers: auto, manual or pipeline"),
      cl::value_desc("who"), cl::sub(subcommand), cl::cat(getFlagCategory())};

  std::vector<std::unique_ptr<Reporter>> reporters;
  std::deque<OpenFile> openFiles;
  size_t openBytes = 0;
  llvm::StringSet<> settingsErrors;
  Totals totals;
  bool hadTrouble = false;
  bool hasPrintedStdin = false;
};
} // namespace

void Totals::print(bool isFixing, bool isDiff) const {
  SmallVector<std::string> parts;
  for (auto [severity, number] : findings)
    parts.push_back(countOf(number, severity == Severity::Information
                                        ? "remark"
                                        : getSeverityName(severity)));
  raw_ostream &out = llvm::errs();
  out << "Checked " << countOf(files, "file");
  if (isFixing)
    out << (isDiff ? ", would fix " : ", fixed ") << changed;
  out << ": " << (parts.empty() ? "no findings" : llvm::join(parts, ", "))
      << (isFixing ? " left." : ".");
  if (safeFixes > 0 && !isFixing)
    out << " --fix can fix " << safeFixes << ".";
  if (unsafeFixes > 0)
    out << " --fix --unsafe-fixes can fix " << unsafeFixes
        << (safeFixes > 0 && !isFixing ? " more." : ".");
  out << "\n";
}

LogicalResult CheckCommand::applyRuleFlags(nlohmann::json &overrides) {
  for (const std::string &name : llvm::concat<std::string>(select, ignore)) {
    if (!findRule(name)) {
      reportTrouble("there is no rule '" + name +
                    "'; `bufferlens explain` lists them");
      return failure();
    }
  }
  for (const Rule *rule : getRules())
    if (llvm::is_contained(ignore, rule->name) ||
        (!select.empty() && !llvm::is_contained(select, rule->name)))
      overrides["rules"][rule->name.str()] = "off";
  if (deallocation.getNumOccurrences() > 0)
    overrides["deallocation"] = deallocation.getValue();
  return success();
}

void CheckCommand::open(const FoundFile &found, Environment &environment) {
  StringRef path = found.path;
  CheckSetup setup{&environment.pool,
                   loadSettings(path, environment.overrides)};
  setup.validatesFixes = true;
  setup.catalog = environment.dialects.getCatalog(setup.settings);
  for (const std::string &error : setup.settings.errors)
    if (settingsErrors.insert(error).second)
      reportTrouble(error);
  hadTrouble |= !setup.settings.errors.empty();
  if (!setup.settings.errors.empty() || setup.settings.isExcluded)
    return;
  // A flag outranks the file's "off".
  for (const std::string &rule : select)
    if (!setup.settings.getSeverity(rule) && !llvm::is_contained(ignore, rule))
      setup.settings.values.erase("rules." + rule);

  std::optional<std::string> text = readInput(path);
  bool isDecoded = text && isBytecode(*text);
  if (isDecoded && isFixing()) {
    reportTrouble("cannot fix '" + path +
                  "', which is bytecode; convert it "
                  "to text with mlir-opt, and fix that");
    text.reset();
  } else if (isDecoded) {
    text = decodeInput(std::move(*text), path, environment.pool);
  }
  hadTrouble |= !text;
  if (!text)
    return;
  openBytes += text->size();
  OpenFile &file = openFiles.emplace_back(OpenFile{
      path.str(), std::make_shared<Document>(std::move(*text)), isDecoded});
  if (isFixing() && found.isOutside)
    llvm::WithColor::warning(llvm::errs(), "bufferlens")
        << "'" << path
        << "' is a link out of the folder, so it is only checked; name it to "
           "fix it\n";
  if (!isFixing() || found.isOutside) {
    file.check = DocumentCheck::start(file.original, std::move(setup), [] {});
    return;
  }
  file.fix = std::make_unique<DocumentFix>(
      file.original, std::move(setup), unsafeFixes, [&file](FixResult result) {
        file.isChanged = !result.edits.empty();
        file.fixFailures = std::move(result.failures);
        file.check = std::move(result.check);
      });
}

void CheckCommand::finish(OpenFile &file) {
  const Document &document = file.check->getDocument();
  StringRef name = file.path == "-" ? "<stdin>" : StringRef(file.path);
  StringRef original = file.original->getText();
  for (const std::string &failure : file.fixFailures)
    reportTrouble("'" + name + "' is not fully fixed: " + failure);
  hadTrouble |= !file.fixFailures.empty();
  if (diff) {
    llvm::outs() << formatUnifiedDiff(
        original, diffLines(original, document.getText()), name, name);
  } else if (fix && file.path == "-") {
    llvm::outs() << document.getText();
    hasPrintedStdin = true;
  } else if (file.isChanged &&
             failed(replaceFile(file.path, original, document.getText()))) {
    hadTrouble = true;
    return;
  }

  std::vector<Finding> findings = file.check->getFindings();
  keepFirstAppearances(document, findings);
  if (format == Format::Text || format == Format::Github)
    std::erase_if(findings, [](const Finding &finding) {
      return finding.isSummedUp && finding.severity == Severity::Hint;
    });
  if (file.isDecoded)
    for (Finding &finding : findings)
      finding.fix.reset();
  for (const std::unique_ptr<Reporter> &reporter : reporters)
    reporter->addFile(name, document, findings);
  ++totals.files;
  totals.changed += file.isChanged;
  for (const Finding &finding : findings) {
    ++totals.findings[finding.severity];
    if (finding.fix)
      ++(finding.fix->safe ? totals.safeFixes : totals.unsafeFixes);
  }
}

void CheckCommand::createReporters() {
  // The fixed text of stdin, or a diff, has stdout to itself.
  raw_ostream &out = diff || isFilter() ? llvm::errs() : llvm::outs();
  // A service still needs its findings, so then the counts go beside them.
  bool isForService = format == Format::Sarif || format == Format::Github;
  if (!diff && (isForService || !statistics))
    reporters.push_back(format == Format::Text    ? createTextReporter(out)
                        : format == Format::Json  ? createJsonReporter(out)
                        : format == Format::Sarif ? createSarifReporter(out)
                                                  : createGithubReporter(out));
  if (statistics)
    reporters.push_back(createStatisticsReporter(
        isForService ? llvm::errs() : out, format == Format::Json));
}

int CheckCommand::run(Environment &environment) {
  if (failed(applyRuleFlags(environment.overrides)))
    return kExitTrouble;
  std::vector<FoundFile> files;
  for (const std::string &path : paths)
    hadTrouble |= failed(collectFiles(path, files));

  createReporters();
  bool showsProgress = llvm::errs().is_displayed() && files.size() > 1;
  llvm::StringSet<> seen;
  for (size_t next = 0; next < files.size() || !openFiles.empty();) {
    if (next < files.size() && openFiles.size() < kMaxOpenFiles &&
        openBytes < kMaxOpenBytes &&
        (openFiles.empty() || !openFiles.front().isDone())) {
      if (seen.insert(files[next].path).second)
        open(files[next], environment);
      ++next;
      continue;
    }
    OpenFile &file = openFiles.front();
    if (showsProgress) {
      llvm::outs().flush();
      llvm::errs() << "Checking " << totals.files + 1 << " of " << files.size();
    }
    environment.pool.getLoop().runUntil([&] { return file.isDone(); });
    if (showsProgress)
      llvm::errs() << "\r\x1B[K";
    finish(file);
    openBytes -= file.original->getText().size();
    openFiles.pop_front();
  }
  for (const std::unique_ptr<Reporter> &reporter : reporters)
    reporter->finish();
  llvm::outs().flush();
  if (format == Format::Text && (totals.files > 0 || !hadTrouble))
    totals.print(isFixing(), diff);

  if (hadTrouble)
    return kExitTrouble;
  return totals.findings.contains(Severity::Error) ||
                 totals.findings.contains(Severity::Warning) ||
                 (diff && totals.changed > 0)
             ? kExitFindings
             : kExitClean;
}

/// An editor replaces its buffer by our stdout, so a text that cannot be fixed
/// goes back as it came.
void CheckCommand::cleanUp() {
  if (isFilter() && !hasPrintedStdin)
    if (llvm::ErrorOr<StringRef> text = readStdin())
      llvm::outs() << *text;
}

std::unique_ptr<Command> bufferlens::createCheckCommand() {
  return std::make_unique<CheckCommand>();
}
