#include "Lsp/Protocol.h"

#include "llvm/Support/LSP/Protocol.h"

using namespace bufferlens;

static constexpr int kUnnecessaryTag = 1;

wire::Position bufferlens::toPosition(const Document &document, size_t offset) {
  LineColumn position = document.getPosition(offset);
  return {static_cast<int64_t>(position.line),
          static_cast<int64_t>(position.column)};
}

wire::Range bufferlens::toRange(const Document &document, Span span) {
  return {toPosition(document, span.begin), toPosition(document, span.end)};
}

std::vector<wire::TextEdit> bufferlens::toTextEdits(const Document &document,
                                                    ArrayRef<TextEdit> edits) {
  std::vector<wire::TextEdit> result;
  for (const TextEdit &edit : edits)
    result.push_back({toRange(document, edit.span), edit.text});
  return result;
}

wire::Diagnostic bufferlens::toDiagnostic(const Document &document,
                                          const std::string &uri,
                                          const Finding &finding) {
  wire::Diagnostic result = {.range = toRange(document, finding.span),
                             .severity = static_cast<int>(finding.severity),
                             .code = finding.rule,
                             .source = "bufferlens",
                             .message = finding.message};
  if (finding.unnecessary)
    result.tags.emplace().push_back(kUnnecessaryTag);
  if (!finding.notes.empty())
    result.relatedInformation.emplace();
  for (const Note &note : finding.notes)
    result.relatedInformation->push_back(
        {{uri, toRange(document, note.span)}, note.message});
  return result;
}

size_t bufferlens::toOffset(const Document &document, wire::Position position) {
  auto clamp = [](int64_t number) -> size_t {
    return std::max<int64_t>(0, number);
  };
  return document.getOffset({clamp(position.line), clamp(position.character)});
}

Span bufferlens::toSpan(const Document &document, wire::Range range) {
  size_t start = toOffset(document, range.start);
  size_t end = toOffset(document, range.end);
  return {std::min(start, end), std::max(start, end)};
}

std::string bufferlens::toPath(StringRef uri) {
  llvm::Expected<llvm::lsp::URIForFile> file =
      llvm::lsp::URIForFile::fromURI(uri);
  bool isFile =
      !llvm::errorToBool(file.takeError()) && uri.starts_with("file:");
  return isFile ? file->file().str() : "";
}

json bufferlens::lookUpPath(const json &object, const char *path) {
  json::json_pointer pointer(path);
  return object.contains(pointer) ? object.at(pointer) : json();
}
