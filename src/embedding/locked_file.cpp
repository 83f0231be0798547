#include "embedding/locked_file.hpp"

#include <fcntl.h>

#include <cerrno>

#ifdef _WIN32
#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>
#else
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace relane::embedding {

#ifdef _WIN32

// A file's permissions there come from its folder.
File create_locked_file(const std::filesystem::path& path, const std::filesystem::path& /*model*/,
                        std::error_code& cause) {
  for (;;) {
    const HANDLE handle =
        CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                    CREATE_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
    if (handle != INVALID_HANDLE_VALUE) {
      File file(_fdopen(_open_osfhandle(reinterpret_cast<intptr_t>(handle), _O_WRONLY), "wb"));
      if (!file) cause = {errno, std::generic_category()};
      return file;
    }
    if (GetLastError() != ERROR_SHARING_VIOLATION) {
      cause = {static_cast<int>(GetLastError()), std::system_category()};
      return nullptr;
    }
    Sleep(1);
  }
}

bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

#else

namespace {

bool wait_for_lock(int descriptor) {
  while (flock(descriptor, LOCK_EX) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

bool still_has_name(int descriptor, const char* name) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && lstat(name, &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// Waits until the file now at this path is renamed or removed. A lock ends with its process, so a
/// file that keeps the name after its lock is free was left behind.
bool wait_until_gone(const char* name) {
  const int other = open(name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (other < 0) return errno == ENOENT || (errno == ELOOP && unlink(name) == 0);
  const bool gone = wait_for_lock(other) && (!still_has_name(other, name) || unlink(name) == 0);
  const int cause = errno;
  close(other);
  errno = cause;
  return gone;
}

}  // namespace

File create_locked_file(const std::filesystem::path& path, const std::filesystem::path& model,
                        std::error_code& cause) {
  const auto failed = [&] {
    cause = {errno, std::generic_category()};
    return nullptr;
  };
  struct stat old{};
  const bool has_model = stat(model.c_str(), &old) == 0;
  for (;;) {
    const int descriptor =
        open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_model ? 0600 : 0666);
    if (descriptor < 0) {
      if (errno != EEXIST || !wait_until_gone(path.c_str())) return failed();
      continue;
    }
    File file(fdopen(descriptor, "wb"));
    if (!file || !wait_for_lock(descriptor)) {
      failed();
      if (!file) close(descriptor);
      unlink(path.c_str());
      return nullptr;
    }
    // Until it was locked, another process could take it for one that was left behind.
    if (!still_has_name(descriptor, path.c_str())) continue;
    if (has_model) {
      // Only root may give a file away, and some file systems have no modes. Neither is a failure.
      [[maybe_unused]] const bool kept_group =
          fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
          fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
      fchmod(descriptor, old.st_mode & 0777);
    }
    return file;
  }
}

bool flush_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

#endif

}  // namespace relane::embedding
