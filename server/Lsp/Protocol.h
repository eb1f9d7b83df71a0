// The types of LSP that several features share, and their conversions to and
// from the library's offsets and structs. A type that only one feature needs
// stands beside its handler.
#pragma once

#include "Lsp/Wire.h"
#include "Support/Finding.h"
#include "Syntax/Document.h"

#include <map>

namespace bufferlens {
namespace wire {

/// Only compared, and sent back as it came.
using Version = json;

struct Position {
  int64_t line = 0;
  int64_t character = 0;
  BUFFERLENS_WIRE(Position, line, character)
};

struct Range {
  Position start;
  Position end;
  BUFFERLENS_WIRE(Range, start, end)
};

struct Location {
  std::string uri;
  Range range;
  BUFFERLENS_WIRE(Location, uri, range)
};

struct DocumentId {
  std::string uri;
  BUFFERLENS_WIRE(DocumentId, uri)
};

struct VersionedDocumentId {
  std::string uri;
  Version version;
  BUFFERLENS_WIRE(VersionedDocumentId, uri, version)
};

struct DocumentParams {
  DocumentId textDocument;
  BUFFERLENS_WIRE(DocumentParams, textDocument)
};

struct PositionParams {
  DocumentId textDocument;
  Position position;
  BUFFERLENS_WIRE(PositionParams, textDocument, position)
};

struct RangeParams {
  DocumentId textDocument;
  Range range;
  BUFFERLENS_WIRE(RangeParams, textDocument, range)
};

/// Without a range, it replaces the whole text.
struct ContentChange {
  std::optional<Range> range;
  std::string text;
  BUFFERLENS_WIRE(ContentChange, range, text)
};

struct TextEdit {
  Range range;
  std::string newText;
  BUFFERLENS_WIRE(TextEdit, range, newText)
};

struct DocumentEdit {
  VersionedDocumentId textDocument;
  std::vector<TextEdit> edits;
  BUFFERLENS_WIRE(DocumentEdit, textDocument, edits)
};

struct WorkspaceEdit {
  std::optional<std::map<std::string, std::vector<TextEdit>>> changes;
  std::optional<std::vector<DocumentEdit>> documentChanges;
  BUFFERLENS_WIRE(WorkspaceEdit, changes, documentChanges)
};

struct RelatedInformation {
  Location location;
  std::string message;
  BUFFERLENS_WIRE(RelatedInformation, location, message)
};

struct Diagnostic {
  Range range;
  int severity = 0;
  std::string code;
  std::string source;
  std::string message;
  std::optional<std::vector<int>> tags;
  std::optional<std::vector<RelatedInformation>> relatedInformation;
  BUFFERLENS_WIRE(Diagnostic, range, severity, code, source, message, tags,
                  relatedInformation)
};

/// What an item that is resolved later remembers.
struct ResolveData {
  std::string uri;
  Version version;
  std::optional<size_t> offset;
  BUFFERLENS_WIRE(ResolveData, uri, version, offset)
};

} // namespace wire

wire::Position toPosition(const Document &document, size_t offset);
wire::Range toRange(const Document &document, Span span);
std::vector<wire::TextEdit> toTextEdits(const Document &document,
                                        ArrayRef<TextEdit> edits);
wire::Diagnostic toDiagnostic(const Document &document, const std::string &uri,
                              const Finding &finding);

/// A place outside the text means the nearest one inside it.
size_t toOffset(const Document &document, wire::Position position);
Span toSpan(const Document &document, wire::Range range);

/// Empty unless it is a `file:` URI.
std::string toPath(StringRef uri);

/// The value at a path such as "/workspace/configuration", or null.
json lookUpPath(const json &object, const char *path);

} // namespace bufferlens
