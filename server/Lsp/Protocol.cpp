#include "Lsp/Protocol.h"

#include "llvm/Support/LSP/Protocol.h"

using namespace bufferlens;

static constexpr int kUnnecessaryTag = 1;

json bufferlens::toPosition(const Document &document, size_t offset) {
  LineColumn position = document.getPosition(offset);
  json result;
  result["line"] = position.line;
  result["character"] = position.column;
  return result;
}

json bufferlens::toRange(const Document &document, Span span) {
  json result;
  result["start"] = toPosition(document, span.begin);
  result["end"] = toPosition(document, span.end);
  return result;
}

json bufferlens::toTextEdits(const Document &document,
                             ArrayRef<TextEdit> edits) {
  json result = json::array();
  for (const TextEdit &edit : edits)
    result.push_back(
        {{"range", toRange(document, edit.span)}, {"newText", edit.text}});
  return result;
}

json bufferlens::toDiagnostic(const Document &document, const std::string &uri,
                              const Finding &finding) {
  json result;
  result["range"] = toRange(document, finding.span);
  result["severity"] = finding.severity;
  result["code"] = finding.rule;
  result["source"] = "bufferlens";
  result["message"] = finding.message;
  if (finding.unnecessary)
    result["tags"].push_back(kUnnecessaryTag);
  for (const Note &note : finding.notes) {
    json &related = result["relatedInformation"].emplace_back();
    related["location"]["uri"] = uri;
    related["location"]["range"] = toRange(document, note.span);
    related["message"] = note.message;
  }
  return result;
}

size_t bufferlens::toOffset(const Document &document, const json &position) {
  auto read = [&](const char *key) -> size_t {
    return std::max<int64_t>(0, position.at(key).get<int64_t>());
  };
  return document.getOffset({read("line"), read("character")});
}

Span bufferlens::toSpan(const Document &document, const json &range) {
  size_t start = toOffset(document, range.at("start"));
  size_t end = toOffset(document, range.at("end"));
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
