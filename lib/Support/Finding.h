// What a check says about a text, free of IR and of LSP.
#pragma once

#include "Support/Text.h"

namespace bufferlens {

/// Numbered as in LSP.
enum class Severity : uint8_t { Error = 1, Warning, Information, Hint };

enum class Stage : uint8_t {
  /// Runs on every edit. Callees are declarations with a summary.
  Buffers,
  /// May be slow, so it runs apart, under a time limit, on units that hold
  /// tensors. Callees have their bodies.
  Bufferization
};

struct Note {
  Span span;
  std::string message;

  bool operator==(const Note &) const = default;
  BUFFERLENS_FIELDS(Note, span, message)
};

struct TextFix {
  std::string title;
  bool safe = false;
  /// Empty until asked for, since validating them costs a parse.
  TextEdits edits;
  /// The stage that found it, and can give its edits.
  Stage stage = Stage::Buffers;

  bool operator==(const TextFix &) const = default;
  BUFFERLENS_FIELDS(TextFix, title, safe, edits, stage)
};

/// Why an error of MLIR's parser or verifier may be none for the user.
enum class Excuse : uint8_t {
  None,
  /// Another release of MLIR may read the text.
  OtherRelease,
  /// A project has added the op to an upstream dialect.
  Extension
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  Span span;
  std::string message;
  std::vector<Note> notes;
  /// The text can go, so editors fade it.
  bool unnecessary = false;
  std::optional<TextFix> fix;
  /// Another finding sums it up, so a list for people can leave it out.
  bool isSummedUp = false;
  Excuse excuse = Excuse::None;

  /// Calls `visit` on every span, so that it can move them.
  void forEachSpan(function_ref<void(Span &)> visit) {
    visit(span);
    for (Note &note : notes)
      visit(note.span);
    if (fix)
      for (TextEdit &edit : fix->edits)
        visit(edit.span);
  }

  bool operator==(const Finding &) const = default;
  BUFFERLENS_FIELDS(Finding, rule, severity, span, message, notes, unnecessary,
                    fix, isSummedUp, excuse)
};

} // namespace bufferlens
