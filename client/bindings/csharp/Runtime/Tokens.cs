// Keys and tokens, for a backend. A game never has the key.
#nullable enable
using System;
using static Tidepool.Native;

namespace Tidepool
{
    public sealed class TokenClaims
    {
        /// <summary>Only an invite for a group may have none.</summary>
        public string? Player { get; set; }
        /// <summary>What others see.</summary>
        public string? Name { get; set; }
        /// <summary>For the game's admission rule: at most 1024 bytes.</summary>
        public byte[]? Data { get; set; }
        public TimeSpan Lifetime { get; set; } = TimeSpan.FromMinutes(5);
        /// <summary>It is good for any number of joins.</summary>
        public bool Invite { get; set; }
        /// <summary>It is good only on the server of this name.</summary>
        public string? Server { get; set; }
    }

    public static unsafe class Tokens
    {
        public static string GenerateKey()
        {
            var key = stackalloc byte[TP_SECRET_CAPACITY];
            Check(tp_key_generate(key, TP_SECRET_CAPACITY));
            return new string((sbyte*)key);
        }

        public static string Issue(string key, TokenClaims claims)
        {
            using var call = new NativeScope();
            var raw = new tp_claims
            {
                size = (nuint)sizeof(tp_claims),
                player = call.Pin(claims.Player),
                name = call.Pin(claims.Name),
                data = call.Pin(claims.Data),
                data_size = (nuint)(claims.Data?.Length ?? 0),
                lifetime = (long)NativeOptions.Given(Math.Floor(claims.Lifetime.TotalSeconds)),
                invite = claims.Invite ? 1 : 0,
                server = call.Pin(claims.Server),
            };
            var token = stackalloc byte[TP_SECRET_CAPACITY];
            Check(tp_token_issue(key, &raw, token, TP_SECRET_CAPACITY));
            return new string((sbyte*)token);
        }

        /// <summary>Whether it is a whole token. Only its server can tell if it is genuine.</summary>
        public static bool IsWellFormed(string token) => tp_token_check(token) == TP_OK;
    }
}
