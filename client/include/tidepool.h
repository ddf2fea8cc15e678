/* Tidepool's client for C99, and for the bindings of other languages. docs/c-api.md is its manual.
 *
 * Results   A call that can fail gives a tp_result, and then tp_last_error says why. No exception leaves it.
 * Handles   Clients, schemas, pools and scenes are numbers that are never used again. Zero, or one that has been
 *           destroyed, gives TP_BAD_HANDLE. A null pointer gives TP_INVALID_ARGUMENT, unless it is said to be optional.
 * Structs   One that starts with `size` can grow: zero it, and set that to its sizeof. In options, zero is the default.
 *           Members that the library does not know must be zero, and are zeroed in what it gives out.
 * Text      UTF-8 that ends in a zero. What a client gives out lasts until its next poll, and so do its arrays.
 * Threads   A client and its scenes belong to one thread at a time. Different clients need no lock.
 * Callbacks They run inside your own calls. They may not poll, send, update or destroy anything, which gives TP_BUSY.
 *           But a tp_init_function may send events and requests, as may an engine's `play` and those after it.
 * Units     Metres, seconds and radians. X is forward and Z is up, right-handed. */
#ifndef TIDEPOOL_H
#define TIDEPOOL_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): it is C. */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(TIDEPOOL_BUILDING_C_API)
#define TP_API __declspec(dllexport)
#elif defined(_WIN32)
#define TP_API __declspec(dllimport)
#elif defined(__EMSCRIPTEN__)
#define TP_API __attribute__((used))
#else
#define TP_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

typedef int32_t tp_result;
enum {
  TP_OK = 0,
  TP_INVALID_ARGUMENT = 1,
  TP_BAD_FILE = 2,
  TP_BAD_DECLARATION = 3,
  TP_MISMATCH = 4,
  TP_UNKNOWN_POOL = 5,
  TP_POOL_FULL = 6,
  TP_STALE_ID = 7, /* That actor, player or item is not in the mirror. */
  TP_LIMIT_REACHED = 8,
  TP_NOT_CONNECTED = 9,
  TP_NETWORK = 10,
  TP_BAD_MESSAGE = 11,
  TP_REFUSED = 12,
  TP_TIMED_OUT = 13,
  TP_BAD_HANDLE = 100,
  TP_BUSY = 101,
  TP_INTERNAL = 102 /* Memory ran out, or a callback threw. Destroy the object. */
};

typedef uint64_t tp_schema;
typedef uint64_t tp_client;
typedef uint64_t tp_pools;
typedef uint64_t tp_scene;
/* Names an actor, a player or a list item, on the server and on every client. Zero is none, or the world. */
typedef uint64_t tp_id;
/* 0 or 1. */
typedef int32_t tp_bool;

typedef struct tp_vec3 {
  float x, y, z;
} tp_vec3;

typedef struct tp_quat {
  float x, y, z, w;
} tp_quat;

typedef struct tp_transform {
  tp_vec3 position;
  tp_quat rotation;
  tp_vec3 scale;
} tp_transform;

/* The types of fields, and the member of a tp_value that holds each. */
enum {
  TP_TYPE_BOOL = 0,       /* integer */
  TP_TYPE_INT = 1,        /* integer */
  TP_TYPE_ID = 2,         /* id */
  TP_TYPE_FLOAT = 3,      /* real */
  TP_TYPE_ANGLE = 4,      /* real */
  TP_TYPE_VECTOR = 5,     /* vector */
  TP_TYPE_ENUM = 6,       /* integer */
  TP_TYPE_TAGS = 7,       /* tags */
  TP_TYPE_STRING = 8,     /* text */
  TP_TYPE_BYTES = 9,      /* text */
  TP_TYPE_TIMESTAMP = 10, /* integer: a tick */
  TP_TYPE_ACTOR = 11,     /* id */
  TP_TYPE_PLAYER = 12     /* id */
};

/* Which member of a tp_value holds the value. */
enum { TP_NOTHING = 0, TP_INTEGER = 1, TP_ID = 2, TP_REAL = 3, TP_VECTOR = 4, TP_TAGS = 5, TP_TEXT = 6 };

typedef struct tp_value {
  int32_t holds;
  float real;
  int64_t integer;
  uint64_t id;
  uint64_t tags[4]; /* A bit for each of the game's tags, in their order. */
  const char* text; /* Text that the library returns is null-terminated. */
  size_t length;
  tp_vec3 vector;
} tp_value;

/* One member of an input, an event or a request. An enum may also be given as TP_TEXT, by its value's name. */
typedef struct tp_member {
  const char* name;
  tp_value value;
} tp_member;

/* Why an actor was removed, as the C++ Cause explains. */
enum {
  TP_CAUSE_RELEASED = 0,
  TP_CAUSE_EXPIRED = 1,
  TP_CAUSE_RECYCLED = 2,
  TP_CAUSE_CLEARED = 3,
  TP_CAUSE_PARENT_SLEPT = 4,
  TP_CAUSE_OWNER_LEFT = 5,
  TP_CAUSE_HIT = 6,
  TP_CAUSE_BLOCKED = 7,
  TP_CAUSE_KILLED = 8,
  TP_CAUSE_OUT_OF_VIEW = 16,
  TP_CAUSE_MISSED = 17,
  TP_CAUSE_DISCONNECTED = 18,
  TP_CAUSE_WITHDRAWN = 19,
  TP_CAUSE_SOUGHT = 20,
  TP_CAUSE_FIRST_OF_GAME = 32
};

