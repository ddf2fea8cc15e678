// A connection to a server, and the mirror of what it lets this client see.
#nullable enable
using System;
using static Tidepool.Native;

namespace Tidepool
{
    public enum ConnectionState
    {
        Connecting = TP_CONNECTING,
        Joined = TP_JOINED,
        /// <summary>The link has dropped. The mirror stays as it was.</summary>
        Resuming = TP_RESUMING,
        Disconnected = TP_DISCONNECTED,
    }

    /// <summary>It has no threads: everything happens inside Poll. One thread uses it at a time.</summary>
    public sealed unsafe partial class Client : IDisposable
    {
        private readonly NativeScope kept = new();
        private Game? game;
        private InitStates? initStates;

        /// <summary>Starts to connect. What goes wrong later, such as a refusal, raises Disconnected.</summary>
        public Client(ClientOptions? options = null)
        {
            try { Handle = NativeOptions.CreateClient(options ?? new ClientOptions(), kept); }
            catch
            {
                kept.Dispose();
                throw;
            }
            if (options?.Replay != null) Replay = new Replay(Handle);
        }

        public static string Version => Text(tp_version());
        /// <summary>Seconds on the system's steady clock.</summary>
        public static double Now => tp_now();

        public ConnectionState State => IsDisposed ? ConnectionState.Disconnected : (ConnectionState)Status.state;
        /// <summary>Whether the goodbye is still on its way. Poll until it is false, and the server surely knows.</summary>
        public bool Closing => Status.closing != 0;
        /// <summary>Null until the client has joined.</summary>
        public Game? Game => game ??= Status.tick_rate != 0 ? new Game(Handle, Status) : null;
        /// <summary>Null unless it plays a recording.</summary>
        public Replay? Replay { get; }
        public InitStates InitStates => initStates ??= new InitStates(this, kept);
        /// <summary>Empty unless its recording has failed.</summary>
        public string RecordingError => Text(Status.recording_error);

        /// <summary>The newest tick from the server.</summary>
        public long Tick => Status.tick;
        /// <summary>The tick to draw in this frame.</summary>
        public double RenderTime => Status.render_time;
        /// <summary>An estimate of the server's tick.</summary>
        public double ServerTime => Status.server_time;

        public PlayerId PlayerId => (PlayerId)Status.player;
        /// <summary>This client's own pawn, if it is in the mirror.</summary>
        public ActorView? Pawn => ViewOf(Status.pawn);
        /// <summary>For the camera: the pawn of the player whom this client spectates, or else its own.</summary>
        public ActorView? ViewedPawn => ViewOf(Status.viewed_pawn);

        public ViewList<PlayerView> Players
        {
            get
            {
                ulong* ids;
                nuint count;
                Check(tp_players(Handle, &ids, &count));
                return new(this, ids, count, (client, id) => new PlayerView(client, id));
            }
        }

        public ClientStats Stats
        {
            get
            {
                var raw = new tp_client_stats { size = (nuint)sizeof(tp_client_stats) };
                Check(tp_client_get_stats(Handle, &raw));
                return new ClientStats(raw);
            }
        }

        internal ulong Handle { get; }
        /// <summary>It rises whenever the library's arrays are freed.</summary>
        internal long Polls { get; private set; }
        internal bool IsDisposed { get; private set; }

        private tp_client_status Status
        {
            get
            {
                var raw = new tp_client_status { size = (nuint)sizeof(tp_client_status) };
                Check(tp_client_get_status(Handle, &raw));
                return raw;
            }
        }

        /// <summary>A field of the world.</summary>
        public Value this[string field] => FieldOf(0, field);

        public T Get<T>(WorldField<T> field) => field.Read(this[field.Name]);
        /// <summary>A list of the world.</summary>
        public ViewList<ItemView> Items(string list) => ItemsOf(0, list, ItemView.Make);
        public ViewList<Item<T>> Items<T>(WorldList<T> list) where T : struct, IRecord => ItemsOf(0, list.Name, Item<T>.Make);

