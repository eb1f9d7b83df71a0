#include "Preview/Result.h"

using namespace bufferlens;

namespace {
struct ErrorAtLine : llvm::ErrorInfo<ErrorAtLine> {
  explicit ErrorAtLine(PreviewError error) : error(std::move(error)) {}
  void log(raw_ostream &out) const override { out << error.str(); }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM's name.
  static inline char ID = 0;
  PreviewError error;
};
} // namespace

std::string PreviewError::str() const {
  return line ? "line " + std::to_string(*line + 1) + ": " + message : message;
}

llvm::Error bufferlens::createErrorAt(SourceLine line, const Twine &message) {
  return llvm::make_error<ErrorAtLine>(PreviewError{line, message.str()});
}

PreviewError bufferlens::takeError(llvm::Error error) {
  PreviewError taken;
  llvm::handleAllErrors(
      std::move(error), [&](const ErrorAtLine &at) { taken = at.error; },
      [&](const llvm::ErrorInfoBase &other) {
        taken.message = other.message();
      });
  return taken;
}

void Counts::add(const Counts &other, int times) {
  allocations += times * other.allocations;
  copies += times * other.copies;
  clones += times * other.clones;
  deallocs += times * other.deallocs;
}

void StepMemory::include(const StepMemory &other) {
  for (auto field : {&StepMemory::peak, &StepMemory::stack})
    this->*field = {std::max((this->*field).bytes, (other.*field).bytes),
                    std::max((this->*field).dynamic, (other.*field).dynamic)};
}

void Preview::add(PreviewEvent event, bool keepSteps) {
  if (event.activity)
    activity = std::move(*event.activity);
  if (event.error)
    errors.push_back(std::move(*event.error));
  llvm::append_range(faults, event.faults);
  hasUnknownDialects |= event.hasUnknownDialects;
  if (!event.step)
    return;
  if (event.step->changed)
    after = event.step->printed;
  if (event.step->pass.empty())
    input = std::move(*event.step);
  else if (keepSteps)
    steps.push_back(std::move(*event.step));
}

void Preview::interrupt(StringRef how) {
  errors.push_back({.message = activity + " " + how.str()});
}

static void appendSplit(Printed &whole, const Printed &split) {
  if (split.text.empty())
    return;
  if (!whole.text.empty()) {
    whole.text += "\n// -----\n\n";
    whole.sourceLines.resize(whole.sourceLines.size() + 3);
  }
  whole.text += split.text;
  llvm::append_range(whole.sourceLines, split.sourceLines);
}

Preview bufferlens::joinSplits(std::vector<Preview> splits) {
  if (splits.size() == 1)
    return std::move(splits.front());

  Preview whole;
  for (const Preview &split : splits) {
    appendSplit(whole.input.printed, split.input.printed);
    appendSplit(whole.after, split.after);
    whole.input.counts.add(split.input.counts);
    whole.input.memory.include(split.input.memory);
    whole.hasUnknownDialects |= split.hasUnknownDialects;
    llvm::append_range(whole.faults, split.faults);
    // Every split meets a mistake in the pipeline, which is told once.
    for (const PreviewError &error : split.errors)
      if (!llvm::is_contained(whole.errors, error))
        whole.errors.push_back(error);
    whole.steps.resize(std::max(whole.steps.size(), split.steps.size()));
    for (auto [joined, step] : llvm::zip(whole.steps, split.steps)) {
      joined.pass = step.pass;
      joined.changed |= step.changed;
      joined.delta.add(step.delta);
      llvm::append_range(joined.patterns, step.patterns);
    }
  }

  for (const Preview &split : splits) {
    const Step *latest = &split.input;
    for (auto [index, joined] : llvm::enumerate(whole.steps)) {
      if (index < split.steps.size() && split.steps[index].changed)
        latest = &split.steps[index];
      joined.counts.add(latest->counts);
      joined.memory.include(latest->memory);
      if (joined.changed)
        appendSplit(joined.printed, latest->printed);
    }
  }
  return whole;
}
