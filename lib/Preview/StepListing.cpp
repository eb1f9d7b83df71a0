#include "Preview/StepListing.h"

#include "Support/Diff.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace bufferlens;

std::string bufferlens::diffStates(const Printed &before, const Printed &after,
                                   StringRef beforeName, StringRef afterName) {
  TextEdit everything = {{0, before.text.size()}, after.text};
  return formatUnifiedDiff(before.text, everything, beforeName, afterName);
}

static void printCounts(raw_ostream &os, const Counts &counts,
                        const Counts &delta, const StepMemory &memory) {
  llvm::ListSeparator comma;
  auto print = [&](StringRef name, int Counts::*field) {
    os << comma << name << ' ' << counts.*field;
    if (int change = delta.*field)
      os << (change > 0 ? " (+" : " (") << change << ')';
  };
  os << "// ";
  print("allocations", &Counts::allocations);
  print("copies", &Counts::copies);
  print("clones", &Counts::clones);
  print("deallocs", &Counts::deallocs);
  if (memory.peak != MemoryAmount())
    os << comma << "peak " << memory.peak.str();
  if (memory.stack != MemoryAmount())
    os << comma << "stack " << memory.stack.str();
  os << '\n';
}

static void printPatterns(raw_ostream &os, ArrayRef<FiredPattern> patterns) {
  llvm::MapVector<StringRef, std::set<unsigned>> linesByName;
  for (const FiredPattern &pattern : patterns) {
    std::set<unsigned> &lines = linesByName[pattern.name];
    if (pattern.line)
      lines.insert(*pattern.line + 1);
  }
  for (const auto &[name, lines] : linesByName) {
    os << "// " << name;
    if (!lines.empty())
      os << (lines.size() == 1 ? " at line " : " at lines ");
    llvm::interleaveComma(lines, os);
    os << '\n';
  }
}

static void printBanner(raw_ostream &os, const Twine &title) {
  os << "// -----// IR Dump " << title << " //----- //\n";
}

void bufferlens::printSteps(raw_ostream &os, const Preview &preview,
                            bool asDiffs) {
  printBanner(os, "Before any pass");
  printCounts(os, preview.input.counts, {}, preview.input.memory);
  if (!asDiffs)
    os << preview.input.printed.text;

  const Step *last = &preview.input;
  for (ArrayRef<Step> rest = preview.steps; !rest.empty();) {
    os << '\n';
    ArrayRef<Step> idle = rest.take_until(std::mem_fn(&Step::changed));
    if (!idle.empty()) {
      os << "// Unchanged by ";
      llvm::interleaveComma(llvm::map_range(idle, std::mem_fn(&Step::pass)),
                            os);
      os << '\n';
      rest = rest.drop_front(idle.size());
      continue;
    }
    const Step &step = rest.consume_front();
    printBanner(os, "After " + step.pass);
    printCounts(os, step.counts, step.delta, step.memory);
    printPatterns(os, step.patterns);
    if (asDiffs)
      os << diffStates(last->printed, step.printed, "before", "after");
    else
      os << step.printed.text;
    last = &step;
  }
}
