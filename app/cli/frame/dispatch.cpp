// The only file that includes CLI11, which is slow to compile.
#include "app/cli/frame/dispatch.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <iostream>

#include "app/cli/frame/help.h"
#include "gpu/error.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/platform/system.h"

namespace bonetrack::cli {
namespace {

CLI::Option* declare(CLI::App& parser, const Option& option) {
  if (option.kind == Kind::kFlag) return parser.add_flag(option.name, option.help)->disable_flag_override();
  CLI::Option* declared = parser.add_option(option.name, CLI::callback_t(), help_of(option));
  declared->type_name(value_label(option))->required(option.required);
  if (option.repeated) {
    declared->take_all();
    if (!option.name.starts_with('-')) declared->expected(1, -1)->allow_extra_args();
  }
  return declared;
}

/// `words` follow the command's name.
void run_command(const Command& command, const std::vector<std::string>& words) {
  CLI::App parser(command.summary, "bonetrack " + command.name);
  parser.allow_windows_style_options(false);  // There too, //server/share is a path.
  parser.footer(command.details);
  std::vector<CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(declare(parser, option));

  Arguments arguments;
  const std::string advice = "\nSee 'bonetrack " + command.name + " --help'.";
  try {
    parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    for (std::size_t i = 0; i < declared.size(); ++i)
      arguments.add(command.options[i], declared[i]->results());
  } catch (const CLI::CallForHelp&) {
    std::cout << parser.help();
    return;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what() + advice);
  } catch (const InputError& error) {
    throw InputError(error.what() + advice);
  }
  command.run(arguments);
}

void run_words(const std::vector<Command>& commands, std::vector<std::string> words) {
  if (words.empty()) throw InputError("no command was given\n\n" + overview(commands));
  if (words.size() > 1 && words[0] == "help") words = {words[1], "--help"};
  const std::string& first = words[0];
  if (first == "--help" || first == "-h" || first == "help") {
    std::cout << overview(commands);
    return;
  }
  if (first == "--version") {
    std::cout << "bonetrack " BONETRACK_VERSION "\n";
    return;
  }
  if (first == "--manual") {
    std::cout << manual_page(commands, BONETRACK_VERSION);
    return;
  }
  for (const Command& command : commands) {
    const bool named = command.name == first;
    if (named || (!command.opens_extension.empty() && extension_of(first) == command.opens_extension)) {
      run_command(command, {words.begin() + (named ? 1 : 0), words.end()});
      return;
    }
  }
  throw InputError("there is no command '" + first + "'\nSee 'bonetrack --help'.");
}

int failure(int exit_code, const char* label, const char* cause) {
  std::cerr << label << ": " << cause << '\n';
  return exit_code;
}

}  // namespace

int dispatch(const std::vector<Command>& commands, std::vector<std::string> words) {
  prepare_program();
  try {
    run_words(commands, std::move(words));
    if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      return failure(kExitUnexpected, "error", "cannot write to standard output; is the disk full?");
    }
    return kExitDone;
  } catch (const InputError& error) {
    return failure(kExitBadInput, "error", error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return failure(kExitBadInput, "error", error.what());
  } catch (const gpu::DeviceError& error) {
    return failure(kExitDeviceFailed, "error", error.what());
  } catch (const Interrupted& error) {
    return failure(kExitInterrupted, "interrupted", error.what());
  } catch (const std::bad_alloc&) {
    return failure(kExitUnexpected, "error", "out of memory");
  } catch (const std::exception& error) {
    return failure(kExitUnexpected, "unexpected error", error.what());
  }
}

}  // namespace bonetrack::cli
