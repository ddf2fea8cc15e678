// Polling, and the events that a poll raises.
#nullable enable
using System;
using System.Runtime.ExceptionServices;
using static Tidepool.Native;

namespace Tidepool
{
    public sealed unsafe partial class Client
    {
        private bool polling;

        public event Action? Joined;
        /// <summary>The server has rebuilt pools, and Game is new.</summary>
        public event Action? GameChanged;
        /// <summary>A match has begun, or the client has joined a game that has levels.</summary>
        public event Action<Match>? MatchStarted;
        public event Action? LinkLost;
        public event Action? Resumed;
        /// <summary>The last event. Everything has been removed before it.</summary>
        public event Action<Disconnect>? Disconnected;
        /// <summary>Once for each stay in view.</summary>
        public event Action<ActorView>? ActorActivated;
        /// <summary>Once for each activation. The actor's last state can still be read.</summary>
        public event Action<ActorView, Cause>? ActorRemoved;
        /// <summary>An actor's lists and parts have all arrived.</summary>
        public event Action<ActorView>? ListsComplete;
        public event Action<PlayerView>? PlayerJoined;
        public event Action<PlayerView>? PlayerLeft;
        /// <summary>Not for the values that an activation brings.</summary>
        public event Action<FieldChange>? FieldChanged;
        public event Action<ListChange>? ListChanged;
        public event GameEventHandler? GameEvent;
        /// <summary>The pawn's own step has activated something: the prediction's id, and its pool.</summary>
        public event Action<ulong, string>? Predicted;
        public event Action<ulong, Cause>? PredictionEnded;
        /// <summary>A replay has finished seeking.</summary>
        public event Action? Sought;

        /// <summary>
        /// Call it once a frame. Events are raised after all that it brought is applied, and their handlers may call anything
        /// but Poll. If one throws, the other events are still raised, and then Poll throws the first exception.
        /// </summary>
        /// <param name="now">Seconds on any clock that never goes back. By default it is the system's.</param>
        public void Poll(double? now = null)
        {
            if (polling) throw new InvalidOperationException("Poll was called from inside a poll");
            polling = true;
            Polls++;
            nuint count;
            ExceptionDispatchInfo? first = null;
            var result = tp_client_poll(Handle, now ?? Now, &count);
            try { Check(result); }
            catch (Exception error) { first = ExceptionDispatchInfo.Capture(error); }
            for (nuint index = 0; index < count && !IsDisposed; index++)
            {
                try { Raise(index); }
                catch (Exception error) { first ??= ExceptionDispatchInfo.Capture(error); }
            }
            polling = false;
            CompleteRequests();
            first?.Throw();
        }

        /// <summary>Each of these returns what ends the subscription. A change's handler gets the old value, and the new.</summary>
        public IDisposable OnChange<T>(ActorField<T> field, Action<ActorView, T, T> handler) =>
            OnChange(field, (FieldChange change, T was, T now) => handler(change.Actor!.Value, was, now));

        public IDisposable OnChange<T>(PlayerField<T> field, Action<PlayerView, T, T> handler) =>
            OnChange(field, (FieldChange change, T was, T now) => handler(change.Player!.Value, was, now));

        public IDisposable OnChange<T>(WorldField<T> field, Action<T, T> handler) =>
            OnChange(field, (FieldChange _, T was, T now) => handler(was, now));

        /// <summary>The handler is called for each item of each change.</summary>
        public IDisposable OnList<T>(ReplicatedList<T> list, Action<ListChange, Item<T>> handler) where T : struct, IRecord
        {
            void Filter(ListChange change)
            {
                if (IsDisposed || change.List != list.Name || PoolOf(change.Actor, change.Player) != list.Pool) return;
                for (var i = 0; i < change.Items.Count && !IsDisposed; i++) handler(change, new Item<T>(change.Items[i]));
            }
            ListChanged += Filter;
            return new Subscription(() => ListChanged -= Filter);
        }

        public IDisposable On<T>(Action<T> handler) where T : struct, IServerEvent => On<T>((_, message) => handler(message));

        /// <summary>The same, with the actor that the event is about, if any.</summary>
        public IDisposable On<T>(Action<ActorId, T> handler) where T : struct, IServerEvent
        {
            var wanted = default(T).Name;
            void Filter(string name, ActorId actor, Record members)
            {
                if (name == wanted && !IsDisposed) handler(actor, members.As<T>());
            }
            GameEvent += Filter;
            return new Subscription(() => GameEvent -= Filter);
        }

        private static string PoolOf(ActorView? actor, PlayerView? player) => actor?.Pool ?? (player != null ? "$players" : "$world");

        private Subscription OnChange<T>(Field<T> field, Action<FieldChange, T, T> handler)
        {
            void Filter(FieldChange change)
            {
                if (!IsDisposed && change.Field == field.Name && PoolOf(change.Actor, change.Player) == field.Pool)
                    handler(change, field.Read(change.Was), field.Read(change.Now));
            }
            FieldChanged += Filter;
            return new Subscription(() => FieldChanged -= Filter);
        }

        private void Raise(nuint index)
        {
            var raw = new tp_event { size = (nuint)sizeof(tp_event) };
            Check(tp_event_get(Handle, index, &raw));
            var actor = new ActorView(this, raw.actor);
            PlayerView? player = raw.player != 0 ? new PlayerView(this, raw.player) : null;
            var members = new Record(Record.Source.Event, Handle, index);
            switch (raw.kind)
            {
                case TP_EVENT_JOINED: Joined?.Invoke(); break;
                case TP_EVENT_MANIFEST: game = null; GameChanged?.Invoke(); break;
                case TP_EVENT_MATCH: MatchStarted?.Invoke(Match); break;
                case TP_EVENT_LINK_LOST: LinkLost?.Invoke(); break;
                case TP_EVENT_RESUMED: Resumed?.Invoke(); break;
                case TP_EVENT_DISCONNECTED: Disconnected?.Invoke(new Disconnect(Status)); break;
                case TP_EVENT_ACTIVATE: ActorActivated?.Invoke(actor); break;
                case TP_EVENT_REMOVE: ActorRemoved?.Invoke(actor, (Cause)raw.cause); break;
                case TP_EVENT_LISTS_COMPLETE: ListsComplete?.Invoke(actor); break;
                case TP_EVENT_PLAYER_JOIN: PlayerJoined?.Invoke(player!.Value); break;
                case TP_EVENT_PLAYER_LEAVE: PlayerLeft?.Invoke(player!.Value); break;
                case TP_EVENT_CHANGE: FieldChanged?.Invoke(new FieldChange(ViewOf(raw.actor), player, raw)); break;
                case TP_EVENT_ITEMS_REMOVED or TP_EVENT_ITEMS_ADDED or TP_EVENT_ITEMS_CHANGED:
                    ListChanged?.Invoke(new ListChange(this, player, raw));
                    break;
                case TP_EVENT_GAME_EVENT: GameEvent?.Invoke(Text(raw.name), (ActorId)raw.actor, members); break;
                case TP_EVENT_PREDICTED: Predicted?.Invoke(raw.prediction, Text(raw.name)); break;
                case TP_EVENT_PREDICTION_ENDED: PredictionEnded?.Invoke(raw.prediction, (Cause)raw.cause); break;
                case TP_EVENT_SOUGHT: Sought?.Invoke(); break;
                case TP_EVENT_ANSWER: Answer(raw, members); break;
            }
        }

        private sealed class Subscription : IDisposable
        {
            private readonly Action cancel;

            public Subscription(Action cancel) => this.cancel = cancel;

            public void Dispose() => cancel();
        }
    }
}
