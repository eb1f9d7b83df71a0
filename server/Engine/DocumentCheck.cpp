// The scheduling half of `DocumentCheck`.
#include "Engine/DocumentCheck.h"

using namespace bufferlens;

/// One-Shot sees this many callees of a function in full.
static constexpr unsigned kMaxCalleeBodies = 64;
/// Below this size, the slow rules cost less than parsing a unit again.
static constexpr size_t kLargeUnitSize = 64 << 10;
/// The slow rules have a hint for most allocations, and an editor is sent all
/// findings on each edit. So past this many units, it gets those of only a few.
static constexpr size_t kManyUnits = 64;
static constexpr size_t kNumLargestUnits = 16;
static constexpr double kBaseTimeLimit = 20;
static constexpr double kSecondsPerByte = 10.0 / (1 << 20);
static constexpr double kDefaultBufferizationLimit = 10;

DocumentCheck::DocumentCheck(std::shared_ptr<const Document> checked,
                             CheckSetup given)
    : document(std::move(checked)), setup(std::move(given)),
      options(setup.settings.getCheckOptions(*document)),
      optionsHash(llvm::hash_combine(
          llvm::hash_combine_range(nlohmann::json::to_msgpack(options)),
          setup.validatesFixes, setup.catalog.getVersion())),
      intent(readTestIntent(document->getRunComments())),
      expectations(readExpectations(*document)) {}

std::shared_ptr<DocumentCheck>
DocumentCheck::start(std::shared_ptr<const Document> document, CheckSetup setup,
                     std::function<void()> onProgress) {
  std::shared_ptr<DocumentCheck> check(
      new DocumentCheck(std::move(document), std::move(setup)));
  check->onProgress = std::move(onProgress);
  check->plan();
  check->hideSlowRulesOfSmallUnits();
  check->checkExpectations();
  check->advance();
  return check;
}

void DocumentCheck::plan() {
  const Outline &outline = getOutline();
  ordered = orderByCalls(outline);
  units.resize(ordered.size());
  numUnchecked = units.size();
  std::unordered_set<uint64_t> planHashes(units.size());
  for (auto [unit, own] : llvm::enumerate(ordered)) {
    planHashes.insert(own.plan.getHash());
    units[unit].numAwaited = own.callees.size();
    for (unsigned callee : own.callees)
      units[callee].callers.push_back(unit);
    if (own.callees.empty())
      ready.push_back(unit);

    auto isOp = [](const Item &item) { return item.kind == Item::Op; };
    if (!own.plan.mentionsTensor() ||
        llvm::none_of(outline.getItems(outline.units[unit]), isOp))
      continue;
    llvm::SmallDenseSet<unsigned> withBody;
    units[unit].planWithBodies =
        std::make_unique<UnitPlan>(outline, unit, [&](unsigned callee) {
          if (withBody.size() < kMaxCalleeBodies &&
              ordered[callee].plan.mentionsTensor())
            withBody.insert(callee);
          return withBody.contains(callee);
        });
  }
  askOpt(planHashes);
  setup.cache->keepOnly(
      [&](uint64_t hash) { return planHashes.contains(hash); });
}

/// Returns the callback of a job whose outcome goes into `entry`.
template <typename Job>
static auto storeIn(const std::shared_ptr<Cached<Job>> &entry) {
  return [weak = std::weak_ptr(entry)](Outcome<typename Job::Result> outcome) {
    std::shared_ptr<Cached<Job>> done = weak.lock();
    assert(done && "dropping an entry cancels its job");
    done->outcome = std::move(outcome);
    done->job.reset();
    for (const auto &waiter : std::exchange(done->waiters, {}))
      waiter();
  };
}

