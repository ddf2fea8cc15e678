// A game's pools, gathered from its tables and from `[pools.NAME]`.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "server/config/pool_table.hpp"
#include "server/config/setting.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Keeps pools in the order in which they are added, and refuses a name that comes twice.
class PoolCollector {
 public:
  void add_rows(std::vector<TableRow> rows);
  /// One `[pools.NAME]`: with a `size` it declares a pool, and without one it extends a row that was added before.
  void add_section(const Setting& section, const Manifest& manifest);
  /// Moves the pools into the game, with warnings about settings that neither a row nor the game file gave.
  void move_into(GameConfig& game);

 private:
  /// An error message starts with `where`, and ends with `advice` if the name is taken.
  TableRow& add(TableRow row, const std::string& where, const std::string& advice);
  TableRow& declare(const Setting& section);
  TableRow& extend(const Setting& section);

  std::vector<TableRow> pools_;
  std::map<std::string, std::size_t> by_name_;
  std::map<std::string, std::string> skipped_;  ///< The origins of rows whose asset is `None`, by name.
};

}  // namespace tidepool::detail
