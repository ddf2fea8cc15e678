// What the admin API answers, as far as the dashboard reads it. Ids are strings of digits.
type Point = [number, number, number];

interface Status {
  game: string;
  version: string;
  run: string;
  level: string;
  match: number;
  tick: number;
  tick_rate: number;
  uptime: number;
  clients: number;
  refused_joins: number;
  draining: boolean;
  recording: boolean;
  recording_error: string | null;
  ticks: { count: number; late: number; seconds: Record<string, number>; worst_lately: number };
  bytes_sent: number;
  bytes_by_pool: { pool: string; bytes: number }[];
}

interface Pool {
  name: string;
  kind: string;
  size: number;
  max: number;
  active: number;
  high_water: number;
  overflows: number;
  refusals: number;
  advised_size: number;
  advised_max: number;
}

interface GameClient {
  player: string;
  name: string;
  pawn: string | null;
  loading: boolean;
  address: string | null;
  age: number;
  silence: number;
  budget: number | null;
  round_trip: number | null;
  bytes_sent: number;
  state_packets: number;
  lost_packets: number;
}

interface Level {
  min: Point;
  max: Point;
  triangles: number[][];
}

interface Actor {
  id: string;
  pool: string;
  index: number;
  generation: number;
  position: Point;
  yaw: number;
  team: number;
}

interface InspectedActor extends Actor {
  owner_name: string | null;
  asset: string;
  age: number;
  visibility: string;
  fields: Record<string, unknown>;
  lists: Record<string, { size: number; items: Record<string, unknown>[] }>;
  parts: { class: string; socket: string }[];
  init_states: { feature: string; state: string; next: string | null; waits_for: string | null }[];
  ai: { tree: string; doing: string } | null;
}

interface Reloaded {
  resized_pools: string[];
  rebuilt_pools: string[];
  added_pools: string[];
  spawners: string[];
  trees: boolean;
  warnings: string[];
}

/** What the operator is told of a command. */
interface Notice {
  text: string;
  mood?: "good" | "warn" | "bad" | "";
  details?: string[];
}

/** One layer of a stacked chart. */
interface Series {
  name: string;
  colour: string;
  values: number[];
}

/** Of a server that hosts many matches. */
interface HostStatus {
  matches: { name: string }[];
}
