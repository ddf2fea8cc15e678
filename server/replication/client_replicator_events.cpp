// What a feed carries besides arrays: events, reports on inputs, and answers to pings.
#include "common/protocol/control.hpp"
#include "common/protocol/event_record.hpp"
#include "server/replication/client_replicator.hpp"

namespace tidepool::detail {
namespace {

/// When the budget is short, reports go only this often, so that they and state both get through.
constexpr Tick kTightReportTicks = 8;
constexpr std::size_t kLengthBytes = 3;

}  // namespace

void ClientReplicator::post(ByteView record, bool reliable, Tick now) {
  has_mail_ = true;
  if (!reliable) {
    unreliable_.push_back(record);
    return;
  }
  if (reliable_.size() + record.size() + kLengthBytes > ControlCodec::kBatchBytes) send_reliable(now);
  append_counted(reliable_, record);
}

void ClientReplicator::send_reliable(Tick now) {
  if (!reliable_.empty()) sink_.send_events(now, reliable_);
  reliable_.clear();
}

/// They cannot wait, so they go first; but they leave half of the budget to state.
void ClientReplicator::write_events(FrameWriter& frame) {
  auto record = unreliable_.begin();
  for (; record != unreliable_.end() && static_cast<double>(frame.byte_count()) < allowance_ / 2; ++record) {
    frame.add_loose({.kind = RecordKind::event, .bytes = *record});
    if (!flight_.has_room()) allowance_ = 0;
  }
  unreliable_.erase(unreliable_.begin(), record);
}

void ClientReplicator::report(ByteView record) {
  has_mail_ = true;
  append_counted(reports_, record);
}

void ClientReplicator::write_loose(FrameWriter& frame, Tick now, bool tight) {
  if (ping_) frame.add_loose({.kind = RecordKind::pong, .bytes = {&*ping_, 1}});
  if (!reports_.empty() && (!tight || now - reported_ >= kTightReportTicks)) {
    reported_ = now;
    for (ByteReader in(reports_); !in.done();) frame.add_loose({.kind = RecordKind::report, .bytes = in.counted()});
  }
  write_events(frame);
}

}  // namespace tidepool::detail
