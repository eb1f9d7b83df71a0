#include "Engine/CheckJobs.h"
#include "Engine/DocumentFix.h"
#include "Engine/FindingOrigin.h"
#include "Lsp/DeferredAction.h"

using namespace bufferlens;

static const DeferredAction *const kDeferredActions[] = {
    &kFixAllAction,
    &kCanonicalFormAction,
    &kInsertDeallocsAction,
    &kPackAction,
};

/// A selection of many functions gets the quick fixes of its first ones.
static constexpr size_t kMaxUnitsWithFixes = 8;
/// Up to this size, a deferred action is cheap enough to compute unasked.
static constexpr size_t kMaxEagerSize = 32 << 10;
/// An action on one function still reads parts of the file around it.
static constexpr size_t kMaxEagerFileSize = 1 << 20;
static constexpr llvm::StringLiteral kApplyCommand = "bufferlens.applyEdit";

const DeferredAction bufferlens::kFixAllAction = {
    "Apply all safe fixes", "source.fixAll.bufferlens",
    [](const DocumentCheck &check, size_t) {
      return llvm::any_of(check.getFindings(), [](const Finding &finding) {
        return finding.fix && finding.fix->safe;
      });
    },
    [](Request &request, size_t, DeferredAction::Done done) {
      request.keep(std::make_shared<DocumentFix>(
          request.check->shareDocument(), request.check->getSetup(),
          /*withUnsafe=*/false,
          [&request, done = std::move(done)](FixResult result) {
            for (const std::string &failure : result.failures)
              request.server.showError("Not all fixes are applied: " + failure);
            done(std::move(result.edits), "");
          }));
    },
    /*mayDecline=*/false};

namespace {
struct ActionContext {
  std::optional<std::vector<std::string>> only;
  BUFFERLENS_WIRE(ActionContext, only)
};

struct ActionParams {
  wire::DocumentId textDocument;
  wire::Range range;
  std::optional<ActionContext> context;
  BUFFERLENS_WIRE(ActionParams, textDocument, range, context)
};

struct Disabled {
  std::string reason;
  BUFFERLENS_WIRE(Disabled, reason)
};

struct CodeAction {
  std::string title;
  std::optional<std::string> kind;
  std::optional<std::vector<wire::Diagnostic>> diagnostics;
  std::optional<bool> isPreferred;
  std::optional<wire::WorkspaceEdit> edit;
  std::optional<wire::ResolveData> data;
  std::optional<Disabled> disabled;
  BUFFERLENS_WIRE(CodeAction, title, kind, diagnostics, isPreferred, edit, data,
                  disabled)
};

struct ApplyCommand {
  std::string title;
  std::string command;
  std::tuple<json> arguments;
  BUFFERLENS_WIRE(ApplyCommand, title, command, arguments)
};

struct ExecuteParams {
  std::string command;
  std::tuple<json> arguments;
  BUFFERLENS_WIRE(ExecuteParams, command, arguments)
};

using CodeActions = std::vector<CodeAction>;
using ActionReply = Reply<std::variant<CodeActions, std::vector<ApplyCommand>>>;

/// Gathers the answer to one request.
class ActionList {
public:
  ActionList(Request &request, const ActionParams &params, ActionReply reply);

  void start();

private:
  /// Whether the client wants this kind, and whether it named it.
  bool isWanted(StringRef kind) const {
    return only.empty() || isAskedFor(kind);
  }
  bool isAskedFor(StringRef kind) const;
  void addFixes(unsigned unit, Stage stage);
  void addCommentAction(const Finding &finding);
  bool isCheap(const DeferredAction &action) const;
  void addDeferred(const DeferredAction &action);
  CodeAction describe(const Finding &finding, StringRef title,
                      ArrayRef<TextEdit> edits) const;
  void finishPart();

  Request &request;
  ActionReply reply;
  const DocumentCheck &check;
  std::vector<std::string> only;
  Span cursor;
  /// The cursor may be anywhere on a finding's line.
  Span lines;
  std::vector<Finding> fixable;
  CodeActions others;
  std::map<StringRef, CodeAction> deferred;
  size_t numParts = 1;
};
} // namespace

/// A client that names neither literals nor `applyEdit` could use no command,
/// and gets literals as it does from `mlir-lsp-server`.
static bool needsCommands(const ServerState &server) {
  return server.supports("/workspace/applyEdit") &&
         lookUpPath(server.capabilities,
                    "/textDocument/codeAction/codeActionLiteralSupport")
             .is_null();
}

