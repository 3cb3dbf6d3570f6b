// The plugin's entry point: its arguments, and where its passes run.

#include "src/compiler/plugin/exact_sums.hpp"
#include "src/compiler/plugin/flags.hpp"
#include "src/compiler/plugin/forgetting.hpp"
#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/perforation/catalogue.hpp"
#include "src/compiler/plugin/perforation/perforation.hpp"
#include "src/compiler/plugin/routines.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/tracing/tracing.hpp"

// clang-format off
#include <plugin-version.h>
// clang-format on

namespace redscope::plugin {
namespace {

/// GCC gives each vector lane of an `omp simd` reduction a partial sum, unless there is one lane.
unsigned use_one_lane_for_sums(function* body) {
  const auto visit = [](gimple_stmt_iterator* at, bool*, walk_stmt_info*) -> tree {
    auto* const loop = dyn_cast<gomp_for*>(gsi_stmt(*at));
    if (loop == nullptr || gimple_omp_for_kind(loop) != GF_OMP_FOR_KIND_SIMD) return nullptr;
    for (tree clause = gimple_omp_for_clauses(loop); clause != nullptr;
         clause = OMP_CLAUSE_CHAIN(clause)) {
      if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_REDUCTION || OMP_CLAUSE_REDUCTION_INSCAN(clause) ||
          (OMP_CLAUSE_REDUCTION_CODE(clause) != PLUS_EXPR &&
           OMP_CLAUSE_REDUCTION_CODE(clause) != MINUS_EXPR) ||
          INTEGRAL_TYPE_P(TREE_TYPE(OMP_CLAUSE_DECL(clause)))) {
        continue;
      }
      tree lanes = build_omp_clause(gimple_location(loop), OMP_CLAUSE_SIMDLEN);
      OMP_CLAUSE_SIMDLEN_EXPR(lanes) = integer_one_node;
      OMP_CLAUSE_CHAIN(lanes) = gimple_omp_for_clauses(loop);
      gimple_omp_for_set_clauses(loop, lanes);
      break;
    }
    return nullptr;
  };
  walk_stmt_info walk{};
  walk_gimple_seq(gimple_body(body->decl), visit, nullptr, &walk);
  return 0;
}

struct PassPlan {
  const char* name;
  unsigned (*run)(function*);
  bool (*applies)();
  pass_positioning_ops position;
  const char* neighbour;
};

bool is_fully_optimised() { return optimize > 0 && !optimize_debug; }

/// Sums are found after inlining, and before any loop is unrolled or vectorised. The other loads
/// and stores come later, when most are gone and the loops' bounds are plain.
constexpr std::array kSumPasses{
    PassPlan{"redscope_lanes", use_one_lane_for_sums,
             [] { return flag_openmp || flag_openmp_simd; }, PASS_POS_INSERT_BEFORE, "omplower"},
    PassPlan{"redscope_sums", make_sums_exact, is_fully_optimised, PASS_POS_INSERT_BEFORE,
             "cunrolli"},
    PassPlan{"redscope_plain_sums", make_sums_exact, [] { return !is_fully_optimised(); },
             PASS_POS_INSERT_AFTER, "adjust_alignment"},
    PassPlan{"redscope_memory", follow_memory, is_fully_optimised, PASS_POS_INSERT_BEFORE, "pre"},
    PassPlan{"redscope_plain_memory", follow_memory, [] { return !is_fully_optimised(); },
             PASS_POS_INSERT_AFTER, "redscope_plain_sums"},
};

/// So are loops, which then have their callees' work in view.
constexpr std::array kLoopPasses{
    PassPlan{"redscope_loops", perforate_loops, is_fully_optimised, PASS_POS_INSERT_BEFORE,
             "cunrolli"},
    PassPlan{"redscope_plain_loops", perforate_loops, [] { return !is_fully_optimised(); },
             PASS_POS_INSERT_AFTER, "adjust_alignment"},
};

constexpr std::array kTracePasses{
    PassPlan{"redscope_trace", trace_statements, [] { return true; }, PASS_POS_INSERT_AFTER,
             "nothrow"},
};

class Pass : public gimple_opt_pass {
 public:
  explicit Pass(const PassPlan& plan)
      : gimple_opt_pass({GIMPLE_PASS, plan.name, OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0}, g),
        plan_(plan) {}