/* Why a connection ended, as the C++ DisconnectReason explains. */
enum {
  TP_REASON_LEFT = 0,
  TP_REASON_UNREACHABLE = 1,
  TP_REASON_TIMED_OUT = 2,
  TP_REASON_CLOSED = 3,
  TP_REASON_VERSION_MISMATCH = 4,
  TP_REASON_BUILD_MISMATCH = 5,
  TP_REASON_SCHEMA_MISMATCH = 6,
  TP_REASON_REFUSED = 7,
  TP_REASON_SERVER_FULL = 8,
  TP_REASON_KICKED = 9,
  TP_REASON_SHUTDOWN = 10,
  TP_REASON_BAD_MESSAGE = 11,
  TP_REASON_OVERLOADED = 12,
  TP_REASON_NOT_RESUMED = 13,
  TP_REASON_TOKEN_REQUIRED = 14,
  TP_REASON_TOKEN_INVALID = 15,
  TP_REASON_TOKEN_EXPIRED = 16,
  TP_REASON_TOKEN_USED = 17,
  TP_REASON_WRONG_SERVER = 18,
  TP_REASON_REPLACED = 19,
  TP_REASON_CUT_SHORT = 20,
  TP_REASON_BAD_RECORDING = 21,
  TP_REASON_TRANSFERRED = 22
};

/* Such as "0.1.0". */
TP_API const char* tp_version(void);
/* The message of this thread's last failed call. It lasts until another call fails. */
TP_API const char* tp_last_error(void);
/* Seconds on the system's steady clock, for tp_client_poll. */
TP_API double tp_now(void);
/* The names of tp_event.cause and tp_client_status.reason. They last for ever. */
TP_API const char* tp_cause_name(int32_t cause);
TP_API const char* tp_reason_name(int32_t reason);

enum { TP_SPACE_UNREAL = 1, TP_SPACE_UNITY = 2, TP_SPACE_GODOT = 3 };
/* Each converts in place, between Tidepool's units and axes and an engine's. */
TP_API tp_result tp_to_engine(int32_t space, tp_transform* transform);
TP_API tp_result tp_from_engine(int32_t space, tp_transform* transform);

/* ---- Tokens, for a backend ---- */

typedef struct tp_claims {
  size_t size;
  const char* player; /* Only an invite for a group may have none. */
  const char* name;   /* What others see; by default `player`. */
  const void* data;   /* For the game's admission rule: at most 1024 bytes. */
  size_t data_size;
  int64_t lifetime;   /* Seconds; by default 300. */
  tp_bool invite;     /* Good for any number of joins. */
  const char* server; /* If it is given, the token is good only on the server of this name. */
} tp_claims;

/* Room for any key or token, with its zero. */
enum { TP_SECRET_CAPACITY = 4096 };
/* Each writes text, or gives TP_LIMIT_REACHED if that does not fit. */
TP_API tp_result tp_key_generate(char* key, size_t capacity);
TP_API tp_result tp_token_issue(const char* key, const tp_claims* claims, char* token, size_t capacity);
/* Whether it is a whole token. Only its server can tell if it is genuine. */
TP_API tp_result tp_token_check(const char* token);

/* ---- What the client expects of the server ---- */

/* One tick of the player's own pawn. Change the first four members, here or by the tp_step_ calls. */
typedef struct tp_step {
  tp_vec3 position;
  tp_quat rotation;
  tp_vec3 velocity;
  tp_bool grounded;
  float dt;
  float speed_factor;
  tp_bool alive;
  tp_bool idle;   /* No input has come from the player. */
  tp_bool pushed; /* The server's rules have set `velocity`. */
} tp_step;

/* It must do just what the server's function for that step does, and depend on nothing but the step. */
typedef void (*tp_step_function)(void* user, tp_step* step);

TP_API tp_result tp_schema_create(tp_schema* schema);
TP_API tp_result tp_schema_destroy(tp_schema schema);
/* The client disconnects from a server that lacks any of these. `predicted` marks what the movement step activates or
 * writes, in the server's order. `holder` is a pool, "$players" or "$world". */
TP_API tp_result tp_schema_pool(tp_schema schema, const char* pool, tp_bool predicted);
TP_API tp_result tp_schema_field(tp_schema schema, const char* holder, const char* field, int32_t type,
                                 tp_bool predicted);
/* The same check for anything that tp_declaration_get lists, but for sockets, part classes and settings. `parent`
 * counts the calls of this function on this schema, from zero. An enum's values must be the server's first ones, in
 * order. */
TP_API tp_result tp_schema_expect(tp_schema schema, int32_t declares, int32_t parent, const char* name, int32_t type);
/* Only for a game that has a movement function of its own. The stock rules are predicted without. */
TP_API tp_result tp_schema_movement(tp_schema schema, const char* input, tp_step_function function, void* user);
/* For any step of the game's own, by the name that the server gave it. A client predicts only if it has all of them. */
TP_API tp_result tp_schema_step(tp_schema schema, const char* name, tp_step_function function, void* user);

