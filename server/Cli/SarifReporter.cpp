// SARIF 2.1.0, which code-scanning services read.
#include "Cli/Reporter.h"
#include "Rules/Rule.h"
#include "Syntax/Lexer.h"
#include "Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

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

/// A single brace would start a placeholder.
static std::string doubleBraces(StringRef text) {
  std::string escaped;
  for (char c : text)
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  return escaped;
}

/// Brackets have no escape outside a link, so `[i](j)` is kept from being one
/// by a space.
static Json toMessage(StringRef text) {
  return {{"text", doubleBraces(llvm::join(llvm::split(text, "]("), "] ("))}};
}

/// Stays the same when lines are added above the finding, or values renumbered.
static std::string getFingerprint(const Document &document,
                                  const Finding &finding) {
  constexpr size_t kMaxHashed = 1024;
  const Outline &outline = document.getOutline();
  std::string identity = finding.rule + " ";
  identity += outline.getName(outline.findItem(finding.span.begin));
  StringRef line =
      outline.text.substr(finding.span.begin, kMaxHashed).split('\n').first;
  for (const Token &token : tokenize(line, {0, line.size()}))
    if (!token.is(Token::Value))
      identity += token.text;
  return llvm::utohexstr(llvm::xxh3_64bits(identity), /*LowerCase=*/true, 16);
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
  for (const Rule *rule : getRules()) {
    StringRef explanation = rule->explanation.trim();
    std::string lead =
        rule->summary.str() + " " + explanation.split("\n\n").first.str();
    llvm::replace(lead, '\n', ' ');
    rules.push_back(
        {{"id", rule->name.str()},
         {"shortDescription", toMessage(rule->summary)},
         {"fullDescription", toMessage(lead)},
         {"help",
          {{"text", doubleBraces(explanation)},
           {"markdown", doubleBraces(explanation)}}},
         {"defaultConfiguration", {{"level", getLevel(rule->severity)}}}});
  }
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
    llvm::StringMap<unsigned> occurrences;
    for (const Finding &finding : findings) {
      std::string hash = getFingerprint(document, finding);
      results.emplace_back(describeResult(
          artifact, document, finding))["partialFingerprints"]["opHash/v1"] =
          hash + ":" + std::to_string(++occurrences[hash]);
    }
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
