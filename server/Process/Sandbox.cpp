#include "Process/Sandbox.h"

#include <cstring>
#include <fcntl.h>
#include <linux/landlock.h>
#include <memory>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace bufferlens;

// clang-format off
static constexpr int kDeniedCalls[] = {
    // Programs.
    SCMP_SYS(execve), SCMP_SYS(execveat), SCMP_SYS(ptrace), SCMP_SYS(socket),
    // Ways to open a file whose flags a filter cannot see.
    SCMP_SYS(creat), SCMP_SYS(openat2), SCMP_SYS(open_by_handle_at),
    SCMP_SYS(io_uring_setup),
    // Names.
    SCMP_SYS(rename), SCMP_SYS(renameat), SCMP_SYS(renameat2), SCMP_SYS(link),
    SCMP_SYS(linkat), SCMP_SYS(symlink), SCMP_SYS(symlinkat), SCMP_SYS(unlink),
    SCMP_SYS(unlinkat), SCMP_SYS(mkdir), SCMP_SYS(mkdirat), SCMP_SYS(rmdir),
    SCMP_SYS(mknod), SCMP_SYS(mknodat),
    // Sizes, permissions and other attributes.
    SCMP_SYS(truncate), SCMP_SYS(chmod), SCMP_SYS(fchmod), SCMP_SYS(fchmodat),
    SCMP_SYS(chown), SCMP_SYS(fchown), SCMP_SYS(lchown), SCMP_SYS(fchownat),
    SCMP_SYS(utime), SCMP_SYS(utimes), SCMP_SYS(futimesat), SCMP_SYS(utimensat),
    SCMP_SYS(setxattr), SCMP_SYS(lsetxattr), SCMP_SYS(fsetxattr),
    SCMP_SYS(removexattr), SCMP_SYS(lremovexattr), SCMP_SYS(fremovexattr)};
// clang-format on

static llvm::Error refuse(const char *mechanism, int number) {
  return llvm::createStringError("this system cannot deny it the writing of "
                                 "files (%s: %s)",
                                 mechanism, std::strerror(number));
}

llvm::Error bufferlens::denyWritesAndPrograms() {
  std::unique_ptr<void, void (*)(void *)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                 seccomp_release);
  int status = filter ? 0 : -ENOMEM;
  auto deny = [&](int call, llvm::ArrayRef<scmp_arg_cmp> conditions) {
    if (status == 0)
      status = seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(EPERM), call,
                                      conditions.size(), conditions.data());
  };
  for (int call : kDeniedCalls)
    deny(call, {});
  for (scmp_datum_t flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC}) {
    deny(SCMP_SYS(open), scmp_arg_cmp{1, SCMP_CMP_MASKED_EQ, flag, flag});
    deny(SCMP_SYS(openat), scmp_arg_cmp{2, SCMP_CMP_MASKED_EQ, flag, flag});
  }
  if (status == 0)
    status = seccomp_load(filter.get());
  return status == 0 ? llvm::Error::success() : refuse("seccomp", -status);
}

llvm::Error bufferlens::denyWrites() {
  // Newer than Debian 12's headers and kernel.
  constexpr uint64_t kTruncate = 1 << 14;
  constexpr long kVersionWithTruncate = 3;
  long version = syscall(SYS_landlock_create_ruleset, nullptr, 0,
                         LANDLOCK_CREATE_RULESET_VERSION);
  landlock_ruleset_attr denied = {
      LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
      LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
      LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
      LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
      LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM |
      (version >= kVersionWithTruncate ? kTruncate : 0)};
  // Both descriptors close when the program starts.
  long rules = syscall(SYS_landlock_create_ruleset, &denied, sizeof(denied), 0);
  if (rules < 0)
    return refuse("Landlock", errno);
  landlock_path_beneath_attr null = {LANDLOCK_ACCESS_FS_WRITE_FILE,
                                     open("/dev/null", O_PATH | O_CLOEXEC)};
  if (syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &null,
              0) != 0 ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_landlock_restrict_self, rules, 0) != 0)
    return refuse("Landlock", errno);
  return llvm::Error::success();
}