/* The same bits as the server's, on every platform. Compile steps with no fused multiply-add: -ffp-contract=off. */
TP_API float tp_exact_sin(float angle);
TP_API float tp_exact_cos(float angle);
TP_API float tp_exact_atan2(float y, float x);

typedef struct tp_ray_hit {
  size_t size;
  tp_bool hit;
  tp_id actor; /* Zero for the level. */
  float distance;
  tp_vec3 point, normal;
} tp_ray_hit;

/* An upright capsule whose centre goes from `from` to `to`. A radius and a height of zero make a ray. */
typedef struct tp_sweep {
  tp_vec3 from, to;
  float radius, height;
  double start, tick; /* It leaves at the tick `start` and arrives at `tick`. They are equal unless it is a body. */
} tp_sweep;

typedef struct tp_sweep_hit {
  tp_bool hit;
  float fraction; /* Of the way from `from` to `to`. */
  tp_vec3 point, normal;
  tp_vec3 velocity; /* Of the surface. */
  tp_id actor;      /* Whose surface it is. Zero for the level. */
} tp_sweep_hit;

/* Fills in the first surface that the capsule touches, as the server's collision does. `hit` starts as all zeros. */
typedef void (*tp_sweep_function)(void* user, const tp_sweep* sweep, tp_sweep_hit* hit);

typedef struct tp_walk {
  size_t size;
  float x, y; /* The direction, along the world's axes. A length of 1 is full speed. */
  tp_bool jump;
  /* Zero does not mean the default here. tp_walk_defaults gives the stock rule's values. */
  float speed, gravity, jump_height, step_height, max_slope;
} tp_walk;

TP_API tp_result tp_walk_defaults(tp_walk* walk);
/* Only inside the step's own function; otherwise each gives TP_BAD_HANDLE. Get and set take predicted fields. */
TP_API tp_result tp_step_input(tp_step* step, const char* member, tp_value* value);
TP_API tp_result tp_step_get(tp_step* step, const char* field, tp_value* value);
TP_API tp_result tp_step_set(tp_step* step, const char* field, const tp_value* value);
TP_API tp_result tp_step_walk(tp_step* step, const tp_walk* walk);
TP_API tp_result tp_step_teleport(tp_step* step, const tp_vec3* to);
TP_API tp_result tp_step_activate(tp_step* step, const char* pool, const tp_transform* transform,
                                  const tp_vec3* velocity);
/* Each of these is as in the C++ PawnStep. `counters` gets the step's two numbers, to read and write during the step.
 */
TP_API tp_result tp_step_tick(tp_step* step, int64_t* tick);
TP_API tp_result tp_step_elapsed_ticks(tp_step* step, int64_t* ticks);
TP_API tp_result tp_step_spend_push(tp_step* step, tp_bool* spent);
TP_API tp_result tp_step_move_by(tp_step* step, const tp_vec3* way);
TP_API tp_result tp_step_pawn(tp_step* step, tp_id* pawn);
TP_API tp_result tp_step_teleported(tp_step* step, tp_bool* teleported);
TP_API tp_result tp_step_momentum(tp_step* step, tp_vec3** momentum);
TP_API tp_result tp_step_remainder(tp_step* step, tp_vec3** remainder);
/* Against the level and all that moves in it, at the pawn's own tick. `start` and `tick` are not read. */
TP_API tp_result tp_step_sweep(tp_step* step, const tp_sweep* sweep, tp_sweep_hit* hit);
TP_API tp_result tp_step_counters(tp_step* step, uint32_t** counters);
TP_API tp_result tp_step_random(tp_step* step, float low, float high, float* value);
TP_API tp_result tp_step_socket(tp_step* step, const char* socket, tp_transform* transform);
TP_API tp_result tp_step_world_get(tp_step* step, const char* field, tp_value* value);
TP_API tp_result tp_step_ray(tp_step* step, const tp_vec3* from, const tp_vec3* to, tp_ray_hit* hit);
/* Members that are left out have their initial values. */
TP_API tp_result tp_step_raise(tp_step* step, const char* event, const tp_member* members, size_t count);

/* ---- The client half of a game's own module, as the C++ ClientSystem and Collider ---- */

typedef struct tp_motion {
  tp_vec3 position, velocity;
  int64_t tick;
  tp_id base; /* The actor that carries it from now on, such as a lift. */
  tp_bool resting;
} tp_motion;

/* Each function is optional. */
typedef struct tp_system {
  size_t size;
  void* user;
  tp_sweep_function sweep;       /* What the pawn and its projectiles collide with, besides the level. */
  tp_step_function before_steps; /* They have no input. */
  void (*after_steps)(void* user, tp_step* step, const tp_vec3* start);
  void (*on_poll)(void* user, float smoothing);
  void (*on_draw)(void* user, tp_bool in_poll);
  tp_bool (*take_launch)(void* user, const char* pool, const tp_vec3* origin, tp_motion* motion);
  void (*move_prediction)(void* user, tp_motion* motion);
} tp_system;

/* Only inside the last four of those functions; otherwise each gives TP_BAD_HANDLE. */
TP_API tp_result tp_system_sweep(const tp_sweep* sweep, tp_sweep_hit* hit);
/* The moment at which the pawn is drawn, between two ticks of tp_step_tick. TP_STALE_ID if it is not predicted. */
TP_API tp_result tp_system_pawn_time(int64_t* from, int64_t* to, float* fraction);
/* Only inside `on_poll`: runs the inputs that the server has not reached again, since `sweep` answers otherwise now. */
TP_API tp_result tp_system_resimulate(void);
/* Only inside `on_draw`: gives an actor's `render_transform` until the next one. */
TP_API tp_result tp_system_draw_at(tp_id actor, const tp_transform* transform);

