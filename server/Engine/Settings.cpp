#include "Engine/Settings.h"

#include "Options/RunLine.h"
#include "Options/TestIntent.h"
#include "Rules/Rule.h"
#include "Syntax/Directives.h"
#include "Syntax/Document.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VersionTuple.h"

using namespace bufferlens;
using nlohmann::json;

StringRef bufferlens::getSeverityName(Severity severity) {
  static constexpr llvm::StringLiteral kNames[] = {"error", "warning",
                                                   "information", "hint"};
  return kNames[static_cast<size_t>(severity) - 1];
}

namespace {
struct Key {
  enum Kind : uint8_t {
    Version,
    Flag,
    Seconds,
    Bytes,
    Major,
    Choice,
    Globs,
    Overrides,
    Paths,
    Text
  };

  bool accepts(const json &value) const;
  std::string describeValues() const;

  std::string name;
  Kind kind = Flag;
  std::vector<StringRef> choices;
  bool isEditorOnly = false;
};
} // namespace

static ArrayRef<Key> getKeys() {
  static const std::vector<Key> keys = [] {
    std::vector<Key> all = {
        {"version", Key::Version},
        {"$schema", Key::Text},
        {"deallocation", Key::Choice, {"auto", "manual", "pipeline"}},
        {"exclude", Key::Globs},
        {"mlirVersion", Key::Major},
        {"overrides", Key::Overrides},
        {"stackLimit", Key::Bytes},
        {"tablegen.files", Key::Paths},
        {"tablegen.includes", Key::Paths},
        {"bufferization.functionBoundaries"},
        {"bufferization.allowReturnAllocsFromLoops"},
        {"bufferization.allowUnknownOps"},
        {"bufferization.functionBoundaryLayout",
         Key::Choice,
         {"infer-layout-map", "identity-layout-map",
          "fully-dynamic-layout-map"}},
        {"bufferization.unknownTypeLayout",
         Key::Choice,
         {"identity-layout-map", "fully-dynamic-layout-map"}},
        {"bufferization.heuristic",
         Key::Choice,
         {"bottom-up", "top-down", "bottom-up-from-terminators"}},
        {"bufferization.timeLimit", Key::Seconds},
        {"preview.privateFunctionDynamicOwnership"},
        {"preview.timeLimit", Key::Seconds},
        {"inlayHints.bufferization", Key::Flag, {}, true},
        {"inlayHints.sizes", Key::Flag, {}, true},
        {"inlayHints.deallocs", Key::Flag, {}, true},
        {"codeLens", Key::Flag, {}, true},
        {"optPath", Key::Text, {}, true}};
    for (const Rule *rule : getRules())
      all.push_back({"rules." + rule->name.str(),
                     Key::Choice,
                     {"off", "hint", "information", "warning", "error"}});
    return all;
  }();
  return keys;
}

static bool isGlob(const json &value) {
  return value.is_string() &&
         !llvm::errorToBool(
             llvm::GlobPattern::create(value.get_ref<const std::string &>())
                 .takeError());
}

/// Of `19`, `"19"` or `"19.1.7"`; otherwise 0.
static unsigned getMajorVersion(const json &value) {
  std::string text =
      value.is_string() ? value.get<std::string>() : value.dump();
  llvm::VersionTuple version;
  return version.tryParse(text) ? 0 : version.getMajor();
}

static bool isOverride(const json &value) {
  return value.is_object() && value.size() == 2 && value.contains("rules") &&
         value.contains("files") && value["files"].is_array() &&
         llvm::all_of(value["files"], isGlob);
}

bool Key::accepts(const json &value) const {
  switch (kind) {
  case Version:
    return value == 1;
  case Flag:
    return value.is_boolean();
  case Seconds:
    return value.is_number() && value >= 0.01 && value <= 86400;
  case Bytes:
    return value.is_number_integer() && value >= 0;
  case Major:
    return getMajorVersion(value) > 0;
  case Choice:
    return value.is_string() &&
           llvm::is_contained(choices, value.get<std::string>());
  case Globs:
    return value.is_array() && llvm::all_of(value, isGlob);
  case Overrides:
    return value.is_array() && llvm::all_of(value, isOverride);
  case Paths:
    return value.is_array() && llvm::all_of(value, [](const json &path) {
             return path.is_string();
           });
  case Text:
    return value.is_string();
  }
  return false;
}