/// Adds the hashes under which the verdicts are filed.
void DocumentCheck::askOpt(std::unordered_set<uint64_t> &hashes) {
  auto program = getSettings().get<std::string>("optPath", "");
  if (program.empty() || getSettings().isExcluded)
    return;
  auto seconds = static_cast<unsigned>(
      std::ceil(getSettings().get("preview.timeLimit", kDefaultPreviewLimit)));
  for (const Split &split : getOutline().splits) {
    StringRef text = split.span.of(document->getCode());
    uint64_t hash = *hashes.insert(llvm::hash_value(text)).first;
    auto &verdict = verdicts.emplace_back(setup.cache->get<OptJob>(
        hash, llvm::hash_combine(program, setup.numSaves)));
    // A dump may lack the symbols that it names.
    if (!verdict->outcome && !verdict->job && setup.isSaved &&
        split.title.empty())
      verdict->job =
          setup.pool->submit(OptJob{program, text.str(), seconds},
                             {Lane::Slow, 0, setup.priority}, storeIn(verdict));
    if (verdict->job) {
      ++numSlow;
      await(*verdict, [this] { --numSlow; });
    }
  }
}

void DocumentCheck::hideSlowRulesOfSmallUnits() {
  if (!setup.defersSlowRules || units.size() <= kManyUnits)
    return;
  auto bySize = llvm::to_vector(llvm::seq<unsigned>(units.size()));
  auto isLarger = [all = ArrayRef(getOutline().units)](unsigned a, unsigned b) {
    return std::pair(all[a].span.size(), b) > std::pair(all[b].span.size(), a);
  };
  std::nth_element(bySize.begin(), bySize.begin() + kNumLargestUnits,
                   bySize.end(), isLarger);
  for (unsigned unit : llvm::drop_begin(bySize, kNumLargestUnits))
    units[unit].hidesSlowRules = true;
}

void DocumentCheck::advance() {
  for (; !ready.empty(); ready.pop_front())
    checkBuffers(ready.front());
  if (numUnchecked == 0)
    setup.cache->dropUnused();
}

JobOptions DocumentCheck::getJobOptions(Stage stage,
                                        const UnitSource &source) const {
  if (stage == Stage::Bufferization)
    return {Lane::Slow,
            getSettings().get("bufferization.timeLimit",
                              kDefaultBufferizationLimit),
            setup.priority};
  return {Lane::Background,
          std::round(kBaseTimeLimit + kSecondsPerByte * source.text.size()),
          setup.priority};
}

void DocumentCheck::checkExpectations() {
  const Outline &outline = getOutline();
  if (!intent.verifiesDiagnostics || getSettings().isExcluded ||
      (outline.splits.size() > 1 && !intent.splitsInput))
    return;
  for (const Expectation &expected : expectations) {
    unsigned index =
        outline.getScope(outline.findItem(expected.span.begin)).split;
    const Split &split = outline.splits[index];
    unsigned unit = outline.unitOf[split.firstItem];
    if (!expected.isError || unit == kNone || strictParses.contains(index))
      continue;
    StringRef text = split.span.of(outline.text);
    auto &entry = strictParses[index] = setup.cache->get<StrictParseJob>(
        getPlan(unit).getHash(), llvm::hash_value(text));
    if (entry->outcome)
      continue;
    ++numSlow;
    await(*entry, [this] { --numSlow; });
    if (!entry->job)
      entry->job = setup.pool->submit(
          StrictParseJob{text.str()},
          {Lane::Background, kBaseTimeLimit, setup.priority}, storeIn(entry));
  }
}

