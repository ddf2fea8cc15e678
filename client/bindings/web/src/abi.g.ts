// Generated from tidepool.h by client/bindings/generate-native. Do not edit.
export const TP_OK = 0;
export const TP_INVALID_ARGUMENT = 1;
export const TP_BAD_FILE = 2;
export const TP_BAD_DECLARATION = 3;
export const TP_MISMATCH = 4;
export const TP_UNKNOWN_POOL = 5;
export const TP_POOL_FULL = 6;
export const TP_STALE_ID = 7;
export const TP_LIMIT_REACHED = 8;
export const TP_NOT_CONNECTED = 9;
export const TP_NETWORK = 10;
export const TP_BAD_MESSAGE = 11;
export const TP_REFUSED = 12;
export const TP_TIMED_OUT = 13;
export const TP_BAD_HANDLE = 100;
export const TP_BUSY = 101;
export const TP_INTERNAL = 102;
export const TP_TYPE_BOOL = 0;
export const TP_TYPE_INT = 1;
export const TP_TYPE_ID = 2;
export const TP_TYPE_FLOAT = 3;
export const TP_TYPE_ANGLE = 4;
export const TP_TYPE_VECTOR = 5;
export const TP_TYPE_ENUM = 6;
export const TP_TYPE_TAGS = 7;
export const TP_TYPE_STRING = 8;
export const TP_TYPE_BYTES = 9;
export const TP_TYPE_TIMESTAMP = 10;
export const TP_TYPE_ACTOR = 11;
export const TP_TYPE_PLAYER = 12;
export const TP_NOTHING = 0;
export const TP_INTEGER = 1;
export const TP_ID = 2;
export const TP_REAL = 3;
export const TP_VECTOR = 4;
export const TP_TAGS = 5;
export const TP_TEXT = 6;
export const TP_CAUSE_RELEASED = 0;
export const TP_CAUSE_EXPIRED = 1;
export const TP_CAUSE_RECYCLED = 2;
export const TP_CAUSE_CLEARED = 3;
export const TP_CAUSE_PARENT_SLEPT = 4;
export const TP_CAUSE_OWNER_LEFT = 5;
export const TP_CAUSE_HIT = 6;
export const TP_CAUSE_BLOCKED = 7;
export const TP_CAUSE_KILLED = 8;
export const TP_CAUSE_OUT_OF_VIEW = 16;
export const TP_CAUSE_MISSED = 17;
export const TP_CAUSE_DISCONNECTED = 18;
export const TP_CAUSE_WITHDRAWN = 19;
export const TP_CAUSE_SOUGHT = 20;
export const TP_CAUSE_FIRST_OF_GAME = 32;
export const TP_REASON_LEFT = 0;
export const TP_REASON_UNREACHABLE = 1;
export const TP_REASON_TIMED_OUT = 2;
export const TP_REASON_CLOSED = 3;
export const TP_REASON_VERSION_MISMATCH = 4;
export const TP_REASON_BUILD_MISMATCH = 5;
export const TP_REASON_SCHEMA_MISMATCH = 6;
export const TP_REASON_REFUSED = 7;
export const TP_REASON_SERVER_FULL = 8;
export const TP_REASON_KICKED = 9;
export const TP_REASON_SHUTDOWN = 10;
export const TP_REASON_BAD_MESSAGE = 11;
export const TP_REASON_OVERLOADED = 12;
export const TP_REASON_NOT_RESUMED = 13;
export const TP_REASON_TOKEN_REQUIRED = 14;
export const TP_REASON_TOKEN_INVALID = 15;
export const TP_REASON_TOKEN_EXPIRED = 16;
export const TP_REASON_TOKEN_USED = 17;
export const TP_REASON_WRONG_SERVER = 18;
export const TP_REASON_REPLACED = 19;
export const TP_REASON_CUT_SHORT = 20;
export const TP_REASON_BAD_RECORDING = 21;
export const TP_REASON_TRANSFERRED = 22;
export const TP_SPACE_UNREAL = 1;
export const TP_SPACE_UNITY = 2;
export const TP_SPACE_GODOT = 3;
export const TP_SECRET_CAPACITY = 4096;
export const TP_PACKET_NONE = 0;
export const TP_PACKET_OPENED = 1;
export const TP_PACKET_RELIABLE = 2;
export const TP_PACKET_UNRELIABLE = 3;
export const TP_PACKET_CLOSED = 4;
export const TP_PACKET_LOST = 5;
export const TP_LOG_INFO = 1;
export const TP_LOG_WARNING = 2;
export const TP_LOG_ERROR = 3;
export const TP_CONNECTING = 0;
export const TP_JOINED = 1;
export const TP_RESUMING = 2;
export const TP_DISCONNECTED = 3;
export const TP_DECLARES_POOL = 1;
export const TP_DECLARES_FIELD = 2;
export const TP_DECLARES_LIST = 3;
export const TP_DECLARES_INPUT = 4;
export const TP_DECLARES_SERVER_EVENT = 5;
export const TP_DECLARES_CLIENT_EVENT = 6;
export const TP_DECLARES_TAG = 7;
export const TP_DECLARES_PART_CLASS = 8;
export const TP_DECLARES_ENUM_VALUE = 9;
export const TP_DECLARES_SOCKET = 10;
export const TP_DECLARES_STEP = 11;
export const TP_DECLARES_SECTION = 12;
export const TP_DECLARES_SETTING = 13;
export const TP_KIND_ACTOR = 0;
export const TP_KIND_AI = 1;
export const TP_KIND_EFFECT = 2;
export const TP_KIND_PART = 3;
export const TP_EVENT_JOINED = 0;
export const TP_EVENT_MANIFEST = 1;
export const TP_EVENT_ACTIVATE = 2;
export const TP_EVENT_CHANGE = 3;
export const TP_EVENT_REMOVE = 4;
export const TP_EVENT_PLAYER_JOIN = 5;
export const TP_EVENT_PLAYER_LEAVE = 6;
export const TP_EVENT_DISCONNECTED = 7;
export const TP_EVENT_ITEMS_REMOVED = 8;
export const TP_EVENT_ITEMS_ADDED = 9;
export const TP_EVENT_ITEMS_CHANGED = 10;
export const TP_EVENT_LIST_RECEIVED = 11;
export const TP_EVENT_LISTS_COMPLETE = 12;
export const TP_EVENT_GAME_EVENT = 13;
export const TP_EVENT_MATCH = 14;
export const TP_EVENT_LINK_LOST = 15;
export const TP_EVENT_RESUMED = 16;
export const TP_EVENT_PREDICTED = 17;
export const TP_EVENT_PREDICTION_ENDED = 18;
export const TP_EVENT_SOUGHT = 19;
export const TP_EVENT_ANSWER = 100;
export interface tp_vec3 { x: number; y: number; z: number; }
export interface tp_quat { x: number; y: number; z: number; w: number; }
export interface tp_transform { position: tp_vec3; rotation: tp_quat; scale: tp_vec3; }
export interface tp_value { holds: number; real: number; integer: number; id: bigint; tags: bigint[]; text: string; length: number; vector: tp_vec3; }
export interface tp_member { name: string; value: tp_value; }
export interface tp_claims { size: number; player: string; name: string; data: number; data_size: number; lifetime: number; invite: number; server: string; }
export interface tp_step { position: tp_vec3; rotation: tp_quat; velocity: tp_vec3; grounded: number; dt: number; speed_factor: number; alive: number; idle: number; pushed: number; }
export interface tp_ray_hit { size: number; hit: number; actor: bigint; distance: number; point: tp_vec3; normal: tp_vec3; }
export interface tp_sweep { from: tp_vec3; to: tp_vec3; radius: number; height: number; start: number; tick: number; }
export interface tp_sweep_hit { hit: number; fraction: number; point: tp_vec3; normal: tp_vec3; velocity: tp_vec3; actor: bigint; }
export interface tp_walk { size: number; x: number; y: number; jump: number; speed: number; gravity: number; jump_height: number; step_height: number; max_slope: number; }
export interface tp_motion { position: tp_vec3; velocity: tp_vec3; tick: number; base: bigint; resting: number; }
export interface tp_system { size: number; user: number; sweep: number; before_steps: number; after_steps: number; on_poll: number; on_draw: number; take_launch: number; move_prediction: number; }
export interface tp_packet { kind: number; bytes: number; length: number; }
export interface tp_transport { size: number; user: number; dial: number; receive: number; send: number; close: number; flush: number; silence: number; max_datagram: number; unencrypted: number; }
export interface tp_client_options { size: number; address: string; name: string; build: string; token: string; payload: number; payload_size: number; record: string; replay: string; schema: bigint; log: number; log_user: number; timeout: number; connect_timeout: number; resume_after: number; history: number; max_extrapolation: number; min_delay: number; max_delay: number; smoothing: number; snap_distance: number; on_render_time: number; loads_levels: number; no_prediction: number; server_key: string; transport: number; system: number; replay_bytes: number; replay_size: number; record_sink: number; record_user: number; short_life_limit: number; max_actors: number; rejoin_key: string; match: string; }
export interface tp_client_status { size: number; state: number; reason: number; message: string; game: string; level: string; level_asset: string; recording_error: string; player: bigint; pawn: bigint; tick: number; complete_tick: number; render_time: number; server_time: number; tick_rate: number; match: number; new_level: number; loading: number; closing: number; viewed_pawn: bigint; transfer_address: string; transfer_token: string; shape_count: number; bounds_min: tp_vec3; bounds_max: tp_vec3; view_radius: number; alive_field: string; }
export interface tp_client_stats { size: number; bytes_received: bigint; bytes_sent: bigint; resumes: bigint; inputs_sent: bigint; predicted_steps: bigint; corrections: bigint; checksum_mismatches: bigint; round_trip: number; jitter: number; interpolation_delay: number; silence: number; loss: number; state_packets: bigint; checksums: bigint; predictions: bigint; withdrawals: bigint; }
export interface tp_mesh { size: number; vertices: number; vertex_count: number; corners: number; triangle_count: number; }
export interface tp_declaration { size: number; declares: number; parent: number; name: string; asset: string; min: number; max: number; precision: number; lifespan: number; type: number; warm: number; owner_only: number; saturate: number; server_only: number; reliable: number; radius: number; height: number; text: string; number: number; initial: tp_value; offset: tp_transform; }
export interface tp_event { size: number; kind: number; cause: number; tick: number; actor: bigint; player: bigint; name: string; items: number; item_count: number; list_size: number; prediction: bigint; was: tp_value; now: tp_value; request: bigint; error: string; result: number; }
export interface tp_actor { size: number; pool: string; asset: string; socket: string; body_style: string; owner: bigint; parent: bigint; prediction: bigint; born: number; confirmed_tick: number; age: number; transform: tp_transform; render_transform: tp_transform; velocity: tp_vec3; index: number; generation: number; active: number; spawned: number; attached: number; lists_complete: number; is_effect: number; playing: number; reset: number; effect_age: number; effect_length: number; effect_part: bigint; part_tags: bigint[]; socket_offset: tp_transform; team: number; }
export interface tp_player { size: number; name: string; pawn: bigint; team: number; loss: number; round_trip: number; spectating: bigint; is_bot: number; away: number; }
export interface tp_part { size: number; part_class: string; asset: string; socket: string; collides: number; cleared_quietly: number; }
export interface tp_init_step { actor: bigint; feature: string; from: string; to: string; reason: string; }
export interface tp_feature { size: number; name: string; chain: number; chain_length: number; user: number; gate: number; handler: number; coordinates: number; }
export interface tp_predicted_pawn { size: number; position: tp_vec3; rotation: tp_quat; velocity: tp_vec3; grounded: number; momentum: tp_vec3; }
export interface tp_prediction { size: number; id: bigint; pool: string; actor: bigint; age: number; transform: tp_transform; }
export interface tp_replay_status { size: number; position: number; length: number; speed: number; started: number; paused: number; seeking: number; at_end: number; whole_world: number; cut_short: number; }
export interface tp_engine { size: number; user: number; create: number; show: number; hide: number; destroy: number; place: number; attach: number; detach: number; set_collision: number; rewind: number; play: number; shown: number; parts_changed: number; adopted: number; }
export interface tp_pool_options { size: number; linger: number; kind: number; warm: number; max: number; recycles: number; }
export interface tp_pool_stats { size: number; active: bigint; sleeping: bigint; cold: bigint; high_water: bigint; activations: bigint; created: bigint; destroyed: bigint; refusals: bigint; recycled: bigint; }
export interface tp_effect_options { size: number; transform: number; parent: bigint; part: bigint; socket: string; lifespan: number; stays: number; reset: number; }
export interface tp_scene_options { size: number; warm_per_update: number; max_warm: number; max_local_effects: number; by_name: number; }
export interface tp_scene_stats { size: number; shown: bigint; waiting: bigint; local_effects: bigint; effects_played: bigint; missing: bigint; }
export interface Structs { tp_vec3: tp_vec3; tp_quat: tp_quat; tp_transform: tp_transform; tp_value: tp_value; tp_member: tp_member; tp_claims: tp_claims; tp_step: tp_step; tp_ray_hit: tp_ray_hit; tp_sweep: tp_sweep; tp_sweep_hit: tp_sweep_hit; tp_walk: tp_walk; tp_motion: tp_motion; tp_system: tp_system; tp_packet: tp_packet; tp_transport: tp_transport; tp_client_options: tp_client_options; tp_client_status: tp_client_status; tp_client_stats: tp_client_stats; tp_mesh: tp_mesh; tp_declaration: tp_declaration; tp_event: tp_event; tp_actor: tp_actor; tp_player: tp_player; tp_part: tp_part; tp_init_step: tp_init_step; tp_feature: tp_feature; tp_predicted_pawn: tp_predicted_pawn; tp_prediction: tp_prediction; tp_replay_status: tp_replay_status; tp_engine: tp_engine; tp_pool_options: tp_pool_options; tp_pool_stats: tp_pool_stats; tp_effect_options: tp_effect_options; tp_scene_options: tp_scene_options; tp_scene_stats: tp_scene_stats; }
export const layouts = {
  tp_vec3: { size: 12, members: [["x", 0, "f32", 0], ["y", 4, "f32", 0], ["z", 8, "f32", 0]] },
  tp_quat: { size: 16, members: [["x", 0, "f32", 0], ["y", 4, "f32", 0], ["z", 8, "f32", 0], ["w", 12, "f32", 0]] },
  tp_transform: { size: 40, members: [["position", 0, "tp_vec3", 0], ["rotation", 12, "tp_quat", 0], ["scale", 28, "tp_vec3", 0]] },
  tp_value: { size: 80, members: [["holds", 0, "i32", 0], ["real", 4, "f32", 0], ["integer", 8, "i64", 0], ["id", 16, "u64", 0], ["tags", 24, "u64", 4], ["text", 56, "text", 0], ["length", 60, "u32", 0], ["vector", 64, "tp_vec3", 0]] },
  tp_member: { size: 88, members: [["name", 0, "text", 0], ["value", 8, "tp_value", 0]] },
  tp_claims: { size: 40, members: [["size", 0, "u32", 0], ["player", 4, "text", 0], ["name", 8, "text", 0], ["data", 12, "u32", 0], ["data_size", 16, "u32", 0], ["lifetime", 24, "i64", 0], ["invite", 32, "i32", 0], ["server", 36, "text", 0]] },
  tp_step: { size: 64, members: [["position", 0, "tp_vec3", 0], ["rotation", 12, "tp_quat", 0], ["velocity", 28, "tp_vec3", 0], ["grounded", 40, "i32", 0], ["dt", 44, "f32", 0], ["speed_factor", 48, "f32", 0], ["alive", 52, "i32", 0], ["idle", 56, "i32", 0], ["pushed", 60, "i32", 0]] },
  tp_ray_hit: { size: 48, members: [["size", 0, "u32", 0], ["hit", 4, "i32", 0], ["actor", 8, "u64", 0], ["distance", 16, "f32", 0], ["point", 20, "tp_vec3", 0], ["normal", 32, "tp_vec3", 0]] },
  tp_sweep: { size: 48, members: [["from", 0, "tp_vec3", 0], ["to", 12, "tp_vec3", 0], ["radius", 24, "f32", 0], ["height", 28, "f32", 0], ["start", 32, "f64", 0], ["tick", 40, "f64", 0]] },
  tp_sweep_hit: { size: 56, members: [["hit", 0, "i32", 0], ["fraction", 4, "f32", 0], ["point", 8, "tp_vec3", 0], ["normal", 20, "tp_vec3", 0], ["velocity", 32, "tp_vec3", 0], ["actor", 48, "u64", 0]] },
  tp_walk: { size: 36, members: [["size", 0, "u32", 0], ["x", 4, "f32", 0], ["y", 8, "f32", 0], ["jump", 12, "i32", 0], ["speed", 16, "f32", 0], ["gravity", 20, "f32", 0], ["jump_height", 24, "f32", 0], ["step_height", 28, "f32", 0], ["max_slope", 32, "f32", 0]] },
  tp_motion: { size: 48, members: [["position", 0, "tp_vec3", 0], ["velocity", 12, "tp_vec3", 0], ["tick", 24, "i64", 0], ["base", 32, "u64", 0], ["resting", 40, "i32", 0]] },
  tp_system: { size: 36, members: [["size", 0, "u32", 0], ["user", 4, "u32", 0], ["sweep", 8, "u32", 0], ["before_steps", 12, "u32", 0], ["after_steps", 16, "u32", 0], ["on_poll", 20, "u32", 0], ["on_draw", 24, "u32", 0], ["take_launch", 28, "u32", 0], ["move_prediction", 32, "u32", 0]] },
  tp_packet: { size: 12, members: [["kind", 0, "i32", 0], ["bytes", 4, "u32", 0], ["length", 8, "u32", 0]] },
  tp_transport: { size: 40, members: [["size", 0, "u32", 0], ["user", 4, "u32", 0], ["dial", 8, "u32", 0], ["receive", 12, "u32", 0], ["send", 16, "u32", 0], ["close", 20, "u32", 0], ["flush", 24, "u32", 0], ["silence", 28, "u32", 0], ["max_datagram", 32, "u32", 0], ["unencrypted", 36, "i32", 0]] },
  tp_client_options: { size: 192, members: [["size", 0, "u32", 0], ["address", 4, "text", 0], ["name", 8, "text", 0], ["build", 12, "text", 0], ["token", 16, "text", 0], ["payload", 20, "u32", 0], ["payload_size", 24, "u32", 0], ["record", 28, "text", 0], ["replay", 32, "text", 0], ["schema", 40, "u64", 0], ["log", 48, "u32", 0], ["log_user", 52, "u32", 0], ["timeout", 56, "f64", 0], ["connect_timeout", 64, "f64", 0], ["resume_after", 72, "f64", 0], ["history", 80, "f64", 0], ["max_extrapolation", 88, "f64", 0], ["min_delay", 96, "f64", 0], ["max_delay", 104, "f64", 0], ["smoothing", 112, "f64", 0], ["snap_distance", 120, "f64", 0], ["on_render_time", 128, "i32", 0], ["loads_levels", 132, "i32", 0], ["no_prediction", 136, "i32", 0], ["server_key", 140, "text", 0], ["transport", 144, "u32", 0], ["system", 148, "u32", 0], ["replay_bytes", 152, "u32", 0], ["replay_size", 156, "u32", 0], ["record_sink", 160, "u32", 0], ["record_user", 164, "u32", 0], ["short_life_limit", 168, "f64", 0], ["max_actors", 176, "u32", 0], ["rejoin_key", 180, "text", 0], ["match", 184, "text", 0]] },
  tp_client_status: { size: 160, members: [["size", 0, "u32", 0], ["state", 4, "i32", 0], ["reason", 8, "i32", 0], ["message", 12, "text", 0], ["game", 16, "text", 0], ["level", 20, "text", 0], ["level_asset", 24, "text", 0], ["recording_error", 28, "text", 0], ["player", 32, "u64", 0], ["pawn", 40, "u64", 0], ["tick", 48, "i64", 0], ["complete_tick", 56, "i64", 0], ["render_time", 64, "f64", 0], ["server_time", 72, "f64", 0], ["tick_rate", 80, "i32", 0], ["match", 84, "u32", 0], ["new_level", 88, "i32", 0], ["loading", 92, "i32", 0], ["closing", 96, "i32", 0], ["viewed_pawn", 104, "u64", 0], ["transfer_address", 112, "text", 0], ["transfer_token", 116, "text", 0], ["shape_count", 120, "u32", 0], ["bounds_min", 124, "tp_vec3", 0], ["bounds_max", 136, "tp_vec3", 0], ["view_radius", 148, "f32", 0], ["alive_field", 152, "text", 0]] },
  tp_client_stats: { size: 136, members: [["size", 0, "u32", 0], ["bytes_received", 8, "u64", 0], ["bytes_sent", 16, "u64", 0], ["resumes", 24, "u64", 0], ["inputs_sent", 32, "u64", 0], ["predicted_steps", 40, "u64", 0], ["corrections", 48, "u64", 0], ["checksum_mismatches", 56, "u64", 0], ["round_trip", 64, "f64", 0], ["jitter", 72, "f64", 0], ["interpolation_delay", 80, "f64", 0], ["silence", 88, "f64", 0], ["loss", 96, "f64", 0], ["state_packets", 104, "u64", 0], ["checksums", 112, "u64", 0], ["predictions", 120, "u64", 0], ["withdrawals", 128, "u64", 0]] },
  tp_mesh: { size: 20, members: [["size", 0, "u32", 0], ["vertices", 4, "u32", 0], ["vertex_count", 8, "u32", 0], ["corners", 12, "u32", 0], ["triangle_count", 16, "u32", 0]] },
  tp_declaration: { size: 224, members: [["size", 0, "u32", 0], ["declares", 4, "i32", 0], ["parent", 8, "i32", 0], ["name", 12, "text", 0], ["asset", 16, "text", 0], ["min", 24, "f64", 0], ["max", 32, "f64", 0], ["precision", 40, "f64", 0], ["lifespan", 48, "f64", 0], ["type", 56, "i32", 0], ["warm", 60, "u32", 0], ["owner_only", 64, "i32", 0], ["saturate", 68, "i32", 0], ["server_only", 72, "i32", 0], ["reliable", 76, "i32", 0], ["radius", 80, "f32", 0], ["height", 84, "f32", 0], ["text", 88, "text", 0], ["number", 96, "f64", 0], ["initial", 104, "tp_value", 0], ["offset", 184, "tp_transform", 0]] },
  tp_event: { size: 240, members: [["size", 0, "u32", 0], ["kind", 4, "i32", 0], ["cause", 8, "i32", 0], ["tick", 16, "i64", 0], ["actor", 24, "u64", 0], ["player", 32, "u64", 0], ["name", 40, "text", 0], ["items", 44, "u32", 0], ["item_count", 48, "u32", 0], ["list_size", 52, "u32", 0], ["prediction", 56, "u64", 0], ["was", 64, "tp_value", 0], ["now", 144, "tp_value", 0], ["request", 224, "u64", 0], ["error", 232, "text", 0], ["result", 236, "i32", 0]] },
  tp_actor: { size: 304, members: [["size", 0, "u32", 0], ["pool", 4, "text", 0], ["asset", 8, "text", 0], ["socket", 12, "text", 0], ["body_style", 16, "text", 0], ["owner", 24, "u64", 0], ["parent", 32, "u64", 0], ["prediction", 40, "u64", 0], ["born", 48, "i64", 0], ["confirmed_tick", 56, "i64", 0], ["age", 64, "f64", 0], ["transform", 72, "tp_transform", 0], ["render_transform", 112, "tp_transform", 0], ["velocity", 152, "tp_vec3", 0], ["index", 164, "u32", 0], ["generation", 168, "u32", 0], ["active", 172, "i32", 0], ["spawned", 176, "i32", 0], ["attached", 180, "i32", 0], ["lists_complete", 184, "i32", 0], ["is_effect", 188, "i32", 0], ["playing", 192, "i32", 0], ["reset", 196, "i32", 0], ["effect_age", 200, "f64", 0], ["effect_length", 208, "f64", 0], ["effect_part", 216, "u64", 0], ["part_tags", 224, "u64", 4], ["socket_offset", 256, "tp_transform", 0], ["team", 296, "i32", 0]] },
  tp_player: { size: 48, members: [["size", 0, "u32", 0], ["name", 4, "text", 0], ["pawn", 8, "u64", 0], ["team", 16, "i32", 0], ["loss", 20, "f32", 0], ["round_trip", 24, "f64", 0], ["spectating", 32, "u64", 0], ["is_bot", 40, "i32", 0], ["away", 44, "i32", 0]] },
  tp_part: { size: 24, members: [["size", 0, "u32", 0], ["part_class", 4, "text", 0], ["asset", 8, "text", 0], ["socket", 12, "text", 0], ["collides", 16, "i32", 0], ["cleared_quietly", 20, "i32", 0]] },
  tp_init_step: { size: 24, members: [["actor", 0, "u64", 0], ["feature", 8, "text", 0], ["from", 12, "text", 0], ["to", 16, "text", 0], ["reason", 20, "text", 0]] },
  tp_feature: { size: 32, members: [["size", 0, "u32", 0], ["name", 4, "text", 0], ["chain", 8, "u32", 0], ["chain_length", 12, "u32", 0], ["user", 16, "u32", 0], ["gate", 20, "u32", 0], ["handler", 24, "u32", 0], ["coordinates", 28, "i32", 0]] },
  tp_predicted_pawn: { size: 60, members: [["size", 0, "u32", 0], ["position", 4, "tp_vec3", 0], ["rotation", 16, "tp_quat", 0], ["velocity", 32, "tp_vec3", 0], ["grounded", 44, "i32", 0], ["momentum", 48, "tp_vec3", 0]] },
  tp_prediction: { size: 80, members: [["size", 0, "u32", 0], ["id", 8, "u64", 0], ["pool", 16, "text", 0], ["actor", 24, "u64", 0], ["age", 32, "f64", 0], ["transform", 40, "tp_transform", 0]] },
  tp_replay_status: { size: 64, members: [["size", 0, "u32", 0], ["position", 8, "f64", 0], ["length", 16, "f64", 0], ["speed", 24, "f64", 0], ["started", 32, "i64", 0], ["paused", 40, "i32", 0], ["seeking", 44, "i32", 0], ["at_end", 48, "i32", 0], ["whole_world", 52, "i32", 0], ["cut_short", 56, "i32", 0]] },
  tp_engine: { size: 60, members: [["size", 0, "u32", 0], ["user", 4, "u32", 0], ["create", 8, "u32", 0], ["show", 12, "u32", 0], ["hide", 16, "u32", 0], ["destroy", 20, "u32", 0], ["place", 24, "u32", 0], ["attach", 28, "u32", 0], ["detach", 32, "u32", 0], ["set_collision", 36, "u32", 0], ["rewind", 40, "u32", 0], ["play", 44, "u32", 0], ["shown", 48, "u32", 0], ["parts_changed", 52, "u32", 0], ["adopted", 56, "u32", 0]] },
  tp_pool_options: { size: 32, members: [["size", 0, "u32", 0], ["linger", 8, "f64", 0], ["kind", 16, "i32", 0], ["warm", 20, "u32", 0], ["max", 24, "u32", 0], ["recycles", 28, "i32", 0]] },
  tp_pool_stats: { size: 80, members: [["size", 0, "u32", 0], ["active", 8, "u64", 0], ["sleeping", 16, "u64", 0], ["cold", 24, "u64", 0], ["high_water", 32, "u64", 0], ["activations", 40, "u64", 0], ["created", 48, "u64", 0], ["destroyed", 56, "u64", 0], ["refusals", 64, "u64", 0], ["recycled", 72, "u64", 0]] },
  tp_effect_options: { size: 48, members: [["size", 0, "u32", 0], ["transform", 4, "u32", 0], ["parent", 8, "u64", 0], ["part", 16, "u64", 0], ["socket", 24, "text", 0], ["lifespan", 32, "f64", 0], ["stays", 40, "i32", 0], ["reset", 44, "i32", 0]] },
  tp_scene_options: { size: 20, members: [["size", 0, "u32", 0], ["warm_per_update", 4, "u32", 0], ["max_warm", 8, "u32", 0], ["max_local_effects", 12, "u32", 0], ["by_name", 16, "i32", 0]] },
  tp_scene_stats: { size: 48, members: [["size", 0, "u32", 0], ["shown", 8, "u64", 0], ["waiting", 16, "u64", 0], ["local_effects", 24, "u64", 0], ["effects_played", 32, "u64", 0], ["missing", 40, "u64", 0]] },
} as const;
export interface Functions {
  _tp_version: () => number;
  _tp_last_error: () => number;
  _tp_now: () => number;
  _tp_cause_name: (_cause: number) => number;
  _tp_reason_name: (_reason: number) => number;
  _tp_to_engine: (_space: number, _transform: number) => number;
  _tp_from_engine: (_space: number, _transform: number) => number;
  _tp_key_generate: (_key: number, _capacity: number) => number;
  _tp_token_issue: (_key: number, _claims: number, _token: number, _capacity: number) => number;
  _tp_token_check: (_token: number) => number;
  _tp_schema_create: (_schema: number) => number;
  _tp_schema_destroy: (_schema: bigint) => number;
  _tp_schema_pool: (_schema: bigint, _pool: number, _predicted: number) => number;
  _tp_schema_field: (_schema: bigint, _holder: number, _field: number, _type: number, _predicted: number) => number;
  _tp_schema_expect: (_schema: bigint, _declares: number, _parent: number, _name: number, _type: number) => number;
  _tp_schema_movement: (_schema: bigint, _input: number, _function: number, _user: number) => number;
  _tp_schema_step: (_schema: bigint, _name: number, _function: number, _user: number) => number;
  _tp_exact_sin: (_angle: number) => number;
  _tp_exact_cos: (_angle: number) => number;
  _tp_exact_atan2: (_y: number, _x: number) => number;
  _tp_walk_defaults: (_walk: number) => number;
  _tp_step_input: (_step: number, _member: number, _value: number) => number;
  _tp_step_get: (_step: number, _field: number, _value: number) => number;
  _tp_step_set: (_step: number, _field: number, _value: number) => number;
  _tp_step_walk: (_step: number, _walk: number) => number;
  _tp_step_teleport: (_step: number, _to: number) => number;
  _tp_step_activate: (_step: number, _pool: number, _transform: number, _velocity: number) => number;
  _tp_step_tick: (_step: number, _tick: number) => number;
  _tp_step_elapsed_ticks: (_step: number, _ticks: number) => number;
  _tp_step_spend_push: (_step: number, _spent: number) => number;
  _tp_step_move_by: (_step: number, _way: number) => number;
  _tp_step_pawn: (_step: number, _pawn: number) => number;
  _tp_step_teleported: (_step: number, _teleported: number) => number;
  _tp_step_momentum: (_step: number, _momentum: number) => number;
  _tp_step_remainder: (_step: number, _remainder: number) => number;
  _tp_step_sweep: (_step: number, _sweep: number, _hit: number) => number;
  _tp_step_counters: (_step: number, _counters: number) => number;
  _tp_step_random: (_step: number, _low: number, _high: number, _value: number) => number;
  _tp_step_socket: (_step: number, _socket: number, _transform: number) => number;
  _tp_step_world_get: (_step: number, _field: number, _value: number) => number;
  _tp_step_ray: (_step: number, _from: number, _to: number, _hit: number) => number;
  _tp_step_raise: (_step: number, _event: number, _members: number, _count: number) => number;
  _tp_system_sweep: (_sweep: number, _hit: number) => number;
  _tp_system_pawn_time: (_from: number, _to: number, _fraction: number) => number;
  _tp_system_resimulate: () => number;
  _tp_system_draw_at: (_actor: bigint, _transform: number) => number;
  _tp_client_create: (_options: number, _client: number) => number;
  _tp_client_destroy: (_client: bigint) => number;
  _tp_client_poll: (_client: bigint, _now: number, _events: number) => number;
  _tp_client_disconnect: (_client: bigint) => number;
  _tp_client_get_status: (_client: bigint, _status: number) => number;
  _tp_client_get_stats: (_client: bigint, _stats: number) => number;
  _tp_client_get_traffic: (_client: bigint, _pool: number, _bytes: number) => number;
  _tp_client_simulate: (_client: bigint, _delay: number, _jitter: number, _loss: number) => number;
  _tp_client_level_loaded: (_client: bigint, _level: number) => number;
  _tp_client_get_mesh: (_client: bigint, _mesh: number) => number;
  _tp_client_set_mesh: (_client: bigint, _mesh: number) => number;
  _tp_client_set_geometry: (_client: bigint, _sweep: number, _user: number) => number;
  _tp_client_get_shape: (_client: bigint, _index: number, _mesh: number) => number;
  _tp_declaration_count: (_client: bigint, _count: number) => number;
  _tp_declaration_get: (_client: bigint, _index: number, _declaration: number) => number;
  _tp_event_get: (_client: bigint, _index: number, _event: number) => number;
  _tp_event_member: (_client: bigint, _index: number, _member: number, _value: number) => number;
  _tp_actors: (_client: bigint, _pool: number, _ids: number, _count: number) => number;
  _tp_players: (_client: bigint, _ids: number, _count: number) => number;
  _tp_items: (_client: bigint, _holder: bigint, _list: number, _ids: number, _count: number) => number;
  _tp_actor_get: (_client: bigint, _actor: bigint, _out: number) => number;
  _tp_actor_transform_at: (_client: bigint, _actor: bigint, _tick: number, _transform: number) => number;
  _tp_actor_relative_at: (_client: bigint, _actor: bigint, _tick: number, _transform: number) => number;
  _tp_player_get: (_client: bigint, _player: bigint, _out: number) => number;
  _tp_part_get: (_client: bigint, _item: bigint, _part: number) => number;
  _tp_field_get: (_client: bigint, _holder: bigint, _field: number, _value: number) => number;
  _tp_field_get_newest: (_client: bigint, _actor: bigint, _field: number, _value: number) => number;
  _tp_init_set_chain: (_client: bigint, _states: number, _count: number) => number;
  _tp_init_define: (_client: bigint, _feature: number, _id: number) => number;
  _tp_init_add: (_client: bigint, _actor: bigint, _id: number) => number;
  _tp_init_add_to_pool: (_client: bigint, _pool: number, _id: number) => number;
  _tp_init_remove: (_client: bigint, _actor: bigint, _feature: number) => number;
  _tp_init_listen: (_client: bigint, _function: number, _user: number) => number;
  _tp_init_try_step: (_client: bigint, _actor: bigint, _feature: number, _stepped: number) => number;
  _tp_init_continue: (_client: bigint, _actor: bigint, _feature: number) => number;
  _tp_init_retry: (_client: bigint, _actor: bigint) => number;
  _tp_init_state: (_client: bigint, _actor: bigint, _feature: number, _state: number) => number;
  _tp_init_reached: (_client: bigint, _actor: bigint, _feature: number, _state: number, _reached: number) => number;
  _tp_init_all_reached: (_client: bigint, _actor: bigint, _state: number, _except: number, _reached: number) => number;
  _tp_init_ready: (_client: bigint, _actor: bigint, _ready: number) => number;
  _tp_init_waits: (_client: bigint, _actor: bigint, _function: number, _user: number) => number;
  _tp_control: (_client: bigint, _input: number, _members: number, _count: number) => number;
  _tp_send_input: (_client: bigint, _input: number, _members: number, _count: number) => number;
  _tp_send_event: (_client: bigint, _event: number, _members: number, _count: number) => number;
  _tp_request: (_client: bigint, _name: number, _members: number, _count: number, _timeout: number, _request: number) => number;
  _tp_predicted_pawn_get: (_client: bigint, _pawn: number) => number;
  _tp_predicted_field_get: (_client: bigint, _field: number, _value: number) => number;
  _tp_prediction_count: (_client: bigint, _count: number) => number;
  _tp_prediction_get: (_client: bigint, _index: number, _prediction: number) => number;
  _tp_replay_get_status: (_client: bigint, _status: number) => number;
  _tp_replay_seek: (_client: bigint, _position: number) => number;
  _tp_replay_set_paused: (_client: bigint, _paused: number) => number;
  _tp_replay_set_speed: (_client: bigint, _speed: number) => number;
  _tp_replay_step: (_client: bigint) => number;
  _tp_replay_set_holds_at_end: (_client: bigint, _holds: number) => number;
  _tp_pools_create: (_engine: number, _pools: number) => number;
  _tp_pools_destroy: (_pools: bigint) => number;
  _tp_pools_declare: (_pools: bigint, _asset: number, _options: number) => number;
  _tp_pools_warm: (_pools: bigint, _most: number, _left: number) => number;
  _tp_pools_update: (_pools: bigint, _now: number) => number;
  _tp_pools_acquire: (_pools: bigint, _asset: number, _use: number, _object: number) => number;
  _tp_pools_release: (_pools: bigint, _use: bigint) => number;
  _tp_pools_clear: (_pools: bigint) => number;
  _tp_pools_get_stats: (_pools: bigint, _asset: number, _stats: number) => number;
  _tp_scene_create: (_client: bigint, _pools: bigint, _scene: number) => number;
  _tp_scene_create_with: (_client: bigint, _pools: bigint, _options: number, _scene: number) => number;
  _tp_scene_destroy: (_scene: bigint) => number;
  _tp_scene_update: (_scene: bigint, _now: number) => number;
  _tp_scene_update_at: (_scene: bigint, _now: number, _tick: number) => number;
  _tp_scene_get_stats: (_scene: bigint, _stats: number) => number;
  _tp_scene_object_of: (_scene: bigint, _id: bigint, _object: number) => number;
  _tp_scene_play: (_scene: bigint, _asset: number, _options: number, _effect: number) => number;
  _tp_scene_stop: (_scene: bigint, _effect: bigint) => number;
}
export interface Callbacks {
  tp_step_function: (_user: number, _step: number) => void;
  tp_sweep_function: (_user: number, _sweep: number, _hit: number) => void;
  tp_init_function: (_user: number, _step: number) => void;
  tp_system_after_steps: (_user: number, _step: number, _start: number) => void;
  tp_system_on_poll: (_user: number, _smoothing: number) => void;
  tp_system_on_draw: (_user: number, _in_poll: number) => void;
  tp_system_take_launch: (_user: number, _pool: number, _origin: number, _motion: number) => number;
  tp_system_move_prediction: (_user: number, _motion: number) => void;
  tp_transport_dial: (_user: number) => bigint;
  tp_transport_receive: (_user: number, _connection: bigint, _packet: number) => void;
  tp_transport_send: (_user: number, _connection: bigint, _reliable: number, _bytes: number, _length: number) => void;
  tp_transport_close: (_user: number, _connection: bigint) => void;
  tp_transport_flush: (_user: number, _connection: bigint) => void;
  tp_transport_silence: (_user: number, _connection: bigint) => number;
  tp_client_options_log: (_user: number, _level: number, _line: number) => void;
  tp_client_options_record_sink: (_user: number, _bytes: number, _length: number) => number;
  tp_feature_gate: (_user: number, _step: number) => number;
  tp_engine_create: (_user: number, _asset: number, _kind: number) => bigint;
  tp_engine_show: (_user: number, _object: bigint) => void;
  tp_engine_hide: (_user: number, _object: bigint) => void;
  tp_engine_destroy: (_user: number, _object: bigint) => void;
  tp_engine_place: (_user: number, _object: bigint, _world: number, _relative: number) => void;
  tp_engine_attach: (_user: number, _object: bigint, _parent: bigint, _socket: number) => void;
  tp_engine_detach: (_user: number, _object: bigint) => void;
  tp_engine_set_collision: (_user: number, _part: bigint, _collides: number) => void;
  tp_engine_rewind: (_user: number, _effect: bigint) => void;
  tp_engine_play: (_user: number, _effect: bigint, _age: number) => void;
  tp_engine_shown: (_user: number, _object: bigint, _actor: bigint, _part: bigint) => void;
  tp_engine_parts_changed: (_user: number, _pawn: bigint) => void;
  tp_engine_adopted: (_user: number, _object: bigint, _actor: bigint) => void;
}
export const signatures = {
  tp_step_function: "vii",
  tp_sweep_function: "viii",
  tp_init_function: "vii",
  tp_system_after_steps: "viii",
  tp_system_on_poll: "vif",
  tp_system_on_draw: "vii",
  tp_system_take_launch: "iiiii",
  tp_system_move_prediction: "vii",
  tp_transport_dial: "ji",
  tp_transport_receive: "viji",
  tp_transport_send: "vijiii",
  tp_transport_close: "vij",
  tp_transport_flush: "vij",
  tp_transport_silence: "dij",
  tp_client_options_log: "viii",
  tp_client_options_record_sink: "iiii",
  tp_feature_gate: "iii",
  tp_engine_create: "jiii",
  tp_engine_show: "vij",
  tp_engine_hide: "vij",
  tp_engine_destroy: "vij",
  tp_engine_place: "vijii",
  tp_engine_attach: "vijji",
  tp_engine_detach: "vij",
  tp_engine_set_collision: "viji",
  tp_engine_rewind: "vij",
  tp_engine_play: "vijd",
  tp_engine_shown: "vijjj",
  tp_engine_parts_changed: "vij",
  tp_engine_adopted: "vijj",
};
