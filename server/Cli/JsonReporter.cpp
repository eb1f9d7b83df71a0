#include "Cli/Reporter.h"
#include "Engine/Settings.h"

using namespace bufferlens;
using Json = nlohmann::ordered_json;

static Json locate(const Document &document, Span span) {
  LineColumn begin = getUserPosition(document, span.begin);
  LineColumn end = getUserPosition(document, span.end);
  return {{"line", begin.line},
          {"column", begin.column},
          {"endLine", end.line},
          {"endColumn", end.column}};
}

static Json describeFix(const Document &document, const TextFix &fix) {
  Json edits = Json::array();
  for (const TextEdit &edit : fix.edits)
    edits.emplace_back(locate(document, edit.span))["text"] = edit.text;
  return {{"title", fix.title}, {"safe", fix.safe}, {"edits", edits}};
}

Json bufferlens::describeAsJson(StringRef path, const Document &document,
                                const Finding &finding) {
  Json object = {{"file", path.str()}};
  object.update(locate(document, finding.span));
  object["rule"] = finding.rule;
  object["severity"] = getSeverityName(finding.severity).str();
  object["message"] = finding.message;
  object["notes"] = Json::array();
  for (const Note &note : finding.notes)
    object["notes"].emplace_back(locate(document, note.span))["message"] =
        note.message;
  object["fix"] = finding.fix ? describeFix(document, *finding.fix) : Json();
  return object;
}

namespace {
class JsonReporter : public Reporter {
public:
  explicit JsonReporter(raw_ostream &out) : out(out) {}

  void addFile(StringRef path, const Document &document,
               ArrayRef<Finding> findings) override {
    for (const Finding &finding : findings)
      out << (std::exchange(isEmpty, false) ? "[\n  " : ",\n  ")
          << describeAsJson(path, document, finding)
                 .dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  void finish() override { out << (isEmpty ? "[]\n" : "\n]\n"); }

private:
  raw_ostream &out;
  bool isEmpty = true;
};
} // namespace

std::unique_ptr<Reporter> bufferlens::createJsonReporter(raw_ostream &out) {
  return std::make_unique<JsonReporter>(out);
}
