// SARIF 2.1.0, which code-scanning services read.
#include "Cli/Reporter.h"
#include "Rules/Rule.h"
#include "Version.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;
using Json = nlohmann::ordered_json;

static std::string toUri(StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  path.consume_front("./");
  for (char c : path)
    uri += llvm::isAlnum(c) || StringRef("-._~/").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(StringRef(&c, 1));
  return uri;
}

static const char *getLevel(Severity severity) {
  return severity == Severity::Error     ? "error"
         : severity == Severity::Warning ? "warning"
                                         : "note";
}

/// In a result's message, brackets would start a link.
static Json toMessage(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (c == '[' || c == ']')
      escaped += '\\';
    escaped += c;
  }
  return {{"text", escaped}};
}

static Json toRegion(const Document &document, Span span) {
  LineColumn begin = getUserPosition(document, span.begin);
  LineColumn end = getUserPosition(document, span.end);
  return {{"startLine", begin.line},
          {"startColumn", begin.column},
          {"endLine", end.line},
          {"endColumn", end.column}};
}

static Json describeRules() {
  Json rules = Json::array();
  for (const Rule *rule : getRules())
    rules.push_back(
        {{"id", rule->name.str()},
         {"shortDescription", {{"text", rule->summary.str()}}},
         {"help",
          {{"text", rule->explanation.trim().str()},
           {"markdown", rule->explanation.trim().str()}}},
         {"defaultConfiguration", {{"level", getLevel(rule->severity)}}}});
  return rules;
}

static Json describeResult(const Json &artifact, const Document &document,
                           const Finding &finding) {
  auto toLocation = [&](Span span) -> Json {
    return {{"physicalLocation",
             {{"artifactLocation", artifact},
              {"region", toRegion(document, span)}}}};
  };
  Json result = {{"ruleId", finding.rule},
                 {"level", getLevel(finding.severity)},
                 {"message", toMessage(finding.message)},
                 {"locations", Json::array({toLocation(finding.span)})}};
  for (auto [index, note] : llvm::enumerate(finding.notes)) {
    Json &related =
        result["relatedLocations"].emplace_back(toLocation(note.span));
    related["id"] = index;
    related["message"] = toMessage(note.message);
  }
  if (!finding.fix || finding.fix->edits.empty())
    return result;
  Json change = {{"artifactLocation", artifact}};
  for (const TextEdit &edit : finding.fix->edits)
    change["replacements"].push_back(
        {{"deletedRegion", toRegion(document, edit.span)},
         {"insertedContent", {{"text", edit.text}}}});
  result["fixes"].push_back({{"description", toMessage(finding.fix->title)},
                             {"artifactChanges", Json::array({change})},
                             {"properties", {{"safe", finding.fix->safe}}}});
  return result;
}

namespace {
class SarifReporter : public Reporter {
public:
  explicit SarifReporter(raw_ostream &out) : out(out) {}

  void addFile(StringRef path, const Document &document,
               ArrayRef<Finding> findings) override {
    Json artifact = {{"uri", toUri(path)}};
    for (const Finding &finding : findings)
      results.push_back(describeResult(artifact, document, finding));
  }

  void finish() override {
    Json driver = {{"name", "Bufferlens"},
                   {"version", kVersion},
                   {"rules", describeRules()}};
    Json log = {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                            "errata01/os/schemas/sarif-schema-2.1.0.json"},
                {"version", "2.1.0"}};
    log["runs"].push_back({{"tool", {{"driver", driver}}},
                           {"columnKind", "utf16CodeUnits"},
                           {"results", std::move(results)}});
    out << log.dump(2, ' ', false, Json::error_handler_t::replace) << "\n";
  }

private:
  raw_ostream &out;
  Json results = Json::array();
};
} // namespace

std::unique_ptr<Reporter> bufferlens::createSarifReporter(raw_ostream &out) {
  return std::make_unique<SarifReporter>(out);
}
