#include "Lsp/OpLookup.h"

#include "Support/Markdown.h"
#include "TableGen/Files.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LSP/Protocol.h"
#include "llvm/Support/Path.h"

using namespace bufferlens;
namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

wire::Markup bufferlens::toMarkup(const ServerState &server, const char *path,
                                  const std::string &markdown) {
  json formats = lookUpPath(server.capabilities, path);
  if (formats.is_array() && (formats.empty() || formats.front() != "markdown"))
    return {"plaintext", toPlainText(markdown)};
  return {"markdown", markdown};
}

void bufferlens::whenLoaded(Request &request, OpCatalog::Wanted wanted,
                            std::function<void()> then) {
  const OpCatalog &catalog = request.check->getCatalog();
  if (catalog.load(wanted))
    return then();
  request.keep(catalog.whenLoaded(std::move(wanted), std::move(then)));
}

void bufferlens::lookUpOp(Request &request, const std::optional<OpAtCursor> &op,
                          std::function<void(const OpDefinition *)> then) {
  if (!op)
    return then(nullptr);
  const OpCatalog &catalog = request.check->getCatalog();
  whenLoaded(request, catalog.findFor(op->names),
             [&catalog, names = op->names, then = std::move(then)] {
               for (const std::string &name : names)
                 if (const OpDefinition *definition = catalog.find(name))
                   return then(definition);
               then(nullptr);
             });
}

std::optional<OpAtCursor> bufferlens::findOpNamedAt(const Outline &outline,
                                                    size_t offset) {
  Token token = findToken(outline.text, offset);
  if (!token.is(Token::Word) && !token.is(Token::String))
    return std::nullopt;
  std::optional<OpAtCursor> op = findOpAtCursor(outline, token.offset);
  return op && op->statement.head.name.offset == token.offset ? op
                                                              : std::nullopt;
}

/// Copies one of MLIR's files from the program into the user's cache folder.
static std::optional<std::string> extract(StringRef path, StringRef text) {
  SmallString<256> copy;
  if (!paths::cache_directory(copy))
    return std::nullopt;
  paths::append(copy, "bufferlens", LLVM_VERSION_STRING,
                path.drop_front(getUpstreamFolder().size()));
  if (fs::create_directories(paths::parent_path(copy)) ||
      llvm::errorToBool(llvm::writeToOutput(copy, [&](raw_ostream &out) {
        out << text;
        return llvm::Error::success();
      })))
    return std::nullopt;
  return copy.str().str();
}

std::optional<wire::Location>
bufferlens::locateDefinition(const OpDefinition &op) {
  std::optional<std::string> path = op.file;
  if (auto upstream = getUpstreamFiles().find(op.file);
      upstream != getUpstreamFiles().end() && !fs::exists(op.file))
    path = extract(upstream->first, upstream->second);
  if (!path)
    return std::nullopt;
  std::optional<llvm::lsp::URIForFile> uri =
      llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(*path));
  if (!uri)
    return std::nullopt;
  wire::Position place = {op.line, op.column};
  return wire::Location{uri->uri().str(), {place, place}};
}
