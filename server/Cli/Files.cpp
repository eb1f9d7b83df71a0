#include "Cli/Files.h"

#include "Cli/Command.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace bufferlens;
namespace fs = llvm::sys::fs;

LogicalResult bufferlens::collectFiles(StringRef path,
                                       std::vector<std::string> &files) {
  if (path == "-" || !fs::is_directory(path)) {
    files.push_back(path.str());
    return success();
  }
  std::error_code error;
  std::vector<std::pair<std::string, bool>> entries;
  for (fs::directory_iterator entry(path, error, /*follow_symlinks=*/false);
       !error && entry != fs::directory_iterator(); entry.increment(error))
    entries.emplace_back(entry->path(),
                         entry->type() == fs::file_type::directory_file);
  if (error)
    reportTrouble("cannot read '" + path + "': " + error.message());

  llvm::sort(entries);
  bool isRead = !error;
  for (const auto &[entry, isFolder] : entries) {
    StringRef name = llvm::sys::path::filename(entry);
    if (isFolder && !name.starts_with("."))
      isRead &= succeeded(collectFiles(entry, files));
    else if ((name.ends_with(".mlir") || name.ends_with(".mlirbc")) &&
             fs::is_regular_file(entry))
      files.push_back(entry);
  }
  return success(isRead);
}

static llvm::Error writeAtomically(StringRef path, StringRef contents) {
  SmallString<256> target;
  fs::file_status status;
  for (std::error_code error :
       {fs::real_path(path, target), fs::status(path, status),
        fs::access(path, fs::AccessMode::Write)})
    if (error)
      return llvm::errorCodeToError(error);
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(
      llvm::sys::path::parent_path(target) + "/.bufferlens-%%%%%%%%");
  if (!file)
    return file.takeError();
  llvm::raw_fd_ostream out(file->FD, /*shouldClose=*/false);
  (out << contents).flush();
  // Only root may give a file away; for others it stays their own.
  (void)fs::changeFileOwnership(file->FD, status.getUser(), status.getGroup());
  std::error_code error =
      out.has_error() ? out.error()
                      : fs::setPermissions(file->FD, status.permissions());
  out.clear_error();
  if (error)
    return llvm::joinErrors(llvm::errorCodeToError(error), file->discard());
  return file->keep(target);
}

LogicalResult bufferlens::replaceFile(StringRef path, StringRef contents) {
  llvm::Error error = writeAtomically(path, contents);
  if (!error)
    return success();
  reportTrouble("cannot write '" + path + "': " + toString(std::move(error)));
  return failure();
}
