// `bufferlens passes`
#include "Cli/Command.h"
#include "Cli/Reporter.h"
#include "Engine/DumpFigures.h"
#include "Engine/PassHistory.h"

using namespace bufferlens;
namespace cl = llvm::cl;

namespace {
enum class Format : uint8_t { Text, Json };

struct Row {
  StringRef pass;
  size_t line = 0;
  bool hasFailed = false;
  Figures figures;
  std::optional<Figures> before;
  std::vector<Finding> newFindings;
};

class PassesCommand : public Command {
public:
  PassesCommand()
      : Command("passes", "Show what each pass in a log did to the buffers") {}

  int run(Environment &environment) override;

private:
  void printText(ArrayRef<Row> rows, const Document &document) const;
  void printJson(ArrayRef<Row> rows, const Document &document) const;
  std::string getName() const {
    return path == "-" ? "<stdin>" : path.getValue();
  }

  cl::opt<std::string> path{cl::Positional, cl::Required,
                            cl::desc("<log or ->"), cl::sub(subcommand),
                            cl::cat(getFlagCategory())};
  cl::opt<Format> format{
      "format", cl::desc("How to print it"),
      cl::values(clEnumValN(Format::Text, "text", "A table, then the findings"),
                 clEnumValN(Format::Json, "json", "One array of passes")),
      cl::sub(subcommand), cl::cat(getFlagCategory())};
};
} // namespace

static std::vector<Row> listRows(const DocumentCheck &check) {
  PassHistory history(check.getDocument());
  std::vector<Span> functions;
  for (const PassRun &run : history.runs)
    llvm::append_range(functions, run.functions);
  DumpFigures figures(check);
  bool isMeasured = false;
  figures.measure(functions, [&] { isMeasured = true; });
  check.getSetup().pool->getLoop().runUntil([&] { return isMeasured; });

  std::vector<Finding> findings = check.getFindings();
  std::vector<std::vector<Finding>> byDump = history.takeNewFindings(findings);
  std::vector<Row> rows;
  std::optional<Figures> before;
  for (const PassRun &run : history.runs) {
    const Dump &first = history.dumps[run.dumps.front()];
    Row row = {
        .pass = first.cause,
        .line = getUserPosition(check.getDocument(), first.banner.begin).line,
        .figures = figures.addUp(run.functions)};
    row.before = std::exchange(before, row.figures);
    for (unsigned dump : run.dumps) {
      row.hasFailed |= history.dumps[dump].title.hasFailed;
      llvm::append_range(row.newFindings, byDump[dump]);
    }
    if (!row.pass.empty())
      rows.push_back(std::move(row));
  }
  return rows;
}

void PassesCommand::printText(ArrayRef<Row> rows,
                              const Document &document) const {
  std::vector<std::vector<std::string>> table = {
      {"line", "pass", "allocations", "copies", "peak", "new findings"}};
  std::vector<Finding> serious;
  for (const Row &row : rows) {
    table.push_back({std::to_string(row.line),
                     row.pass.str() + (row.hasFailed ? " (failed)" : ""),
                     row.figures.describeAllocations(row.before),
                     row.figures.describeCopies(row.before),
                     row.figures.describePeak(row.before),
                     summarizeFindings(row.newFindings)});
    for (const Finding &finding : row.newFindings)
      if (finding.severity <= Severity::Warning)
        serious.emplace_back(finding).message =
            DumpTitle{.pass = row.pass}.str() + ", " + finding.message;
  }
  printTable(llvm::outs(), table);
  for (Finding &finding : serious)
    finding.fix.reset();
  if (!serious.empty())
    llvm::outs() << "\n";
  createTextReporter(llvm::outs())->addFile(getName(), document, serious);
}

void PassesCommand::printJson(ArrayRef<Row> rows,
                              const Document &document) const {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Row &row : rows) {
    Json findings = Json::array();
    for (const Finding &finding : row.newFindings)
      findings.push_back(describeAsJson(getName(), document, finding));
    const Figures &figures = row.figures;
    bool isKnown = !figures.isPeakUnknown && !figures.peak.dynamic;
    list.push_back({{"pass", row.pass.str()},
                    {"line", row.line},
                    {"allocations", figures.allocations},
                    {"copies", figures.copies},
                    {"peak", isKnown ? Json(figures.peak.bytes) : Json()},
                    {"newFindings", std::move(findings)}});
  }
  llvm::outs() << list.dump(2, ' ', false, Json::error_handler_t::replace)
               << "\n";
}

int PassesCommand::run(Environment &environment) {
  CheckSetup setup{&environment.pool,
                   loadSettings(path, environment.overrides)};
  if (!setup.settings.errors.empty())
    return reportTrouble(setup.settings.errors.front());
  // Logs lie in build folders, which projects exclude from `check`.
  setup.settings.isExcluded = false;
  setup.catalog = environment.dialects.getCatalog(setup.settings);
  setup.validatesFixes = format == Format::Json;
  std::optional<std::string> text = readInput(path);
  if (!text)
    return kExitTrouble;
  auto document = std::make_shared<Document>(std::move(*text));
  if (!document->isLog())
    return reportTrouble("'" + getName() +
                         "' has no dump of a pass; run the compiler with "
                         "--mlir-print-ir-after-all, and save its stderr");
  auto check = DocumentCheck::start(document, std::move(setup), [] {});
  environment.pool.getLoop().runUntil([&] { return check->isComplete(); });

  std::vector<Row> rows = listRows(*check);
  if (format == Format::Json)
    printJson(rows, *document);
  else
    printText(rows, *document);
  return kExitClean;
}

std::unique_ptr<Command> bufferlens::createPassesCommand() {
  return std::make_unique<PassesCommand>();
}
