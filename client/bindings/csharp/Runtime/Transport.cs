// A transport of the game's own, such as a platform's relay.
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Tidepool.Native;

namespace Tidepool
{
    public enum PacketKind
    {
        None = TP_PACKET_NONE,
        Opened = TP_PACKET_OPENED,
        Reliable = TP_PACKET_RELIABLE,
        Unreliable = TP_PACKET_UNRELIABLE,
        /// <summary>The server closed the connection, or could not be reached.</summary>
        Closed = TP_PACKET_CLOSED,
        /// <summary>The connection broke or timed out, so the client dials again to resume.</summary>
        Lost = TP_PACKET_LOST,
    }

    /// <summary>The library encrypts what it carries, so the server wraps its own end in seal_listener.</summary>
    public interface ITransport
    {
        /// <summary>The largest unreliable message: from 512 to 1200 bytes.</summary>
        int MaxDatagram { get; }

        /// <summary>Starts to connect, and does not wait. It is called again to resume. Null if it cannot dial now.</summary>
        IConnection? Dial();
    }

    /// <summary>Dispose is the last call. Reliable messages that are queued should still go out.</summary>
    public interface IConnection : IDisposable
    {
        /// <summary>Seconds since anything came, keep-alives included, or zero if it cannot tell.</summary>
        double Silence { get; }

        /// <summary>Gives what has come next. A poll calls it until it returns None.</summary>
        PacketKind Receive(out ArraySegment<byte> bytes);
        /// <summary>Reliable messages must arrive whole, once and in order. The bytes last for the call.</summary>
        void Send(bool reliable, ArraySegment<byte> bytes);
    }

    internal sealed unsafe class NativeTransport
    {
        private static readonly tp_transport Functions = new()
        {
            size = (nuint)sizeof(tp_transport),
            dial = PointerTo<tp_transport_dial>(Dial),
            receive = PointerTo<tp_transport_receive>(Receive),
            send = PointerTo<tp_transport_send>(Send),
            close = PointerTo<tp_transport_close>(Close),
            silence = PointerTo<tp_transport_silence>(Silence),
        };

        private readonly ITransport transport;
        private readonly Dictionary<ulong, IConnection> connections = new();
        private ulong dials;
        private byte[] outgoing = Array.Empty<byte>();
        /// <summary>Pins the last packet, which the library reads after Receive has returned.</summary>
        private GCHandle incoming;

        private NativeTransport(ITransport transport) => this.transport = transport;

        public static tp_transport Table(ITransport transport, NativeScope kept)
        {
            var table = Functions;
            table.user = kept.Keep(new NativeTransport(transport));
            table.max_datagram = (uint)transport.MaxDatagram;
            return table;
        }

        [MonoPInvokeCallback(typeof(tp_transport_dial))]
        private static ulong Dial(void* user)
        {
            ulong id = 0;
            Guard(user, (IntPtr)(&id), (NativeTransport self, IntPtr result) =>
            {
                if (self.transport.Dial() is { } connection) self.connections[*(ulong*)result = ++self.dials] = connection;
            });
            return id;
        }

        [MonoPInvokeCallback(typeof(tp_transport_receive))]
        private static void Receive(void* user, ulong connection, tp_packet* packet) =>
            Guard(user, (connection, (IntPtr)packet), (NativeTransport self, (ulong connection, IntPtr packet) a) =>
            {
                if (self.incoming.IsAllocated) self.incoming.Free();
                var raw = (tp_packet*)a.packet;
                raw->kind = (int)self.connections[a.connection].Receive(out var bytes);
                if (bytes.Count == 0) return;
                self.incoming = GCHandle.Alloc(bytes.Array, GCHandleType.Pinned);
                raw->bytes = (byte*)self.incoming.AddrOfPinnedObject() + bytes.Offset;
                raw->length = (nuint)bytes.Count;
            });

        [MonoPInvokeCallback(typeof(tp_transport_send))]
        private static void Send(void* user, ulong connection, int reliable, void* bytes, nuint length) =>
            Guard(user, (connection, reliable != 0, (IntPtr)bytes, (int)length), (NativeTransport self, (ulong connection, bool reliable, IntPtr bytes, int length) a) =>
            {
                if (self.outgoing.Length < a.length) self.outgoing = new byte[a.length * 2];
                Marshal.Copy(a.bytes, self.outgoing, 0, a.length);
                self.connections[a.connection].Send(a.reliable, new ArraySegment<byte>(self.outgoing, 0, a.length));
            });

        [MonoPInvokeCallback(typeof(tp_transport_close))]
        private static void Close(void* user, ulong connection) =>
            Guard(user, connection, (NativeTransport self, ulong id) =>
            {
                if (self.incoming.IsAllocated) self.incoming.Free();
                var closing = self.connections[id];
                self.connections.Remove(id);
                closing.Dispose();
            });

        [MonoPInvokeCallback(typeof(tp_transport_silence))]
        private static double Silence(void* user, ulong connection)
        {
            double seconds = 0;
            Guard(user, (connection, (IntPtr)(&seconds)), (NativeTransport self, (ulong connection, IntPtr result) a) => *(double*)a.result = self.connections[a.connection].Silence);
            return seconds;
        }
    }
}
