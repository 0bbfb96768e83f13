#pragma once

// How every command chooses its device.

#include <future>
#include <memory>

#include "app/cli/frame/command.h"
#include "app/cli/frame/terminal.h"
#include "gpu/device.h"
#include "libtracker/workflows/tools.h"

namespace bonetrack::cli {

/// `own`, then --backend, --device, --threads, --device-memory, --reduction and --profile.
std::vector<Option> with_device_options(std::vector<Option> own);
/// One of those.
Option device_option(std::string_view name);

/// The choice that those options make, with `backend` in place of --backend.
gpu::DeviceChoice device_choice(const Arguments& arguments, const std::string& backend);

/// Opens the device, and says on standard error which it is.
std::unique_ptr<gpu::Device> open_device(const Arguments& arguments);

/// A GPU's driver takes as long to start as a trial to open, so this starts it on another thread. It gives
/// null if no GPU is plainly meant, or if there is anything to say; `open_device` then has its turn.
using EarlyDevice = std::future<std::unique_ptr<gpu::Device>>;
EarlyDevice open_early(const Arguments& arguments);

/// Prints the time by kernel on standard error, if --profile asked for it.
void print_profile(const gpu::Device& device);

/// A workflow's tools on a terminal: a TerminalJob, and the chosen device, which is opened when it is first
/// needed.
class TerminalTools {
 public:
  /// `arguments` must outlive it.
  TerminalTools(const Arguments& arguments, std::string activity, EarlyDevice early = {});

  TerminalJob terminal;
  const Tools tools;

  /// Prints the profile, and throws Interrupted with `what_is_kept` if a stop was requested.
  void finish(const std::string& what_is_kept) const;

 private:
  EarlyDevice early_;
  std::unique_ptr<gpu::Device> device_;
};

}  // namespace bonetrack::cli
