#include "client/mirror/mirror.hpp"

namespace tidepool::detail {

bool Mirror::receive(ByteView packet) {
  ByteReader in(packet);
  const std::optional<PacketHeader> header = read_header(in, receipts_.newest(), lives_.tick());
  if (!header) return false;
  if (!receipts_.is_new(header->sequence)) return true;

  // Before the records, so that a change after a silence is known to have come no earlier than its tick.
  const Tick settled = std::max(lives_.complete_tick(), header->settled);
  lives_.set_ticks(lives_.tick(), settled);

  bool whole = true;
  while (!in.done()) {
    const std::optional<Record> record = read_record(in);
    const ArraySet::Outcome outcome = record ? arrays_.take(*record, *header) : ArraySet::Outcome::malformed;
    if (outcome == ArraySet::Outcome::malformed) return false;
    whole = whole && outcome == ArraySet::Outcome::taken;
  }
  if (whole) receipts_.add(*header);
  lives_.set_ticks(std::max(lives_.tick(), header->tick), std::max(settled, receipts_.complete_tick()));
  arrays_.trim(receipts_.newest(), receipts_.complete_tick());
  return true;
}

}  // namespace tidepool::detail
