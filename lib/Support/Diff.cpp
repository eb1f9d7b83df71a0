#include "Support/Diff.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/raw_ostream.h"

using namespace bufferlens;

namespace {

/// A text's lines, each with a number that it shares with equal lines.
struct Lines {
  Lines(StringRef text, DenseMap<StringRef, unsigned> &numbers) : text(text) {
    for (size_t at = 0; at < text.size(); starts.push_back(at)) {
      StringRef line = text.slice(at, findNextLine(text, at));
      ids.push_back(numbers.try_emplace(line, numbers.size()).first->second);
      at += line.size();
    }
  }
  Span getBytes(Span lines) const {
    return {starts[lines.begin], starts[lines.end]};
  }

  StringRef text;
  std::vector<size_t> starts = {0};
  std::vector<unsigned> ids;
};

/// A line of each text, or the place just before both.
struct Point {
  size_t before = 0;
  size_t after = 0;
};

/// A range of lines, and the range that replaces it.
struct Change {
  Span before;
  Span after;
};

/// Pairs the lines that occur once in each text, as patience diff does, and
/// compares the gaps between them by Myers' algorithm.
class LineDiff {
public:
  LineDiff(StringRef beforeText, StringRef afterText)
      : before(beforeText, numbers), after(afterText, numbers) {
    Point from;
    for (Point anchor : findAnchors()) {
      compare(from, anchor);
      from = {anchor.before + 1, anchor.after + 1};
    }
    compare(from, {before.ids.size(), after.ids.size()});
  }

private:
  std::vector<Point> findAnchors() const;
  void compare(Point from, Point to);
  Point advance(Point from, Point to);
  void addChange(Point from, Point to);

  DenseMap<StringRef, unsigned> numbers;

public:
  Lines before;
  Lines after;
  std::vector<Change> changes;
};

} // namespace

std::vector<size_t> bufferlens::findLongestRise(ArrayRef<size_t> numbers) {
  constexpr size_t kNone = -1;
  std::vector<size_t> previous;
  // For each length, the index that ends the best series of that length.
  std::vector<size_t> tails;
  for (size_t index = 0; index < numbers.size(); ++index) {
    auto tail = llvm::partition_point(
        tails, [&](size_t known) { return numbers[known] < numbers[index]; });
    previous.push_back(tail == tails.begin() ? kNone : *std::prev(tail));
    if (tail == tails.end())
      tails.push_back(index);
    else if (numbers[*tail] != numbers[index])
      *tail = index;
  }

  std::vector<size_t> rise;
  for (size_t index = tails.empty() ? kNone : tails.back(); index != kNone;
       index = previous[index])
    rise.push_back(index);
  std::ranges::reverse(rise);
  return rise;
}

/// The longest series of unique lines that both texts have in the same order.
std::vector<Point> LineDiff::findAnchors() const {
  struct Occurrences {
    size_t before = 0, after = 0, lastAfter = 0;
  };
  std::vector<Occurrences> seen(numbers.size());
  for (unsigned id : before.ids)
    ++seen[id].before;
  for (auto [line, id] : llvm::enumerate(after.ids)) {
    ++seen[id].after;
    seen[id].lastAfter = line;
  }

  std::vector<size_t> beforeLines, afterLines;
  for (auto [line, id] : llvm::enumerate(before.ids)) {
    if (seen[id].before != 1 || seen[id].after != 1)
      continue;
    beforeLines.push_back(line);
    afterLines.push_back(seen[id].lastAfter);
  }
  std::vector<Point> anchors;
  for (size_t index : findLongestRise(afterLines))
    anchors.push_back({beforeLines[index], afterLines[index]});
  return anchors;
}

void LineDiff::compare(Point from, Point to) {
  auto bothRemain = [&] {
    return from.before < to.before && from.after < to.after;
  };
  while (bothRemain() && before.ids[from.before] == after.ids[from.after])
    from = {from.before + 1, from.after + 1};
  while (bothRemain() && before.ids[to.before - 1] == after.ids[to.after - 1])
    to = {to.before - 1, to.after - 1};
  while (bothRemain())
    from = advance(from, to);
  addChange(from, to);
}