  bool gate(function* body) override {
    return plan_.applies() && lookup_attribute("naked", DECL_ATTRIBUTES(body->decl)) == nullptr;
  }
  unsigned execute(function* body) override { return plan_.run(body); }

 private:
  const PassPlan& plan_;
};

bool read_arguments(const plugin_name_args& plugin) {
  for (int i = 0; i < plugin.argc; ++i) {
    const std::string_view key = plugin.argv[i].key;
    const char* const value = plugin.argv[i].value;
    if (key == "list") {
      options.lists = true;
    } else if (key == "trace") {
      options.traces = true;
    } else if (key == "perforate") {
      options.perforates = true;
      options.baked_knobs = value != nullptr ? value : "";
      std::ranges::replace(options.baked_knobs, '/', '=');  // see compiler_command.cpp
    } else if ((key == "include" || key == "exclude") && value != nullptr) {
      (key == "include" ? options.included : options.excluded).emplace_back(value);
    } else {
      error(
          "redscope: the plugin takes list, trace, perforate, include=GLOB and exclude=GLOB, not "
          "%qs",
          key.data());
      return false;
    }
  }
  return true;
}

void register_passes(const char* plugin, std::span<const PassPlan> plans) {
  for (const PassPlan& plan : plans) {
    register_pass_info where{new Pass(plan), plan.neighbour, 1, plan.position};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
  }
}

/// A vector routine of the math library rounds differently from the scalar one, and which elements
/// get which depends on where a rank's share starts.
void restrict_vectoriser() {
  targetm.simd_clone.usable = [](auto...) { return -1; };
}

/// Only redscope's links define this symbol (see compiler_command.cpp), so any other link fails.
/// It is in an empty note, which outlives --gc-sections, and hidden, which fails -shared too.
void demand_our_link(void*, void*) {
  if (asm_out_file == nullptr) return;
  const char* const symbol = "put_redscope_compile_before_the_link_command_too";
  fprintf(asm_out_file,
          "\t.pushsection .note.redscope.link,\"a\",%%note\n\t.balign 4\n\t.hidden %s\n"
          "\t.reloc ., BFD_RELOC_NONE, %s\n\t.long 0, 0, 0\n\t.popsection\n",
          symbol, symbol);
}

}  // namespace
}  // namespace redscope::plugin

#pragma GCC visibility push(default)

int plugin_is_GPL_compatible;  // GCC loads no plugin without this symbol

int plugin_init(plugin_name_args* plugin_info, plugin_gcc_version* version) {
  using namespace redscope::plugin;
  if (std::string_view(version->basever) != gcc_version.basever) {
    error("redscope: the plugin was built for GCC %s, and this is GCC %s", gcc_version.basever,
          version->basever);
    return 1;
  }
  if (!read_arguments(*plugin_info)) return 1;
  const char* const name = plugin_info->base_name;
  register_routines(name);
  register_callback(
      name, PLUGIN_FINISH, [](void*, void*) { print_list(); }, nullptr);
  if (options.traces) {
    register_passes(name, kTracePasses);
  } else if (options.perforates) {
    register_passes(name, kLoopPasses);
    register_callback(
        name, PLUGIN_FINISH_UNIT, [](void*, void*) { write_catalogue(); }, nullptr);
  } else {
    register_passes(name, kSumPasses);
    register_callback(
        name, PLUGIN_FINISH_UNIT, [](void*, void*) { write_flags_of_file(); }, nullptr);
    restrict_vectoriser();
    // Our tests move the loops, and a short one that straddles a fetch block is much slower.
    if (str_align_loops == nullptr) str_align_loops = "32";
    register_callback(name, PLUGIN_FINISH_UNIT, demand_our_link, nullptr);
  }
  return 0;
}

#pragma GCC visibility pop
