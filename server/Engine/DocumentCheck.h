// Checks one version of a document, unit by unit, callees first.
#pragma once

#include "Engine/CallOrder.h"
#include "Engine/CheckJobs.h"
#include "Engine/DialectLibrary.h"
#include "Engine/ExpectedErrors.h"
#include "Engine/OptJob.h"
#include "Engine/Settings.h"
#include "Engine/UnitCache.h"
#include "Options/TestIntent.h"
#include "Syntax/Document.h"

#include <unordered_set>

namespace bufferlens {

using CachedReport = Cached<CheckJob>;

struct CheckSetup {
  WorkerPool *pool = nullptr;
  Settings settings;
  std::shared_ptr<UnitCache> cache = std::make_shared<UnitCache>();
  /// Validates each fix and gives it its edits, rather than wait to be asked.
  bool validatesFixes = false;
  /// Not so in a large unit, since the fixes are about to be applied.
  bool expectsFix = false;
  /// A large unit gets its slow rules in a second check, after the delay below.
  /// Of very many units, only the largest get them unasked.
  bool defersSlowRules = false;
  /// Large constants are decoded only if the text stays the same this long.
  Clock::duration slowDelay = {};
  int priority = 0;
  /// The program of `optPath` is asked only about a text that is saved, and
  /// anew after each save, since it may have been rebuilt.
  bool isSaved = true;
  unsigned numSaves = 0;
  OpCatalog catalog;
  /// Advice then names settings, and not flags.
  bool isForEditor = false;
};

/// Dropping it cancels the work that no other check shares.
class DocumentCheck : public std::enable_shared_from_this<DocumentCheck> {
public:
  /// `onProgress` is called from the loop as reports come in, and so not at all
  /// if the cache had them all.
  static std::shared_ptr<DocumentCheck>
  start(std::shared_ptr<const Document> document, CheckSetup setup,
        std::function<void()> onProgress);

  const Document &getDocument() const { return *document; }
  std::shared_ptr<const Document> shareDocument() const { return document; }
  const Outline &getOutline() const { return document->getOutline(); }
  const CheckSetup &getSetup() const { return setup; }
  const Settings &getSettings() const { return setup.settings; }
  const OpCatalog &getCatalog() const { return setup.catalog; }
  const CheckOptions &getOptions() const { return options; }
  ArrayRef<Expectation> getExpectations() const { return expectations; }
  /// The lane and the limit for analysing a source at a stage.
  JobOptions getJobOptions(Stage stage, const UnitSource &source) const;

  size_t getNumUnits() const { return units.size(); }
  const UnitPlan &getPlan(unsigned unit) const { return ordered[unit].plan; }
  /// Units without their buffer findings, and slow analyses under way.
  size_t getNumUnchecked() const { return numUnchecked; }
  size_t getNumSlow() const { return numSlow; }
  bool expectsMoreSoon() const { return numSlow > numDeferred; }
  bool isComplete() const { return numUnchecked == 0 && numSlow == 0; }

  /// What is known so far, in order, as the settings and comments want it.
  std::vector<Finding> getFindings() const;
  /// The same for a report of a unit whose source begins at `sourceBegin`.
  std::vector<Finding> adopt(unsigned unit, size_t sourceBegin,
                             std::vector<Finding> findings) const;
  /// Null until it is known. Its offsets are those of the unit's source.
  const CachedReport *getReport(unsigned unit, Stage stage) const;
  /// That of `Stage::Buffers`, with the slow rules once they have run.
  const CachedReport *getFullestReport(unsigned unit) const;
  std::vector<LineHint> getHints(unsigned unit) const;

