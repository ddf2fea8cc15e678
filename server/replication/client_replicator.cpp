#include "server/replication/client_replicator.hpp"

#include <utility>

#include "common/protocol/control.hpp"
#include "server/replication/room.hpp"

namespace tidepool::detail {
namespace {

constexpr double kUnlimitedBytes = 1e12;
constexpr std::size_t kUsualReportBytes = 256;

Congestion congestion_for(const ServerSettings& settings, int tick_rate) {
  const double ceiling = settings.budget_bytes_per_second > 0 ? settings.budget_bytes_per_second : kUnlimitedBytes;
  return {ceiling / tick_rate, tick_rate, settings.congestion_control};
}

std::uint32_t far_ticks_for(const ServerSettings& settings, int tick_rate) {
  return settings.far_distance > 0 ? std::max(static_cast<std::uint32_t>(settings.far_interval * tick_rate), 1U) : 1;
}

}  // namespace

ClientReplicator::ClientReplicator(PlayerId player, PacketSink& sink, std::size_t max_bytes,
                                   const ServerSettings& settings, Shared& shared)
    : player_(player),
      sink_(sink),
      max_bytes_(max_bytes),
      shared_(shared),
      far_ticks_(far_ticks_for(settings, shared.catalog.manifest().tick_rate)),
      flight_(settings.first_sequence, shared.catalog.manifest().tick_rate,
              congestion_for(settings, shared.catalog.manifest().tick_rate)),
      far_distance_(settings.far_distance) {
  followed_.reserve(Room::kHandles);
  readings_.reserve(Room::kHandles);
  awake_.reserve(Room::kHandles / 64);
  free_handles_.reserve(Room::kHandles);
  farewells_.reserve(Room::kHandles);
  farewell_bytes_.reserve(kFarewellBytes);
  reliable_.reserve(ControlCodec::kBatchBytes);
  unreliable_.reserve(Room::kEvents);
  reports_.reserve(kUsualReportBytes);
}

std::optional<double> ClientReplicator::budget() const {
  const double bytes = flight_.rate() * shared_.catalog.manifest().tick_rate;
  return bytes < kUnlimitedBytes / 2 ? std::optional(bytes) : std::nullopt;
}

std::uint32_t ClientReplicator::subscribe(Page& page, Tick now) {
  if (readings_.empty()) joined_ = now;
  if (free_handles_.empty()) {
    free_handles_.push_back(static_cast<std::uint32_t>(readings_.size()));
    readings_.emplace_back();
    followed_.push_back(nullptr);
    farewells_.emplace_back();
    awake_.resize((readings_.size() + 63) / 64);
  }
  // The lowest, since small handles are shorter on the wire.
  std::ranges::pop_heap(free_handles_, std::greater{});
  const std::uint32_t handle = free_handles_.back();
  free_handles_.pop_back();
  readings_[handle] = {.page = &page, .owed = now, .entered = now};
  most_in_view_ =
      std::max(most_in_view_, static_cast<std::uint32_t>(readings_.size() - free_handles_.size() - parting_));
  wake(handle);
  return handle;
}

void ClientReplicator::unsubscribe(std::uint32_t handle, Tick now) {
  if (calm_) reckon_keys(handle, now);
  PageSubscription& reading = readings_[handle];
  const KeyedArray& array = std::exchange(reading.page, nullptr)->array;
  // Otherwise a client that never answers would collect farewells without bound.
  if (std::exchange(followed_[handle], nullptr) == nullptr) {
    free_handle(handle);
    return;
  }
  if (reading.owed == 0) reading.owed = now;
  reading.farewell_due = true;
  reading.repeat = Repeat::nothing;
  ++parting_;
  keep_farewell(handle, now, array.farewell(reading.acked, reading.entered, now, shared_.scratch));
  wake(handle);
}

void ClientReplicator::keep_farewell(std::uint32_t handle, Tick now, ByteView block) {
  if (farewell_bytes_.size() + block.size() > farewell_bytes_.capacity()) {
    Bytes& kept = shared_.farewells;
    kept.clear();
    for (Farewell& farewell : farewells_) {
      const ByteView bytes = ByteView(farewell_bytes_).subspan(farewell.first_byte, farewell.size);
      farewell.first_byte = kept.size();
      kept.insert(kept.end(), bytes.begin(), bytes.end());
    }
    farewell_bytes_.assign(kept.begin(), kept.end());
    // With half of it free, the next closing up is far off.
    farewell_bytes_.reserve(2 * kept.size());
  }
  farewells_[handle] = {now, farewell_bytes_.size(), block.size()};
  farewell_bytes_.insert(farewell_bytes_.end(), block.begin(), block.end());
}

void ClientReplicator::prefetch_for_ack() const {
  detail::prefetch(&sink_, 3 * kCacheLine);
  flight_.prefetch(0);
}

void ClientReplicator::prefetch() const {
  detail::prefetch(&sink_);
  detail::prefetch(awake_.data());
  detail::prefetch(followed_.data(), followed_.size() * sizeof(void*));
  flight_.prefetch(std::min<std::size_t>(followed_.size(), 16));
}

void ClientReplicator::free_handle(std::uint32_t handle) {
  let_sleep(handle);
  farewells_[handle] = {};
  free_handles_.push_back(handle);
  std::ranges::push_heap(free_handles_, std::greater{});
}

void ClientReplicator::repair(PageSubscription& reading, Sequence cause) {
  if (cause < reading.repaired) return;
  reading.sent = reading.acked;
  reading.repeat = Repeat::nothing;
  reading.repaired = flight_.next_sequence();
  calm_from_ = kNotCalm;
  ++shared_.stats.repairs;
}

bool ClientReplicator::send_whole(const Mismatch& report, Tick now) {
  if (report.handle >= readings_.size()) return false;
  PageSubscription& reading = readings_[report.handle];
  if (reading.page == nullptr || reading.restarting || report.key < reading.entered) return false;
  end_calm(now);
  reading.acked = reading.sent = kNoKey;
  reading.repeat = Repeat::nothing;
  reading.repaired = flight_.next_sequence();
  reading.restarting = true;
  if (reading.owed == 0) reading.owed = now;
  wake(report.handle);
  return true;
}

void ClientReplicator::settle(const SentRecord& cargo, Tick key, bool arrived) {
  const Sequence sequence = flight_.first_sequence();
  PageSubscription& reading = readings_[cargo.handle];
  if (cargo.kind == SentRecord::Kind::fragment) {
    lost_fragment_ |= !arrived;
    return;
  }
  if (std::exchange(lost_fragment_, false)) arrived = false;
  if (cargo.kind == SentRecord::Kind::farewell) {
    reading.farewell_due = !arrived;
    if (!arrived) return;
    --parting_;
    free_handle(cargo.handle);
    return;
  }
  if (reading.page == nullptr || key <= reading.acked) return;
  if (reading.restarting && sequence < reading.repaired) return;
  // A packet that arrived says nothing for a block whose base the client lacks.
  if (arrived && cargo.from <= reading.acked) {
    reading.acked = key;
    reading.restarting = false;
    reading.sent = std::max(reading.sent, key);
    reading.owed = std::max(reading.owed, key + 1);
    return;
  }
  // If the second sending is lost too, that will show in its turn.
  const bool covered = !arrived && cargo.kind == SentRecord::Kind::repeated_block && reading.last_sent != sequence;
  if (!covered) repair(reading, sequence);
}

void ClientReplicator::resolve(Tick now) {
  for (const SentPacketWindow::Packet* packet = nullptr; (packet = flight_.decided(now)) != nullptr;
       flight_.retire(now)) {
    if (!packet->acked) end_calm(now);
    if (calm_ && !packet->has_farewell) continue;
    for (std::size_t i = 0; i < packet->cargo_count; ++i) {
      const SentRecord& cargo = flight_.cargo(i);
      if (!calm_ || cargo.kind == SentRecord::Kind::farewell) settle(cargo, packet->sent - cargo.age, packet->acked);
    }
  }
  shared_.stats.lost_packets += flight_.losses() - std::exchange(counted_losses_, flight_.losses());
}

std::optional<KeyframeWriter> ClientReplicator::keyframe(Tick now) const {
  bool behind = false;
  for_each_awake([&](std::uint32_t handle) {
    const PageSubscription& reading = readings_[handle];
    behind |= reading.page != nullptr ? reading.sent < reading.page->array.key() : reading.farewell_due;
  });
  if (behind && !calm_) return {};
  KeyframeWriter keyframe(now, flight_.next_sequence());
  for (std::uint32_t handle = 0; handle < readings_.size(); ++handle) {
    if (Page* page = readings_[handle].page)
      keyframe.add(handle, page->array.patch(kNoKey, now, now, shared_.catalog, shared_.scratch));
  }
  return keyframe;
}

}  // namespace tidepool::detail