/* ---- A transport of the game's own, such as a platform's relay ---- */

enum {
  TP_PACKET_NONE = 0,
  TP_PACKET_OPENED = 1,
  TP_PACKET_RELIABLE = 2,
  TP_PACKET_UNRELIABLE = 3,
  TP_PACKET_CLOSED = 4, /* The server closed it, or could not be reached. */
  TP_PACKET_LOST = 5    /* It broke or timed out, so the client dials again to resume. */
};

typedef struct tp_packet {
  int32_t kind;
  const void* bytes; /* They must last until the next call of the transport. */
  size_t length;
} tp_packet;

/* A connection is the game's own number for it, and zero is none. To resume, a client has two for a while. */
typedef struct tp_transport {
  size_t size;
  void* user;
  uint64_t (*dial)(void* user); /* It starts to connect, and does not wait. */
  /* Fills in what has come next, or leaves `packet` as it is. A poll calls it until nothing has come. */
  void (*receive)(void* user, uint64_t connection, tp_packet* packet);
  /* Reliable messages arrive whole, once and in order. The others may be lost, repeated or reordered. */
  void (*send)(void* user, uint64_t connection, tp_bool reliable, const void* bytes, size_t length);
  /* The last call for each connection that was dialled. Reliable messages that are queued should still go out. */
  void (*close)(void* user, uint64_t connection);
  void (*flush)(void* user, uint64_t connection); /* Optional. */
  /* Optional: the seconds since anything came, keep-alives included. A long silence starts a resume. */
  double (*silence)(void* user, uint64_t connection);
  uint32_t max_datagram; /* The largest unreliable message: from 512 to 1200, which is the default. */
  tp_bool unencrypted;   /* For a server whose transport is not wrapped in `seal_listener`. It rules out tokens. */
} tp_transport;

/* ---- The connection ---- */

enum { TP_LOG_INFO = 1, TP_LOG_WARNING = 2, TP_LOG_ERROR = 3 };

typedef struct tp_client_options {
  size_t size;
  const char* address; /* HOST:PORT; by default 127.0.0.1:7777. */
  const char* name;
  const char* build;
  const char* token;
  const void* payload; /* For the game's admission rule: at most 4096 bytes. */
  size_t payload_size;
  const char* record; /* A new file to record to. */
  const char* replay; /* A recording to play, in place of a server. */
  tp_schema schema;   /* Optional. It is copied. */
  /* Gets a printable line when the client joins, loses its link, resumes or ends, or its recording fails. */
  void (*log)(void* user, int32_t level, const char* line);
  void* log_user;
  /* Seconds, as in the C++ ClientOptions. For a real zero, give a negative number. */
  double timeout, connect_timeout, resume_after, history, max_extrapolation, min_delay, max_delay, smoothing;
  double snap_distance;   /* Metres; likewise. */
  tp_bool on_render_time; /* Events wait for the render time: for whatever draws. */
  tp_bool loads_levels;   /* You call tp_client_level_loaded after each new level. */
  tp_bool no_prediction;
  const char* server_key;        /* From tidepool-ctl public-key: talk to no server that lacks that key. */
  const tp_transport* transport; /* Optional, in place of `address`. It is copied. */
  const tp_system* system;       /* Optional. It is copied. */
  const void* replay_bytes;      /* A recording in memory, in place of `replay`. It is copied. */
  size_t replay_size;
  /* In place of `record`: gets the next bytes of the recording. False ends the recording. */
  tp_bool (*record_sink)(void* user, const void* bytes, size_t length);
  void* record_user;
  double short_life_limit; /* Seconds, as above. */
  size_t max_actors;
  const char* rejoin_key; /* A random secret of 16 to 64 bytes: a later client that brings it takes over the player. */
  const char* match;      /* The match to join, on a server that hosts many and has no key. */
} tp_client_options;

enum { TP_CONNECTING = 0, TP_JOINED = 1, TP_RESUMING = 2, TP_DISCONNECTED = 3 };

typedef struct tp_client_status {
  size_t size;
  int32_t state;
  int32_t reason;      /* Once it is disconnected: a TP_REASON_. */
  const char* message; /* Once it is disconnected: the reason as text. */
  const char* game;
  const char* level;
  const char* level_asset;
  const char* recording_error; /* Empty unless its recording has failed. */
  tp_id player;
  tp_id pawn;
  int64_t tick;          /* The newest tick received from the server. */
  int64_t complete_tick; /* All state through this tick has arrived. */
  double render_time;    /* The tick to draw. */
  double server_time;    /* An estimate of the server's tick. */
  int32_t tick_rate;
  uint32_t match;
  tp_bool new_level;
  tp_bool loading;
  tp_bool closing;   /* The goodbye message is still in flight. */
  tp_id viewed_pawn; /* For the camera: that of the player whom this client spectates, or else its own. */
  /* After a transfer: what to connect with next. The token is a secret. */
  const char* transfer_address;
  const char* transfer_token;
  size_t shape_count; /* For tp_client_get_shape. */
  tp_vec3 bounds_min, bounds_max;
  float view_radius;
  const char* alive_field; /* An actor whose field of this name is zero is dead. It may be empty. */
} tp_client_status;

