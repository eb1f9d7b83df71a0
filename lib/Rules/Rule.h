// What a rule is, and what it is given.
#pragma once

#include "Parse/Subject.h"
#include "Rewrite/Fix.h"
#include "Support/Finding.h"

#include <deque>
#include <memory>

namespace bufferlens {

class RuleContext;

/// What a rule's findings say of a program.
enum class Category : uint8_t {
  Cast,
  /// It could do with less. This, and a leak, rest on there being no other use
  /// of a buffer, so they are not reported while the function is unfinished.
  Waste,
  Leak,
  /// Some run of it does what is undefined.
  Fault,
  Bufferization,
  /// MLIR's parser or verifier refuses it.
  Invalid,
  /// Some of it was not checked.
  Notice
};

struct Rule {
  StringRef name;
  Category category;
  /// The severity of a report that sets no other.
  Severity severity = Severity::Warning;
  /// One sentence.
  StringRef summary;
  /// Markdown paragraphs: why it matters, when it stays silent, what its fix
  /// does.
  StringRef explanation;
  /// A whole file on which the rule fires.
  StringRef example;
  /// Its checks in the stages `Buffers` and `Bufferization`. It has neither if
  /// the reports come from the parser.
  void (*check)(RuleContext &) = nullptr;
  void (*checkBufferization)(RuleContext &) = nullptr;
  /// True for an op that fails the verifier for a reason that this rule
  /// reports better. The op then stays in the IR. It may be malformed in any
  /// other way too.
  bool (*explains)(Operation *) = nullptr;
  /// On a large function, an editor gets its `check` after the others.
  bool isSlow = false;
};

#define BUFFERLENS_RULE(variable) extern const Rule variable;
#include "Rules/Rules.def"

ArrayRef<const Rule *> getRules();
const Rule *findRule(StringRef name);
/// Whether some rule `explains` this invalid op.
bool isExplainedByRule(Operation *op);

/// A finding, while it still points into the IR.
struct Report {
  /// An op, or the definition of a value.
  using Anchor = llvm::PointerUnion<Operation *, Value>;

  Report &note(Anchor anchor, const Twine &text) {
    notes.emplace_back(anchor, text.str());
    return *this;
  }

  const Rule *rule = nullptr;
  Operation *op = nullptr;
  Severity severity = Severity::Warning;
  std::string message;
  std::vector<std::pair<Anchor, std::string>> notes;
  /// The op can go, so editors fade it.
  bool unnecessary = false;
  /// It only points at another op that its fix touches, and so is shown only if
  /// some other report offers that fix.
  bool isSecondary = false;
  /// The fix of the report that sums it up, which takes the place of its own.
  const Fix *sum = nullptr;
  /// Of the reports of a rule on one topic, only the first is shown.
  StringRef topic;
  /// Reports may share a fix; silencing one of them then withholds it.
  std::shared_ptr<Fix> fix;
};

/// A few words that an editor shows at the end of an op's first line.
struct OpHint {
  Operation *op = nullptr;
  std::string label;
  std::string tooltip;
};

class RuleContext {
public:
  explicit RuleContext(const Subject &subject) : subject(subject) {}

  const Subject &getSubject() const { return subject; }

  /// Visits the subject's ops, and all that they hold, in source order.
  template <typename Fn>
  void walk(Fn &&visit) const {
    for (Operation *op : subject.ops)
      op->walk<WalkOrder::PreOrder>(visit);
  }

  /// The one `T` that all rules share, built on first use from the subject
  /// or from this context.
  template <typename T>
  T &getAnalysis() {
    if (std::shared_ptr<void> known = analyses.lookup(&analysisKey<T>))
      return *static_cast<T *>(known.get());
    std::shared_ptr<T> built;
    if constexpr (std::is_constructible_v<T, RuleContext &>)
      built = std::make_shared<T>(*this);
    else
      built = std::make_shared<T>(subject);
    analyses[&analysisKey<T>] = built;
    return *built;
  }

  /// The value's name in quotes, for a message.
  std::string quote(Value value) const {
    return "'" + subject.getName(value) + "'";
  }

  /// The reference stays valid while more reports are added.
  Report &report(const Rule &rule, Operation *op, const Twine &message) {
    return reports.emplace_back(
        Report{&rule, op, rule.severity, message.str()});
  }

  /// Runs the rules of a stage, and drops the reports of disabled ones and
  /// those for which `isIgnored` holds. Each fix is then held to what is known
  /// of the ops that it changes.
  using IsIgnored = function_ref<bool(const Rule &, Operation *)>;
  void run(Stage stage, IsIgnored isIgnored = nullptr);
  /// While the rules run: whether such a report would be dropped.
  bool isSilenced(const Rule &rule, Operation *op) const;
  /// The reports' safe, or unsafe, fixes; each once. Those of reports that are
  /// summed up are given apart.
  SmallVector<const Fix *> getFixes(bool safe, bool summedUp = false) const;

  const std::deque<Report> &getReports() const {
    assert(!isRunning && "rules do not read each other's reports");
    return reports;
  }

  std::vector<OpHint> hints;

private:
  void dropUnwanted();
  void dropSubsumed();
  void vetFixes();

  template <typename T>
  static inline char analysisKey = 0;

  const Subject &subject;
  std::deque<Report> reports;
  bool isRunning = false;
  IsIgnored isIgnored;
  DenseMap<const void *, std::shared_ptr<void>> analyses;
};

} // namespace bufferlens
