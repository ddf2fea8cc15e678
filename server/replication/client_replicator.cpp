#include "server/replication/client_replicator.hpp"

#include <utility>

#include "server/replication/frame_assembler.hpp"

namespace tidepool::detail {
namespace {

constexpr double kUnlimitedBytes = 1e12;
/// A client that does not answer gets this many empty packets a second.
constexpr int kProbesPerSecond = 4;
/// The header has only 16 bits of the tick while the client is known to have one within this many ticks.
constexpr Tick kShortTickReach = 1 << 14;

Congestion congestion_for(const ServerSettings& settings, int tick_rate) {
  const bool limited = settings.budget_bytes_per_second > 0;
  Congestion congestion((limited ? settings.budget_bytes_per_second : kUnlimitedBytes) / tick_rate, tick_rate,
                        settings.congestion_control);
  if (limited && settings.congestion_control) congestion.start_slowly();
  return congestion;
}

}  // namespace

ClientReplicator::ClientReplicator(PlayerId player, PacketSink& sink, std::size_t max_bytes,
                                   const ServerSettings& settings, ReplicationContext& context)
    : player_(player),
      sink_(sink),
      max_bytes_(max_bytes),
      context_(context),
      fast_path_(SendScheduler::far_ticks(settings, context.tick_rate()) == 1),
      window_(settings.first_sequence, context.tick_rate(), congestion_for(settings, context.tick_rate())),
      scheduler_(player, settings, subscriptions_, context),
      events_(sink) {}

std::optional<double> ClientReplicator::budget() const {
  const double bytes = window_.rate() * context_.tick_rate();
  return bytes < kUnlimitedBytes / 2 ? std::optional(bytes) : std::nullopt;
}

std::uint32_t ClientReplicator::subscribe(Page& page, Tick now) {
  if (subscriptions_.size() == 0) view_since_ = now;
  return subscriptions_.add(page, now);
}

void ClientReplicator::unsubscribe(std::uint32_t handle, Tick now) {
  if (fast_path_.active()) LosslessFastPath::rebuild_keys(handle, subscriptions_, window_, now);
  subscriptions_.remove(handle, now, context_);
}

void ClientReplicator::on_move_forgotten(std::uint32_t handle, Tick moved) {
  const PageSubscription& subscription = subscriptions_[handle];
  if (std::max(subscription.acked, subscription.entered) < moved) view_since_ = std::max(view_since_, moved);
}

void ClientReplicator::prefetch_for_ack() const {
  detail::prefetch(&sink_, 3 * kCacheLine);
  window_.prefetch(0);
}

void ClientReplicator::prefetch() const {
  detail::prefetch(&sink_);
  subscriptions_.prefetch();
  window_.prefetch(std::min(subscriptions_.size(), 16U));
}

bool ClientReplicator::send_whole(const Mismatch& report, Tick now) {
  if (report.handle >= subscriptions_.size()) return false;
  const PageSubscription& subscription = subscriptions_[report.handle];
  if (subscription.page == nullptr || subscription.restarting || report.key < subscription.entered) return false;
  leave_fast_path(now);
  subscriptions_.restart(report.handle, window_.next_sequence(), now);
  return true;
}

void ClientReplicator::resolve_packets(Tick now) {
  for (const SentPacketWindow::Packet* packet = nullptr; (packet = window_.decided(now)) != nullptr;
       window_.retire(now)) {
    if (!packet->acked) leave_fast_path(now);
    if (fast_path_.active() && !packet->has_unsubscribe) continue;
    for (std::size_t i = 0; i < packet->record_count; ++i) {
      const SentRecord& record = window_.record(i);
      if (fast_path_.active() && record.kind != SentRecord::Kind::unsubscribe) continue;
      if (!subscriptions_.resolve(record, packet->sent - record.age, packet->acked, window_)) continue;
      leave_fast_path(now);
      ++context_.stats.repairs;
    }
  }
  context_.stats.lost_packets += window_.losses() - std::exchange(counted_losses_, window_.losses());
}

/// A match's last tick is sent reliably, so it must not build on packets that may yet be lost.
void ClientReplicator::resend_match_results(Tick now) {
  leave_fast_path(now);
  subscriptions_.for_each_pending([this](std::uint32_t handle) {
    if (outlasts_match(subscriptions_[handle].page)) subscriptions_[handle].rewind_to_acked();
  });
}

DueScan ClientReplicator::find_due(Tick now) {
  if (fast_path_.active()) {
    const DueScan found = LosslessFastPath::find_due(subscriptions_, window_, context_.due, now);
    if (static_cast<double>(found.bytes) <= budget_.total || context_.due.empty()) return found;
    leave_fast_path(now);
  }
  return scheduler_.find_due(behind_, now);
}

void ClientReplicator::send(Tick now) {
  send_frame(now);
  ping_.reset();
  if (std::exchange(events_queued_, false)) context_.stats.dropped_events += events_.end_tick(now);
}

void ClientReplicator::send_frame(Tick now) {
  resolve_packets(now);
  window_.choose_redundancy();
  budget_.refill(window_.rate());
  if (context_.reliable_tick && !paused_) resend_match_results(now);
  const bool stalled = window_.stalled(now) && !context_.reliable_tick;
  if (paused_ || stalled || copies() || budget_.total <= 0 || !window_.has_room()) leave_fast_path(now);

  const DueScan found = find_due(now);
  if (found.busy) last_busy_ = now;
  // Packets go on, if only as headers, until the client knows that it has everything.
  if (paused_ || (window_.known_settled() >= last_busy_ && !has_unreliable())) {
    window_.expect_no_ack();
    fast_path_.end_frame(!paused_ && !copies(), window_);
    return;
  }
  if (stalled && now % (context_.tick_rate() / kProbesPerSecond) != 0) return;
  write_frame(found, now, stalled);
}

void ClientReplicator::write_frame(const DueScan& found, Tick now, bool stalled) {
  const bool over_budget = !fast_path_.active() && static_cast<double>(found.bytes) > budget_.total;
  if (over_budget) scheduler_.update_focus();
  const auto is_own = [this](std::uint32_t handle) { return scheduler_.is_own(handle); };
  const bool own_first = over_budget && !stalled && budget_.own > 0 && std::ranges::any_of(context_.due, is_own);
  if ((budget_.total <= 0 && !own_first && !context_.reliable_tick) || !window_.has_room()) {
    if (subscriptions_.defer(context_.due)) ++context_.stats.deferred_frames;
    return;
  }

  // A client cannot be complete through a tick of a view that it no longer gets, or from before it joined.
  const Tick settled = found.settled >= view_since_ ? found.settled : 0;
  const bool full_tick = window_.known_tick() == 0 || now - window_.known_tick() >= kShortTickReach;
  FrameWriter frame(window_, sink_, window_.path().limit(max_bytes_, now),
                    {.tick = now, .settled = settled, .full_tick = full_tick});
  protect(frame, over_budget || stalled || context_.reliable_tick ? 0 : window_.redundancy().parity_group(),
          found.bytes);
  if (!stalled && budget_.total > 0) {
    if (ping_) frame.add_untracked({.kind = RecordKind::pong, .bytes = {&*ping_, 1}});
    if (has_unreliable()) events_.write_unreliable(frame, budget_, over_budget, now);
  }
  if (!stalled) write_pages(frame, now, over_budget, own_first);
  const bool deferred = subscriptions_.defer(context_.due);
  behind_ = deferred || found.holding;
  budget_.total -= static_cast<double>(frame.finish(behind_));
  if (deferred && !stalled) ++context_.stats.deferred_frames;
  fast_path_.end_frame(!behind_ && !stalled && !copies(), window_);
}

void ClientReplicator::protect(FrameWriter& frame, std::size_t group, std::size_t expected_bytes) {
  if (std::exchange(sent_parity_, group > 0) && group == 0) parity_.clear();
  if (group > 0) frame.send_parity(parity_, group, expected_bytes);
}

void ClientReplicator::write_pages(FrameWriter& frame, Tick now, bool over_budget, bool own_first) {
  FrameAssembler assembler(frame, subscriptions_, budget_, context_, now);
  if (fast_path_.active()) {
    assembler.write_latest_deltas();
    if (!context_.due.empty()) leave_fast_path(now);
    return;
  }
  if (over_budget) {
    scheduler_.sort_by_priority();
  } else if (copies()) {
    // A link that is slower than the budget drops the end of each frame, so the same pages must not always come last.
    scheduler_.sort_oldest_first();
  }
  if (context_.reliable_tick) assembler.write_match_results();
  if (own_first) assembler.write_own(scheduler_);
  if (budget_.total > 0) assembler.write_due(copies() && !over_budget);
}

std::optional<KeyframeWriter> ClientReplicator::keyframe(Tick now) const {
  bool behind = false;
  subscriptions_.for_each_pending([&](std::uint32_t handle) { behind |= subscriptions_[handle].has_unsent(); });
  if (behind && !fast_path_.active()) return {};
  KeyframeWriter keyframe(now, window_.next_sequence());
  for (std::uint32_t handle = 0; handle < subscriptions_.size(); ++handle) {
    if (Page* page = subscriptions_[handle].page)
      keyframe.add(handle, page->array.snapshot(kNoKey, now, now, context_.catalog, context_.scratch));
  }
  return keyframe;
}

}  // namespace tidepool::detail
