#include "src/compiler/plugin/perforation/dependences.hpp"

namespace redscope::plugin {
namespace {

/// Every pair is compared, so a loop with more gets question marks.
constexpr std::size_t kMostAccesses = 400;

enum class Certainty { none, possible, shown };

/// In iteration i it touches bytes from base + offset + start + i * step on.
struct Reference {
  gimple* statement;
  tree place;
  bool is_write;
  tree base = nullptr;  ///< null if the address has no such form
  tree offset = nullptr;
  tree step = nullptr;
  HOST_WIDE_INT start = 0;
  HOST_WIDE_INT bytes = 0;  ///< 0 if an inner loop moves it by an unknown distance
  bool is_moved_inside = false;
  HOST_WIDE_INT longest_distance = 0;
};

constexpr HOST_WIDE_INT kUnknownDistance = INT_MAX / 2;

/// Between two iterations that run the statement.
HOST_WIDE_INT longest_distance(const gimple* statement, Loop* loop) {
  const HOST_WIDE_INT latches = max_loop_iterations_int(loop);
  if (latches < 0) return kUnknownDistance;
  const bool is_after_test =
      gimple_bb(statement) != loop->header && loop_exits_from_bb_p(loop, loop->header);
  return latches - (is_after_test ? 1 : 0);
}

/// Works outwards from the innermost loop around the statement.
Reference access_to(tree place, bool is_write, gimple* statement, const Loop* outermost) {
  Reference access{statement, place, is_write};
  access.bytes = static_cast<HOST_WIDE_INT>(bytes_of(TREE_TYPE(place)));
  for (Loop* loop = loop_of(statement);; loop = loop_outer(loop)) {
    innermost_loop_behavior form{};
    if (!dr_analyze_innermost(&form, place, loop, statement) || !tree_fits_shwi_p(form.init))
      return access;
    if (loop == outermost) {
      std::tie(access.base, access.offset, access.step) =
          std::tie(form.base_address, form.offset, form.step);
      access.start = tree_to_shwi(form.init);
      access.longest_distance = longest_distance(statement, loop);
      return access;
    }
    if (!integer_zerop(form.step)) {
      const HOST_WIDE_INT span = longest_distance(statement, loop);
      const bool is_known = access.bytes > 0 && tree_fits_shwi_p(form.step) &&
                            tree_to_shwi(form.step) > 0 && span < kUnknownDistance;
      access.bytes = is_known ? access.bytes + tree_to_shwi(form.step) * span : 0;
      access.is_moved_inside = true;
    }
    tree first = fold_build_pointer_plus(
        unshare_expr(form.base_address),
        fold_build2(PLUS_EXPR, ssizetype, fold_convert(ssizetype, unshare_expr(form.offset)),
                    form.init));
    place = build_fold_indirect_ref(first);
  }
}

/// Whether `later`, in a later iteration, touches what `earlier` did.
Certainty reaches(const Reference& earlier, const Reference& later) {
  if (earlier.base == nullptr || later.base == nullptr ||
      !operand_equal_p(earlier.base, later.base) ||
      !operand_equal_p(earlier.offset, later.offset) ||
      !operand_equal_p(earlier.step, later.step)) {
    return refs_may_alias_p(earlier.place, later.place) ? Certainty::possible : Certainty::none;
  }
  const HOST_WIDE_INT gap = earlier.start - later.start;
  if (gap == 0 && integer_zerop(earlier.step)) return Certainty::shown;
  if (earlier.bytes == 0 || later.bytes == 0 || !tree_fits_shwi_p(earlier.step))
    return Certainty::possible;
  const HOST_WIDE_INT step = tree_to_shwi(earlier.step);
  const HOST_WIDE_INT nearest = step == 0 ? 1 : gap / step;
  for (const HOST_WIDE_INT distance : {HOST_WIDE_INT{1}, nearest - 1, nearest, nearest + 1}) {
    const HOST_WIDE_INT shift = distance * step - gap;
    if (distance < 1 || distance > std::max(earlier.longest_distance, later.longest_distance) ||
        shift >= earlier.bytes || -shift >= later.bytes)
      continue;
    const bool has_holes = earlier.is_moved_inside || later.is_moved_inside;
    return has_holes && shift != 0 ? Certainty::possible : Certainty::shown;
  }
  return Certainty::none;
}

/// Whether each iteration writes the place before it reads it.
bool is_written_first(const Reference& read, const std::vector<Reference>& accesses) {
  return std::ranges::any_of(accesses, [&](const Reference& write) {
    if (!write.is_write || !operand_equal_p(write.place, read.place)) return false;
    basic_block block = gimple_bb(write.statement);
    return block == gimple_bb(read.statement)
               ? &write < &read
               : dominated_by_p(CDI_DOMINATORS, gimple_bb(read.statement), block);
  });
}

}  // namespace

std::string carried_dependences(const Iteration& iteration) {
  const Loop* const loop = iteration.loop();
  Certainty flow = Certainty::none;
  Certainty anti = Certainty::none;
  Certainty output = Certainty::none;
  std::vector<Reference> accesses;
  bool is_opaque = false;
  bool has_reading_call = false;
  for (gimple* statement : statements_of(loop)) {
    if (iteration.control().contains(statement)) continue;
    if (is_a<gphi*>(statement)) {
      if (gimple_bb(statement) == loop->header && !virtual_operand_p(gimple_phi_result(statement)))
        flow = Certainty::shown;
    } else if (!is_gimple_assign(statement)) {
      // A math function writes nothing but errno.
      const bool is_math = gimple_call_builtin_p(statement, BUILT_IN_NORMAL) &&
                           FLOAT_TYPE_P(gimple_call_return_type(as_a<gcall*>(statement)));
      is_opaque |= !is_math && gimple_vdef(statement) != nullptr;
      has_reading_call |= !is_math && gimple_vuse(statement) != nullptr;
    } else if (accesses.size() <= kMostAccesses) {
      if (gimple_assign_load_p(statement))
        accesses.push_back(access_to(gimple_assign_rhs1(statement), false, statement, loop));
      if (is_store(statement))
        accesses.push_back(access_to(gimple_assign_lhs(statement), true, statement, loop));
    }
  }
  const auto raise = [](Certainty& known, Certainty found) { known = std::max(known, found); };
  if (is_opaque || accesses.size() > kMostAccesses)
    for (Certainty* kind : {&flow, &anti, &output}) raise(*kind, Certainty::possible);
  for (const Reference& write : accesses) {
    if (!write.is_write) continue;
    if (has_reading_call)
      for (Certainty* kind : {&flow, &anti}) raise(*kind, Certainty::possible);
    for (const Reference& other : accesses) {
      if (other.is_write) {
        raise(output, reaches(write, other));
        continue;
      }
      raise(anti, reaches(other, write));
      const Certainty found = reaches(write, other);
      if (found > flow && !is_written_first(other, accesses)) flow = found;
    }
  }
  std::string text;
  for (const auto& [name, found] :
       {std::pair("flow", flow), std::pair("anti", anti), std::pair("output", output)}) {
    if (found == Certainty::none) continue;
    text +=
        std::string(text.empty() ? "" : ", ") + name + (found == Certainty::possible ? "?" : "");
  }
  return text.empty() ? "none" : text;
}

}  // namespace redscope::plugin