std::string Key::describeValues() const {
  switch (kind) {
  case Version:
    return "1";
  case Flag:
    return "true or false";
  case Seconds:
    return "a number of seconds from 0.01 to 86400";
  case Bytes:
    return "a number of bytes";
  case Major:
    return "the number of a release, such as 19";
  case Choice:
    return "one of \"" + llvm::join(choices, "\", \"") + "\"";
  case Globs:
    return "a list of globs";
  case Overrides:
    return R"(a list of objects with "files", a list of globs, and "rules")";
  case Paths:
    return "a list of paths";
  case Text:
    return "a string";
  }
  return "";
}

/// The names of the keys directly under `prefix`.
static SetVector<StringRef> getKeysUnder(StringRef prefix, bool isFile) {
  SetVector<StringRef> names;
  for (const Key &key : getKeys())
    if (StringRef name = key.name;
        name.consume_front(prefix) && !(isFile && key.isEditorOnly))
      names.insert(name.split('.').first);
  return names;
}

static void addValues(const json &object, const std::string &prefix,
                      StringRef source, bool isFile, Settings &settings) {
  auto complain = [&](const Twine &message) {
    settings.errors.push_back((source + ": " + message).str());
  };
  for (const auto &[ownName, value] : object.items()) {
    std::string name = prefix + ownName;
    const Key *key =
        llvm::find_if(getKeys(), [&](const Key &k) { return k.name == name; });
    bool isGroup = !getKeysUnder(name + ".", isFile).empty();
    if (value.is_null())
      continue;
    if (isGroup && value.is_object())
      addValues(value, name + ".", source, isFile, settings);
    else if (isGroup)
      complain("'" + name + "' must be an object");
    else if (key == getKeys().end() && (isFile || !prefix.empty()))
      complain("unknown key '" + name + "'; the keys here are " +
               llvm::join(getKeysUnder(prefix, isFile), ", "));
    else if (key == getKeys().end())
      continue; // An editor keeps settings of its own beside ours.
    else if (isFile && key->isEditorOnly)
      complain("'" + name + "' can be set only in the editor or by a flag");
    else if (!key->accepts(value))
      complain("'" + name + "' must be " + key->describeValues());
    else
      settings.values[name] = value;
  }
}

static void addFile(StringRef path, Settings &settings) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return settings.errors.push_back(
        (path + ": " + file.getError().message()).str());
  try {
    json object = json::parse((*file)->getBuffer(), nullptr, true,
                              /*ignore_comments=*/true);
    if (!object.is_object())
      return settings.errors.push_back(path.str() + ": must hold an object");
    addValues(object, "", path, /*isFile=*/true, settings);
  } catch (const json::exception &error) {
    settings.errors.push_back(
        (path + ": " + StringRef(error.what()).split("] ").second).str());
  }
}

/// As in .gitignore: `*` stays in one name, `**` spans any number of them, and
/// a folder stands for all that it holds.
static bool matchesNames(ArrayRef<StringRef> globs, ArrayRef<StringRef> names) {
  if (globs.empty() || names.empty())
    return globs.empty();
  if (globs.front() == "**")
    return matchesNames(globs.drop_front(), names) ||
           matchesNames(globs, names.drop_front());
  llvm::Expected<llvm::GlobPattern> glob =
      llvm::GlobPattern::create(globs.front());
  return !llvm::errorToBool(glob.takeError()) && glob->match(names.front()) &&
         matchesNames(globs.drop_front(), names.drop_front());
}

static bool matchesGlob(StringRef glob, StringRef relativePath) {
  SmallVector<StringRef> globs;
  SmallVector<StringRef> names;
  if (!glob.rtrim('/').contains('/'))
    globs.push_back("**");
  glob.consume_front("./");
  llvm::SplitString(glob, globs, "/");
  llvm::SplitString(relativePath, names, "/");
  return !glob.empty() && matchesNames(globs, names);
}

/// Applies the `overrides` that `source` has just given.
static void applyOverrides(StringRef source, StringRef relativePath,
                           Settings &settings) {
  json entries = settings.get("overrides", json::array());
  settings.values.erase("overrides");
  for (const json &entry : entries) {
    // Mistakes are reported whichever file is checked.
    Settings own;
    addValues({{"rules", entry["rules"]}}, "",
              source.str() + ", in 'overrides'",
              /*isFile=*/true, own);
    llvm::append_range(settings.errors, own.errors);
    if (llvm::any_of(entry["files"], [&](const json &glob) {
          return matchesGlob(glob.get<std::string>(), relativePath);
        }))
      for (auto &[key, value] : own.values)
        settings.values[key] = std::move(value);
  }
}

