// One client of the soak: it connects, suffers random faults, plays, and has its mirror audited.
#pragma once

#include "tools/shared/random_input.hpp"
#include "tools/soak/audit/auditor.hpp"
#include "tools/soak/run/network.hpp"
#include "tools/soak/run/soak_rules.hpp"

namespace tidepool::testing {

/// What the clients of one seed share.
struct RunContext {
  const SoakOptions& options;
  const SeedPlan& plan;
  Network& network;
  const SoakRules& rules;
  Findings& findings;
  Time now{};  ///< Game time, which advances by one period in each tick, however long the tick took.
  bool healed = false;
};

class SoakClient {
 public:
  /// `run` must outlive it. With no `mirror` it suffers and plays like the others, but nothing of it is checked except
  /// its connection.
  SoakClient(RunContext& run, std::uint32_t number, std::uint64_t seed, bool mirror);
  SoakClient(const SoakClient&) = delete;
  SoakClient& operator=(const SoakClient&) = delete;
  /// Does not tell the server, as in a crash.
  ~SoakClient();

  /// Call it once, before anything else. Fails as `Client::connect` does.
  Result<void> connect();
  /// At random, changes its link, stalls it, or makes it leave or crash. In soak_client_faults.cpp.
  void disturb();
  /// Its link is perfect from now on.
  void heal();
  /// Call it after each tick. Unless it is stalled, it polls, is audited and plays. `sweep` audits its whole mirror.
  void step(bool sweep);
  void leave();
  void check_converged(ConvergedStates& converged_states);

  /// It has crashed or been disconnected.
  [[nodiscard]] bool gone() const { return gone_at_.has_value(); }
  /// It has gone, and has nothing more to tell the server.
  [[nodiscard]] bool finished() const;
  /// It is in the match, and has received its whole initial state.
  [[nodiscard]] bool settled() const;
  [[nodiscard]] std::uint32_t number() const { return number_; }
  [[nodiscard]] bool has_mirror() const { return mirror_; }

 private:
  [[nodiscard]] ClientOptions choose_options();
  Result<std::unique_ptr<Transport>> dial();
  void apply_faults();
  void begin_outage();
  void cut();
  void recover();
  /// Returns true at that rate a second, scaled by the plan's pace.
  bool happens(double per_second);
  Time any_time(float low_seconds, float high_seconds);
  void load_level();
  void play();
  void play_at_random();
  void check_end(const Disconnect& why);

  RunContext& run_;
  std::uint32_t number_;
  Random random_;
  bool mirror_;
  bool perfect_link_;
  TransportOptions limits_;
  std::vector<RouteId> routes_;
  std::size_t cut_routes_ = 0;  ///< This many routes, from the first, are dead for good.
  LinkFaults link_;
  bool drops_incoming_ = false, drops_outgoing_ = false;
  Time outage_ends_{}, stall_ends_{};
  Time frame_time_{};  ///< The least time between two polls.
  std::optional<Time> load_ends_, gone_at_;
  bool crashed_ = false;
  bool leaving_ = false;
  bool may_disconnect_ = false;  ///< A fault has happened that may rightly end its connection.
  apps::RandomInputs inputs_{0.5F, kOpenRange};
  std::function<void(Client&, Random&)> script_;
  std::int64_t probe_inputs_ = 0;
  std::uint64_t inputs_counted_ = 0;
  Numbered last_probe_event_;
  std::optional<Client> client_;
  std::optional<Auditor> auditor_;
};

}  // namespace tidepool::testing
