#include "Engine/DocumentFix.h"

using namespace bufferlens;

/// A round fixes each unit fully; another is needed only where that changes
/// what a caller, or the other stage, finds.
static constexpr unsigned kMaxDocumentRounds = 100;
/// Fixing analyses a unit many times over.
static constexpr double kTimeLimitFactor = 5;

std::string bufferlens::describeFixFailure(const Document &document,
                                           unsigned unit, StringRef failure) {
  const Outline &outline = document.getOutline();
  StringRef name = outline.getName(outline.units[unit].firstItem);
  return name.empty() ? ("fixing the ops outside functions " + failure).str()
                      : ("fixing '@" + name + "' " + failure).str();
}

DocumentFix::DocumentFix(std::shared_ptr<const Document> document,
                         CheckSetup given, bool withUnsafe,
                         std::function<void(FixResult)> onDone)
    : document(std::move(document)), setup(std::move(given)),
      withUnsafe(withUnsafe), onDone(std::move(onDone)) {
  // The reports of texts that the user may never accept stay apart.
  setup.cache = std::make_shared<UnitCache>(*setup.cache);
  setup.slowDelay = {};
  setup.defersSlowRules = false;
  setup.expectsFix = setup.validatesFixes;
  startCheck();
}

void DocumentFix::startCheck() {
  auto proceed = [this] {
    if (check->isComplete())
      pending = {setup.pool->getLoop().after({}, [this] { fixUnits(); })};
  };
  check = DocumentCheck::start(document, setup, proceed);
  proceed();
}

void DocumentFix::fixUnits() {
  const Outline &outline = check->getOutline();
  std::map<unsigned, Stage> stages;
  for (const Finding &finding : check->getFindings()) {
    if (!finding.fix || !(finding.fix->safe || withUnsafe))
      continue;
    Stage stage = finding.fix->stage;
    unsigned unit = outline.findUnit(finding.span.begin);
    assert(unit != kNone && "only a unit's findings have fixes");
    if (failedJobs.contains({unit, stage}))
      continue;
    Stage &first = stages.try_emplace(unit, stage).first->second;
    // The stages take turns, or a fix that fails in one would stall the other.
    if ((stage == Stage::Buffers) == (round % 2 == 0))
      first = stage;
  }
  numRunning = stages.size();
  if (stages.empty())
    return finishRound();

  for (auto [unit, stage] : stages) {
    FixJob job{check->getSource(unit, stage), check->getOptions(), stage,
               withUnsafe};
    JobOptions options = check->getJobOptions(stage, job.source);
    options.timeLimit *= kTimeLimitFactor;
    UnitMap map(outline, unit, job.source.span.begin);
    pending.push_back(setup.pool->submit(
        job, options, [this, map, unit, stage](Outcome<TextEdits> outcome) {
          if (outcome.result) {
            llvm::append_range(roundEdits,
                               map.toDocument(std::move(*outcome.result)));
          } else {
            failedJobs.emplace(unit, stage);
            failures.push_back(
                describeFixFailure(*document, unit, outcome.failure));
          }
          if (--numRunning == 0)
            finishRound();
        }));
  }
}

void DocumentFix::finishRound() {
  TextEdits latest = std::exchange(roundEdits, {});
  bool overlaps = failed(sortEdits(latest));
  bool isEndless = !latest.empty() && ++round > kMaxDocumentRounds;
  if (overlaps)
    failures.emplace_back("the fixes of two functions overlap");
  if (isEndless)
    failures.push_back("fixes were still left after " +
                       std::to_string(kMaxDocumentRounds) + " rounds");
  // The fixes that remain are reported, and so need their edits after all.
  if (std::exchange(setup.expectsFix, false) && latest.empty() &&
      llvm::any_of(check->getFindings(),
                   [](const Finding &f) { return f.fix.has_value(); }))
    return startCheck();
  if (latest.empty() || overlaps || isEndless)
    return std::exchange(onDone, nullptr)(
        {std::move(edits), std::move(check), std::move(failures)});
  latest = keepExpectations(document->getText(), check->getExpectations(),
                            std::move(latest));
  edits = composeEdits(edits, document->getText(), latest);
  document =
      std::make_shared<Document>(applyEdits(document->getText(), latest));
  startCheck();
}
