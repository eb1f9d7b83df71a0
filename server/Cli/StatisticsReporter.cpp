// Counts findings by rule, for `--statistics`.
#include "Cli/Reporter.h"
#include "Engine/Settings.h"

using namespace bufferlens;

namespace {
struct Count {
  size_t findings = 0;
  size_t files = 0;
  size_t fixable = 0;
};

class StatisticsReporter : public Reporter {
public:
  StatisticsReporter(raw_ostream &out, bool asJson)
      : out(out), asJson(asJson) {}

  void addFile(StringRef, const Document &,
               ArrayRef<Finding> findings) override {
    std::set<Kind> seen;
    for (const Finding &finding : findings) {
      Kind kind = {finding.severity, finding.rule};
      Count &count = counts[kind];
      ++count.findings;
      count.files += seen.insert(kind).second;
      count.fixable += finding.fix && finding.fix->safe;
    }
  }

  void finish() override;

private:
  using Kind = std::pair<Severity, std::string>;

  raw_ostream &out;
  bool asJson;
  std::map<Kind, Count> counts;
};
} // namespace

void StatisticsReporter::finish() {
  std::vector<std::pair<Kind, Count>> sorted(counts.begin(), counts.end());
  llvm::stable_sort(sorted, [](const auto &a, const auto &b) {
    return std::pair(a.first.first, b.second.findings) <
           std::pair(b.first.first, a.second.findings);
  });
  auto list = nlohmann::ordered_json::array();
  std::vector<std::vector<std::string>> table = {
      {"count", "rule", "severity", "files", "fixable"}};
  for (const auto &[kind, count] : sorted) {
    std::string severity = getSeverityName(kind.first).str();
    list.push_back({{"rule", kind.second},
                    {"severity", severity},
                    {"count", count.findings},
                    {"files", count.files},
                    {"fixable", count.fixable}});
    table.push_back({std::to_string(count.findings), kind.second, severity,
                     std::to_string(count.files),
                     std::to_string(count.fixable)});
  }
  if (asJson)
    out << list.dump(2) << "\n";
  else if (!sorted.empty())
    printTable(out, table);
}

std::unique_ptr<Reporter> bufferlens::createStatisticsReporter(raw_ostream &out,
                                                               bool asJson) {
  return std::make_unique<StatisticsReporter>(out, asJson);
}
