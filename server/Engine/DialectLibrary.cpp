#include "Engine/DialectLibrary.h"

#include "Dialects/ForeignDialects.h"
#include "Dialects/ProjectOps.h"
#include "Engine/Settings.h"

#include "llvm/Support/Path.h"

using namespace bufferlens;

static StringRef getDialect(StringRef op) { return op.split('.').first; }

static TableGenSearch getSearch(const Settings &settings) {
  auto getPaths = [&](StringRef key) {
    auto paths = settings.get(key, std::vector<std::string>());
    for (std::string &path : paths) {
      SmallString<256> absolute(path);
      llvm::sys::path::make_absolute(settings.projectFolder, absolute);
      llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
      path = absolute.str();
    }
    return paths;
  };
  TableGenSearch search{settings.projectFolder, std::nullopt,
                        getPaths("tablegen.includes")};
  if (std::vector<std::string> files = getPaths("tablegen.files");
      !files.empty())
    search.files = std::move(files);
  return search;
}

OpCatalog DialectLibrary::getCatalog(const Settings &settings) {
  if (!upstream) {
    context = createContext(pool.getRegistry());
    upstream = std::make_shared<DialectLoader>(pool, TableGenSearch());
  }
  OpCatalog catalog;
  catalog.context = context;
  catalog.upstream = upstream;
  if (settings.projectFolder.empty())
    return catalog;
  auto [entry, isNew] = projects.try_emplace(getSearch(settings));
  if (isNew)
    entry->second = {std::make_shared<DialectLoader>(pool, entry->first),
                     ++numLoaders};
  catalog.project = entry->second.loader;
  catalog.version = entry->second.version;
  return catalog;
}

void DialectLibrary::dropStale() {
  std::erase_if(projects,
                [](auto &entry) { return entry.second.loader->isStale(); });
}

bool OpCatalog::isRegistered(StringRef op) const {
  return context->getOrLoadDialect(getDialect(op)) &&
         context->isOperationRegistered(op);
}

SmallVector<StringRef> OpCatalog::findUnregistered(StringRef text) const {
  SmallVector<StringRef> ops;
  if (project && !project->isKnownToBeEmpty())
    for (StringRef op : findOpNames(text))
      if (!isRegistered(op))
        ops.push_back(op);
  return ops;
}

OpCatalog::Wanted OpCatalog::findUsed(StringRef text) const {
  Wanted wanted;
  for (StringRef op : findUnregistered(text)) {
    if (!wanted.project)
      wanted.project.emplace();
    wanted.project->emplace(getDialect(op));
  }
  return wanted;
}

OpCatalog::Wanted OpCatalog::findFor(ArrayRef<std::string> ops) const {
  Wanted wanted;
  DialectLoader::Names own;
  for (StringRef op : ops) {
    if (context->getOrLoadDialect(getDialect(op)))
      wanted.upstream.emplace(getDialect(op));
    // A plugin's ops are registered, and have their files in the project.
    if (!isRegistered(op) || !isUpstreamDialect(getDialect(op)))
      own.emplace(getDialect(op));
  }
  if (project && !own.empty())
    wanted.project = std::move(own);
  return wanted;
}

bool OpCatalog::load(const Wanted &wanted) const {
  bool hasUpstream = wanted.upstream.empty() || upstream->load(wanted.upstream);
  return (!wanted.project || project->load(*wanted.project)) && hasUpstream;
}

Handle OpCatalog::whenLoaded(Wanted wanted, std::function<void()> then) const {
  auto waits = std::make_shared<std::pair<Handle, Handle>>();
  auto resume = [self = *this, wanted,
                 then = std::make_shared<decltype(then)>(std::move(then)),
                 weak = std::weak_ptr(waits)] {
    if (!self.load(wanted))
      return;
    *weak.lock() = {};
    (*then)();
  };
  if (wanted.project)
    waits->first = project->whenLoaded(*wanted.project, resume);
  if (!wanted.project || !wanted.upstream.empty())
    waits->second = upstream->whenLoaded(wanted.upstream, resume);
  return waits;
}

const OpDefinition *OpCatalog::find(StringRef op) const {
  const OpDefinition *found = isRegistered(op) ? upstream->findOp(op) : nullptr;
  return found || !project ? found : project->findOp(op);
}

std::vector<const OpDefinition *>
OpCatalog::getProjectOps(StringRef dialect) const {
  std::vector<const OpDefinition *> ops;
  if (const LoadedDialect *loaded = project ? project->find(dialect) : nullptr)
    for (const auto &[name, op] : loaded->ops)
      if (!isRegistered(name))
        ops.push_back(&op);
  return ops;
}

std::vector<StringRef> OpCatalog::getProjectDialects() const {
  return project ? project->getDialectNames() : std::vector<StringRef>();
}

std::string OpCatalog::encodeUsed(StringRef text) const {
  ProjectOps used;
  for (StringRef op : findUnregistered(text)) {
    const LoadedDialect *dialect = project->find(getDialect(op));
    if (const OpDefinition *definition = project->findOp(op)) {
      (used.definitions[op.str()] = *definition).description.clear();
    } else if (dialect && !dialect->findFailure(op) &&
               !dialect->mnemonics.contains(op.split('.').second)) {
      SmallVector<StringRef> names(llvm::make_first_range(dialect->ops));
      used.nearNames[op.str()] = findNearNames(op, names);
    }
  }
  return used.encode();
}

std::optional<std::string> OpCatalog::explainUnknown(StringRef op) const {
  const LoadedDialect *dialect =
      project ? project->find(getDialect(op)) : nullptr;
  if (!dialect) {
    if (!project || project->getSearchFailure().empty())
      return std::nullopt;
    return ("the '" + getDialect(op) + "' dialect is not checked: " +
            project->getSearchFailure() + "; name them in 'tablegen.files'")
        .str();
  }
  const LoadedDialect::Failure *failure = dialect->findFailure(op);
  if (!failure && dialect->failures.empty())
    return ("the project's TableGen files have no op '" + op +
            "', so it, and the buffers that it touches, are not checked")
        .str();
  StringRef reason =
      (failure ? *failure : dialect->failures.begin()->second).reason;
  reason.consume_front(project->getRoot() + "/");
  return ("some ops of the '" + getDialect(op) +
          "' dialect are not checked, since TableGen cannot read them: " +
          reason)
      .str();
}
