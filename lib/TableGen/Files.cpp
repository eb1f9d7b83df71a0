#include "TableGen/Files.h"

#include "llvm/Support/Path.h"

using namespace bufferlens;
namespace vfs = llvm::vfs;

// The folder, then each file's path and text, then an empty string. Each ends
// with a null byte.
asm(".pushsection .rodata\n"
    ".global bufferlensUpstreamFiles\n"
    ".hidden bufferlensUpstreamFiles\n"
    "bufferlensUpstreamFiles:\n"
#include "UpstreamFiles.inc"
    ".byte 0\n"
    ".popsection");
extern "C" const char bufferlensUpstreamFiles[];

StringRef bufferlens::getUpstreamFolder() { return bufferlensUpstreamFiles; }

const std::map<StringRef, StringRef> &bufferlens::getUpstreamFiles() {
  static const auto files = [] {
    std::map<StringRef, StringRef> found;
    auto after = [](StringRef string) { return StringRef(string.end() + 1); };
    for (StringRef path = after(getUpstreamFolder()); !path.empty();)
      path = after(found[path] = after(path));
    return found;
  }();
  return files;
}

namespace {
/// An `include` must neither depend on the working folder nor wait on a pipe.
struct RegularFiles : vfs::ProxyFileSystem {
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &path) override {
    llvm::ErrorOr<vfs::Status> found = status(path);
    if (!llvm::sys::path::is_absolute(path) || !found ||
        !found->isRegularFile())
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(path);
  }
};
} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> bufferlens::getTableGenFileSystem() {
  static const auto files = [] {
    auto upstream = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    for (auto [path, text] : getUpstreamFiles())
      upstream->addFileNoOwn(path, 0, llvm::MemoryBufferRef(text, path));
    auto both = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
        vfs::getRealFileSystem());
    both->pushOverlay(upstream);
    return llvm::makeIntrusiveRefCnt<RegularFiles>(both);
  }();
  return files;
}
