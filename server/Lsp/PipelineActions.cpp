// Code actions that do to a whole function what a preset does.
#include "Check/UnitCheck.h"
#include "Dialects/ForeignDialects.h"
#include "Lsp/DeferredAction.h"
#include "Preview/Replacement.h"
#include "Preview/Scope.h"
#include "Rules/Rule.h"
#include "Syntax/Lexer.h"

using namespace bufferlens;

static constexpr double kTimeLimit = 10;

namespace {
struct ReplacementJob {
  static constexpr llvm::StringLiteral kName = "replacement";
  using Result = Replacement;

  Result run(Worker &worker) const {
    return computeReplacement(request, mustFree,
                              *createContext(worker.getRegistry()));
  }

  PreviewRequest request;
  bool mustFree = false;
  BUFFERLENS_FIELDS(ReplacementJob, request, mustFree)
};

struct PackJob {
  static constexpr llvm::StringLiteral kName = "pack";
  using Result = TextEdits;

  Result run(Worker &worker) const { return packUnit(worker.parse(source)); }

  UnitSource source;
  BUFFERLENS_FIELDS(PackJob, source)
};
} // namespace

/// Where the item's first line begins, after any byte order mark.
static size_t getLineStart(const Document &document, const Item &item) {
  return std::max(
      findLineStart(document.getText(), item.locate(item.code).begin),
      document.getOutline().items.front().offset);
}

/// The function at `offset`, if no other code shares its lines.
static std::optional<unsigned> findReplaceable(const Document &document,
                                               size_t offset) {
  std::optional<unsigned> index = findFunction(document, offset);
  if (!index)
    return std::nullopt;
  const Item &item = document.getOutline().items[*index];
  Span code = item.locate(item.code);
  StringRef text = document.getText();
  Token next = Lexer(text, code.end).next();
  bool isAlone =
      text.slice(getLineStart(document, item), code.begin).trim().empty() &&
      (next.startsLine || next.is(Token::End));
  return item.isFunction && item.isBalanced && isAlone ? index : std::nullopt;
}

static bool isOnHead(const Document &document, unsigned index, size_t offset) {
  const Item &item = document.getOutline().items[index];
  StringRef text = document.getText();
  return Span{findLineStart(text, item.locate(item.code).begin),
              findLineEnd(text, item.locate(item.body).begin)}
      .touches(offset);
}

static bool offersCanonicalForm(const DocumentCheck &check, size_t offset) {
  std::optional<unsigned> item = findReplaceable(check.getDocument(), offset);
  return item && isOnHead(check.getDocument(), *item, offset);
}

/// How many ops of the function have one of these names.
static size_t countOps(const Document &document, unsigned index,
                       ArrayRef<StringRef> names) {
  const Item &item = document.getOutline().items[index];
  Lexer lexer(document.getText(), item.locate(item.body));
  size_t count = 0;
  for (Token token = lexer.next(); !token.is(Token::End); token = lexer.next())
    count += llvm::is_contained(names, token.getName());
  return count;
}

/// Whether the function may get a buffer, and frees none.
static bool lacksDeallocs(const Document &document, unsigned index) {
  return countOps(document, index,
                  {"memref.dealloc", "bufferization.dealloc"}) == 0 &&
         countOps(document, index, {"memref.alloc", "bufferization.clone"}) !=
             0;
}

static bool offersDeallocs(const DocumentCheck &check, size_t offset) {
  const Document &document = check.getDocument();
  std::optional<unsigned> item = findReplaceable(document, offset);
  auto isLeakHere = [&](const Finding &finding) {
    return findRule(finding.rule)->category == Category::Leak &&
           document.getLines().getLine(finding.span.begin) ==
               document.getLines().getLine(offset);
  };
  return item &&
         (isOnHead(document, *item, offset) ||
          llvm::any_of(check.getFindings(), isLeakHere)) &&
         lacksDeallocs(document, *item);
}

static void replaceFunction(Request &request, size_t offset, StringRef preset,
                            DeferredAction::Done done) {
  const Document &document = request.getDocument();
  std::optional<unsigned> item = findReplaceable(document, offset);
  if (!item)
    return done({}, "there is no function here");
  // With its default options, the pipeline keeps the function's signature.
  PreviewRequest common;
  common.pipeline = llvm::cantFail(resolvePipeline(preset, {}, {}));
  ReplacementJob job{requestFunctionAlone(document, *item, std::move(common)),
                     preset == "dealloc"};
  size_t start = getLineStart(document, document.getOutline().items[*item]);
  request.keep(request.server.pool.submit(
      job, {Lane::Sandboxed, kTimeLimit},
      [start, done = std::move(done)](Outcome<Replacement> outcome) {
        if (!outcome.result)
          return done({}, "the pipeline " + outcome.failure);
        for (TextEdit &edit : outcome.result->edits)
          edit.span = edit.span.shifted(static_cast<ptrdiff_t>(start));
        done(std::move(outcome.result->edits), outcome.result->objection);
      }));
}

const DeferredAction bufferlens::kCanonicalFormAction = {
    "Replace with canonical form", "refactor.rewrite", offersCanonicalForm,
    [](Request &request, size_t offset, DeferredAction::Done done) {
      replaceFunction(request, offset, "canonicalize", std::move(done));
    }};

const DeferredAction bufferlens::kInsertDeallocsAction = {
    "Insert deallocations", "refactor.rewrite", offersDeallocs,
    [](Request &request, size_t offset, DeferredAction::Done done) {
      replaceFunction(request, offset, "dealloc", std::move(done));
    }};

static bool offersArena(const DocumentCheck &check, size_t offset) {
  const Document &document = check.getDocument();
  std::optional<unsigned> item = findFunction(document, offset);
  return item && isOnHead(document, *item, offset) &&
         countOps(document, *item, {"memref.dealloc"}) > 1;
}

static void packFunction(Request &request, size_t offset,
                         DeferredAction::Done done) {
  const Outline &outline = request.getDocument().getOutline();
  unsigned unit = outline.findUnit(offset);
  if (unit == kNone)
    return done({}, "there is no function here");
  PackJob job{request.check->getSource(unit)};
  UnitMap map(outline, unit, job.source.span.begin);
  request.keep(request.server.pool.submit(
      job, {Lane::Requested, kTimeLimit},
      [map, done = std::move(done)](Outcome<TextEdits> outcome) {
        if (!outcome.result)
          return done({}, "packing " + outcome.failure);
        if (outcome.result->empty())
          return done(
              {}, "this function has an error, or no two buffers of a static "
                  "size that only it uses and frees");
        done(map.toDocument(std::move(*outcome.result)), "");
      }));
}

const DeferredAction bufferlens::kPackAction = {"Pack buffers into one arena",
                                                "refactor.rewrite", offersArena,
                                                packFunction};
