// Symbols, folding and semantic tokens, which all come from the text alone.
#include "Navigation/Structure.h"
#include "Lsp/Request.h"
#include "Navigation/SymbolTree.h"

using namespace bufferlens;

static constexpr size_t kMaxWorkspaceSymbols = 1000;

namespace {
enum SymbolKind : uint8_t {
  kNamespace = 3,
  kClass = 5,
  kFunction = 12,
  kVariable = 13,
  kEvent = 24
};
} // namespace

static SymbolKind getKind(const Document &document, const SymbolNode &node) {
  return node.name.empty()                                       ? kNamespace
         : node.isFunction                                       ? kFunction
         : node.opName.of(document.getText()).contains("global") ? kVariable
                                                                 : kClass;
}

static json toSymbols(const Document &document, ArrayRef<SymbolNode> nodes) {
  json symbols = json::array();
  for (const SymbolNode &node : nodes) {
    std::string op = node.opName.of(document.getText()).trim('"').str();
    json &symbol = symbols.emplace_back();
    symbol["name"] = node.name.empty()
                         ? "<" + (op == "module" ? "builtin.module" : op) + ">"
                         : node.name;
    symbol["detail"] = op;
    symbol["kind"] = getKind(document, node);
    symbol["range"] = toRange(document, node.span);
    symbol["selectionRange"] =
        toRange(document, node.name.empty() ? node.opName : node.nameSpan);
    if (!node.members.empty())
      symbol["children"] = toSymbols(document, node.members);
  }
  return symbols;
}

/// For clients that take no tree.
static void flatten(const json &symbols, const std::string &uri,
                    const json &container, json &flat) {
  for (const json &symbol : symbols) {
    flat.push_back({{"name", symbol["name"]},
                    {"kind", symbol["kind"]},
                    {"location", {{"uri", uri}, {"range", symbol["range"]}}},
                    {"containerName", container}});
    if (symbol.contains("children"))
      flatten(symbol["children"], uri, symbol["name"], flat);
  }
}

static json listSymbols(const Document &document) {
  const Outline &outline = document.getOutline();
  json all = json::array();
  for (auto [index, split] : llvm::enumerate(outline.splits)) {
    json symbols = toSymbols(document, buildSymbolTree(outline, split).members);
    if (split.title.empty()) {
      llvm::move(symbols, std::back_inserter(all));
      continue;
    }
    all.push_back(
        {{"name", split.title.of(outline.text).str()},
         {"kind", kEvent},
         {"range", toRange(document, {split.title.begin, split.span.end})},
         {"selectionRange", toRange(document, split.title)},
         {"children", std::move(symbols)}});
  }
  return all;
}

static void documentSymbols(Request &request) {
  json symbols = listSymbols(request.getDocument());
  if (request.session.supports(
          "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"))
    return request.reply(std::move(symbols));
  json flat = json::array();
  flatten(symbols, request.uri, "", flat);
  request.reply(std::move(flat));
}

/// Whether the query's letters come in the name in that order.
static bool matches(StringRef query, StringRef name) {
  for (char c : name)
    query.consume_front_insensitive(StringRef(&c, 1));
  return query.empty();
}

static void workspaceSymbols(Request &request, Features &features) {
  std::string query = request.params.at("query");
  json found = json::array();
  for (auto &[uri, document] : features.documents) {
    json flat = json::array();
    flatten(listSymbols(document.getCheck()->getDocument()), uri, "", flat);
    for (json &symbol : flat)
      if (found.size() < kMaxWorkspaceSymbols && symbol["kind"] != kNamespace &&
          matches(StringRef(query).ltrim('@'),
                  symbol["name"].get<std::string>()))
        found.push_back(std::move(symbol));
  }
  request.reply(std::move(found));
}

static void foldingRanges(Request &request) {
  const LineIndex &lines = request.getDocument().getLines();
  json ranges = json::array();
  for (const Fold &fold : findFolds(request.check->getOutline())) {
    size_t first = lines.getLine(fold.span.begin);
    size_t last = lines.getLine(fold.span.end);
    // The closing brace stays in sight, as `} else {` may follow it.
    last -= fold.kind == Fold::Braces && last > first;
    if (last <= first)
      continue;
    json &range =
        ranges.emplace_back(json{{"startLine", first}, {"endLine", last}});
    if (fold.kind != Fold::Braces)
      range["kind"] = fold.kind == Fold::Comments ? "comment" : "region";
  }
  request.reply(std::move(ranges));
}

static void semanticTokens(Request &request) {
  const Document &document = request.getDocument();
  StringRef text = document.getText();
  Span range = request.params.contains("range")
                   ? toSpan(document, request.params.at("range"))
                   : Span{0, text.size()};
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
  json result;
  result["data"] = data;
  request.reply(std::move(result));
}

void bufferlens::addStructure(Features &features) {
  features.onDocument("textDocument/documentSymbol", documentSymbols);
  features.on("workspace/symbol", [&features](Request &request) {
    workspaceSymbols(request, features);
  });
  features.onDocument("textDocument/foldingRange", foldingRanges);
  features.onDocument("textDocument/semanticTokens/full", semanticTokens);
  features.onDocument("textDocument/semanticTokens/range", semanticTokens);
  // By `Colouring::Kind`.
  json types = {"function", "enumMember", "variable", "parameter",
                "label",    "type",       "macro"};
  features.capabilities.update(
      {{"documentSymbolProvider", true},
       {"workspaceSymbolProvider", true},
       {"foldingRangeProvider", true},
       {"semanticTokensProvider",
        {{"legend",
          {{"tokenTypes", types},
           {"tokenModifiers", json::array({"definition"})}}},
         {"full", true},
         {"range", true}}}});
}
