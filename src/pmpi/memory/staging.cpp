#include "src/pmpi/memory/staging.hpp"

namespace redscope::pmpi {

ProgramBuffer::ProgramBuffer(const void* address, const DatatypeLayout& layout, bool has_cuda)
    : address_(static_cast<std::byte*>(const_cast<void*>(address))),
      layout_(layout),
      device_(has_cuda ? Device::holding(first_byte()) : std::nullopt) {}

void ProgramBuffer::read(std::size_t count, std::byte* packed) const {
  if (count == 0) return;
  if (!device_) {
    layout_.pack(address_, count, packed);
    return;
  }
  const auto [start, bytes] = layout_.byte_range(count);
  if (layout_.is_packed()) {
    device_->read(address_, bytes, packed);
    return;
  }
  const DatatypeLayout::Scratch image = layout_.scratch(count);
  device_->read(displaced(address_, start), bytes, displaced(image.buffer, start));
  layout_.pack(image.buffer, count, packed);
}

void ProgramBuffer::write(const std::byte* packed, std::size_t count) const {
  if (count == 0) return;
  if (!device_) {
    layout_.unpack(packed, count, address_);
    return;
  }
  const auto [start, bytes] = layout_.byte_range(count);
  if (layout_.is_packed()) {
    device_->write(packed, bytes, address_);
    return;
  }
  const DatatypeLayout::Scratch image = layout_.scratch(count);
  device_->read(displaced(address_, start), bytes, displaced(image.buffer, start));  // for the gaps
  layout_.unpack(packed, count, image.buffer);
  device_->write(displaced(image.buffer, start), bytes, displaced(address_, start));
}

Staging::Staging(const ProgramBuffer& input, const ProgramBuffer& output, std::size_t results,
                 Call& call)
    : output_(output), results_(results) {
  if (!input.is_plain()) {
    input_copy_.resize(call.bytes());
    input.read(call.count, input_copy_.data());
    call.input = input_copy_.data();
  }
  if (!output.is_plain()) {
    output_copy_.resize(results * call.element_bytes());
    call.output = output_copy_.data();
  }
}

const std::byte* Staging::results() const {
  if (output_.is_plain()) return output_.address();
  output_.read(results_, output_copy_.data());
  return output_copy_.data();
}

void Staging::write_results() const {
  if (!output_.is_plain()) output_.write(output_copy_.data(), results_);
}

}  // namespace redscope::pmpi