ActionList::ActionList(Request &request, const ActionParams &params,
                       ActionReply reply)
    : request(request), reply(reply), check(*request.check),
      cursor(toSpan(request.getDocument(), params.range)) {
  if (params.context && params.context->only)
    only = *params.context->only;
  StringRef text = request.getDocument().getText();
  lines = {findLineStart(text, cursor.begin),
           findLineEnd(text, cursor.end - !cursor.empty())};
}

bool ActionList::isAskedFor(StringRef kind) const {
  return llvm::any_of(only, [&](const std::string &asked) {
    return kind == asked || kind.starts_with(asked + ".");
  });
}

CodeAction ActionList::describe(const Finding &finding, StringRef title,
                                ArrayRef<TextEdit> edits) const {
  return {.title = title.take_front().upper() + title.drop_front().str(),
          .kind = "quickfix",
          .diagnostics = std::vector{toDiagnostic(request.getDocument(),
                                                  request.uri, finding)},
          .edit = request.toWorkspaceEdit(edits)};
}

void ActionList::addCommentAction(const Finding &finding) {
  StringRef text = request.getDocument().getText();
  auto above = [&](Span span, const Twine &comment) -> TextEdit {
    size_t line = std::max(findLineStart(text, span.begin),
                           check.getOutline().items.front().offset);
    return {
        {line, line},
        (getIndentation(text, line) + "// " + comment + getNewline(text, line))
            .str()};
  };
  if (getOrigin(finding) != FindingOrigin::Mlir) {
    if (getOrigin(finding) == FindingOrigin::Rule)
      others.push_back(
          describe(finding, "Ignore " + finding.rule + " here",
                   above(finding.span, "bufferlens-ignore: " + finding.rule)));
    return;
  }
  auto expect = [&](Span span, StringRef kind, StringRef message) {
    return above(span, "expected-" + kind + " @below {{" +
                           message.split('\n').first + "}}");
  };
  TextEdits edits = {expect(finding.span, "error", finding.message)};
  for (const Note &note : finding.notes)
    edits.push_back(expect(note.span, "note", note.message));
  (void)sortEdits(edits);
  others.push_back(
      describe(finding, "Add expected-* diagnostic checks", edits));
}

void ActionList::addFixes(unsigned unit, Stage stage) {
  CheckJob job{check.getSource(unit, stage), check.getOptions(), stage};
  size_t begin = job.source.span.begin;
  UnitMap map(check.getOutline(), unit, begin);
  job.fixesIn = {map.toSource(lines.begin), map.toSource(lines.end)};
  JobOptions options = check.getJobOptions(stage, job.source);
  options.lane = stage == Stage::Buffers ? Lane::Interactive : Lane::Requested;
  ++numParts;
  request.keep(request.server.pool.submit(
      job, options, [this, unit, begin](Outcome<UnitReport> outcome) {
        if (!outcome.result)
          request.server.showError(
              "No quick fix is offered: " +
              describeFixFailure(check.getDocument(), unit, outcome.failure));
        else
          for (Finding &finding :
               check.adopt(unit, begin, outcome.result->findings))
            if (finding.fix && !finding.fix->edits.empty() &&
                lines.touches(finding.span))
              fixable.push_back(std::move(finding));
        finishPart();
      }));
}

bool ActionList::isCheap(const DeferredAction &action) const {
  const Outline &outline = check.getOutline();
  if (!action.mayDecline)
    return outline.text.size() <= kMaxEagerSize && check.isComplete();
  return outline.text.size() <= kMaxEagerFileSize &&
         outline.items[outline.findItem(cursor.begin)].size <= kMaxEagerSize;
}

void ActionList::addDeferred(const DeferredAction &action) {
  bool isAsked = isAskedFor(action.kind);
  // A client that fixes on save asks before the check is done.
  bool mustTry = isAsked && &action == &kFixAllAction;
  if (!isWanted(action.kind) ||
      !(mustTry || action.isOffered(check, cursor.begin)))
    return;
  CodeAction listed = {action.title.str(), action.kind.str()};
  json resolved =
      lookUpPath(request.server.capabilities,
                 "/textDocument/codeAction/resolveSupport/properties");
  if (llvm::count(resolved, "edit") > 0 && !mustTry &&
      !(action.mayDecline && isCheap(action))) {
    listed.data = wire::ResolveData{request.uri, request.version, cursor.begin};
    deferred[action.title] = std::move(listed);
    return;
  }
  if (!isAsked && !isCheap(action))
    return;
  ++numParts;
  action.compute(request, cursor.begin,
                 [this, &action, listed](const TextEdits &edits,
                                         const std::string &objection) {
                   if (!edits.empty())
                     (deferred[action.title] = listed).edit =
                         request.toWorkspaceEdit(edits);
                   else if (!objection.empty() &&
                            request.server.supports(
                                "/textDocument/codeAction/disabledSupport"))
                     (deferred[action.title] = listed).disabled = {objection};
                   finishPart();
                 });
}

