// Symbols, folds, selections and semantic tokens, all from the text alone.
#include "Navigation/Structure.h"
#include "Lsp/Binder.h"
#include "Navigation/Selection.h"
#include "Navigation/SymbolTree.h"

using namespace bufferlens;

static constexpr size_t kMaxWorkspaceSymbols = 1000;
/// Each is one more level of JSON, which clients read recursively.
static constexpr size_t kMaxSelections = 64;

namespace {
enum SymbolKind : uint8_t {
  kNamespace = 3,
  kClass = 5,
  kFunction = 12,
  kVariable = 13,
  kEvent = 24
};

struct DocumentSymbol {
  std::string name;
  std::optional<std::string> detail;
  SymbolKind kind = kClass;
  wire::Range range;
  wire::Range selectionRange;
  std::optional<std::vector<DocumentSymbol>> children;
  BUFFERLENS_WIRE(DocumentSymbol, name, detail, kind, range, selectionRange,
                  children)
};

struct FlatSymbol {
  std::string name;
  SymbolKind kind = kClass;
  wire::Location location;
  std::string containerName;
  BUFFERLENS_WIRE(FlatSymbol, name, kind, location, containerName)
};

struct SymbolQuery {
  std::string query;
  BUFFERLENS_WIRE(SymbolQuery, query)
};

struct FoldingRange {
  size_t startLine = 0;
  size_t endLine = 0;
  std::optional<std::string> kind;
  BUFFERLENS_WIRE(FoldingRange, startLine, endLine, kind)
};

struct SelectionParams {
  std::vector<wire::Position> positions;
  BUFFERLENS_WIRE(SelectionParams, positions)
};

struct SelectionRange {
  wire::Range range;
  /// Another of these.
  std::optional<json> parent;
  BUFFERLENS_WIRE(SelectionRange, range, parent)
};

struct TokensParams {
  std::optional<wire::Range> range;
  BUFFERLENS_WIRE(TokensParams, range)
};

struct SemanticTokens {
  std::vector<size_t> data;
  BUFFERLENS_WIRE(SemanticTokens, data)
};

using Symbols = std::vector<DocumentSymbol>;
using FlatSymbols = std::vector<FlatSymbol>;
} // namespace

static SymbolKind getKind(const Document &document, const SymbolNode &node) {
  return node.name.empty()                                       ? kNamespace
         : node.isFunction                                       ? kFunction
         : node.opName.of(document.getText()).contains("global") ? kVariable
                                                                 : kClass;
}

static Symbols toSymbols(const Document &document, ArrayRef<SymbolNode> nodes) {
  Symbols symbols;
  for (const SymbolNode &node : nodes) {
    std::string op = node.opName.of(document.getText()).trim('"').str();
    symbols.push_back(
        {.name = node.name.empty()
                     ? "<" + (op == "module" ? "builtin.module" : op) + ">"
                     : node.name,
         .detail = op,
         .kind = getKind(document, node),
         .range = toRange(document, node.span),
         .selectionRange = toRange(
             document, node.name.empty() ? node.opName : node.nameSpan)});
    if (!node.members.empty())
      symbols.back().children = toSymbols(document, node.members);
  }
  return symbols;
}

/// For clients that take no tree.
static void flatten(const Symbols &symbols, const std::string &uri,
                    const std::string &container, FlatSymbols &flat) {
  for (const DocumentSymbol &symbol : symbols) {
    flat.push_back({symbol.name, symbol.kind, {uri, symbol.range}, container});
    if (symbol.children)
      flatten(*symbol.children, uri, symbol.name, flat);
  }
}

static Symbols listSymbols(const Document &document) {
  const Outline &outline = document.getOutline();
  Symbols all;
  for (const Split &split : outline.splits) {
    Symbols symbols =
        toSymbols(document, buildSymbolTree(outline, split).members);
    if (split.title.empty()) {
      llvm::move(symbols, std::back_inserter(all));
      continue;
    }
    all.push_back(
        {.name = split.title.of(outline.text).str(),
         .kind = kEvent,
         .range = toRange(document, {split.title.begin, split.span.end}),
         .selectionRange = toRange(document, split.title),
         .children = std::move(symbols)});
  }
  return all;
}

static void documentSymbols(Request &request, const wire::DocumentParams &,
                            Reply<std::variant<Symbols, FlatSymbols>> reply) {
  Symbols symbols = listSymbols(request.getDocument());
  if (request.server.supports(
          "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"))
    return reply(std::move(symbols));
  FlatSymbols flat;
  flatten(symbols, request.uri, "", flat);
  reply(std::move(flat));
}

