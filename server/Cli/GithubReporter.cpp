// The commands that make GitHub Actions annotate a pull request.
#include "Cli/Reporter.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

/// Keeps a file's text from ending the command, or starting another.
static std::string escape(StringRef text, StringRef reserved) {
  std::string escaped;
  for (char c : text)
    escaped += reserved.contains(c) ? "%" + llvm::toHex(StringRef(&c, 1))
                                    : std::string(1, c);
  return escaped;
}

namespace {
class GithubReporter : public Reporter {
public:
  explicit GithubReporter(raw_ostream &out) : out(out) {}

  void addFile(StringRef path, const Document &document,
               ArrayRef<Finding> findings) override;

private:
  raw_ostream &out;
};
} // namespace

void GithubReporter::addFile(StringRef path, const Document &document,
                             ArrayRef<Finding> findings) {
  path.consume_front("./");
  for (const Finding &finding : findings) {
    LineColumn begin = getUserPosition(document, finding.span.begin);
    LineColumn end = getUserPosition(document, finding.span.end);
    out << (finding.severity == Severity::Error     ? "::error"
            : finding.severity == Severity::Warning ? "::warning"
                                                    : "::notice")
        << " file=" << escape(path, "%\r\n:,") << ",line=" << begin.line
        << ",endLine=" << end.line;
    // GitHub refuses columns in an annotation of several lines.
    if (begin.line == end.line)
      out << ",col=" << begin.column << ",endColumn=" << end.column;
    std::string message = finding.message;
    for (const Note &note : finding.notes)
      message +=
          "\nline " +
          std::to_string(getUserPosition(document, note.span.begin).line) +
          ": " + note.message;
    if (finding.fix)
      message += (finding.fix->safe ? "\nfix: " : "\nunsafe fix: ") +
                 finding.fix->title;
    out << ",title=" << finding.rule << "::" << escape(message, "%\r\n")
        << "\n";
  }
}

std::unique_ptr<Reporter> bufferlens::createGithubReporter(raw_ostream &out) {
  return std::make_unique<GithubReporter>(out);
}