void DocumentCheck::submit(const std::shared_ptr<CachedReport> &report,
                           unsigned unit, CheckKind kind) {
  assert(!report->job && !report->outcome && "the report is not new");
  bool isForConstants = kind == CheckKind::Constants;
  Stage stage =
      kind == CheckKind::Bufferization ? Stage::Bufferization : Stage::Buffers;
  CheckJob job{isForConstants
                   ? getPlan(unit).assemble(nullptr, /*keepConstants=*/true)
                   : assemble(unit, stage),
               options, stage};
  JobOptions jobOptions = getJobOptions(stage, job.source);
  job.options.skipsSlowRules =
      isForConstants || (kind == CheckKind::Buffers && defersSlowRules(unit));
  if (isForConstants || kind == CheckKind::Thorough)
    jobOptions.lane = Lane::Slow;
  report->sourceBegin = job.source.span.begin;
  if (setup.validatesFixes && !isForConstants &&
      !(kind == CheckKind::Buffers && skipsValidation(unit)))
    job.fixesIn = job.source.span;
  OpCatalog::Wanted used = setup.catalog.findUsed(job.source.text);
  // The report, and so this, may outlive the check.
  auto start = [pool = setup.pool, catalog = setup.catalog,
                job = std::move(job), jobOptions,
                usesProject = used.project.has_value(),
                weak = std::weak_ptr(report)]() mutable {
    if (usesProject)
      job.source.projectOps = catalog.encodeUsed(job.source.text);
    weak.lock()->job = pool->submit(job, jobOptions, storeIn(weak.lock()));
  };
  if (setup.catalog.load(used))
    start();
  else
    report->job = setup.catalog.whenLoaded(std::move(used), std::move(start));
}

void DocumentCheck::await(CacheEntry &report, std::function<void()> onDone) {
  report.waiters.emplace_back(
      [weak = weak_from_this(), onDone = std::move(onDone)] {
        if (std::shared_ptr<DocumentCheck> self = weak.lock()) {
          onDone();
          self->advance();
          self->onProgress();
        }
      });
}

StringRef DocumentCheck::getSummary(unsigned user, unsigned item) const {
  unsigned callee = getOutline().unitOf[item];
  const CachedReport *report = getReport(callee, Stage::Buffers);
  if (!report || !report->outcome->result ||
      !llvm::is_contained(ordered[user].callees, callee))
    return kUnknownSummary;
  const auto &summaries = report->outcome->result->summaries;
  auto found = summaries.find(std::string_view(getOutline().getName(item)));
  return found == summaries.end() ? StringRef(kUnknownSummary) : found->second;
}

UnitSource DocumentCheck::getSource(unsigned unit, Stage stage) const {
  UnitSource source = assemble(unit, stage);
  source.projectOps = setup.catalog.encodeUsed(source.text);
  return source;
}

UnitSource DocumentCheck::assemble(unsigned unit, Stage stage) const {
  if (stage == Stage::Bufferization && units[unit].planWithBodies)
    return units[unit].planWithBodies->assemble();
  return ordered[unit].plan.assemble(
      [&](unsigned item) { return getSummary(unit, item); });
}

bool DocumentCheck::isTooDeep(unsigned unit) const {
  return llvm::any_of(getOutline().getItems(getOutline().units[unit]),
                      [](const Item &item) { return item.isTooDeep; });
}

bool DocumentCheck::defersSlowRules(unsigned unit) const {
  return setup.defersSlowRules &&
         (units.size() > kManyUnits ||
          getOutline().units[unit].span.size() > kLargeUnitSize);
}

bool DocumentCheck::skipsValidation(unsigned unit) const {
  return setup.expectsFix &&
         getOutline().units[unit].span.size() > kLargeUnitSize;
}

bool DocumentCheck::isReadable(unsigned unit) const {
  const CachedReport *report = getReport(unit, Stage::Buffers);
  return !isTooDeep(unit) && (!report || report->outcome->result);
}

void DocumentCheck::checkBuffers(unsigned unit) {
  if (isTooDeep(unit))
    return finishBuffers(unit);
  const UnitPlan &plan = ordered[unit].plan;
  uint64_t &key = units[unit].key = llvm::hash_combine(
      optionsHash, defersSlowRules(unit), skipsValidation(unit));
  for (unsigned stub : plan.getStubs())
    key = llvm::hash_combine(key, getSummary(unit, stub));
  auto &report = units[unit].buffers =
      setup.cache->get<CheckJob>(plan.getHash(), key);
  if (report->outcome)
    return finishBuffers(unit);
  if (!report->job)
    submit(report, unit, CheckKind::Buffers);
  await(*report, [this, unit] { finishBuffers(unit); });
}

