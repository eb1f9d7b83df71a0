// The settings of one file, from `.bufferlens.json` and what overrides it.
#pragma once

#include "Options/CheckOptions.h"
#include "Support/Finding.h"

#include <map>

namespace bufferlens {

class Document;

inline constexpr llvm::StringLiteral kSettingsFileName = ".bufferlens.json";

inline constexpr double kDefaultPreviewLimit = 30;

struct Settings {
  /// Also reads the document's RUN lines and `bufferlens-ignore-file` comments.
  CheckOptions getCheckOptions(const Document &document) const;

  /// A valid key by its full name, such as "preview.timeLimit".
  template <typename T>
  T get(StringRef key, T fallback) const {
    auto found = values.find(key);
    return found == values.end() ? fallback : found->second.get<T>();
  }
  /// Absent unless a setting gives the rule a severity.
  std::optional<Severity> getSeverity(StringRef rule) const;

  std::map<std::string, nlohmann::json, std::less<>> values;
  /// The file's absolute path; empty for a text that is in no file.
  std::string path;
  /// That of the nearest `.bufferlens.json`, else of the nearest `.git`, else
  /// the workspace folder. Empty if there is none.
  std::string projectFolder;
  bool isExcluded = false;
  /// Each names its source, the key and what is allowed. Such keys are skipped.
  std::vector<std::string> errors;
};

/// `path` may be empty, for a text that is in no file. `overrides` is an object
/// from the editor or from flags, which may also hold the editor-only keys.
/// Without a `.bufferlens.json`, `exclude` is relative to `workspaceFolder`.
Settings loadSettings(StringRef path, const nlohmann::json &overrides,
                      StringRef workspaceFolder = "");

StringRef getSeverityName(Severity severity);

} // namespace bufferlens
