// What may be typed at the cursor.
#include "Engine/PassCompletionJob.h"
#include "Lsp/Binder.h"
#include "Lsp/Cursor.h"
#include "Lsp/OpLookup.h"
#include "Navigation/OpCompletion.h"

#include "llvm/ADT/StringSet.h"

using namespace bufferlens;

static constexpr int kSnippetFormat = 2;

namespace {
struct CompletionContext {
  std::optional<std::string> triggerCharacter;
  BUFFERLENS_WIRE(CompletionContext, triggerCharacter)
};

struct CompletionParams {
  wire::Position position;
  std::optional<CompletionContext> context;
  BUFFERLENS_WIRE(CompletionParams, position, context)
};

struct CompletionItem {
  std::string label;
  int kind = 0;
  std::string detail;
  std::optional<wire::Markup> documentation;
  std::string sortText;
  std::string filterText;
  wire::TextEdit textEdit;
  std::optional<int> insertTextFormat;
  BUFFERLENS_WIRE(CompletionItem, label, kind, detail, documentation, sortText,
                  filterText, textEdit, insertTextFormat)
};

struct CompletionList {
  /// Each key asks again, since a '.' or a finished word changes the list.
  bool isIncomplete = true;
  std::vector<CompletionItem> items;
  BUFFERLENS_WIRE(CompletionList, isIncomplete, items)
};

/// What the user has typed of the word that is to be completed.
struct Typed {
  /// All of it, as in `memref.al`.
  Span word;
  /// What a label stands for, as in `al`.
  Span label;
  /// The list was not asked for, but follows a space.
  bool followsSpace = false;
};
} // namespace

static CompletionItem toItem(const Request &request, const Typed &typed,
                             const Completion &found) {
  // LSP's kinds of item, by `Completion::Kind`.
  static constexpr int kKinds[] = {14, 6, 18, 3, 5, 25, 21, 9};
  StringRef text = request.getDocument().getText();
  // Editors filter by the whole word, so the edit must cover its dialect too.
  std::string word =
      text.slice(typed.word.begin, typed.label.begin).str() + found.label;
  CompletionItem item = {
      .label = found.label,
      .kind = kKinds[found.kind],
      .detail = found.detail,
      .sortText = std::to_string(found.kind) + found.label,
      .filterText = word,
      .textEdit = {toRange(request.getDocument(), typed.word), word}};
  if (!found.documentation.empty())
    item.documentation =
        toMarkup(request.server,
                 "/textDocument/completion/completionItem/documentationFormat",
                 found.documentation);
  bool isQuoted = text.take_front(typed.word.begin).ends_with("\"");
  if (!found.snippet.empty() && !isQuoted &&
      isLastOnLine(text, typed.word.end) &&
      request.server.supports(
          "/textDocument/completion/completionItem/snippetSupport")) {
    item.textEdit.newText += found.snippet;
    item.insertTextFormat = kSnippetFormat;
  }
  return item;
}

/// After a space, a list would make Enter take an item. So there is one only if
/// a word or a type is due. MLIR calls each case of an enum optional.
static bool isWorthInterrupting(ArrayRef<Completion> items) {
  unsigned numOptional = 0;
  return llvm::any_of(items, [&](const Completion &item) {
    return item.kind == Completion::Type ||
           (item.kind == Completion::Keyword &&
            llvm::isAlpha(item.label.front()) &&
            (item.detail != "optional" || ++numOptional > 1));
  });
}

static CompletionList toList(const Request &request, const Typed &typed,
                             Completions found) {
  addGlobalCompletions(request.check->getOutline(), typed.word.end, found);
  if (typed.followsSpace && !isWorthInterrupting(found.items))
    return {.isIncomplete = false};
  StringRef text = request.getDocument().getText();
  bool isAtWordEnd =
      findToken(text, typed.word.begin).getEnd() == typed.word.end;
  CompletionList list;
  llvm::StringSet<> seen;
  for (const Completion &completion : found.items) {
    if (!seen.insert(completion.label).second)
      continue;
    list.items.push_back(toItem(request, typed, completion));
    // The word is finished: Enter must make a line, and not turn `i1` to `i16`.
    if (isAtWordEnd &&
        list.items.back().textEdit.newText == typed.word.of(text))
      return {};
  }
  return list;
}

