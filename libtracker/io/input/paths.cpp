#include "libtracker/io/input/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/input/natural_order.h"
#include "libtracker/io/input/text.h"
#include "libtracker/platform/files.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Of a letter of two bytes in Unicode's first Latin blocks, where most capitals come just before their small
/// letters.
char32_t small_letter(char32_t letter) {
  if (letter >= U'À' && letter <= U'Þ' && letter != U'×') return letter + (U'à' - U'À');
  if (letter == U'Ÿ') return U'ÿ';
  if ((letter >= U'Ĺ' && letter <= U'ň') || (letter >= U'Ź' && letter <= U'ž')) return letter + letter % 2;
  return letter >= U'Ā' && letter <= U'ŷ' && letter != U'İ' && letter != U'ĸ' && letter != U'ŉ' ? letter | 1U
                                                                                                : letter;
}

/// As its plain letter and then its accent, if it has one.
std::u32string decomposed(char32_t letter) {
  // Each accent, and then letters with and without it.
  constexpr std::array<std::u32string_view, 13> kAccents{U"\u0300àaèeìiòoùu",
                                                         U"\u0301áaéeíióoúuýyćcĺlńnŕrśsźz",
                                                         U"\u0302âaêeîiôoûuĉcĝgĥhĵjŝsŵwŷy",
                                                         U"\u0303ãañnõoĩiũu",
                                                         U"\u0304āaēeīiōoūu",
                                                         U"\u0306ăaĕeğgĭiŏoŭu",
                                                         U"\u0307ċcėeġgİiżz",
                                                         U"\u0308äaëeïiöoüuÿy",
                                                         U"\u030Aåaůu",
                                                         U"\u030Bőoűu",
                                                         U"\u030Cčcďděeľlňnřršsťtžz",
                                                         U"\u0327çcģgķkļlņnŗrşsţt",
                                                         U"\u0328ąaęeįiųu"};
  for (const std::u32string_view letters : kAccents) {
    if (const std::size_t at = letters.find(letter, 1); at != std::u32string_view::npos)
      return {letters[at + 1], letters[0]};
  }
  return {letter};
}

/// The same for names that differ in case, or in how an accent is stored: macOS writes the letter and then
/// its accent, and other systems write one code for both.
std::u32string loose_name(const fs::path& path) {
  const std::string name = lower_case(utf8_from_path(path));
  const auto byte = [&](std::size_t at) { return char32_t{static_cast<unsigned char>(name[at])}; };
  std::u32string loose;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if ((byte(at) & 0xE0U) == 0xC0U && (byte(at + 1) & 0xC0U) == 0x80U) {
      loose += decomposed(small_letter((byte(at) & 0x1FU) << 6U | (byte(at + 1) & 0x3FU)));
      ++at;
    } else {
      loose += byte(at);
    }
  }
  return loose;
}

std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  if (is_present(folder / name)) return folder / name;
  const std::u32string wanted = loose_name(name);
  std::vector<fs::path> matches;
  for (const FolderEntry& entry : entries_of(folder.empty() ? "." : folder)) {
    if (loose_name(entry.path.filename()) == wanted) matches.push_back(folder / entry.path.filename());
  }
  return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

}  // namespace

std::optional<fs::path> find_in(const fs::path& folder, const fs::path& relative) {
  std::optional<fs::path> found = folder;
  for (const fs::path& name : relative) {
    if (found && !name.empty() && name != ".") found = find_entry(*found, name);
  }
  return found && found->empty() ? "." : found;
}

std::optional<fs::path> find_by_trailing_part(const fs::path& folder, std::string_view path) {
  constexpr int kLevelsUp = 3;
  for (auto slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    const std::string_view tail = path.substr(slash + 1);
    if (tail.empty() || tail.starts_with('/')) continue;
    const int levels = tail.find('/') == std::string_view::npos ? 0 : kLevelsUp;
    fs::path base = folder;
    for (int level = 0; level <= levels; ++level, base /= "..") {
      if (auto found = find_in(base, path_from_utf8(tail))) return found;
    }
  }
  return std::nullopt;
}

fs::path locate(const fs::path& owner, std::string_view written, const Job& job) {
  constexpr std::size_t kLongestPath = 4096;
  if (written.empty()) throw InputError(owner, "a path is missing; write it after its key");
  if (written.size() > kLongestPath) throw InputError(owner, "the path " + excerpt(written) + " is too long");
  const fs::path folder = owner.parent_path();
  if (fs::path plain = folder / path_from_utf8(written); is_present(plain)) return plain;

  std::string text(written);
  std::ranges::replace(text, '\\', '/');
  while (text.size() > 1 && text.ends_with('/')) text.pop_back();
  const fs::path path = path_from_utf8(text);
  const bool absolute = text.starts_with('/') || text.starts_with("~/") || text.find(":/") == 1;
  if (!absolute) return find_in(folder, path).value_or(folder / path);
  const std::optional<fs::path> found = is_present(path) ? std::nullopt : find_by_trailing_part(folder, text);
  if (found) {
    job.warn(
        fmt::format("{}: {} is not on this computer; using {}", owner.string(), written, found->string()));
  }
  return found.value_or(path);
}

std::string relative_to(const fs::path& owner, const fs::path& target) {
  // Links among the folders are followed, since ".." leaves the folder that a link leads to. The last name is
  // kept: a link beside the project moves with it.
  const fs::path folder = real_path(absolute_path(owner).parent_path());
  const fs::path whole = absolute_path(target);
  const fs::path plain = relative_path(normal_path(whole), folder);
  const fs::path relative = relative_path(real_path(whole.parent_path()) / whole.filename(), folder);
  const auto steps_up = [](const fs::path& path) { return std::ranges::count(path, fs::path("..")); };
  const bool is_detour = kFoldersHaveAliases && !relative.empty() && steps_up(relative) < steps_up(plain);
  if (!plain.empty() && !is_detour && is_present(whole) && is_same_file(folder / plain, whole))
    return utf8_from_path(plain);
  return utf8_from_path(relative.empty() ? whole : relative);
}

std::vector<fs::path> visible_files(const fs::path& folder) {
  std::error_code error;
  const std::vector<FolderEntry> entries = entries_of(folder, error);
  if (error) throw InputError(folder, "the folder cannot be read: " + error.message());
  std::map<std::pair<std::string, std::string>, fs::path> sorted;
  for (const FolderEntry& entry : entries) {
    const std::string name = utf8_from_path(entry.path.filename());
    if (name.starts_with('.') || name.starts_with(kTemporaryPrefix) || entry.is_folder) continue;
    sorted.emplace(std::pair(natural_key(lower_case(name)), name), entry.path);
  }
  std::vector<fs::path> files;
  files.reserve(sorted.size());
  for (auto& [key, file] : sorted) files.push_back(std::move(file));
  return files;
}

}  // namespace bonetrack