void ActionList::start() {
  std::set<std::pair<unsigned, Stage>> withFixes;
  if (isWanted("quickfix")) {
    for (const Finding &finding : check.getFindings()) {
      if (!lines.touches(finding.span))
        continue;
      addCommentAction(finding);
      if (finding.fix && withFixes.size() < kMaxUnitsWithFixes)
        withFixes.emplace(check.getOutline().findUnit(finding.span.begin),
                          finding.fix->stage);
    }
    if (unsigned unit = check.getOutline().findUnit(cursor.begin);
        unit != kNone && check.hidesSlowRules(unit) && check.isReadable(unit))
      withFixes.emplace(unit, Stage::Buffers);
  }
  for (auto [unit, stage] : withFixes)
    addFixes(unit, stage);
  for (const DeferredAction *action : kDeferredActions)
    addDeferred(*action);
  finishPart();
}

void ActionList::finishPart() {
  assert(numParts > 0 && "each part finishes once");
  if (--numParts > 0)
    return;
  llvm::stable_sort(fixable, [](const Finding &a, const Finding &b) {
    return std::pair(!a.fix->safe, a.span.begin) <
           std::pair(!b.fix->safe, b.span.begin);
  });
  CodeActions actions;
  for (auto [index, finding] : llvm::enumerate(fixable)) {
    // A clone and its dealloc share one fix.
    if (llvm::any_of(ArrayRef(fixable).take_front(index),
                     [&, &own = finding](auto &f) { return f.fix == own.fix; }))
      continue;
    const TextFix &fix = *finding.fix;
    actions
        .emplace_back(describe(
            finding, fix.title + (fix.safe ? "" : " (unsafe)"), fix.edits))
        .isPreferred = fix.safe;
  }
  llvm::move(others, std::back_inserter(actions));
  for (auto &[title, action] : deferred)
    actions.push_back(std::move(action));
  if (!needsCommands(request.server))
    return reply(std::move(actions));
  std::vector<ApplyCommand> commands;
  for (const CodeAction &action : actions)
    if (action.edit)
      commands.push_back({action.title, kApplyCommand.str(),
                          std::tuple<json>(json(*action.edit))});
  reply(std::move(commands));
}

static void listActions(Request &request, const ActionParams &params,
                        ActionReply reply) {
  auto list = std::make_shared<ActionList>(request, params, reply);
  request.keep(list);
  SmallVector<unsigned> units = request.check->getOutline().findUnits(
      toSpan(request.getDocument(), params.range));
  request.whenReported(units, Stage::Buffers,
                       [list = list.get()] { list->start(); });
}

static void resolveAction(Request &request, const CodeAction &action,
                          Reply<CodeAction> reply) {
  const auto *found = llvm::find_if(kDeferredActions, [&](auto *known) {
    return known->title == action.title;
  });
  if (action.disabled)
    return request.fail(ErrorCode::RequestFailed, action.disabled->reason);
  if (found == std::end(kDeferredActions) || action.edit)
    return reply(action);
  if (failed(request.bindResolved(action.data)))
    return;
  (*found)->compute(
      request,
      std::min(action.data->offset.value_or(0),
               request.getDocument().getText().size()),
      [=, &request](const TextEdits &edits, const std::string &objection) {
        if (!objection.empty())
          return request.fail(ErrorCode::RequestFailed, objection);
        CodeAction resolved = action;
        resolved.edit = request.toWorkspaceEdit(edits);
        reply(resolved);
      });
}

static void executeCommand(Request &request, const ExecuteParams &params,
                           Reply<std::nullptr_t> reply) {
  if (params.command != kApplyCommand)
    return request.fail(ErrorCode::InvalidParams,
                        "no command '" + params.command + "'");
  request.server.connection.call("workspace/applyEdit",
                                 {{"edit", std::get<0>(params.arguments)}});
  reply(nullptr);
}

void bufferlens::addCodeActions(Binder &binder) {
  binder.onDocument("textDocument/codeAction", listActions);
  binder.on("codeAction/resolve", resolveAction);
  if (needsCommands(binder.server)) {
    binder.on("workspace/executeCommand", executeCommand);
    binder.announce("executeCommandProvider",
                    {{"commands", json::array({kApplyCommand.str()})}});
    return binder.announce("codeActionProvider", true);
  }
  std::set<std::string> kinds = {"quickfix"};
  for (const DeferredAction *action : kDeferredActions)
    kinds.insert(action->kind.str());
  binder.announce("codeActionProvider",
                  {{"codeActionKinds", kinds}, {"resolveProvider", true}});
}
