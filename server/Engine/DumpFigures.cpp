#include "Engine/DumpFigures.h"

using namespace bufferlens;

static std::string describeCount(size_t now, size_t before) {
  std::string text = std::to_string(now);
  if (now > before)
    text += " (+" + std::to_string(now - before) + ")";
  else if (now < before)
    text += " (-" + std::to_string(before - now) + ")";
  return text;
}

std::string
Figures::describeAllocations(const std::optional<Figures> &before) const {
  return describeCount(allocations, before.value_or(*this).allocations);
}

std::string
Figures::describeCopies(const std::optional<Figures> &before) const {
  return describeCount(copies, before.value_or(*this).copies);
}

std::string Figures::describePeak(const std::optional<Figures> &before) const {
  if (isPeakUnknown)
    return "unknown";
  bool differs =
      before && !before->isPeakUnknown && before->peak.str() != peak.str();
  return peak.str() + (differs ? " (was " + before->peak.str() + ")" : "");
}

const CachedReport *DumpFigures::getKey(Span function) const {
  return check.getReport(check.getOutline().findUnit(function.begin),
                         Stage::Buffers);
}

void DumpFigures::measure(ArrayRef<Span> functions,
                          std::function<void()> onDone) {
  assert(numAwaited == 0 && check.getNumUnchecked() == 0);
  auto finishOne = [this, onDone = std::move(onDone)] {
    if (--numAwaited == 0)
      onDone();
  };
  numAwaited = 1;
  const Outline &outline = check.getOutline();
  for (Span function : functions) {
    unsigned unit = outline.findUnit(function.begin);
    if (!check.isReadable(unit) || !mayHaveMemory(function.of(outline.text)))
      continue;
    auto [entry, isNew] = byReport.try_emplace(getKey(function));
    if (!isNew)
      continue;
    ++numAwaited;
    jobs.push_back(startMemory(
        check, unit, /*bufferize=*/false, Lane::Background,
        [&figures = entry->second, begin = outline.units[unit].span.begin,
         finishOne](const MemoryOutcome &outcome) {
          if (outcome.result)
            for (const FunctionMemory &memory : *outcome.result)
              figures[memory.offset - begin] = {
                  memory.allocations, memory.copies, memory.getPeak(),
                  memory.accuracy == Accuracy::Unknown};
          finishOne();
        }));
  }
  finishOne();
}

Figures DumpFigures::addUp(ArrayRef<Span> functions) const {
  const Outline &outline = check.getOutline();
  Figures sum;
  for (Span function : functions) {
    if (!mayHaveMemory(function.of(outline.text)))
      continue;
    Figures own = {.isPeakUnknown = true};
    size_t begin = outline.units[outline.findUnit(function.begin)].span.begin;
    if (auto unit = byReport.find(getKey(function)); unit != byReport.end())
      if (auto found = unit->second.find(function.begin - begin);
          found != unit->second.end())
        own = found->second;
    sum.allocations += own.allocations;
    sum.copies += own.copies;
    sum.peak = {std::max(sum.peak.bytes, own.peak.bytes),
                std::max(sum.peak.dynamic, own.peak.dynamic)};
    sum.isPeakUnknown |= own.isPeakUnknown;
  }
  return sum;
}
