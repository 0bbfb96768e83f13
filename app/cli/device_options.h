#pragma once

// How every command chooses its device.

#include <memory>

#include "app/cli/frame/command.h"
#include "app/cli/frame/terminal.h"
#include "gpu/device.h"
#include "libtracker/workflows/tools.h"

namespace bonetrack::cli {

/// `own`, then --backend, --device, --threads, --reduction and --profile.
std::vector<Option> with_device_options(std::vector<Option> own);

/// The choice that those options make, with `backend` in place of --backend.
gpu::DeviceChoice device_choice(const Arguments& arguments, const std::string& backend);

/// Opens the device, and says on standard error which it is.
std::unique_ptr<gpu::Device> open_device(const Arguments& arguments);

/// Prints the time by kernel on standard error, if --profile asked for it.
void print_profile(const gpu::Device& device);

/// A workflow's tools on a terminal: a TerminalJob, and the chosen device, which is opened when it is first
/// needed.
class TerminalTools {
 public:
  /// `arguments` must outlive it.
  TerminalTools(const Arguments& arguments, std::string activity);

  TerminalJob terminal;
  const Tools tools;

  /// Prints the profile, and throws Interrupted with `what_is_kept` if a stop was requested.
  void finish(const std::string& what_is_kept) const;

 private:
  std::unique_ptr<gpu::Device> device_;
};

}  // namespace bonetrack::cli
