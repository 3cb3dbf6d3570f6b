#include "src/compiler/plugin/tracing/tracing.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/tracing/formulas.hpp"

namespace redscope::plugin {
namespace {

/// A conversion could raise a floating-point flag, so a float goes by its own bits.
tree word_with(tree value) {
  if (value == nullptr) return size_constant(0);
  if (bytes_of(TREE_TYPE(value)) == sizeof(double)) return bits_of(value);
  return as_integer(fold_build1(VIEW_CONVERT_EXPR, uint32_type_node, value));
}

void write_probe(const Formula& formula, Editor& editor) {
  Code code(editor, formula.root);
  code.often_if(is_not_zero(tracing_switch()), [&] {
    tree record = address_of(new_record(compiled::kStatementWords));
    tree description = string_constant(formula.description());
    if (formula.kind == StatementKind::calls_mpi)
      return void(code.call(routines::kTraceCall, {record, description}));
    if (const auto& block = formula.block)
      return void(code.call(routines::kTraceBlock,
                            {record, description, formula.address,
                             block->source != nullptr ? block->source : null_pointer_node,
                             block->bytes, size_constant(block->element_bytes)}));
    tree address = formula.address != nullptr ? formula.address : size_constant(0);
    tree slots =
        code.call(routines::kTrace, {record, description, word_with(formula.result), address});
    code.rarely_if(is_not_zero(slots), [&] {
      std::size_t offset = 0;
      const auto fill = [&](tree word) {
        code.assign(own_memory(size_type_node, slots, offset), word);
        offset += sizeof(std::uint64_t);
      };
      for (const Formula::Operand& operand : formula.operands) {
        fill(word_with(operand.value));
        if (operand.address != nullptr) fill(operand.address);
      }
      for (const auto& [name, value] : formula.indices) fill(value);
      code.call(routines::kTraceOperands, {});
    });
  });
  formula.is_after_root&& formula.kind != StatementKind::calls_mpi ? code.put_after(formula.root)
                                                                   : code.put_before(formula.root);
}

}  // namespace

unsigned trace_statements(function* body) {
  if (body->calls_setjmp || body->has_nonlocal_label || body->has_forced_label_in_static) return 0;
  Editor editor;
  for (const Formula& formula : find_formulas(statements_of(body))) {
    const bool never_returns = formula.is_after_root && stmt_ends_bb_p(formula.root) &&
                               find_fallthru_edge(gimple_bb(formula.root)->succs) == nullptr;
    if (!never_returns && !is_excluded(formula.root)) write_probe(formula, editor);
  }
  return editor.finish() ? TODO_update_ssa | TODO_cleanup_cfg : 0;
}

}  // namespace redscope::plugin