/// The nearest folder above `path` that holds `name`, or an empty string.
static StringRef findFolderWith(StringRef path, StringRef name) {
  do
    path = llvm::sys::path::parent_path(path);
  while (!path.empty() && !llvm::sys::fs::exists(path + "/" + name));
  return path;
}

Settings bufferlens::loadSettings(StringRef path, const json &overrides,
                                  StringRef workspaceFolder) {
  namespace paths = llvm::sys::path;
  Settings settings;
  SmallString<256> absolute(path);
  if (!path.empty() && !llvm::sys::fs::make_absolute(absolute))
    paths::remove_dots(absolute, /*remove_dot_dot=*/true);
  StringRef folder = findFolderWith(absolute, kSettingsFileName);
  if (!folder.empty()) {
    std::string file = (folder.rtrim('/') + "/" + kSettingsFileName).str();
    addFile(file, settings);
    applyOverrides(file, absolute.substr(folder.size()), settings);
  }
  settings.projectFolder =
      folder.empty() ? findFolderWith(absolute, ".git") : folder;
  if (settings.projectFolder.empty())
    settings.projectFolder = workspaceFolder;
  if (folder.empty())
    folder = workspaceFolder;
  if (overrides.is_object())
    addValues(overrides, "", "settings", /*isFile=*/false, settings);
  applyOverrides("settings", absolute.substr(folder.size()), settings);
  if (path != "-")
    settings.path = absolute.str();
  for (const std::string &glob :
       settings.get("exclude", std::vector<std::string>()))
    settings.isExcluded |= matchesGlob(glob, absolute.substr(folder.size()));
  return settings;
}

std::optional<Severity> Settings::getSeverity(StringRef rule) const {
  std::string name = get<std::string>("rules." + rule.str(), "");
  for (Severity severity : {Severity::Error, Severity::Warning,
                            Severity::Information, Severity::Hint})
    if (name == getSeverityName(severity))
      return severity;
  return std::nullopt;
}

CheckOptions Settings::getCheckOptions(const Document &document) const {
  CheckOptions options;
  std::string deallocation = get<std::string>("deallocation", "");
  options.deallocation = deallocation == "manual"     ? Deallocation::Manual
                         : deallocation == "pipeline" ? Deallocation::Pipeline
                                                      : Deallocation::Auto;

  if (unsigned major = getMajorVersion(get("mlirVersion", json())))
    options.release =
        major == LLVM_VERSION_MAJOR ? Release::Ours : Release::Other;
  else if (!get<std::string>("optPath", "").empty() ||
           runsOwnOpt(document.getRunComments()))
    options.release = Release::Unknown;

  options.stackLimit = get("stackLimit", options.stackLimit);
  options.isTextTested = readTestIntent(document.getRunComments()).testsText;
  OneShotOptions &oneShot = options.oneShot;
  applyRunLines(document.getRunComments(), oneShot);
  // A dump is bufferized by its own pipeline, if at all.
  oneShot.indirect |= document.isLog();
  auto apply = [&](StringRef name, auto &option) {
    std::string key = "bufferization." + name.str();
    oneShot.requested |= values.contains(key);
    option = get(key, option);
  };
  apply("functionBoundaries", oneShot.functionBoundaries);
  apply("allowReturnAllocsFromLoops", oneShot.allowReturnAllocsFromLoops);
  apply("allowUnknownOps", oneShot.allowUnknownOps);
  apply("functionBoundaryLayout", oneShot.functionBoundaryLayout);
  apply("unknownTypeLayout", oneShot.unknownTypeLayout);
  apply("heuristic", oneShot.heuristic);

  for (const auto &[key, value] : values)
    if (StringRef rule = key; rule.consume_front("rules.") && value == "off")
      options.disabledRules.insert(rule.str());
  for (Span comment : document.findDirectives(kIgnoreFileMarker))
    for (StringRef rule :
         readIgnoredRules(comment.of(document.getText()), kIgnoreFileMarker))
      options.disabledRules.insert(rule.str());
  return options;
}
