#include "Cli/Files.h"

#include "Cli/Command.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace bufferlens;
namespace fs = llvm::sys::fs;

static bool isInside(StringRef path, StringRef folder) {
  SmallString<256> realPath, realFolder;
  if (fs::real_path(path, realPath) || fs::real_path(folder, realFolder))
    return false;
  if (!realFolder.ends_with("/"))
    realFolder += '/';
  return realPath.starts_with(realFolder);
}

/// `root` is the folder that the user named.
static LogicalResult collectFolder(StringRef path, StringRef root,
                                   std::vector<FoundFile> &files) {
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
      isRead &= succeeded(collectFolder(entry, root, files));
    else if ((name.ends_with(".mlir") || name.ends_with(".mlirbc")) &&
             fs::is_regular_file(entry))
      files.push_back(
          {entry, fs::is_symlink_file(entry) && !isInside(entry, root)});
  }
  return success(isRead);
}

LogicalResult bufferlens::collectFiles(StringRef path,
                                       std::vector<FoundFile> &files) {
  if (path != "-" && fs::is_directory(path))
    return collectFolder(path, path, files);
  files.push_back({path.str()});
  return success();
}

/// The file may hold the new text already, if two paths lead to it.
static llvm::Error checkUnchanged(StringRef path, StringRef original,
                                  StringRef contents) {
  auto now = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                         /*RequiresNullTerminator=*/true,
                                         /*IsVolatile=*/true);
  if (!now)
    return llvm::errorCodeToError(now.getError());
  if ((*now)->getBuffer() != original && (*now)->getBuffer() != contents)
    return llvm::createStringError("it changed while it was being fixed, and "
                                   "is left as it is; run this again");
  return llvm::Error::success();
}

static llvm::Error writeAtomically(StringRef path, StringRef original,
                                   StringRef contents) {
  SmallString<256> target;
  fs::file_status status;
  for (std::error_code error :
       {fs::real_path(path, target), fs::status(path, status),
        fs::access(path, fs::AccessMode::Write)})
    if (error)
      return llvm::errorCodeToError(error);
  if (!fs::is_regular_file(status))
    return llvm::createStringError("it is not a regular file");
  if (status.getLinkCount() > 1)
    return llvm::createStringError("it has other hard links, which would keep "
                                   "the old text; fix a copy of it");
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
  // As late as can be: only a save between this and the rename goes unseen.
  if (llvm::Error problem = error ? llvm::errorCodeToError(error)
                                  : checkUnchanged(target, original, contents))
    return llvm::joinErrors(std::move(problem), file->discard());
  return file->keep(target);
}

LogicalResult bufferlens::replaceFile(StringRef path, StringRef original,
                                      StringRef contents) {
  llvm::Error error = writeAtomically(path, original, contents);
  if (!error)
    return success();
  reportTrouble("cannot write '" + path + "': " + toString(std::move(error)));
  return failure();
}