void DocumentCheck::finishBuffers(unsigned unit) {
  assert(!units[unit].isChecked && units[unit].numAwaited == 0 &&
         "a unit is checked once, after its callees");
  units[unit].isChecked = true;
  --numUnchecked;
  for (unsigned caller : units[unit].callers)
    if (--units[caller].numAwaited == 0)
      ready.push_back(caller);
  if (isReadable(unit) && !getSettings().isExcluded)
    checkSlowly(unit);
}

/// Returns whether its job is still to be submitted.
bool DocumentCheck::awaitSlow(CachedReport &report, bool isDeferred) {
  if (report.outcome)
    return false;
  ++numSlow;
  numDeferred += isDeferred;
  await(report, [this, isDeferred] {
    --numSlow;
    numDeferred -= isDeferred;
  });
  return !report.job;
}

void DocumentCheck::submitLater(std::shared_ptr<CachedReport> &report,
                                unsigned unit, uint64_t key, CheckKind kind) {
  report = setup.cache->get<CheckJob>(getPlan(unit).getHash(),
                                      llvm::hash_combine(key, kind));
  if (awaitSlow(*report, /*isDeferred=*/true))
    timers.push_back(setup.pool->getLoop().after(
        setup.slowDelay, [this, &report, unit, kind] {
          if (!report->job && !report->outcome)
            submit(report, unit, kind);
        }));
}

void DocumentCheck::wantSlowRules(unsigned unit) {
  UnitState &state = units[unit];
  if (!std::exchange(state.wantsSlowRules, true) && state.hidesSlowRules &&
      state.isChecked && isReadable(unit))
    submitLater(state.thorough, unit, state.key, CheckKind::Thorough);
}

void DocumentCheck::checkSlowly(unsigned unit) {
  UnitState &state = units[unit];
  uint64_t planHash = ordered[unit].plan.getHash();
  if (state.planWithBodies) {
    double timeLimit = getJobOptions(Stage::Bufferization, {}).timeLimit;
    state.bufferization = setup.cache->get<CheckJob>(
        planHash,
        llvm::hash_combine(optionsHash, state.planWithBodies->getHash(),
                           std::bit_cast<uint64_t>(timeLimit)));
    if (awaitSlow(*state.bufferization))
      submit(state.bufferization, unit, CheckKind::Bufferization);
  }

  if (defersSlowRules(unit) && (!state.hidesSlowRules || state.wantsSlowRules))
    submitLater(state.thorough, unit, state.key, CheckKind::Thorough);
  if (llvm::any_of(
          getOutline().getItems(getOutline().units[unit]),
          [](const Item &item) { return !item.largeConstants.empty(); }))
    submitLater(state.constants, unit, optionsHash, CheckKind::Constants);
}

bool DocumentCheck::isAnalysed(unsigned unit) const {
  return isChecked(unit) &&
         (!units[unit].bufferization || units[unit].bufferization->outcome);
}

bool DocumentCheck::isCheckedThoroughly(unsigned unit) const {
  return isChecked(unit) &&
         (!units[unit].thorough || units[unit].thorough->outcome);
}

const CachedReport *DocumentCheck::getFullestReport(unsigned unit) const {
  const CachedReport *thorough = units[unit].thorough.get();
  return thorough && thorough->outcome && thorough->outcome->result
             ? thorough
             : getReport(unit, Stage::Buffers);
}

const CachedReport *DocumentCheck::getReport(unsigned unit, Stage stage) const {
  const CachedReport *report = stage == Stage::Buffers
                                   ? units[unit].buffers.get()
                                   : units[unit].bufferization.get();
  return report && report->outcome ? report : nullptr;
}
