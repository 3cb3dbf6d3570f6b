#include "experiments/cg/cluster.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "plots/wording.hpp"
#include "src/program/cores.hpp"
#include "support/batch.hpp"
#include "support/files.hpp"
#include "support/memory_limit.hpp"
#include "support/progress.hpp"
#include "support/user_error.hpp"

namespace redscope::cg {
namespace {

namespace fs = std::filesystem;

/// All of SimGrid 3.32's but "automatic", which runs every other one at each call.
const std::vector<std::string> kAlgorithms{"default",      "lr",
                                           "rab",          "rab1",
                                           "rab2",         "rab_rdb",
                                           "rdb",          "redbcast",
                                           "smp_binomial", "smp_binomial_pipeline",
                                           "smp_rdb",      "smp_rsag",
                                           "smp_rsag_lr",  "smp_rsag_rab",
                                           "ompi",         "ompi_ring_segmented",
                                           "mpich",        "mvapich2",
                                           "mvapich2_rs",  "mvapich2_two_level",
                                           "impi"};

fs::path simulated_proxy() { return installed_file("lib/redscope/redscope-cg.smpi"); }

fs::path platform_file(const std::string& platform) {
  fs::path shipped = installed_file("share/redscope") / (platform + ".xml");
  if (fs::is_regular_file(platform)) return fs::absolute(platform);
  if (fs::is_regular_file(shipped)) return shipped;
  throw UserError(fmt::format(
      "--simulate takes fat-tree, fat-tree-1024, torus or a SimGrid platform file, not \"{}\"",
      platform));
}

/// The line of SimGrid's log that says most about a failure.
std::string cause_in(const Finished& run) {
  for (const std::string_view sign :
       {"redscope: ", "Uncaught exception ", "CRITICAL] ", "ERROR] "}) {
    if (std::size_t at = run.errors.find(sign); at != std::string::npos) {
      at += sign.size();
      return run.errors.substr(at, std::min<std::size_t>(run.errors.find('\n', at) - at, 200));
    }
  }
  return run.ending();
}

Json entry_for(const std::string& algorithm, const Finished& run) {
  const Json result = Json::parse(run.output.substr(0, run.output.rfind('}') + 1), nullptr, false);
  if (!result.contains("runs")) {
    return {{"name", algorithm}, {"outcome", "failed"}, {"cause", cause_in(run)}};
  }
  const Json& solve = result["runs"][0];
  if (solve["ending"] == "wrong_sum") {
    return {{"name", algorithm}, {"outcome", "wrong"}, {"cause", solve["cause"]}};
  }
  if (solve["ending"] == "indefinite" || solve["ending"] == "not_finite") {
    return {{"name", algorithm}, {"outcome", "failed"}, {"cause", "the solver broke down"}};
  }
  return {{"name", algorithm}, {"outcome", "right"}, {"residuals", solve["residuals"]}};
}

/// This rank's share, by the algorithms' names.
Json run_share(const Job& job, const SolveOptions& solve, const ClusterOptions& cluster,
               const std::vector<std::string>& algorithms) {
  if (const std::string obstacle = obstacle_to_simulation(); !obstacle.empty()) {
    throw UserError(obstacle);
  }
  const Mesh largest_part(solve.system().elements, solve.points, 0, cluster.ranks);
  const double bytes = bytes_needed(largest_part) * static_cast<double>(cluster.ranks);
  require_memory(bytes * job.ranks_on_node(), "the simulated cluster");

  // smpirun splits its arguments at spaces, so the platform gets a plain name.
  const ScratchFolder folder({fs::temp_directory_path()});
  fs::copy_file(platform_file(cluster.platform), folder.path / "platform.xml");
  std::vector<std::string> mine;
  Batch batch{.at_once = static_cast<std::size_t>(std::clamp<double>(
                  memory_limit() / (bytes * job.ranks_on_node()), 1, share_of_cores(job))),
              .seconds_each = static_cast<double>(cluster.timeout),
              .variables = {{"TMPDIR", folder.path}}};
  for (auto i = static_cast<std::size_t>(job.rank()); i < algorithms.size();
       i += static_cast<std::size_t>(job.size())) {
    mine.push_back(algorithms[i]);
    std::vector<std::string>& command = batch.commands.emplace_back(solve.words());
    command.insert(command.begin(),
                   {"smpirun", "-np", std::to_string(cluster.ranks), "-platform",
                    folder.path / "platform.xml", "--cfg=smpi/simulate-computation:no",
                    "--cfg=smpi/allreduce:" + algorithms[i], "--log=root.thres:error",
                    // rab2 calls these, and their usual forms take the simulator minutes.
                    "--cfg=smpi/alltoall:bruck", "--cfg=smpi/allgather:bruck", simulated_proxy(),
                    "--check-sums", "--json=-"});
  }
  Json entries = Json::object();
  Progress progress("simulating", job.is_first());
  batch.run([&](std::size_t i, const Finished& run) { entries[mine[i]] = entry_for(mine[i], run); },
            [&](double share) { return progress.keep_going(share); });
  return entries;
}

}  // namespace

void ClusterOptions::declare(CommandLine& options) {
  options.heading("Simulated cluster");
  options.text("--simulate PLATFORM", platform, "fat-tree, torus or a SimGrid platform file");
  options.count("--ranks P", ranks, {1, 4096}, "Simulated ranks (default: 72)");
  options.list("--algorithms A,...", algorithms, "SimGrid's for allreduce (default: 21 of them)");
  options.count("--timeout SECONDS", timeout, {1, 10'000'000}, "For each (default: 600)");
}

std::string obstacle_to_simulation() {
  if (fs::exists(simulated_proxy())) return "";
  return "redscope was built without SimGrid; install libsimgrid-dev and build it again";
}

Json simulate_cluster(const Job& job, const SolveOptions& solve, const ClusterOptions& cluster) {
  const auto& algorithms = cluster.algorithms.empty() ? kAlgorithms : cluster.algorithms;
  for (const std::string& algorithm : algorithms) {
    if (algorithm.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
      throw UserError(fmt::format("SimGrid has no algorithm \"{}\"; choose from {}", algorithm,
                                  joined(kAlgorithms, ", ")));
    }
  }
  Json entries;
  job.together([&] { entries = run_share(job, solve, cluster, algorithms); });
  for (const std::string& share : job.gather_texts(document_text(entries))) {
    entries.update(Json::parse(share));
  }

  Json document = new_document("cluster", job.record(0));
  document["problem"] = solve.json();
  document["platform"] = cluster.platform;
  document["simulated_ranks"] = cluster.ranks;
  document["algorithms"] = Json::array();
  for (const std::string& algorithm : algorithms) {
    if (entries.contains(algorithm)) document["algorithms"].push_back(entries[algorithm]);
  }
  document["interrupted"] = document["algorithms"].size() < algorithms.size();
  return document;
}

Status status_of_cluster(const Json& document) {
  const auto has = [&](const char* outcome) {
    return std::ranges::any_of(document["algorithms"],
                               [&](const Json& entry) { return entry["outcome"] == outcome; });
  };
  if (has("wrong")) return Status::finding;
  return has("right") && document["interrupted"] == false ? Status::fine : Status::inconclusive;
}

}  // namespace redscope::cg
