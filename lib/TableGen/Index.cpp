#include "TableGen/Index.h"

#include "TableGen/Files.h"
#include "TableGen/Skim.h"

#include "mlir/Tools/lsp-server-support/CompilationDatabase.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <deque>
#include <set>

using namespace bufferlens;
namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

static constexpr llvm::StringLiteral kDatabaseName =
    "tablegen_compile_commands.yml";

static std::string joinPath(StringRef folder, StringRef name) {
  SmallString<256> path(name);
  paths::make_absolute(folder, path);
  paths::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

namespace {
/// What a walk through folders came across.
struct Listing {
  void walk(const std::string &root);

  std::set<std::string> files;
  std::vector<std::string> databases;
  size_t numEntries = 0;
};

struct File {
  StringRef path;
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  SkimmedFile skimmed;
  /// Each with the include folder that leads to it.
  std::vector<std::pair<File *, std::string>> included;
  bool isUpstream = false;
};

/// What a declaration inherits.
struct Lineage {
  bool isOp = false;
  bool isDialect = false;
  /// The names that it, or a class above it, passes to a parent.
  std::set<StringRef> arguments;
};

class Indexer {
public:
  explicit Indexer(const TableGenSearch &search);
  TableGenIndex run();

private:
  File *open(StringRef path);
  std::vector<std::string> getGivenFolders(const File &file) const;
  void resolveIncludes(File &file);
  std::optional<std::string> findFolder(const File &from, StringRef include);
  Lineage trace(const Declaration &declaration);
  const Lineage &traceClass(StringRef name);
  void findOpFiles(TableGenIndex &index);
  void addInput(File &file, TableGenIndex &index) const;
  bool isOwn(const File &file) const {
    return file.isUpstream == search.root.empty();
  }

  const TableGenSearch &search;
  Listing listing;
  std::optional<lsp::CompilationDatabase> database;
  llvm::StringMap<SmallVector<StringRef, 1>> pathsByName;
  std::map<std::string, File, std::less<>> files;
  std::deque<File *> unresolved;
  llvm::StringMap<SmallVector<const Declaration *, 1>> classes;
  llvm::StringMap<Lineage> lineages;
};
} // namespace

/// Breadth first, so that a search that is cut short has seen what is nearest.
void Listing::walk(const std::string &root) {
  for (std::deque<std::string> folders = {root}; !folders.empty();
       folders.pop_front()) {
    std::error_code error;
    for (fs::directory_iterator entry(folders.front(), error,
                                      /*follow_symlinks=*/false),
         end;
         !error && entry != end; entry.increment(error)) {
      if (++numEntries > kMaxSearchedEntries)
        return;
      StringRef name = paths::filename(entry->path());
      if (name.starts_with(".") || name == "node_modules")
        continue;
      if (entry->type() == fs::file_type::directory_file)
        folders.push_back(entry->path());
      else if (name.ends_with(".td") || name.ends_with(".td.inc"))
        files.insert(entry->path());
      // Links to folders are not followed, but a build folder is often one.
      else if (std::string found =
                   name == kDatabaseName ? entry->path()
                   : entry->type() == fs::file_type::symlink_file
                       ? joinPath(entry->path(), kDatabaseName)
                       : "";
               !found.empty() && fs::is_regular_file(found))
        databases.push_back(found);
    }
  }
}

Indexer::Indexer(const TableGenSearch &search) : search(search) {
  if (!search.root.empty())
    listing.walk(search.root);
  llvm::sort(listing.databases);
  database.emplace(listing.databases);
  for (StringRef path : listing.files)
    pathsByName[paths::filename(path)].push_back(path);
}

File *Indexer::open(StringRef path) {
  if (auto known = files.find(path); known != files.end())
    return &known->second;
  auto buffer = getTableGenFileSystem()->getBufferForFile(path);
  if (!buffer)
    return nullptr;
  auto &[key, file] = *files.try_emplace(path.str()).first;
  file.path = key;
  file.buffer = std::move(*buffer);
  file.skimmed = skimTableGen(file.buffer->getBuffer());
  file.isUpstream = getUpstreamFiles().contains(path);
  unresolved.push_back(&file);
  return &file;
}

/// Those that the settings and the build name.
std::vector<std::string> Indexer::getGivenFolders(const File &file) const {
  std::vector<std::string> folders = search.includes;
  llvm::append_range(folders, database->getFileInfo(file.path).includeDirs);
  folders.push_back(paths::parent_path(file.path).str());
  return folders;
}

/// Of the project's files whose paths end in `include`, the nearest.
std::optional<std::string> Indexer::findFolder(const File &from,
                                               StringRef include) {
  std::optional<std::string> best;
  ptrdiff_t mostShared = -1;
  for (StringRef path : pathsByName.lookup(paths::filename(include))) {
    ptrdiff_t shared =
        std::ranges::mismatch(path, from.path).in1 - path.begin();
    if (path.consume_back(include) && path.consume_back("/") &&
        shared > mostShared) {
      best = path.str();
      mostShared = shared;
    }
  }
  return best;
}

void Indexer::resolveIncludes(File &file) {
  for (StringRef include : file.skimmed.includes) {
    std::vector<std::string> folders = getGivenFolders(file);
    if (std::optional<std::string> found = findFolder(file, include))
      folders.push_back(*found);
    folders.push_back(getUpstreamFolder().str());
    for (const std::string &folder : folders)
      if (File *found = open(joinPath(folder, include))) {
        file.included.emplace_back(found, folder);
        break;
      }
  }
}

Lineage Indexer::trace(const Declaration &declaration) {
  Lineage lineage;
  lineage.arguments = {declaration.arguments.begin(),
                       declaration.arguments.end()};
  for (StringRef parent : declaration.parents) {
    const Lineage &above = traceClass(parent);
    lineage.isOp |= above.isOp;
    lineage.isDialect |= above.isDialect;
    if (above.isOp)
      lineage.arguments.insert(above.arguments.begin(), above.arguments.end());
  }
  return lineage;
}

/// Classes of one name are merged, which at worst has a file parsed in vain.
const Lineage &Indexer::traceClass(StringRef name) {
  auto [entry, isNew] =
      lineages.try_emplace(name, Lineage{name == "Op", name == "Dialect"});
  Lineage &merged = entry->second;
  if (!isNew)
    return merged;
  for (const Declaration *declaration : classes.lookup(name)) {
    Lineage own = trace(*declaration);
    merged.isOp |= own.isOp;
    merged.isDialect |= own.isDialect;
    merged.arguments.merge(own.arguments);
  }
  return merged;
}

void Indexer::findOpFiles(TableGenIndex &index) {
  for (const auto &[path, file] : files)
    for (const Declaration &declaration : file.skimmed.declarations)
      if (declaration.isClass)
        classes[declaration.name].push_back(&declaration);

  auto forEachDef = [&](bool Lineage::*isOfKind, auto visit) {
    for (const auto &[path, file] : files)
      for (const Declaration &def : file.skimmed.declarations)
        if (!def.isClass && llvm::any_of(def.parents, [&](StringRef parent) {
              return traceClass(parent).*isOfKind;
            }))
          visit(file, def);
  };
  llvm::StringMap<std::set<StringRef>> dialectsByDef;
  forEachDef(&Lineage::isDialect,
             [&](const File &file, const Declaration &def) {
               StringRef name = def.nameField.empty() && !def.strings.empty()
                                    ? def.strings.front()
                                    : def.nameField;
               dialectsByDef[def.name].insert(name);
               // A dialect may have types and no op.
               if (isOwn(file))
                 index.dialects[name.str()];
             });
  forEachDef(&Lineage::isOp, [&](const File &file, const Declaration &def) {
    if (!isOwn(file))
      return;
    for (StringRef argument : trace(def).arguments)
      for (StringRef dialect : dialectsByDef.lookup(argument)) {
        auto &mnemonics =
            index.dialects[dialect.str()].opFiles[file.path.str()];
        mnemonics.insert(mnemonics.end(), def.strings.begin(),
                         def.strings.end());
        // Then it may have any name.
        if (def.strings.empty())
          mnemonics.emplace_back();
      }
  });
}

void Indexer::addInput(File &file, TableGenIndex &index) const {
  TableGenInput input{file.path.str(), getGivenFolders(file)};
  SetVector<const File *> closure;
  closure.insert(&file);
  for (size_t next = 0; next < closure.size(); ++next) {
    if (isOwn(*closure[next]))
      input.closure.push_back(closure[next]->path.str());
    for (const auto &[included, folder] : closure[next]->included) {
      closure.insert(included);
      if (folder != getUpstreamFolder() &&
          !llvm::is_contained(input.includeFolders, folder))
        input.includeFolders.push_back(folder);
    }
  }
  input.includeFolders.push_back(getUpstreamFolder().str());

  bool isWanted = false;
  for (auto &[name, dialect] : index.dialects)
    if (llvm::any_of(input.closure, [&](const std::string &path) {
          return dialect.opFiles.contains(path);
        })) {
      dialect.inputs.push_back(index.inputs.size());
      isWanted = true;
    }
  if (isWanted)
    index.inputs.push_back(std::move(input));
}

TableGenIndex Indexer::run() {
  Listing named;
  for (const std::string &path :
       search.files.value_or(std::vector<std::string>()))
    if (!open(path))
      named.walk(path);
  for (const std::string &path : search.files ? named.files : listing.files)
    open(path);
  if (search.root.empty())
    for (auto [path, text] : getUpstreamFiles())
      open(path);
  for (; !unresolved.empty(); unresolved.pop_front())
    resolveIncludes(*unresolved.front());

  TableGenIndex index;
  index.isCutShort = listing.numEntries > kMaxSearchedEntries;
  findOpFiles(index);
  for (auto &[path, file] : files)
    if (isOwn(file))
      addInput(file, index);
  for (auto &[name, dialect] : index.dialects) {
    auto rank = [&](unsigned input) {
      ArrayRef<std::string> closure = index.inputs[input].closure;
      return std::pair(-llvm::count_if(closure,
                                       [&](const std::string &path) {
                                         return dialect.opFiles.contains(path);
                                       }),
                       closure.size());
    };
    std::ranges::stable_sort(dialect.inputs, {}, rank);
  }
  return index;
}

TableGenIndex bufferlens::indexTableGen(const TableGenSearch &search) {
  return Indexer(search).run();
}