typedef struct tp_client_stats {
  size_t size;
  uint64_t bytes_received, bytes_sent, resumes, inputs_sent, predicted_steps, corrections, checksum_mismatches;
  double round_trip, jitter, interpolation_delay, silence; /* Seconds. */
  double loss;                                             /* From 0 to 1. */
  uint64_t state_packets, checksums, predictions, withdrawals;
} tp_client_stats;

/* Starts to connect. What goes wrong later ends in TP_EVENT_DISCONNECTED. */
TP_API tp_result tp_client_create(const tp_client_options* options, tp_client* client);
/* Tells the server if it can. Its scenes are destroyed with it. */
TP_API tp_result tp_client_destroy(tp_client client);
/* Once a frame, with seconds on any clock that never goes back. `events` is optional, and gets how many there are. */
TP_API tp_result tp_client_poll(tp_client client, double now, size_t* events);
/* The next poll removes everything and reports the end. */
TP_API tp_result tp_client_disconnect(tp_client client);
TP_API tp_result tp_client_get_status(tp_client client, tp_client_status* status);
TP_API tp_result tp_client_get_stats(tp_client client, tp_client_stats* stats);
/* The bytes of state that have come about a pool, "$players" or "$world". */
TP_API tp_result tp_client_get_traffic(tp_client client, const char* pool, uint64_t* bytes);
/* Simulates a bad link in both directions. Delay and jitter are in seconds, and loss is from 0 to 1. */
TP_API tp_result tp_client_simulate(tp_client client, double delay, double jitter, double loss);
TP_API tp_result tp_client_level_loaded(tp_client client, const char* level);

typedef struct tp_mesh {
  size_t size;
  const tp_vec3* vertices;
  size_t vertex_count;
  const uint32_t* corners; /* Three for each triangle. */
  size_t triangle_count;
} tp_mesh;

/* Empty unless the server sends it. */
TP_API tp_result tp_client_get_mesh(tp_client client, tp_mesh* mesh);
/* Sets the mesh that prediction collides with until the next new level, in place of the server's. It is copied. */
TP_API tp_result tp_client_set_mesh(tp_client client, const tp_mesh* mesh);
/* The same with the game's own physics. The level stands still, so `start` and `tick` are zero. */
TP_API tp_result tp_client_set_geometry(tp_client client, tp_sweep_function sweep, void* user);
/* The mesh of a door or a lift, about its position. An actor of the pool "Mover" has the index in its field "shape". */
TP_API tp_result tp_client_get_shape(tp_client client, size_t index, tp_mesh* mesh);

/* ---- The game, as its server describes it ---- */

enum {
  TP_DECLARES_POOL = 1,  /* "$world" and "$players" are the first two. */
  TP_DECLARES_FIELD = 2, /* Also a member of a list, an input or an event. */
  TP_DECLARES_LIST = 3,
  TP_DECLARES_INPUT = 4,
  TP_DECLARES_SERVER_EVENT = 5,
  TP_DECLARES_CLIENT_EVENT = 6,
  TP_DECLARES_TAG = 7,
  TP_DECLARES_PART_CLASS = 8,
  TP_DECLARES_ENUM_VALUE = 9,
  TP_DECLARES_SOCKET = 10,
  TP_DECLARES_STEP = 11,    /* A predicted step. Its `text` names its input. */
  TP_DECLARES_SECTION = 12, /* A module's settings. */
  TP_DECLARES_SETTING = 13  /* Of a step or a section. Its type is TP_TYPE_FLOAT or TP_TYPE_STRING. */
};
enum { TP_KIND_ACTOR = 0, TP_KIND_AI = 1, TP_KIND_EFFECT = 2, TP_KIND_PART = 3 };

typedef struct tp_declaration {
  size_t size;
  int32_t declares;
  int32_t parent; /* The index of what it belongs to, which comes before it; or -1. */
  const char* name;
  const char* asset;          /* Of a pool or a part class. */
  double min, max, precision; /* Of a field. `max` is also the most in a pool, a list or a text. */
  double lifespan;            /* Of a pool. */
  int32_t type;               /* A field's TP_TYPE_, or a pool's TP_KIND_. */
  uint32_t warm;              /* Of a pool or a part class. */
  tp_bool owner_only;
  tp_bool saturate; /* Of a field: a value out of range is clamped, where otherwise the call fails. */
  tp_bool server_only;
  tp_bool reliable;     /* Of an event. */
  float radius, height; /* Of a pool's shape. */
  const char* text;     /* A pool's layer, or a setting's value. */
  double number;        /* A client event's rate, or a setting's value. */
  tp_value initial;     /* Of a field. */
  tp_transform offset;  /* Of a socket. */
} tp_declaration;

/* There are none until the client has joined, and TP_EVENT_MANIFEST changes them. Skip what you do not know. */
TP_API tp_result tp_declaration_count(tp_client client, size_t* count);
TP_API tp_result tp_declaration_get(tp_client client, size_t index, tp_declaration* declaration);

/* ---- Events, in the order of the C++ Event ---- */

