#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>

#include "libtracker/platform/native.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
  return {errno, std::generic_category()};
}

}  // namespace

std::error_code native::write_bytes(const fs::path& file, std::string_view content, bool sync) {
  std::FILE* stream = std::fopen(file.c_str(), "wb");
  if (stream == nullptr) return last_error();
  const bool written =
      (content.empty() || std::fwrite(content.data(), 1, content.size(), stream) == content.size()) &&
      std::fflush(stream) == 0 &&
      (!sync || fsync(fileno(stream)) == 0 || errno == EINVAL || errno == ENOTSUP);
  const std::error_code error = written ? std::error_code() : last_error();
  return std::fclose(stream) != 0 && written ? last_error() : error;
}

std::error_code native::check_replaceable(const fs::path& file) {
  return std::ofstream(file, std::ios::app) ? std::error_code() : last_error();
}

std::error_code native::move_over(const fs::path& from, const fs::path& to) {
  std::error_code error;
  const fs::file_status old = fs::status(to, error);
  if (!error) fs::permissions(from, old.permissions(), error);
  fs::rename(from, to, error);
  return error;
}

std::error_code native::make_folders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  return error;
}

std::string native::cause_of(const std::error_code& error) {
  return error.message();
}

fs::path native::behind_link(const fs::path& file) {
  std::error_code ignored;
  return fs::is_symlink(file, ignored) && is_present(file) ? fs::canonical(file) : file;
}

bool is_device(const fs::path& file) {
  std::error_code ignored;
  // /dev/stdout may lead to an ordinary file, which must be filled and not replaced.
  return fs::is_other(file, ignored) || file == "/dev/stdout" || file.parent_path() == "/dev/fd";
}

}  // namespace bonetrack
