#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/dispatch.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/study_summary.h"
#include "app/study/runner.h"
#include "app/study/slurm.h"
#include "gpu/backends.h"
#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/subject_store.h"

namespace bonetrack::cli {
namespace {

using study::Slot;
using study::State;
using study::Study;

/// The options of `track` that describe a trial, and not where it is computed or saved.
std::vector<Option> table_columns() {
  std::set<std::string> left_out{"--report", "--save-as"};
  for (const Option& option : with_device_options({})) left_out.insert(option.name);
  std::vector<Option> columns = track_command().options;
  std::erase_if(columns, [&](const Option& option) { return left_out.contains(option.name); });
  // Each trial's go into its own folder of results.
  std::ranges::find(columns, study::kCalibrationsFlag, &Option::name)->kind = Kind::kFlag;
  return columns;
}

Study chosen_trials(const Arguments& arguments) {
  const std::filesystem::path table = absolute_path(arguments.path("TABLE"));
  Study study = is_subject_name(table)
                    ? study::study_of(read_subject(table, warnings_job()), arguments.path("--output"))
                    : study::parse_study(read_text(table, kMaxTableBytes), arguments.path("--output"),
                                         table_columns(), warnings_job());
  const std::vector<std::string> names = arguments.texts("--only");
  for (const std::string& name : names) {
    if (std::ranges::count(study.entries, name, &study::Entry::name) == 0)
      throw InputError(study.table, fmt::format("no trial is called '{}'; --status lists the names", name));
  }
  std::erase_if(study.entries, [&](const study::Entry& entry) {
    return !names.empty() && std::ranges::count(names, entry.name) == 0;
  });
  return study;
}

/// The flags for each device to use: the GPUs of the first back end that has any, or else what `track` takes.
std::vector<Slot> local_devices(const Arguments& arguments) {
  const std::string wanted = arguments.text("--backend");
  std::vector<Slot> devices;
  for (const gpu::Backend backend : {gpu::Backend::kCuda, gpu::Backend::kOpenCl}) {
    const std::string name(gpu::name_of(backend));
    if (!devices.empty() || (wanted != "auto" && wanted != name)) continue;
    for (const gpu::DeviceInfo& info : gpu::survey(backend).devices) {
      if (info.is_gpu && info.problem.empty())
        devices.push_back({"--backend=" + name, fmt::format("--device={}", info.index)});
    }
  }
  if (arguments.has("--device") || devices.size() < 2) devices.clear();
  for (const std::string& index : arguments.texts("--device"))
    devices.push_back({"--backend=" + wanted, "--device=" + index});
  return devices.empty() ? std::vector<Slot>{{"--backend=" + wanted}} : devices;
}

std::vector<Slot> local_slots(const Arguments& arguments, std::size_t trials) {
  const std::vector<Slot> devices = local_devices(arguments);
  const std::size_t count =
      std::min(trials, arguments.has("--jobs") ? arguments.integer("--jobs") : devices.size());
  std::vector<Slot> slots;
  for (std::size_t index = 0; index < count; ++index) {
    Slot& slot = slots.emplace_back(devices[index % devices.size()]);
    if (arguments.has("--device-memory"))
      slot.push_back("--device-memory=" + arguments.text("--device-memory"));
    if (arguments.has("--threads")) {
      slot.push_back("--threads=" + arguments.text("--threads"));
    } else if (count > 1) {
      slot.push_back(fmt::format("--threads={}", std::max<std::size_t>(1, available_threads() / count)));
    }
  }
  return slots;
}

Study unfinished(const Study& study, bool running_too) {
  Study rest{.table = study.table, .folder = study.folder};
  for (const auto& [entry, record] : study_rows(study)) {
    if (record.state != State::kDone && (running_too || record.state != State::kRunning))
      rest.entries.push_back(*entry);
  }
  return rest;
}

/// False if it was interrupted.
bool run_here(const Arguments& arguments, const Study& study) {
  const Study rest = unfinished(study, true);
  if (rest.entries.empty()) return true;
  const std::vector<Slot> slots = local_slots(arguments, rest.entries.size());
  TerminalJob terminal("Trials");
  terminal.note(fmt::format("Tracking {} of {} trials, {} at a time", rest.entries.size(),
                            study.entries.size(), slots.size()));
  study::run_trials(rest, slots, terminal.job(), [&](const std::string& line) { terminal.note(line); });
  return !terminal.job().stopped();
}

void run_on_slurm(const Arguments& arguments, const Study& study) {
  const Study rest = unfinished(study, false);
  if (rest.entries.empty()) return;
  study::Submission submission{.sbatch_flags = arguments.texts("--sbatch"),
                               .most_at_once = arguments.has("--jobs") ? arguments.integer("--jobs") : 0,
                               .wait = arguments.has("--wait")};
  for (const char* flag : {"--backend", "--threads", "--device-memory"}) {
    if (arguments.has(flag))
      submission.task_flags.push_back(fmt::format("{}={}", flag, arguments.text(flag)));
  }
  fmt::print(stderr, "Submitting {} of {} trials\n", rest.entries.size(), study.entries.size());
  // After waiting, the trials' own states tell more than sbatch's exit code.
  if (study::submit(rest, submission) != 0 && !submission.wait)
    throw InputError("sbatch did not take the job, for the reason above; --sbatch passes it options");
}

void check_flags(const Arguments& arguments) {
  const bool slurm = arguments.has("--slurm");
  for (const char* flag : {"--sbatch", "--wait"}) {
    if (!slurm && arguments.has(flag)) throw InputError(fmt::format("{} goes with --slurm", flag));
  }
  for (const char* flag : {"--device", "--status"}) {
    if (slurm && arguments.has(flag)) throw InputError(fmt::format("{} does not go with --slurm", flag));
  }
}

/// With the exit code of the gravest failure.
void require_all_done(const std::vector<StudyRow>& rows) {
  std::set<int> codes;
  for (const StudyRow& row : rows) {
    if (row.record.state != State::kDone) codes.insert(row.record.exit_code);
  }
  const std::string cause = fmt::format(
      "not every trial is done ({}); run it again once the causes are mended", study_counts(rows));
  if (codes.contains(kExitDeviceFailed)) throw gpu::DeviceError(cause);
  if (!codes.empty() &&
      std::ranges::all_of(codes, [](int code) { return code == 0 || code == kExitBadInput; }))
    throw InputError(cause);
  if (!codes.empty()) throw std::runtime_error(cause);
}

void run_study(const Arguments& arguments) {
  check_flags(arguments);
  const Study study = chosen_trials(arguments);
  const bool only_looks = arguments.has("--status");
  const bool slurm = arguments.has("--slurm");
  const std::filesystem::path summary = study.folder / study::kSummaryName;
  if (is_same_file(summary, study.table))
    throw InputError(study.table,
                     "the study's summary would replace this table; rename it, or choose another folder");
  if (!only_looks) {
    make_folder(study.folder);
    check_writable(study.folder / ".probe");
  }
  if (slurm) run_on_slurm(arguments, study);
  const bool interrupted = !only_looks && !slurm && !run_here(arguments, study);

  const std::vector<StudyRow> rows = study_rows(study);
  fmt::print("{}", arguments.has("--json") ? study_json(rows) : study_text(rows));
  try {
    // The tasks of a job array use --only, and so share no file.
    if (!arguments.has("--only") && std::filesystem::exists(study.folder))
      write_file(summary, study_csv(rows));
  } catch (const InputError& error) {
    if (!only_looks) throw;
    warnings_job().warn(error.what());
  }
  if (interrupted) throw Interrupted("the finished trials are kept; run it again for the others");
  if (!only_looks && (!slurm || arguments.has("--wait"))) require_all_done(rows);
}

Option count_option(const char* name, const char* help, int least) {
  return {.name = name, .kind = Kind::kInteger, .help = help, .least = 1.0 * least, .greatest = 1024};
}

}  // namespace

Command study_command() {
  Option device = count_option("--device", "Use this device; once for each (default: every GPU)", 0);
  device.repeated = true;
  return {
      .name = "study",
      .summary = "Track a table of trials or a subject, on this machine or on a Slurm cluster",
      .details =
          "TABLE is a CSV file with the column 'trial'. Other columns are 'name' and the options of track, "
          "such\n"
          "as start, frames and bones. Each trial gets DIR/NAME/poses.tra. A rerun skips what is finished.",
      .options =
          {{.name = "TABLE",
            .kind = Kind::kPath,
            .help = "The trials, one a row; or a .subject",
            .required = true},
           {.name = "-o,--output",
            .kind = Kind::kPath,
            .help = "The folder of the results",
            .value_name = "DIR",
            .required = true},
           {.name = "--status",
            .kind = Kind::kFlag,
            .help = "Only show each trial's state and suspect frames"},
           {.name = "--json", .kind = Kind::kFlag, .help = "Print JSON"},
           {.name = "--only",
            .help = "Only this trial; once for each",
            .value_name = "NAME",
            .repeated = true},
           device_option("--backend"),
           device,
           count_option("--jobs", "Trials at a time (default: one for each device, or as Slurm decides)", 1),
           count_option("--threads", "Threads for each trial (default: its share of the cores)", 1),
           device_option("--device-memory"),
           {.name = "--slurm", .kind = Kind::kFlag, .help = "Submit a job array, with a task for each trial"},
           {.name = "--sbatch",
            .help = "An option for sbatch, as in --sbatch=--gres=gpu:1; once for each",
            .value_name = "OPTION",
            .repeated = true},
           {.name = "--wait", .kind = Kind::kFlag, .help = "Wait for the job array to end"}},
      .run = run_study};
}

}  // namespace bonetrack::cli
