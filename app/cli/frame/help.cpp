#include "app/cli/frame/help.h"

#include <fmt/core.h>

#include <algorithm>

namespace bonetrack::cli {
namespace {

/// One line that roff shows as it is.
std::string roff(const std::string& text) {
  std::string line = "\\&";
  for (const char letter : text) {
    if (letter == '-' || letter == '\\') line += '\\';
    line += letter == '\n' ? ' ' : letter;
    if (letter == '\\') line.back() = 'e';
    // A long list of choices may be broken between them.
    if (letter == '|') line += "\\:";
  }
  return line;
}

std::string manual_section(const Command& command) {
  std::string text = fmt::format(".SS bonetrack {}\n{}.\n", command.name, roff(command.summary));
  if (!command.details.empty()) text += roff(command.details) + '\n';
  for (const Option& option : command.options) {
    const std::string label = option.kind == Kind::kFlag ? "" : value_label(option);
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}\n", roff(option.name), roff(label),
                        roff(help_of(option)), option.required ? " (required)" : "");
  }
  return text;
}

}  // namespace

std::string value_label(const Option& option) {
  std::string label;
  for (const std::string& choice : option.choices) label += (label.empty() ? "" : "|") + choice;
  if (!option.value_name.empty()) return option.value_name;
  if (!label.empty() || !option.name.starts_with('-')) return label;
  if (option.kind == Kind::kInteger) return "N";
  if (option.kind == Kind::kNumber) return "X";
  return option.kind == Kind::kPath ? "PATH" : "TEXT";
}

std::string help_of(const Option& option) {
  return option.help + (option.fallback.empty() ? "" : " (default " + option.fallback + ")");
}

std::string overview(const std::vector<Command>& commands) {
  constexpr std::size_t kNameWidth = 11;
  std::string text =
      "Bonetrack finds the 3D poses of bones in X-ray video.\n"
      "Usage: bonetrack COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands) {
    std::string name = command.name + ' ';
    name.resize(std::max(name.size(), kNameWidth), ' ');
    text += "  " + name + command.summary + '\n';
  }
  return text +
         "\n'bonetrack COMMAND --help' lists a command's options, --version shows the version, and\n"
         "'bonetrack --manual | man -l -' the manual.\n";
}

std::string manual_page(const std::vector<Command>& commands, const std::string& version) {
  std::string text = fmt::format(R"(.TH BONETRACK 1 "" "Bonetrack {}" "User Commands"
.nh
.ad l
.SH NAME
bonetrack, bonetrack-gui \- find the 3D poses of bones in X-ray video
.SH SYNOPSIS
\fBbonetrack\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.br
\fBbonetrack\-gui\fR [\fITRIAL\fR] [\fB\-\-poses\fR \fIF.tra\fR]
.SH DESCRIPTION
A trial is a .cfg or a .bonetrack file. Frames, bones and cameras count from 0.
Results go to standard output or to the named file, which appears whole or not at all.
Progress and warnings go to standard error.
.B bonetrack\-gui
is the desktop application.
.SH COMMANDS
)",
                                 version);
  for (const Command& command : commands) text += manual_section(command);
  return text + R"(.SH EXIT STATUS
.IP 0
Done; suspect frames are counted in the summary.
.IP 1
An unexpected failure.
.IP 2
Bad usage or input.
.IP 3
The back end or device failed.
.IP 130
Interrupted; the message says what was kept.
)";
}

}  // namespace bonetrack::cli