static void addDefinitions(const OpCatalog &catalog, StringRef dialect,
                           Completions &found) {
  for (Completion &item : found.items)
    if (item.kind == Completion::Op)
      if (const OpDefinition *op =
              catalog.find((dialect + "." + item.label).str()))
        item = completeOp(*op);
  for (const OpDefinition *op : catalog.getProjectOps(dialect))
    found.items.push_back(completeOp(*op));
}

static void completeOpName(Request &request, const Typed &typed,
                           const std::string &dialect,
                           Reply<CompletionList> reply) {
  const OpCatalog &catalog = request.check->getCatalog();
  whenLoaded(request, catalog.findFor({dialect + "."}),
             [=, &request, &catalog] {
               request.run(OpNamesJob{dialect}, {},
                           [=, &request, &catalog](Completions found) {
                             addDefinitions(catalog, dialect, found);
                             reply(toList(request, typed, std::move(found)));
                           });
             });
}

/// Adds what MLIR's parser could not offer, for want of the project's dialects.
static void addProjectWords(Request &request, const Typed &typed,
                            Completions found, Reply<CompletionList> reply) {
  const OpCatalog &catalog = request.check->getCatalog();
  if (llvm::any_of(found.items, [](const Completion &item) {
        return item.kind == Completion::Dialect && item.label == "builtin";
      }))
    return whenLoaded(request, catalog.findProject(),
                      [=, &request, &catalog]() mutable {
                        for (StringRef dialect : catalog.getProjectDialects())
                          found.items.push_back(
                              {dialect.str(), Completion::Dialect, "dialect"});
                        reply(toList(request, typed, std::move(found)));
                      });

  std::optional<OpAtCursor> op =
      findOpAtCursor(request.check->getOutline(), typed.word.begin);
  if (!op || op->statement.head.name.getEnd() >= typed.word.begin ||
      op->names.size() != 1 || catalog.isRegistered(op->names.front()))
    return reply(toList(request, typed, std::move(found)));
  lookUpOp(request, op, [=, &request](const OpDefinition *definition) mutable {
    if (definition)
      addFormatCompletions(*definition, request.getDocument().getText(),
                           op->statement, typed.word.begin, found);
    reply(toList(request, typed, std::move(found)));
  });
}

static void complete(Request &request, const CompletionParams &params,
                     Reply<CompletionList> reply) {
  size_t offset = request.getOffset(params.position);
  StringRef text = request.getDocument().getText();
  std::optional<size_t> start = findCompletionStart(text, offset);
  bool followsSpace = params.context && params.context->triggerCharacter == " ";
  if (std::optional<PassCursor> pass = findPassCursor(text, offset);
      pass && !followsSpace)
    return request.run(
        PassCompletionJob{*pass}, {}, [=, &request](Completions result) {
          Span word = {pass->start, offset};
          reply(toList(request, {word, word}, std::move(result)));
        });
  if (!start || (followsSpace && isFirstOnLine(text, offset)))
    return reply({.isIncomplete = false});
  StringRef dialect = findCompletedDialect(text, *start);
  Typed typed = {{*start - (dialect.empty() ? 0 : dialect.size() + 1), offset},
                 {*start, offset},
                 followsSpace};
  if (!dialect.empty())
    return completeOpName(request, typed, dialect.str(), reply);
  if (typed.word.of(text).starts_with("@"))
    return reply(toList(request, typed, {}));
  // Past the last op, only a new one can begin.
  std::optional<UnitCursor> found = findCursor(*request.check, offset);
  request.run(CompletionJob{found ? std::move(found->cursor) : Cursor()}, {},
              [=, &request](Completions result) {
                addProjectWords(request, typed, std::move(result), reply);
              });
}

void bufferlens::addCompletion(Binder &binder) {
  binder.onDocument("textDocument/completion", complete);
  binder.announce("completionProvider",
                  {{"triggerCharacters", {".", "%", "^", "!", "#", "@", " "}}});
}