  /// False for a unit past a limit, or one that has killed a worker.
  bool isReadable(unsigned unit) const;
  /// A callee whose summary is not known yet may do anything, and so may an op
  /// whose definition is not read yet.
  UnitSource getSource(unsigned unit, Stage stage = Stage::Buffers) const;
  /// Whether it has its buffer findings, and so its callees their summaries.
  bool isChecked(unsigned unit) const { return units[unit].isChecked; }
  /// Whether it also has those of bufferization.
  bool isAnalysed(unsigned unit) const;
  /// Whether `getFindings` leaves out its slow rules.
  bool hidesSlowRules(unsigned unit) const {
    return units[unit].hidesSlowRules;
  }
  /// Has the slow rules run on it even so, for `getFullestReport`.
  void wantSlowRules(unsigned unit);
  /// Whether it is checked, and the slow rules that are wanted have run on it.
  bool isCheckedThoroughly(unsigned unit) const;

private:
  /// The checks that a unit can get.
  enum class CheckKind : uint8_t {
    Buffers,
    /// The same with the slow rules, if `Buffers` left them out.
    Thorough,
    Bufferization,
    /// Parses it again with its large constants, only to find errors in them.
    Constants
  };

  struct UnitState {
    std::shared_ptr<CachedReport> buffers;
    std::shared_ptr<CachedReport> thorough;
    std::shared_ptr<CachedReport> bufferization;
    std::shared_ptr<CachedReport> constants;
    /// Only for a unit that holds tensors.
    std::unique_ptr<UnitPlan> planWithBodies;
    SmallVector<unsigned, 0> callers;
    /// With the hash of its plan, the key of its buffer findings.
    uint64_t key = 0;
    unsigned numAwaited = 0;
    bool isChecked = false;
    bool hidesSlowRules = false;
    bool wantsSlowRules = false;
  };

  DocumentCheck(std::shared_ptr<const Document> document, CheckSetup setup);
  void plan();
  void askOpt(std::unordered_set<uint64_t> &hashes);
  void hideSlowRulesOfSmallUnits();
  void advance();
  void checkBuffers(unsigned unit);
  void finishBuffers(unsigned unit);
  void checkSlowly(unsigned unit);
  bool awaitSlow(CachedReport &report, bool isDeferred = false);
  void submitLater(std::shared_ptr<CachedReport> &report, unsigned unit,
                   uint64_t key, CheckKind kind);
  void checkExpectations();
  void submit(const std::shared_ptr<CachedReport> &report, unsigned unit,
              CheckKind kind);
  UnitSource assemble(unsigned unit, Stage stage) const;
  void await(CacheEntry &report, std::function<void()> onDone);
  StringRef getSummary(unsigned user, unsigned item) const;
  bool isTooDeep(unsigned unit) const;
  bool defersSlowRules(unsigned unit) const;
  bool skipsValidation(unsigned unit) const;
  void addUnitFindings(unsigned unit, std::vector<Finding> &findings) const;
  void applyVerdicts(std::vector<Finding> &findings) const;
  void applyStrictParses(std::vector<Finding> &findings) const;
  void applyIntent(std::vector<Finding> &findings) const;
  void explainUnknownOps(std::vector<Finding> &findings) const;
  void applySettings(std::vector<Finding> &findings) const;

  std::shared_ptr<const Document> document;
  CheckSetup setup;
  CheckOptions options;
  uint64_t optionsHash = 0;
  TestIntent intent;
  std::vector<Expectation> expectations;
  /// By split, for those that expect an error.
  std::map<unsigned, std::shared_ptr<Cached<StrictParseJob>>> strictParses;
  std::function<void()> onProgress;
  std::vector<OrderedUnit> ordered;
  std::vector<UnitState> units;
  /// By split; empty without `optPath`.
  std::vector<std::shared_ptr<Cached<OptJob>>> verdicts;
  /// Units whose callees are done.
  std::deque<unsigned> ready;
  std::vector<Handle> timers;
  size_t numUnchecked = 0;
  size_t numSlow = 0;
  /// Those of them that start only after a pause in typing.
  size_t numDeferred = 0;
};

} // namespace bufferlens
