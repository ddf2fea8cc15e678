// The options of a `Server`, and the statistics that it gives.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "tidepool/ids.hpp"
#include "tidepool/recording.hpp"

namespace tidepool {

/// Totals since the start, but for `clients`.
struct ServerStats {
  std::uint32_t clients = 0;
  std::uint64_t bytes_sent = 0;  ///< Everything handed to the transport.
  std::uint64_t state_packets = 0;
  std::uint64_t lost_packets = 0;
  std::uint64_t repairs = 0;  ///< Times that an array was sent again from an acknowledged key.
  std::uint64_t resumes = 0;
  std::uint64_t deferred_frames = 0;      ///< Ticks in which a client's budget left changes for later.
  std::uint64_t rejected_packets = 0;     ///< Dropped by an encrypted transport as junk, changed or repeated.
  std::uint64_t failed_exchanges = 0;     ///< Connections that it closed because no keys were agreed.
  std::uint64_t checksum_mismatches = 0;  ///< Arrays sent whole again because a client disagreed with their checksum.
  std::uint64_t excess_packets = 0;       ///< From clients, and ignored for being over their rate.
  std::uint64_t crowded_out = 0;          ///< Connections that had not said hello, closed to make room for others.
  std::uint64_t bytes_received = 0;       ///< Everything that the transport handed over.
  std::uint64_t refused_joins = 0;        ///< Clients that were turned away, for any reason.
};

/// One player's client. The counts are totals since it connected, and go on through a resume.
struct ConnectionStats {
  PlayerId player{};
  std::string address{};  ///< Empty while the link is down and the client may still resume.
  Time age{};             ///< Since it connected.
  Time silence{};         ///< Since anything came from it.
  /// Of the network, smoothed, without the waits for a tick and for the client's poll. Unset until there is an ack.
  std::optional<Time> round_trip{};
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t state_packets = 0;
  std::uint64_t lost_packets = 0;
  /// Bytes a second: the budget, or what the link has been found to carry. Unset if there is no limit.
  std::optional<double> budget{};
};

/// Where the time of one tick went.
struct TickTimes {
  Time receive{};    ///< Reading and decrypting packets; joins, acks and inputs.
  Time simulate{};   ///< Rules, AI, projectiles and timers.
  Time replicate{};  ///< The commit, interest, and making and encrypting packets.
  Time send{};       ///< Putting them on the wire.
};

/// How `Jobs` are run.
struct JobOptions {
  std::uint32_t threads = 32;  ///< The most that run at once. Each thread starts when it is first needed.
  /// A simulated job runs on the world's thread, so the run repeats. Unset is true on a `MemoryLink`.
  std::optional<bool> simulated{};
  Time simulated_time{};  ///< What each simulated job takes, in the time that is given to `Server::tick`.
};

namespace detail {
struct UsedTokens;
}  // namespace detail

struct ServerOptions {
  static constexpr std::uint32_t kMaxPacketThreads = 62;

  /// Gets a printable line for each client that joins, leaves or is refused, up to a rate, and for the first rejected
  /// write to each declaration.
  std::function<void(std::string_view line)> log{};
  /// With a key, only a client that has a token made with it can join. It needs an encrypted transport, as UDP is.
  std::optional<ServerKey> key{};
  /// What tokens expire by. Unset is `wall_now`.
  std::function<WallTime()> wall_clock{};
  /// How many used tokens it remembers. Past that it forgets the oldest, and refuses any that is as old as that one.
  std::size_t max_used_tokens = 65'536;
  /// The clock that `Server::tick_times` are read from, such as `steady_now`. Unset leaves them zero.
  std::function<Time()> stopwatch{};
  /// Records the whole world from the first tick, with hidden actors and owner-only fields. See `record_to_file`.
  RecordingSink record{};
  /// What `TokenClaims::server` must be, in a token that has one.
  std::string name{};
  /// Refuses a single-use token that names no server. Servers that share a key need this, or each would admit it once.
  bool require_named_tokens = false;
  /// With a key, admits clients that have no token too. They can still check the key, by `ClientOptions::server_key`.
  bool allow_anonymous = false;
  JobOptions jobs{};
  /// Threads that build clients' packets together with the one that calls `tick`. Each client gets the same bytes with
  /// any number. They pay off with hundreds of clients and idle cores.
  std::uint32_t packet_threads = 0;
  /// The launcher sets it, so that a token stays used when its match ends.
  std::shared_ptr<detail::UsedTokens> used_tokens{};
};

}  // namespace tidepool