/// Whether the query's letters come in the name in that order.
static bool matches(StringRef query, StringRef name) {
  for (char c : name)
    query.consume_front_insensitive(StringRef(&c, 1));
  return query.empty();
}

static void workspaceSymbols(Request &request, const SymbolQuery &params,
                             Reply<FlatSymbols> reply) {
  FlatSymbols found;
  for (auto &[uri, document] : request.server.documents) {
    FlatSymbols flat;
    flatten(listSymbols(document.getCheck()->getDocument()), uri, "", flat);
    for (FlatSymbol &symbol : flat)
      if (found.size() < kMaxWorkspaceSymbols && symbol.kind != kNamespace &&
          matches(StringRef(params.query).ltrim('@'), symbol.name))
        found.push_back(std::move(symbol));
  }
  reply(found);
}

static void foldingRanges(Request &request, const wire::DocumentParams &,
                          Reply<std::vector<FoldingRange>> reply) {
  const LineIndex &lines = request.getDocument().getLines();
  std::vector<FoldingRange> ranges;
  for (const Fold &fold : findFolds(request.check->getOutline())) {
    size_t first = lines.getLine(fold.span.begin);
    size_t last = lines.getLine(fold.span.end);
    // The closing brace stays in sight, as `} else {` may follow it.
    last -= fold.kind == Fold::Braces && last > first;
    if (last <= first)
      continue;
    ranges.push_back({first, last});
    if (fold.kind != Fold::Braces)
      ranges.back().kind = fold.kind == Fold::Comments ? "comment" : "region";
  }
  reply(ranges);
}

static void selectionRanges(Request &request, const SelectionParams &params,
                            Reply<std::vector<SelectionRange>> reply) {
  const Document &document = request.getDocument();
  std::vector<SelectionRange> ranges;
  for (wire::Position position : params.positions) {
    size_t offset = request.getOffset(position);
    std::vector<Span> spans = findSelections(document.getOutline(), offset);
    spans.resize(std::clamp<size_t>(spans.size(), 1, kMaxSelections),
                 {offset, offset});
    SelectionRange range = {toRange(document, spans.back())};
    for (Span span : llvm::drop_begin(llvm::reverse(spans)))
      range = {toRange(document, span), std::make_optional<json>(range)};
    ranges.push_back(std::move(range));
  }
  reply(ranges);
}

static void semanticTokens(Request &request, const TokensParams &params,
                           Reply<SemanticTokens> reply) {
  const Document &document = request.getDocument();
  StringRef text = document.getText();
  Span range =
      params.range ? toSpan(document, *params.range) : Span{0, text.size()};
  std::vector<size_t> data;
  size_t lastLine = 0;
  size_t lastOffset = 0;
  for (const Colouring &token : findColourings(document.getOutline(), range)) {
    if (!range.touches(token.span))
      continue;
    size_t line = document.getLines().getLine(token.span.begin);
    if (line != lastLine)
      lastOffset = document.getLines().getLineStart(line);
    data.insert(data.end(),
                {line - lastLine,
                 countUtf16Units(text.slice(lastOffset, token.span.begin)),
                 countUtf16Units(token.span.of(text)), token.kind,
                 token.isDefinition});
    lastLine = line;
    lastOffset = token.span.begin;
  }
  reply({std::move(data)});
}

void bufferlens::addStructure(Binder &binder) {
  binder.onDocument("textDocument/documentSymbol", documentSymbols);
  binder.on("workspace/symbol", workspaceSymbols);
  binder.onDocument("textDocument/foldingRange", foldingRanges);
  binder.onDocument("textDocument/selectionRange", selectionRanges);
  binder.onDocument("textDocument/semanticTokens/full", semanticTokens);
  binder.onDocument("textDocument/semanticTokens/range", semanticTokens);
  // By `Colouring::Kind`.
  json types = {"function", "enumMember", "variable", "parameter",
                "label",    "type",       "macro"};
  binder.announce("documentSymbolProvider", true);
  binder.announce("workspaceSymbolProvider", true);
  binder.announce("foldingRangeProvider", true);
  binder.announce("selectionRangeProvider", true);
  binder.announce("semanticTokensProvider",
                  {{"legend",
                    {{"tokenTypes", types},
                     {"tokenModifiers", json::array({"definition"})}}},
                   {"full", true},
                   {"range", true}});
}
