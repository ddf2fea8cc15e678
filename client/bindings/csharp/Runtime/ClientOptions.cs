// How to connect.
#nullable enable
using System;
using System.IO;
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>Times are in seconds. Null takes the default of the C++ ClientOptions.</summary>
    public sealed class ClientOptions
    {
        public string Address { get; set; } = "127.0.0.1:7777";
        /// <summary>The player's, in at most 63 bytes of UTF-8.</summary>
        public string? Name { get; set; }
        /// <summary>For a server that has a key.</summary>
        public string? Token { get; set; }
        /// <summary>From tidepool-ctl public-key: talk to no server that lacks that key.</summary>
        public string? ServerKey { get; set; }
        /// <summary>A random secret of 16 to 64 bytes. After a crash, a client that brings it takes over the player.</summary>
        public string? RejoinKey { get; set; }

        /// <summary>The match to join, on a server that hosts many and has no key.</summary>
        public string? Match { get; set; }
        /// <summary>It must be the server's, if the server has one.</summary>
        public string? Build { get; set; }
        /// <summary>For the game's admission rule: at most 4096 bytes.</summary>
        public byte[]? Payload { get; set; }
        /// <summary>What the server must have, and the game's own predicted steps.</summary>
        public Schema? Schema { get; set; }

        /// <summary>Events wait until they are due to be drawn. A bot or a tool can have them on arrival instead.</summary>
        public bool OnRenderTime { get; set; } = true;
        /// <summary>The game calls Client.LevelLoaded after each new level.</summary>
        public bool LoadsLevels { get; set; }
        public bool Predict { get; set; } = true;

        public double? Timeout { get; set; }
        public double? ConnectTimeout { get; set; }
        /// <summary>After this much silence the client dials again, to go on as the same player. Zero is never.</summary>
        public double? ResumeAfter { get; set; }
        public double? History { get; set; }
        public double? MaxExtrapolation { get; set; }
        public double? MinDelay { get; set; }
        public double? MaxDelay { get; set; }
        public double? Smoothing { get; set; }
        public double? ShortLifeLimit { get; set; }
        /// <summary>Metres. A larger correction is not smoothed.</summary>
        public double? SnapDistance { get; set; }

        /// <summary>Gets a recording of what the client is sent. It is not closed.</summary>
        public Stream? Record { get; set; }
        /// <summary>A recording to play, in place of a server.</summary>
        public byte[]? Replay { get; set; }
        /// <summary>In place of Address and UDP.</summary>
        public ITransport? Transport { get; set; }
        public ClientSystem? System { get; set; }
        /// <summary>Gets a line when the client joins, loses its link, resumes or ends, or its recording fails.</summary>
        public Action<LogLevel, string>? Log { get; set; }
    }

    public enum LogLevel { Info = TP_LOG_INFO, Warning = TP_LOG_WARNING, Error = TP_LOG_ERROR }

    internal static unsafe class NativeOptions
    {
        private static readonly IntPtr LogPointer = PointerTo<tp_client_options_log>(Log);
        private static readonly IntPtr RecordPointer = PointerTo<tp_client_options_record_sink>(Record);

        /// <summary>What the client's callbacks need is added to the scope, which must outlive the client.</summary>
        public static ulong CreateClient(ClientOptions options, NativeScope kept)
        {
            using var call = new NativeScope();
            var transport = options.Transport != null ? NativeTransport.Table(options.Transport, kept) : default;
            var system = options.System != null ? NativeSystem.Table(options.System, kept) : default;
            var raw = new tp_client_options
            {
                size = (nuint)sizeof(tp_client_options),
                address = call.Pin(options.Address),
                name = call.Pin(options.Name),
                build = call.Pin(options.Build),
                token = call.Pin(options.Token),
                server_key = call.Pin(options.ServerKey),
                rejoin_key = call.Pin(options.RejoinKey),
                match = call.Pin(options.Match),
                payload = call.Pin(options.Payload),
                payload_size = (nuint)(options.Payload?.Length ?? 0),
                replay_bytes = call.Pin(options.Replay),
                replay_size = (nuint)(options.Replay?.Length ?? 0),
                record_sink = options.Record != null ? RecordPointer : default,
                record_user = options.Record != null ? kept.Keep(options.Record) : null,
                log = options.Log != null ? LogPointer : default,
                log_user = options.Log != null ? kept.Keep(options.Log) : null,
                timeout = Given(options.Timeout),
                connect_timeout = Given(options.ConnectTimeout),
                resume_after = Given(options.ResumeAfter),
                history = Given(options.History),
                max_extrapolation = Given(options.MaxExtrapolation),
                min_delay = Given(options.MinDelay),
                max_delay = Given(options.MaxDelay),
                smoothing = Given(options.Smoothing),
                short_life_limit = Given(options.ShortLifeLimit),
                snap_distance = Given(options.SnapDistance),
                on_render_time = options.OnRenderTime ? 1 : 0,
                loads_levels = options.LoadsLevels ? 1 : 0,
                no_prediction = options.Predict ? 0 : 1,
                transport = options.Transport != null ? &transport : null,
                system = options.System != null ? &system : null,
            };
            Check(tp_schema_create(&raw.schema));
            try
            {
                options.Schema?.Fill(raw.schema, kept);
                ulong client;
                Check(tp_client_create(&raw, &client));
                return client;
            }
            finally { _ = tp_schema_destroy(raw.schema); }
        }

        /// <summary>To the library, zero is the default and a negative number is zero.</summary>
        internal static double Given(double? value) => value == 0 ? -1 : value ?? 0;

        [MonoPInvokeCallback(typeof(tp_client_options_log))]
        private static void Log(void* user, int level, byte* line) =>
            Guard(user, (level, line: Text(line)), (Action<LogLevel, string> log, (int level, string line) a) => log((LogLevel)a.level, a.line));

        [MonoPInvokeCallback(typeof(tp_client_options_record_sink))]
        private static int Record(void* user, void* bytes, nuint length)
        {
            // A full disk ends the recording, and not the game.
            try
            {
                var stream = (Stream)global::System.Runtime.InteropServices.GCHandle.FromIntPtr((IntPtr)user).Target!;
                stream.Write(Copy(bytes, (int)length), 0, (int)length);
                stream.Flush();
                return 1;
            }
            catch (Exception) { return 0; }
        }
    }
}