enum {
  TP_EVENT_JOINED = 0,
  TP_EVENT_MANIFEST = 1,
  TP_EVENT_ACTIVATE = 2,
  TP_EVENT_CHANGE = 3,
  TP_EVENT_REMOVE = 4,
  TP_EVENT_PLAYER_JOIN = 5,
  TP_EVENT_PLAYER_LEAVE = 6,
  TP_EVENT_DISCONNECTED = 7,
  TP_EVENT_ITEMS_REMOVED = 8,
  TP_EVENT_ITEMS_ADDED = 9,
  TP_EVENT_ITEMS_CHANGED = 10,
  TP_EVENT_LIST_RECEIVED = 11,
  TP_EVENT_LISTS_COMPLETE = 12,
  TP_EVENT_GAME_EVENT = 13,
  TP_EVENT_MATCH = 14,
  TP_EVENT_LINK_LOST = 15,
  TP_EVENT_RESUMED = 16,
  TP_EVENT_PREDICTED = 17,
  TP_EVENT_PREDICTION_ENDED = 18,
  TP_EVENT_SOUGHT = 19,
  TP_EVENT_ANSWER = 100 /* A request has ended. These come after the poll's other events. */
};

typedef struct tp_event {
  size_t size;
  int32_t kind;  /* Skip those that you do not know. */
  int32_t cause; /* Of a removal, or a prediction's end: a TP_CAUSE_, or from 32 on one of the game's own. */
  int64_t tick;
  tp_id actor; /* The event's subject. If `actor` and `player` are zero, it is the world. */
  tp_id player;
  const char* name; /* Of the field, the list or the game event; else of the actor's or the prediction's pool. */
  const tp_id* items;
  size_t item_count;
  size_t list_size;
  uint64_t prediction;
  tp_value was, now; /* Of a change. */
  uint64_t request;  /* Of an answer, like the next two. */
  const char* error;
  tp_result result; /* TP_OK, TP_REFUSED, TP_TIMED_OUT, TP_NOT_CONNECTED, TP_INVALID_ARGUMENT or TP_LIMIT_REACHED. */
} tp_event;

TP_API tp_result tp_event_get(tp_client client, size_t index, tp_event* event);
/* Of a game event or an answer. */
TP_API tp_result tp_event_member(tp_client client, size_t index, const char* member, tp_value* value);

/* ---- The mirror. What the last poll removed can still be read ---- */

typedef struct tp_actor {
  size_t size;
  const char* pool;
  const char* asset;
  const char* socket;
  const char* body_style;
  tp_id owner;
  tp_id parent;
  uint64_t prediction; /* Not zero if this client predicted it, and so has shown it already. */
  int64_t born, confirmed_tick;
  double age;
  tp_transform transform;        /* At the newest tick. */
  tp_transform render_transform; /* Where to draw it in this frame. */
  tp_vec3 velocity;
  uint32_t index, generation;
  tp_bool active, spawned, attached, lists_complete;
  tp_bool is_effect, playing, reset; /* The last two, and those below, are of an effect. */
  double effect_age, effect_length;
  tp_id effect_part;
  uint64_t part_tags[4];      /* Of all its parts, as in a tp_value. */
  tp_transform socket_offset; /* The offset from its parent's socket that draws it at `render_transform`. */
  int32_t team;
} tp_actor;

typedef struct tp_player {
  size_t size;
  const char* name;
  tp_id pawn; /* Zero unless it is in the mirror. */
  int32_t team;
  float loss;        /* From 0 to 1. */
  double round_trip; /* Seconds. */
  tp_id spectating;
  tp_bool is_bot, away;
} tp_player;

typedef struct tp_part {
  size_t size;
  const char* part_class;
  const char* asset;
  const char* socket;
  tp_bool collides, cleared_quietly;
} tp_part;

/* Each gives ids in no particular order. `pool` is optional: without, they are of every pool. `holder` is an actor, a
 * player, or zero for the world. An actor's parts are its list "$parts". */
TP_API tp_result tp_actors(tp_client client, const char* pool, const tp_id** ids, size_t* count);
TP_API tp_result tp_players(tp_client client, const tp_id** ids, size_t* count);
TP_API tp_result tp_items(tp_client client, tp_id holder, const char* list, const tp_id** ids, size_t* count);

TP_API tp_result tp_actor_get(tp_client client, tp_id actor, tp_actor* out);
TP_API tp_result tp_actor_transform_at(tp_client client, tp_id actor, double tick, tp_transform* transform);
/* Relative to the socket that it had at that tick. */
TP_API tp_result tp_actor_relative_at(tp_client client, tp_id actor, double tick, tp_transform* transform);
TP_API tp_result tp_player_get(tp_client client, tp_id player, tp_player* out);
TP_API tp_result tp_part_get(tp_client client, tp_id item, tp_part* part);
/* Of an actor, a player, an item, or with zero the world. */
TP_API tp_result tp_field_get(tp_client client, tp_id holder, const char* field, tp_value* value);
/* An actor's field as it last arrived, even if `on_render_time` still holds that back. It is for prediction. */
TP_API tp_result tp_field_get_newest(tp_client client, tp_id actor, const char* field, tp_value* value);

/* ---- Init states, as the C++ InitStates ---- */

typedef struct tp_init_step {
  tp_id actor;
  const char* feature;
  const char* from; /* Empty for the first step. */
  const char* to;
  const char* reason; /* Of a wait: what its gate says. */
} tp_init_step;

