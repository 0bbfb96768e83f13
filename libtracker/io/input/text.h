#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "libtracker/base/strings.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {

/// The content of a text file as UTF-8 with "\n" line ends, however it was saved.
struct Text {
  std::filesystem::path file{};  ///< For messages, and for paths that are relative to it.
  std::string content{};
};

/// Takes UTF-8 and UTF-16, with or without a byte-order mark, and Windows-1252.
Text decode_text(const std::filesystem::path& file, std::string bytes);
Text read_text(const std::filesystem::path& file, std::uintmax_t limit = kMaxSettingsBytes);

/// Walks the lines of a text, leaving out blank ones and comments, which start with '#'.
class Lines {
 public:
  explicit Lines(const Text& text) : text_(&text), rest_(text.content) {}

  /// Moves to the next line; false at the end. `is_data` tells which lines only look like comments.
  bool next(bool (*is_data)(std::string_view line) = nullptr);
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] int number() const { return number_; }
  /// Throws InputError for this line.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  const Text* text_;
  std::string_view rest_;
  std::string_view line_;
  int number_ = 0;
};

}  // namespace bonetrack
