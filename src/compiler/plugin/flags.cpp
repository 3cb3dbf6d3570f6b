#include "src/compiler/plugin/flags.hpp"

namespace redscope::plugin {
namespace {

using compiled::Flags;
using Gate = Treatment::Gate;

/// A flag that changes what the program sees must be up before its first step.
std::set<const Routine*> run_at_load;

}  // namespace

tree is_open(Gate gate, Calls& calls) {
  switch (gate) {
    case Gate::is_parallel: return is_not_zero(flag_word(&Flags::is_parallel));
    case Gate::has_scattered: return is_not_zero(flag_word(&Flags::has_scattered));
    case Gate::has_layouts: return is_not_zero(flag_word(&Flags::has_layouts));
    case Gate::merges_arrays: return is_not_zero(flag_word(&Flags::merges_arrays));
    case Gate::is_wanted: return calls.is_wanted();
    default: return boolean_true_node;
  }
}

void raise_flags(const Sums& sums, const Destinations& destinations, basic_block entry,
                 Editor& editor) {
  bool has_threads =
      destinations.runs_in_threads || destinations.joins_threads || !sums.atomics.empty();
  for (const auto& [update, treatment] : sums.updates)
    has_threads |= update.sharing != Update::Sharing::none;
  if (has_threads) run_at_load.insert(&routines::kNoteThreads);
  if (sums.merges_arrays) run_at_load.insert(&routines::kNoteMerges);

  std::set<Gate> scatters;
  const auto note = [&](const Treatment& treatment) {
    if (treatment.is_ordered && treatment.words == Treatment::Words::two)
      scatters.insert(treatment.gate);
  };
  for (const auto& [update, treatment] : sums.atomics) note(treatment);
  for (const Addition& addition : sums.additions) note(addition.treatment);
  for (const LoopSum& sum : sums.loop_sums) note(sum.treatment);

  Code code(editor, nullptr);
  const auto raise = [&](compiled::Address Flags::*flag, tree condition) {
    code.rarely_if(both(condition, is_zero(flag_word(flag))),
                   [&] { code.assign(flag_word(flag), size_constant(SIZE_MAX)); });
  };
  if (has_threads) raise(&Flags::is_parallel, boolean_true_node);
  if (!scatters.empty())
    raise(&Flags::has_scattered, scatters.contains(Gate::open)
                                     ? boolean_true_node
                                     : is_not_zero(flag_word(&Flags::has_layouts)));
  code.put_last_in(entry);
}

void write_flags_of_file() {
  for (const Routine* const routine : {&routines::kNoteThreads, &routines::kNoteMerges}) {
    if (asm_out_file == nullptr || !run_at_load.contains(routine)) continue;
    fprintf(asm_out_file,
            "\t.pushsection .init_array.00100,\"aw\",%%init_array\n\t.balign 8\n\t.dc.a "
            "%s\n\t.popsection\n",
            IDENTIFIER_POINTER(DECL_NAME(declaration_of(*routine))));
  }
}

}  // namespace redscope::plugin