typedef void (*tp_init_function)(void* user, const tp_init_step* step);

typedef struct tp_feature {
  size_t size;
  const char* name;
  const char* const* chain; /* Optional: some of the chain's states, for a feature that skips the others. */
  size_t chain_length;
  void* user;
  /* Optional. Null lets the step be taken. Any text says what it waits for, and is copied at once. */
  const char* (*gate)(void* user, const tp_init_step* step);
  tp_init_function handler; /* Optional. */
  tp_bool coordinates;
} tp_feature;

TP_API tp_result tp_init_set_chain(tp_client client, const char* const* states, size_t count);
TP_API tp_result tp_init_define(tp_client client, const tp_feature* feature, uint32_t* id);
TP_API tp_result tp_init_add(tp_client client, tp_id actor, uint32_t id);
/* For every actor of the pool, now and from now on. */
TP_API tp_result tp_init_add_to_pool(tp_client client, const char* pool, uint32_t id);
/* TP_STALE_ID if the actor does not have it, which is harmless. */
TP_API tp_result tp_init_remove(tp_client client, tp_id actor, const char* feature);
/* The function hears of every step, for as long as the client lasts. */
TP_API tp_result tp_init_listen(tp_client client, tp_init_function function, void* user);
/* Takes one step if the gate allows. `stepped` is optional. */
TP_API tp_result tp_init_try_step(tp_client client, tp_id actor, const char* feature, tp_bool* stepped);
TP_API tp_result tp_init_continue(tp_client client, tp_id actor, const char* feature);
/* Says that something of the game's own has arrived, such as an asset. Zero is every actor that waits. */
TP_API tp_result tp_init_retry(tp_client client, tp_id actor);
/* Empty if it has reached none. */
TP_API tp_result tp_init_state(tp_client client, tp_id actor, const char* feature, const char** state);
TP_API tp_result tp_init_reached(tp_client client, tp_id actor, const char* feature, const char* state,
                                 tp_bool* reached);
/* Whether every feature of the actor has. `except` is optional. */
TP_API tp_result tp_init_all_reached(tp_client client, tp_id actor, const char* state, const char* except,
                                     tp_bool* reached);
TP_API tp_result tp_init_ready(tp_client client, tp_id actor, tp_bool* ready);
/* Calls the function now, for each feature that waits. Zero is every actor. */
TP_API tp_result tp_init_waits(tp_client client, tp_id actor, tp_init_function function, void* user);

/* ---- Input and prediction. Members that are left out have their initial values ---- */

/* Once a frame, at any frame rate, with what the player is doing now. The pawn answers in this frame. */
TP_API tp_result tp_control(tp_client client, const char* input, const tp_member* members, size_t count);
/* Exactly one input, for a program that runs at the server's tick rate. */
TP_API tp_result tp_send_input(tp_client client, const char* input, const tp_member* members, size_t count);
TP_API tp_result tp_send_event(tp_client client, const char* event, const tp_member* members, size_t count);

/* Asks the server. A later poll has exactly one TP_EVENT_ANSWER with this `request`. A timeout of zero is 10 seconds.
 */
TP_API tp_result tp_request(tp_client client, const char* name, const tp_member* members, size_t count, double timeout,
                            uint64_t* request);

typedef struct tp_predicted_pawn {
  size_t size;
  tp_vec3 position; /* Exact, and not smoothed: draw tp_actor.render_transform. */
  tp_quat rotation;
  tp_vec3 velocity;
  tp_bool grounded;
  tp_vec3 momentum;
} tp_predicted_pawn;

typedef struct tp_prediction {
  size_t size;
  uint64_t id;
  const char* pool;
  tp_id actor; /* The server's, once the mirror has it. */
  double age;
  tp_transform transform;
} tp_prediction;

/* Both give TP_STALE_ID while no pawn is being predicted. */
TP_API tp_result tp_predicted_pawn_get(tp_client client, tp_predicted_pawn* pawn);
TP_API tp_result tp_predicted_field_get(tp_client client, const char* field, tp_value* value);
/* What the pawn's own steps have activated, and is to be drawn now. */
TP_API tp_result tp_prediction_count(tp_client client, size_t* count);
TP_API tp_result tp_prediction_get(tp_client client, size_t index, tp_prediction* prediction);

/* ---- Replay. Each gives TP_INVALID_ARGUMENT for a client that is live ---- */

typedef struct tp_replay_status {
  size_t size;
  double position, length; /* Seconds. */
  double speed;
  int64_t started; /* Milliseconds since 1970. */
  tp_bool paused, seeking, at_end, whole_world, cut_short;
} tp_replay_status;

TP_API tp_result tp_replay_get_status(tp_client client, tp_replay_status* status);
/* It takes two polls: the first removes everything, and the second has TP_EVENT_SOUGHT and all that is there. */
TP_API tp_result tp_replay_seek(tp_client client, double position);
TP_API tp_result tp_replay_set_paused(tp_client client, tp_bool paused);
TP_API tp_result tp_replay_set_speed(tp_client client, double speed);
/* Pauses, and has the next poll play one recorded poll. */
TP_API tp_result tp_replay_step(tp_client client);
/* At the end it pauses, instead of disconnecting. */
TP_API tp_result tp_replay_set_holds_at_end(tp_client client, tp_bool holds);

