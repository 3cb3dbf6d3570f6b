#include <fmt/core.h>

#include <array>
#include <climits>

#include "analysis/reveal/reveal.hpp"
#include "plots/kinds/reveal_report.hpp"
#include "reducers/ops/datatypes.hpp"
#include "src/cli/commands.hpp"
#include "src/program/output.hpp"
#include "support/memory_limit.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

struct LibraryCall {
  std::string_view word;
  std::string_view function;
  bool has_root;
  int (*sum)(const void* in, void* out, int count, MPI_Datatype type, int root);
};

std::string_view name(const LibraryCall& call) { return call.word; }

constexpr std::array kCalls{
    LibraryCall{"allreduce", "MPI_Allreduce", false,
                [](const void* in, void* out, int count, MPI_Datatype type, int) {
                  return MPI_Allreduce(in, out, count, type, MPI_SUM, MPI_COMM_WORLD);
                }},
    LibraryCall{"iallreduce", "MPI_Iallreduce", false,
                [](const void* in, void* out, int count, MPI_Datatype type, int) {
                  MPI_Request request = MPI_REQUEST_NULL;
                  check_mpi(
                      MPI_Iallreduce(in, out, count, type, MPI_SUM, MPI_COMM_WORLD, &request));
                  return MPI_Wait(&request, MPI_STATUS_IGNORE);
                }},
    LibraryCall{"reduce", "MPI_Reduce", true,
                [](const void* in, void* out, int count, MPI_Datatype type, int root) {
                  return MPI_Reduce(in, out, count, type, MPI_SUM, root, MPI_COMM_WORLD);
                }}};

struct RevealOptions {
  std::string call = "allreduce";
  std::string type = "f64";
  std::uint64_t count = 1;
  std::uint64_t root = 0;
  std::uint64_t seed = 1;
  Output output;
};

Status run(const Job& job, const RevealOptions& given) {
  const LibraryCall call = find_named(kCalls, given.call, "call");
  const ElementType type = find_named(kElementTypes, given.type, "type");
  const auto ranks = static_cast<std::size_t>(job.size());
  if (ranks == 1) {
    throw UserError("one rank has no order to reveal; run it as in: mpirun -np 6 redscope reveal");
  }
  if (ranks > kMostRanksRevealed) {
    throw UserError(fmt::format("reveal takes at most {} ranks", kMostRanksRevealed));
  }
  if (given.root != 0 && !call.has_root) throw UserError("--root goes with --call reduce");
  if (given.root >= ranks) throw UserError(fmt::format("--root must be below {}", ranks));
  job.together([&] {
    if (job.is_first()) given.output.check();
    require_memory(
        static_cast<double>(given.count * (4 * element_bytes(type) + 9)) * job.ranks_on_node(),
        fmt::format("a count of {} on {} ranks", given.count, job.ranks_on_node()));
  });

  const Group world = job.world();
  const auto root = static_cast<int>(given.root);
  const auto sum = [&](InputElements in, OutputElements out) {
    check_mpi(call.sum(in.data, out.data, static_cast<int>(in.count), datatype_of(type), root));
  };
  RevealResult found = reveal(world, {sum, given.count, type, root, !call.has_root}, given.seed);
  const std::vector<std::uint32_t> nodes = world.node_leaders();
  if (!job.is_first()) return Status::fine;
  const CallShape shape{ranks, given.count, element_bytes(type), given.root, nodes};
  found.run = job.record(given.seed);
  found.call = call.function;
  if (found.is_confirmed()) found.algorithms = matching_reducers(found.segments, shape);
  return given.output.deliver(std::move(found));
}

}  // namespace

Command reveal_command(CommandLine options) {
  const auto given = std::make_shared<RevealOptions>();
  options.count("--count N", given->count, {1, INT_MAX}, "Elements in the call (default: 1)");
  options.text("--type TYPE", given->type, "f64 (default), f32, or the complex c128 or c64");
  options.text("--call CALL", given->call, "allreduce (default), iallreduce or reduce");
  options.count("--root R", given->root, {}, "For --call reduce (default: 0)");
  options.count("--seed S", given->seed, {}, "Picks the data that confirms the trees (default: 1)");
  given->output.declare(options);
  options.examples(
      "  mpirun -np 6 redscope reveal --count 512 --json trees.json --plot trees.svg\n"
      "  redscope sample atoms.csv --column energy --tree trees.json");
  return [given](const Job& job) { return run(job, *given); };
}

}  // namespace redscope
