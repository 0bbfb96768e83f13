#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "libtracker/workflows/options.h"

namespace bonetrack::cli {

/// The checked values of one command line, by each option's last name: "--output", "TRIAL".
/// Asking for an undeclared option, or for the value of one that has none, throws std::logic_error.
class Arguments {
 public:
  /// `given` is empty for an option that was not on the command line.
  void add(const Option& option, std::vector<std::string> given);

  /// Whether it was on the command line; a fallback does not count. This is also the value of a flag.
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] std::filesystem::path path(const std::string& name) const;
  [[nodiscard]] int integer(const std::string& name) const;
  [[nodiscard]] double number(const std::string& name) const;
  /// Every value of a repeated option, in order.
  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const;
  [[nodiscard]] std::vector<std::filesystem::path> paths(const std::string& name) const;

  /// Those that were on the command line, for `settings_from`.
  [[nodiscard]] OptionValues given() const;

 private:
  struct Entry {
    std::vector<std::string> values{};
    bool given = false;
  };
  [[nodiscard]] const Entry& entry(const std::string& name) const;

  std::map<std::string, Entry> entries_;
};

struct Command {
  std::string name{};
  std::string summary{};  ///< One line for the list of commands.
  std::string details{};  ///< Follows the options in the command's help.
  std::vector<Option> options{};
  /// Fails by throwing; dispatch.h gives the exit codes.
  std::function<void(const Arguments&)> run{};
  /// With ".xml", `bonetrack FILE.xml` means `bonetrack NAME FILE.xml`.
  std::string opens_extension{};
};

/// Thrown by a command that stopped early on request, after it has saved its work. The text says what was
/// kept.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Its text, for a part that was meant for the file `wanted`.
std::string saved_part_text(const std::filesystem::path& wanted, const std::filesystem::path& written);

}  // namespace bonetrack::cli
