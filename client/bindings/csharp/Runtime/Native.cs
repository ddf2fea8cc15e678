// What every call into the library shares: errors, text, and callbacks.
#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using static Tidepool.Native;

namespace Tidepool
{
    public enum ErrorCode
    {
        InvalidArgument = TP_INVALID_ARGUMENT,
        BadFile = TP_BAD_FILE,
        BadDeclaration = TP_BAD_DECLARATION,
        Mismatch = TP_MISMATCH,
        UnknownPool = TP_UNKNOWN_POOL,
        PoolFull = TP_POOL_FULL,
        /// <summary>That actor, player or item is not in the mirror.</summary>
        StaleId = TP_STALE_ID,
        LimitReached = TP_LIMIT_REACHED,
        NotConnected = TP_NOT_CONNECTED,
        Network = TP_NETWORK,
        BadMessage = TP_BAD_MESSAGE,
        /// <summary>The game's rules said no.</summary>
        Refused = TP_REFUSED,
        TimedOut = TP_TIMED_OUT,
        /// <summary>The object has been disposed of.</summary>
        BadHandle = TP_BAD_HANDLE,
        /// <summary>An engine's, a step's or a transport's callback tried to poll, send, update or dispose.</summary>
        Busy = TP_BUSY,
        Internal = TP_INTERNAL,
    }

    public sealed class TidepoolException : Exception
    {
        public TidepoolException(ErrorCode code, string message) : base(message) => Code = code;

        public ErrorCode Code { get; }
    }

    /// <summary>IL2CPP knows this attribute by its name, and compiles a native entry for the method.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    internal static unsafe partial class Native
    {
        /// <summary>UnmanagedType.LPUTF8Str, which every runtime has and .NET Standard 2.0 does not name.</summary>
        private const UnmanagedType Utf8 = (UnmanagedType)48;

        [ThreadStatic] private static ExceptionDispatchInfo? deferred;
        [ThreadStatic] private static int callbacksUnderWay;
        private static readonly System.Collections.Generic.List<Delegate> Callbacks = new();

        public static void Check(int result)
        {
            if (callbacksUnderWay == 0 && deferred != null)
            {
                var first = deferred;
                deferred = null;
                first.Throw();
            }
            if (result != TP_OK) throw LastError(result);
        }

        /// <summary>False for the one error that the caller expects.</summary>
        public static bool CheckUnless(int expected, int result)
        {
            Check(result == expected ? TP_OK : result);
            return result == TP_OK;
        }

        public static TidepoolException LastError(int result) => new((ErrorCode)result, Text(tp_last_error()));

        /// <summary>
        /// Runs the game's code for the library. No exception may cross the library, so the first is kept, and is thrown
        /// when the game's outermost call returns.
        /// </summary>
        public static void Guard<TOwner, TArguments>(void* user, TArguments arguments, Action<TOwner, TArguments> work)
        {
            callbacksUnderWay++;
            try { work((TOwner)GCHandle.FromIntPtr((IntPtr)user).Target!, arguments); }
            catch (Exception error) { deferred ??= ExceptionDispatchInfo.Capture(error); }
            finally { callbacksUnderWay--; }
        }

        /// <summary>For a static method. The pointer lasts for ever.</summary>
        public static IntPtr PointerTo<T>(T callback) where T : Delegate
        {
            lock (Callbacks) Callbacks.Add(callback);
            return Marshal.GetFunctionPointerForDelegate(callback);
        }

        public static string Text(byte* text)
        {
            var length = 0;
            while (text != null && text[length] != 0) length++;
            return TextCache.Find(text, length).Text;
        }

        public static byte[] Copy(void* bytes, int length)
        {
            var copy = new byte[length];
            if (length > 0) Marshal.Copy((IntPtr)bytes, copy, 0, length);
            return copy;
        }
    }

    /// <summary>The library's recent texts, so that a name which comes in every frame is decoded only once.</summary>
    internal sealed unsafe class TextCache
    {
        private const int Sets = 1024, Ways = 4;
        // Entries never change, so threads share them with no lock.
        private static readonly TextCache?[] Entries = new TextCache?[Sets * Ways];

        private TextCache(byte[] bytes) => (Bytes, Text) = (bytes, Encoding.UTF8.GetString(bytes));

        public byte[] Bytes { get; }
        public string Text { get; }

        public static TextCache Find(byte* bytes, int length)
        {
            uint hash = 0;
            for (var i = 0; i < length; i++) hash = (hash * 31) + bytes[i];
            var first = (int)(hash % Sets) * Ways;
            for (var way = 0; way < Ways; way++)
            {
                if (Entries[first + way] is { } entry && entry.Is(bytes, length)) return entry;
            }
            Array.Copy(Entries, first, Entries, first + 1, Ways - 1);
            return Entries[first] = new TextCache(Copy(bytes, length));
        }

        private bool Is(byte* bytes, int length)
        {
            var same = Bytes.Length == length;
            for (var i = 0; same && i < length; i++) same = Bytes[i] == bytes[i];
            return same;
        }
    }
}