/// Records the changes on the path that gets furthest with a bounded number of
/// them, which keeps the time linear, and returns where that path ends.
Point LineDiff::advance(Point from, Point to) {
  constexpr size_t kMaxChanges = 128;
  struct Path {
    Point end;
    bool exists = false;
    bool endsByDeleting = false;
  };
  auto follow = [&](Point at, bool deleting) -> Path {
    if (at.before > to.before || at.after > to.after)
      return {};
    while (at.before < to.before && at.after < to.after &&
           before.ids[at.before] == after.ids[at.after])
      at = {at.before + 1, at.after + 1};
    return {at, true, deleting};
  };
  auto getReach = [](const Path &path) {
    return path.exists ? path.end.before + path.end.after + 1 : 0;
  };

  // `paths[n][d]` is the furthest path with n changes, d of them deletions.
  std::vector<std::vector<Path>> paths = {{follow(from, false)}};
  size_t best = 0;
  while (paths.size() <= kMaxChanges &&
         getReach(paths.back()[best]) <= to.before + to.after) {
    std::vector<Path> longer(paths.size() + 1);
    for (auto [deletions, path] : llvm::enumerate(paths.back())) {
      if (!path.exists)
        continue;
      Path inserting = follow({path.end.before, path.end.after + 1}, false);
      if (getReach(inserting) > getReach(longer[deletions]))
        longer[deletions] = inserting;
      longer[deletions + 1] =
          follow({path.end.before + 1, path.end.after}, true);
    }
    best = std::ranges::max_element(longer, {}, getReach) - longer.begin();
    paths.push_back(std::move(longer));
  }

  Point end = paths.back()[best].end;
  SmallVector<std::pair<Point, bool>> moves;
  for (size_t count = paths.size() - 1; count > 0; --count) {
    bool deleting = paths[count][best].endsByDeleting;
    best -= deleting;
    moves.emplace_back(paths[count - 1][best].end, deleting);
  }
  for (auto [at, deleting] : llvm::reverse(moves))
    addChange(at, {at.before + deleting, at.after + !deleting});
  return end;
}

void LineDiff::addChange(Point from, Point to) {
  if (from.before == to.before && from.after == to.after)
    return;
  if (changes.empty() || changes.back().before.end != from.before)
    changes.push_back({{from.before, 0}, {from.after, 0}});
  changes.back().before.end = to.before;
  changes.back().after.end = to.after;
}

TextEdits bufferlens::diffLines(StringRef before, StringRef after) {
  LineDiff diff(before, after);
  TextEdits edits;
  for (const Change &change : diff.changes)
    edits.push_back({diff.before.getBytes(change.before),
                     diff.after.getBytes(change.after).of(after).str()});
  return edits;
}

static void printLines(raw_ostream &os, char mark, const Lines &lines,
                       Span range) {
  for (size_t index = range.begin; index < range.end; ++index) {
    StringRef line = lines.getBytes({index, index + 1}).of(lines.text);
    os << mark << line;
    if (!line.ends_with("\n"))
      os << "\n\\ No newline at end of file\n";
  }
}

static void printRange(raw_ostream &os, Span lines) {
  // An empty range is named by the line before it.
  os << lines.begin + !lines.empty() << ',' << lines.size();
}

static constexpr size_t kContextLines = 3;

static void printHunk(raw_ostream &os, const LineDiff &diff,
                      ArrayRef<Change> changes) {
  const Change &first = changes.front();
  const Change &last = changes.back();
  size_t leading = std::min(kContextLines, first.before.begin);
  size_t trailing =
      std::min(kContextLines, diff.before.ids.size() - last.before.end);
  Span shown = {first.before.begin - leading, last.before.end + trailing};
  os << "@@ -";
  printRange(os, shown);
  os << " +";
  printRange(os, {first.after.begin - leading, last.after.end + trailing});
  os << " @@\n";
  for (const Change &change : changes) {
    printLines(os, ' ', diff.before, {shown.begin, change.before.begin});
    printLines(os, '-', diff.before, change.before);
    printLines(os, '+', diff.after, change.after);
    shown.begin = change.before.end;
  }
  printLines(os, ' ', diff.before, shown);
}

std::string bufferlens::formatUnifiedDiff(StringRef before,
                                          ArrayRef<TextEdit> edits,
                                          StringRef beforeName,
                                          StringRef afterName) {
  std::string after = applyEdits(before, edits);
  LineDiff diff(before, after);
  if (diff.changes.empty())
    return "";

  std::string result;
  llvm::raw_string_ostream os(result);
  // Without a tab after it, `patch` ends a name at its first space.
  auto getEnding = [](StringRef name) {
    return name.contains(' ') ? "\t\n" : "\n";
  };
  os << "--- " << beforeName << getEnding(beforeName);
  os << "+++ " << afterName << getEnding(afterName);
  for (ArrayRef<Change> rest = diff.changes; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() &&
           rest[count].before.begin - rest[count - 1].before.end <=
               2 * kContextLines)
      ++count;
    printHunk(os, diff, rest.take_front(count));
    rest = rest.drop_front(count);
  }
  return result;
}