/* ---- Local pools of the engine's own objects, and the scene that fills them ---- */

/* An object is the engine's own number for it, and zero is none. Only the first four functions are needed, and
 * `place` for a scene. A scene attaches, places, rewinds, shows and plays, in that order. */
typedef struct tp_engine {
  size_t size;
  void* user;
  uint64_t (*create)(void* user, const char* asset, int32_t kind); /* Hidden. */
  void (*show)(void* user, uint64_t object);
  void (*hide)(void* user, uint64_t object);
  void (*destroy)(void* user, uint64_t object);
  void (*place)(void* user, uint64_t object, const tp_transform* world, const tp_transform* relative);
  void (*attach)(void* user, uint64_t object, uint64_t parent, const char* socket);
  void (*detach)(void* user, uint64_t object);
  void (*set_collision)(void* user, uint64_t part, tp_bool collides);
  void (*rewind)(void* user, uint64_t effect);
  void (*play)(void* user, uint64_t effect, double age);
  /* Tells the engine which actor a shown object stands for. For a part, `actor` is its pawn. */
  void (*shown)(void* user, uint64_t object, tp_id actor, tp_id part);
  void (*parts_changed)(void* user, tp_id pawn);
  /* Tells the engine that an object which it has shown for a prediction now stands for the server's actor. */
  void (*adopted)(void* user, uint64_t object, tp_id actor);
} tp_engine;

typedef struct tp_pool_options {
  size_t size;
  double linger; /* Seconds that an object beyond the warm ones may stay hidden; by default 60, and negative is none. */
  int32_t kind;
  uint32_t warm;
  uint32_t max;     /* By default ten times `warm`, and at least 64. */
  tp_bool recycles; /* When it is full it takes the oldest, instead of refusing. */
} tp_pool_options;

typedef struct tp_pool_stats {
  size_t size;
  uint64_t active, sleeping, cold, high_water, activations, created, destroyed, refusals, recycled;
} tp_pool_stats;

/* They need no connection. The engine is copied. */
TP_API tp_result tp_pools_create(const tp_engine* engine, tp_pools* pools);
/* Destroys its scenes, and hides and destroys every object. */
TP_API tp_result tp_pools_destroy(tp_pools pools);
TP_API tp_result tp_pools_declare(tp_pools pools, const char* asset, const tp_pool_options* options);
/* Creates at most so many warm objects. `left` is optional. */
TP_API tp_result tp_pools_warm(tp_pools pools, size_t most, size_t* left);
/* Once a frame, unless a scene does. It destroys the objects whose linger is over. */
TP_API tp_result tp_pools_update(tp_pools pools, double now);
/* Shows an object. `use` names it until it is released or recycled, and never its next use. */
TP_API tp_result tp_pools_acquire(tp_pools pools, const char* asset, uint64_t* use, uint64_t* object);
/* TP_STALE_ID if that use is over, which is harmless. */
TP_API tp_result tp_pools_release(tp_pools pools, uint64_t use);
/* Hides and destroys every object, as before a level is unloaded. */
TP_API tp_result tp_pools_clear(tp_pools pools);
/* `asset` is optional: without, it is the sum over all. */
TP_API tp_result tp_pools_get_stats(tp_pools pools, const char* asset, tp_pool_stats* stats);

typedef struct tp_effect_options {
  size_t size;
  const tp_transform* transform; /* Optional. Relative to the socket, if there is a parent. */
  tp_id parent;
  tp_id part;
  const char* socket;
  double lifespan; /* Seconds; by default that of the game's pool with the asset. Negative is until it is stopped. */
  tp_bool stays;   /* When its parent goes, it plays on where it is. */
  tp_bool reset;
} tp_effect_options;

typedef struct tp_scene_options {
  size_t size;
  uint32_t warm_per_update, max_warm, max_local_effects; /* As in the C++ SceneOptions. */
  tp_bool by_name; /* The names of pools and part classes take the place of their assets, in every call. */
} tp_scene_options;

typedef struct tp_scene_stats {
  size_t size;
  uint64_t shown, waiting, local_effects, effects_played, missing;
} tp_scene_stats;

/* Gives each actor, effect and part of the client an object from the pools. */
TP_API tp_result tp_scene_create(tp_client client, tp_pools pools, tp_scene* scene);
TP_API tp_result tp_scene_create_with(tp_client client, tp_pools pools, const tp_scene_options* options,
                                      tp_scene* scene);
TP_API tp_result tp_scene_destroy(tp_scene scene);
/* Once a frame, after the poll and the input. */
TP_API tp_result tp_scene_update(tp_scene scene, double now);
/* The same with everything as of that tick. */
TP_API tp_result tp_scene_update_at(tp_scene scene, double now, double tick);
TP_API tp_result tp_scene_get_stats(tp_scene scene, tp_scene_stats* stats);
/* Of an actor, a part or a local effect. Zero unless it is shown. */
TP_API tp_result tp_scene_object_of(tp_scene scene, tp_id id, uint64_t* object);
/* An effect on this client alone. `effect` is optional. */
TP_API tp_result tp_scene_play(tp_scene scene, const char* asset, const tp_effect_options* options, uint64_t* effect);
/* TP_STALE_ID if it is over, which is harmless. */
TP_API tp_result tp_scene_stop(tp_scene scene, uint64_t effect);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
