#include "src/compiler/plugin/perforation/perforation.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/perforation/catalogue.hpp"
#include "src/compiler/plugin/perforation/dependences.hpp"
#include "src/compiler/plugin/perforation/loop_names.hpp"
#include "src/compiler/plugin/perforation/parts.hpp"
#include "src/compiler/plugin/perforation/skipping.hpp"

namespace redscope::plugin {
namespace {

bool is_baking() { return !options.baked_knobs.empty(); }

/// Whether a baked knob has this in that piece of its name. Without baking, any may come.
bool may_be_named(std::string loops::KnobName::*piece, const std::string& text) {
  static const Knobs knobs(options.baked_knobs);
  return !is_baking() || std::ranges::any_of(knobs.all(), [&](const auto& knob) {
    return loops::KnobName(knob.first).*piece == text;
  });
}

void catalogue_function(function* body) {
  const std::string name = symbol_name(body->decl);
  add_to_catalogue({"function", name}, callees_of(body));
  cgraph_node::get(body->decl)
      ->call_for_symbol_thunks_and_aliases(
          [](cgraph_node* alias, void* target) {
            add_to_catalogue({"function", symbol_name(alias->decl)},
                             {*static_cast<std::string*>(target)});
            return false;
          },
          const_cast<std::string*>(&name), true);
}

/// No statement can be put on such edges, and no copy made of such blocks.
bool can_be_rewritten(function* body) {
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    if (!can_duplicate_block_p(block)) return false;
    for (edge way : block->succs)
      if ((way->flags & EDGE_ABNORMAL) != 0) return false;
  }
  return true;
}

bool has_known_obstacle(const Callees& callees) {
  return !callees.empty() && callees.begin()->starts_with('!');
}

std::string obstacle_in(const Iteration& iteration, const LoopName& name, const Callees& callees,
                        bool has_parts) {
  if (has_known_obstacle(callees)) return callees.begin()->substr(1);
  if (is_excluded(name.anchor)) return "it is excluded";
  for (const gimple* statement : statements_of(iteration.loop()))
    if ((gimple_bb(statement)->flags & BB_IRREDUCIBLE_LOOP) != 0)
      return "a jump leads into its middle";
  return iteration.control().empty() && !has_parts ? "it has no counter, and no part to skip" : "";
}

/// All loops of a function.
class FunctionLoops {
 public:
  void add(const Loop* loop);
  void name_calls(function* body) const;
  bool rewrite(function* body);

 private:
  ScheduleSource source_for(const LoopName& name, const std::vector<std::string>& parts,
                            bool has_callees);

  std::vector<SkippingLoop> loops_;                         // each before those inside it
  std::vector<std::pair<std::size_t, std::string>> nests_;  // the first loop, and all names
  const Loop* nest_ = nullptr;
  tree caller_ = nullptr;
};

ScheduleSource FunctionLoops::source_for(const LoopName& name,
                                         const std::vector<std::string>& parts, bool has_callees) {
  ScheduleSource source;
  source.description = name.knob;
  for (const std::string& part : parts) source.description += "\t" + part;
  if (is_baking()) {
    const loops::Scheduler scheduler(Knobs(options.baked_knobs), name.knob, parts);
    source.parts = scheduler.parts();
    // Only the runtime sees whether a function of another file does I/O.
    if (scheduler.is_constant() && !has_callees) source.constant = scheduler.schedule_of(0);
    if (scheduler.is_constant()) return source;
  }
  if (name.inlining_depth == 0 && caller_ == nullptr) caller_ = new_variable(ptr_type_node);
  source.context = name.inlining_depth == 0 ? caller_ : string_constant(name.inlined_at);
  return source;
}

void FunctionLoops::add(const Loop* loop) {
  const std::optional<LoopName> name = name_of(loop);
  if (!name || !may_be_named(&loops::KnobName::loop, name->knob)) return;
  const Iteration iteration(loop);
  const std::vector<std::size_t> parts = select_parts(iteration);
  const std::vector<std::string> part_names = names_of_parts(iteration, *name, parts);
  const Callees callees = callees_of(statements_of(loop));
  const std::string obstacle = obstacle_in(iteration, *name, callees, !parts.empty());
  if (is_baking() && !obstacle.empty()) {
    if (has_known_obstacle(callees))
      error_at(gimple_location(name->anchor), "redscope: this loop is never perforated: %s",
               obstacle.c_str());
    return;
  }
  const std::string carries = carried_dependences(iteration);
  add_to_catalogue({"loop", name->knob, name->file, name->function, obstacle, carries,
                    iteration.control().empty() ? "0" : "1"},
                   callees);
  std::string line = "tunable as " + name->knob + "; carries " + carries;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string what = description_of(iteration.steps()[parts[i]]);
    add_to_catalogue({"part", name->knob, part_names[i], what});
    line += (i == 0 ? "; parts #" : ", #") + part_names[i] + " (" + what + ")";
  }
  add_to_list(name->anchor, obstacle.empty() ? line : "left alone: " + obstacle);

  if (nest_ == nullptr || !flow_loop_nested_p(nest_, loop)) {
    nest_ = loop;
    nests_.emplace_back(loops_.size(), "");
  }
  nests_.back().second += name->knob + "\t";
  loops_.emplace_back(iteration, parts, obstacle.empty(),
                      source_for(*name, part_names, !callees.empty()));
}

/// Before each call, leaves its name for the loops of the callee.
void FunctionLoops::name_calls(function* body) const {
  static std::set<unsigned> has_no_loop;  // GCC compiles callees first where it can
  if (caller_ == nullptr && !is_baking()) has_no_loop.insert(DECL_UID(body->decl));
  Editor editor;
  for (gimple* call : statements_of(body)) {
    if (!calls_own_code(call) || (gimple_call_flags(call) & ECF_RETURNS_TWICE) != 0) continue;
    tree callee = gimple_call_fndecl(call);
    const std::string name = name_of_call(call);
    if (name.empty() || !may_be_named(&loops::KnobName::context, name) ||
        (callee != nullptr && has_no_loop.contains(DECL_UID(callee)))) {
      continue;
    }
    Code code(editor, call);
    code.assign(call_site_variable(), string_constant(name));
    code.put_before(call);
  }
  if (caller_ != nullptr) {
    Code code(editor, nullptr);
    code.assign(caller_, call_site_variable());
    code.assign(call_site_variable(), null_pointer_node);
    code.put_first_in(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body))));
  }
  editor.finish();
}

bool FunctionLoops::rewrite(function* body) {
  if (loops_.empty()) return false;
  const PlainFunction plain(body);
  if (!is_baking())
    for (const auto& [first, names] : nests_) loops_[first].keep_plain_nest(names);
  for (std::size_t i = loops_.size(); i-- > 0;) loops_[i].rewrite(plain);
  return true;
}

}  // namespace

unsigned perforate_loops(function* body) {
  catalogue_function(body);
  FunctionLoops found;
  if (can_be_rewritten(body)) {
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    for (Loop* loop : loops_of(body)) step_counters_at_end(loop);
    for (const Loop* loop : loops_of(body)) found.add(loop);
    scev_finalize();
    loop_optimizer_finalize();
  }
  free_dominance_info(CDI_DOMINATORS);
  found.name_calls(body);
  if (found.rewrite(body)) {
    delete_unreachable_blocks();
    loops_state_set(LOOPS_NEED_FIXUP);
    calculate_dominance_info(CDI_DOMINATORS);
    fix_loop_structure(nullptr);
  }
  return TODO_update_ssa | TODO_cleanup_cfg;
}

}  // namespace redscope::plugin