        /// <summary>Those of one pool, or of all.</summary>
        public ViewList<ActorView> Actors(string? pool = null)
        {
            ulong* ids;
            nuint count;
            Check(tp_actors(Handle, pool, &ids, &count));
            return new(this, ids, count, (client, id) => new ActorView(client, id));
        }

        public ActorView? Find(ActorId id)
        {
            var raw = new tp_actor { size = (nuint)sizeof(tp_actor) };
            return CheckUnless(TP_STALE_ID, tp_actor_get(Handle, (ulong)id, &raw)) && raw.active != 0 ? ViewOf((ulong)id) : null;
        }

        public PlayerView? Find(PlayerId id)
        {
            var raw = new tp_player { size = (nuint)sizeof(tp_player) };
            return CheckUnless(TP_STALE_ID, tp_player_get(Handle, (ulong)id, &raw)) ? new PlayerView(this, (ulong)id) : null;
        }

        /// <summary>For a countdown to a timestamp. It is negative once the moment is past.</summary>
        public double SecondsUntil(long tick) => ServerTime > 0 ? (tick - ServerTime) / Status.tick_rate : 0;

        /// <summary>The bytes of state that have come about a pool, "$players" or "$world".</summary>
        public ulong Traffic(string pool)
        {
            ulong bytes;
            Check(tp_client_get_traffic(Handle, pool, &bytes));
            return bytes;
        }

        /// <summary>Simulates a bad link in both directions: seconds, and a loss from 0 to 1.</summary>
        public void Simulate(double delay, double jitter, double loss) => Check(tp_client_simulate(Handle, delay, jitter, loss));

        /// <summary>The next poll removes everything, and raises Disconnected.</summary>
        public void Disconnect() => Check(tp_client_disconnect(Handle));

        /// <summary>Tells the server if it can, and raises no event. Requests that wait fail with NotConnected.</summary>
        public void Dispose()
        {
            if (IsDisposed) return;
            var result = tp_client_destroy(Handle);
            if (result == TP_OK)
            {
                IsDisposed = true;
                Polls++;
                kept.Dispose();
                AbandonRequests();
                if (!polling) CompleteRequests();
            }
            Check(result);
        }

        internal ActorView? ViewOf(ulong id) => id != 0 ? new ActorView(this, id) : null;

        internal Value FieldOf(ulong holder, string field)
        {
            tp_value value;
            Check(tp_field_get(Handle, holder, field, &value));
            return new Value(value);
        }

        internal ViewList<T> ItemsOf<T>(ulong holder, string list, Func<Client, ulong, T> make)
        {
            ulong* ids;
            nuint count;
            Check(tp_items(Handle, holder, list, &ids, &count));
            return new(this, ids, count, make);
        }
    }

    /// <summary>Counts are totals since the start, and times are in seconds.</summary>
    public readonly struct ClientStats
    {
        private readonly tp_client_stats raw;

        internal ClientStats(in tp_client_stats given) => raw = given;

        public ulong BytesReceived => raw.bytes_received;
        public ulong BytesSent => raw.bytes_sent;
        public double RoundTrip => raw.round_trip;
        public double Jitter => raw.jitter;
        /// <summary>From 0 to 1.</summary>
        public double Loss => raw.loss;
        public double InterpolationDelay => raw.interpolation_delay;
        public double Silence => raw.silence;
        public ulong Resumes => raw.resumes;
        public ulong InputsSent => raw.inputs_sent;
        public ulong PredictedSteps => raw.predicted_steps;
        /// <summary>Times that the server's pawn differed from the predicted one. Each new pawn starts with one.</summary>
        public ulong Corrections => raw.corrections;
        public ulong Predictions => raw.predictions;
        public ulong Withdrawals => raw.withdrawals;
        public ulong ChecksumMismatches => raw.checksum_mismatches;
    }
}
