// What the client's events carry.
#nullable enable
using static Tidepool.Native;

namespace Tidepool
{
    /// <summary>The actor is the one that the event is about, if any. It may have gone.</summary>
    public delegate void GameEventHandler(string name, ActorId actor, Record members);

    /// <summary>With no actor and no player, it is the world's.</summary>
    public readonly unsafe struct FieldChange
    {
        internal FieldChange(ActorView? actor, PlayerView? player, in tp_event raw) =>
            (Actor, Player, Field, Was, Now) = (actor, player, Text(raw.name), new Value(raw.was), new Value(raw.now));

        public ActorView? Actor { get; }
        public PlayerView? Player { get; }
        public string Field { get; }
        public Value Was { get; }
        public Value Now { get; }
    }

    public enum ListChangeKind { Removed = TP_EVENT_ITEMS_REMOVED, Added = TP_EVENT_ITEMS_ADDED, Changed = TP_EVENT_ITEMS_CHANGED }

    /// <summary>With no actor and no player, it is the world's. Removed items can still be read.</summary>
    public readonly unsafe struct ListChange
    {
        internal ListChange(Client client, PlayerView? player, in tp_event raw)
        {
            (Kind, Actor, Player, List) = ((ListChangeKind)raw.kind, client.ViewOf(raw.actor), player, Text(raw.name));
            Items = new(client, raw.items, raw.item_count, ItemView.Make);
        }

        public ListChangeKind Kind { get; }
        public ActorView? Actor { get; }
        public PlayerView? Player { get; }
        public string List { get; }
        public ViewList<ItemView> Items { get; }
    }

    public sealed unsafe class Disconnect
    {
        internal Disconnect(in tp_client_status raw) =>
            (Reason, Message, Address, Token) =
                ((DisconnectReason)raw.reason, Text(raw.message), Text(raw.transfer_address), Text(raw.transfer_token));

        public DisconnectReason Reason { get; }
        /// <summary>One line, for people.</summary>
        public string Message { get; }
        /// <summary>After a transfer: where to connect next, with Token.</summary>
        public string Address { get; }
        public string Token { get; }

        public override string ToString() => $"{Reason}: {Message}";
    }
}
