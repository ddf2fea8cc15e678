#include "server/replication/event_channel.hpp"

#include "common/protocol/control.hpp"
#include "common/protocol/event_record.hpp"
#include "server/replication/reserve_sizes.hpp"

namespace tidepool::detail {
namespace {

/// Over budget, reports go only once in this many ticks, so that they and state both get through.
constexpr Tick kSparseReportTicks = 8;
constexpr std::size_t kLengthBytes = 3;
constexpr std::size_t kUsualReportBytes = 256;

}  // namespace

EventChannel::EventChannel(PacketSink& sink) : sink_(sink) {
  reliable_.reserve(ControlCodec::kBatchBytes);
  unreliable_.reserve(ReserveSizes::kEvents);
  reports_.reserve(kUsualReportBytes);
}

void EventChannel::post(ByteView record, bool reliable, Tick now) {
  if (!reliable) {
    unreliable_.push_back(record);
    return;
  }
  if (reliable_.size() + record.size() + kLengthBytes > ControlCodec::kBatchBytes) send_reliable(now);
  append_counted(reliable_, record);
}

void EventChannel::report(ByteView record) { append_counted(reports_, record); }

void EventChannel::send_reliable(Tick now) {
  if (!reliable_.empty()) sink_.send_events(now, reliable_);
  reliable_.clear();
}

void EventChannel::write_unreliable(FrameWriter& frame, SendBudget& budget, bool over_budget, Tick now) {
  if (!reports_.empty() && (!over_budget || now - reported_ >= kSparseReportTicks)) {
    reported_ = now;
    for (ByteReader in(reports_); !in.done();) frame.add_untracked({.kind = RecordKind::report, .bytes = in.counted()});
  }
  auto record = unreliable_.begin();
  for (; record != unreliable_.end() && static_cast<double>(frame.byte_count()) < budget.total / 2; ++record) {
    frame.add_untracked({.kind = RecordKind::event, .bytes = *record});
    if (!frame.window_has_room()) budget.total = 0;
  }
  unreliable_.erase(unreliable_.begin(), record);
}

std::size_t EventChannel::end_tick(Tick now) {
  send_reliable(now);
  const std::size_t dropped = unreliable_.size();
  unreliable_.clear();
  reports_.clear();
  return dropped;
}

}  // namespace tidepool::detail
