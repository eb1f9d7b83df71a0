// The definitions of ops that TableGen files give, for all documents.
#pragma once

#include "Engine/DialectLoader.h"

namespace bufferlens {

struct Settings;

/// The definitions as one document sees them. Ops that workers have registered
/// are looked up among MLIR's files, and others among the project's.
class OpCatalog {
public:
  /// What `load` and `whenLoaded` are to read.
  struct Wanted {
    DialectLoader::Names upstream;
    /// Absent if the project is not even searched.
    std::optional<DialectLoader::Names> project;
  };

  /// For checking a text: the project's dialects that it uses.
  Wanted findUsed(StringRef text) const;
  /// For showing these ops.
  Wanted findFor(ArrayRef<std::string> ops) const;
  /// For listing the project's dialects.
  Wanted findProject() const {
    return {{}, project ? std::optional(DialectLoader::Names()) : std::nullopt};
  }
  /// Starts to read it; true if that is done.
  bool load(const Wanted &wanted) const;
  /// Calls `then` from the loop, once `load` would be true.
  [[nodiscard]] Handle whenLoaded(Wanted wanted,
                                  std::function<void()> then) const;

  /// Whether MLIR, a plugin or an IRDL file has the op.
  bool isRegistered(StringRef op) const;

  /// These look only at what is loaded.
  const OpDefinition *find(StringRef op) const;
  std::vector<const OpDefinition *> getProjectOps(StringRef dialect) const;
  std::vector<StringRef> getProjectDialects() const;
  /// `UnitSource::projectOps` for a text.
  std::string encodeUsed(StringRef text) const;
  /// The notice for an op that is not known, if the files have more to say than
  /// that they lack its dialect.
  std::optional<std::string> explainUnknown(StringRef op) const;

  /// Changes when the project's files are read anew.
  uint64_t getVersion() const { return version; }

private:
  friend class DialectLibrary;
  SmallVector<StringRef> findUnregistered(StringRef text) const;

  std::shared_ptr<MLIRContext> context;
  std::shared_ptr<DialectLoader> upstream;
  /// Null for a file that is in no project.
  std::shared_ptr<DialectLoader> project;
  uint64_t version = 0;
};

class DialectLibrary {
public:
  explicit DialectLibrary(WorkerPool &pool) : pool(pool) {}

  OpCatalog getCatalog(const Settings &settings);
  /// The projects that have a changed file are read anew from now on.
  void dropStale();
  /// The same for all projects, since a file may have been added.
  void dropAll() { projects.clear(); }

private:
  struct Project {
    std::shared_ptr<DialectLoader> loader;
    uint64_t version = 0;
  };

  WorkerPool &pool;
  /// Only to ask which ops are registered.
  std::shared_ptr<MLIRContext> context;
  std::shared_ptr<DialectLoader> upstream;
  std::map<TableGenSearch, Project> projects;
  uint64_t numLoaders = 0;
};

} // namespace bufferlens
