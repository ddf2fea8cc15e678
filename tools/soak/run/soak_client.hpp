// One client of the soak: its connections, what befalls them, its bot and its auditor.
#pragma once

#include "tools/shared/random_input.hpp"
#include "tools/soak/audit/auditor.hpp"
#include "tools/soak/run/network.hpp"
#include "tools/soak/run/soak_rules.hpp"

namespace tidepool::testing {

/// What the guests of one seed share.
struct Venue {
  const SoakOptions& options;
  const Plan& plan;
  Network& network;
  const SoakRules& referee;
  Findings& findings;
  Time now{};  ///< The game's: so many ticks from the start, however long they took.
  bool healed = false;
};

class SoakClient {
 public:
  /// `venue` must outlive it.
  SoakClient(Venue& venue, std::uint32_t number, std::uint64_t seed);
  SoakClient(const SoakClient&) = delete;
  SoakClient& operator=(const SoakClient&) = delete;
  /// The server is not told.
  ~SoakClient();

  /// Once, before anything else. Fails as `Client::connect` does.
  Result<void> connect();
  /// Now and then changes its link, stalls it, or makes it leave or crash. In guest_faults.cpp.
  void disturb();
  /// Its link is perfect from now on.
  void heal();
  /// Call it after each tick. It polls unless it is stalled, is audited, and plays. With `sweep`, all of its mirror is.
  void step(bool sweep);
  void leave();
  void check_converged(Agreement& agreement);

  /// It has crashed or been disconnected.
  [[nodiscard]] bool gone() const { return gone_at_.has_value(); }
  /// It has gone, and has nothing more to tell the server.
  [[nodiscard]] bool finished() const;
  /// It is in the match, with all of its join.
  [[nodiscard]] bool settled() const;
  [[nodiscard]] std::uint32_t number() const { return number_; }

 private:
  [[nodiscard]] ClientOptions choose_options();
  Result<std::unique_ptr<Transport>> dial();
  void apply_faults();
  void begin_outage();
  void cut();
  void recover();
  /// True with that chance in a second, at the plan's pace.
  bool befalls(double per_second);
  Time any_time(float low_seconds, float high_seconds);
  void load_level();
  void play();
  void play_at_random();
  void check_end(const Disconnect& why);

  Venue& venue_;
  std::uint32_t number_;
  Random random_;
  bool witness_;
  TransportOptions limits_;
  std::vector<RouteId> routes_;
  std::size_t cut_routes_ = 0;  ///< The first so many are dead for good.
  LinkFaults link_;
  bool deaf_ = false, mute_ = false;
  Time outage_ends_{}, stall_ends_{};
  Time frame_time_{};  ///< The least time between two polls.
  std::optional<Time> load_ends_, gone_at_;
  bool crashed_ = false;
  bool leaving_ = false;
  bool suffered_ = false;  ///< From something that may fairly end its connection.
  apps::RandomInputs inputs_{0.5F, kOpenRange};
  std::function<void(Client&, Random&)> script_;
  std::int64_t pulses_ = 0;
  std::uint64_t inputs_counted_ = 0;
  Numbered last_order_;
  std::optional<Client> client_;
  std::optional<Auditor> auditor_;
};

}  // namespace tidepool::testing
