#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "app/server/server.h"
#include "libtracker/server/responder.h"
#include "libtracker/workflows/track.h"

namespace bonetrack::cli {
namespace {

void run_serve(const Arguments& arguments) {
  const Server server(arguments.integer("--port"));
  Workspace workspace;
  if (arguments.has("TRIAL"))
    workspace =
        open_workspace(arguments.path("TRIAL"), settings_of<TrialSettings>(arguments), warnings_job());
  const std::unique_ptr<gpu::Device> device = open_device(arguments);
  TerminalJob terminal("Serving");
  Responder responder(workspace, *device,
                      {.drr_folder = arguments.path("--drr-folder"),
                       .seed = static_cast<std::uint64_t>(arguments.integer("--seed")),
                       .trial = settings_of<TrialSettings>(arguments)},
                      {.on_warning = terminal.job().on_warning, .stop = terminal.job().stop});
  terminal.note(fmt::format("Listening on 127.0.0.1:{}", server.port()));
  server.run([&](const Request& request) { return responder.answer(request); }, terminal.job());
  print_profile(*device);
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Answer Autoscoper's socket protocol, for PyAutoscoper and MATLAB scripts",
          .details =
              "It listens on this computer only, until Ctrl-C. Why a request failed is printed on standard "
              "error.",
          .options = with_device_options(joined(
              {{{.name = "TRIAL", .kind = Kind::kPath, .help = "A .cfg or .bonetrack file to load first"},
                {.name = "--port",
                 .kind = Kind::kInteger,
                 .help = "0 takes any free port",
                 .fallback = "30007",
                 .least = 0,
                 .greatest = 65535},
                {.name = "--drr-folder",
                 .kind = Kind::kPath,
                 .help = "Where operation 12 saves DRRs",
                 .value_name = "DIR",
                 .fallback = "drr"},
                seed_option()},
               options_of<TrialSettings>()})),
          .run = run_serve};
}

}  // namespace bonetrack::cli
