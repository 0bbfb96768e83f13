#include "libtracker/io/input/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/platform/encoding.h"

namespace bonetrack {
namespace {

std::optional<std::string> decoded(std::string bytes) {
  const bool wide = bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
  if (bytes.starts_with("\xFF\xFE") || (wide && bytes[1] == 0)) return to_utf8(bytes, Encoding::kUtf16Le);
  if (bytes.starts_with("\xFE\xFF") || wide) return to_utf8(bytes, Encoding::kUtf16Be);
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return bytes;
  std::optional<std::string> text = to_utf8(bytes, Encoding::kUtf8);
  return text ? std::move(text) : to_utf8(bytes, Encoding::kWindows1252);
}

void unify_line_ends(std::string& text) {
  std::size_t length = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] == '\r' && text[index + 1] == '\n') continue;
    text[length++] = text[index] == '\r' ? '\n' : text[index];
  }
  text.resize(length);
}

}  // namespace

Text decode_text(const std::filesystem::path& file, std::string bytes) {
  const std::optional<std::string_view> kind = binary_kind(bytes);
  std::optional<std::string> text = decoded(std::move(bytes));
  if (!text || text->find('\0') != std::string::npos) {
    if (kind) throw InputError(file, fmt::format("this is {}, not a text file; check the path", *kind));
    throw InputError(file, "this is not a text file, or it is damaged; save it as plain text in UTF-8");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  if (text->ends_with('\x1A')) text->pop_back();  // The end-of-file mark that `copy a+b` leaves on Windows.
  if (text->find('\r') != std::string::npos) unify_line_ends(*text);
  return {file, std::move(*text)};
}

Text read_text(const std::filesystem::path& file, std::uintmax_t limit) {
  std::error_code ignored;
  // An image or a video is named as that, and not as a text that is too long.
  if (std::filesystem::is_regular_file(file, ignored) && input_size(file) > limit) {
    const std::string head = read_head(file, kSignatureBytes);
    refuse_foreign_file(file, head);
    if (binary_kind(head)) decode_text(file, head);
  }
  std::string bytes = read_bytes(file, limit);
  refuse_foreign_file(file, bytes);
  return decode_text(file, std::move(bytes));
}

bool Lines::next(bool (*is_data)(std::string_view line)) {
  while (!rest_.empty()) {
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(rest_.size(), line_.size() + 1));
    ++number_;
    if (line_.size() > kMaxLineBytes) {
      fail(fmt::format("the line is longer than the limit of {} MiB", kMaxLineBytes >> 20U));
    }
    const std::string_view content = trimmed(line_);
    const bool marked = content.starts_with("\"#") || content.starts_with('#');
    if (!content.empty() && (!marked || (is_data != nullptr && is_data(content)))) return true;
  }
  return false;
}

void Lines::fail(const std::string& cause) const {
  throw InputError(text_->file, number_, cause);
}

}  // namespace bonetrack
