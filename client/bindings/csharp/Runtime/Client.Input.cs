// What the client sends: inputs, events and requests. And what it predicts from them.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using static Tidepool.Native;

namespace Tidepool
{
    public delegate T RecordReader<T>(Record record);

    public sealed unsafe partial class Client
    {
        private readonly Dictionary<ulong, Completion> requests = new();
        private readonly Queue<Action> ended = new();

        private delegate void Completion(Exception? error, Record reply);

        /// <summary>Null unless the pawn is being predicted. It is exact: draw ActorView.RenderPlacement instead.</summary>
        public PredictedPawn? PredictedPawn
        {
            get
            {
                var raw = new tp_predicted_pawn { size = (nuint)sizeof(tp_predicted_pawn) };
                return CheckUnless(TP_STALE_ID, tp_predicted_pawn_get(Handle, &raw)) ? new PredictedPawn(Handle, raw) : null;
            }
        }

        /// <summary>How many things the pawn's own steps have activated that are to be drawn now. A Scene draws them.</summary>
        public int PredictionCount
        {
            get
            {
                nuint count;
                Check(tp_prediction_count(Handle, &count));
                return (int)count;
            }
        }

        public Prediction GetPrediction(int index)
        {
            var raw = new tp_prediction { size = (nuint)sizeof(tp_prediction) };
            Check(tp_prediction_get(Handle, (nuint)index, &raw));
            return new Prediction(raw);
        }

        /// <summary>
        /// Call it once a frame, at any frame rate, with what the player is doing now. The pawn answers in this frame.
        /// It returns false while the client is not joined, or is loading. A member out of its range throws.
        /// </summary>
        public bool Control<T>(T input) where T : struct, IInput => Control(input.Name, Members.Of(input));

        public bool Control(string input, Members members) => CheckUnless(TP_NOT_CONNECTED, members.Send(Handle, input, ControlCall));

        /// <summary>Sends exactly one input, for a program that runs at the server's tick rate.</summary>
        public bool SendInput<T>(T input) where T : struct, IInput => SendInput(input.Name, Members.Of(input));

        public bool SendInput(string input, Members members) => CheckUnless(TP_NOT_CONNECTED, members.Send(Handle, input, InputCall));

        /// <summary>Returns false, and sends nothing, as Control does, and above the event's rate.</summary>
        public bool Send<T>(T message) where T : struct, IClientEvent => Send(message.Name, Members.Of(message));

        public bool Send(string name, Members members)
        {
            var result = members.Send(Handle, name, EventCall);
            return result != TP_LIMIT_REACHED && CheckUnless(TP_NOT_CONNECTED, result);
        }

        /// <summary>
        /// Asks the server, which fails with NotConnected before Joined. A later Poll completes the task, or fails it with a TidepoolException
        /// such as Refused or TimedOut. So keep polling while you await it.
        /// </summary>
        public Task<TReply> RequestAsync<TReply>(IRequest<TReply> request, double timeout = 10) where TReply : struct, IRecord =>
            RequestAsync(request.Name, Members.Of(request), reply => reply.As<TReply>(), timeout);

        public Task<T> RequestAsync<T>(string name, Members members, RecordReader<T> read, double timeout = 10)
        {
            ulong id = 0;
            var result = members.Send((Handle, timeout, id: (IntPtr)(&id)), name,
                (a, request, values, count) => tp_request(a.Handle, request, values, count, a.timeout, (ulong*)a.id));
            if (result != TP_OK) return Task.FromException<T>(LastError(result));
            var task = new TaskCompletionSource<T>();
            requests[id] = (error, reply) =>
            {
                try
                {
                    var answer = error == null ? read(reply) : throw error;
                    ended.Enqueue(() => task.SetResult(answer));
                }
                catch (Exception thrown) { ended.Enqueue(() => task.SetException(thrown)); }
            };
            return task.Task;
        }

        private static readonly Members.Call<ulong> ControlCall = tp_control, InputCall = tp_send_input, EventCall = tp_send_event;

        private void Answer(in tp_event raw, Record reply)
        {
            var complete = requests[raw.request];
            requests.Remove(raw.request);
            complete(raw.result == TP_OK ? null : new TidepoolException((ErrorCode)raw.result, Text(raw.error)), reply);
        }

        /// <summary>What awaits a task may go on at once, on this thread, and may poll. So this comes after the poll.</summary>
        private void CompleteRequests()
        {
            while (ended.Count > 0) ended.Dequeue()();
        }

        private void AbandonRequests()
        {
            var waiting = requests.Values.ToList();
            requests.Clear();
            foreach (var complete in waiting) complete(new TidepoolException(ErrorCode.NotConnected, "the client was disposed of"), default);
        }
    }

    /// <summary>The player's own pawn after the newest input.</summary>
    public readonly unsafe struct PredictedPawn
    {
        private readonly ulong client;
        private readonly tp_predicted_pawn raw;

        internal PredictedPawn(ulong client, in tp_predicted_pawn given) => (this.client, raw) = (client, given);

        public Vec3 Position => raw.position;
        public Quat Rotation => raw.rotation;
        public Vec3 Velocity => raw.velocity;
        public bool Grounded => raw.grounded != 0;

        /// <summary>A field that is not predicted is as the mirror has it.</summary>
        public Value this[string field]
        {
            get
            {
                tp_value value;
                Check(tp_predicted_field_get(client, field, &value));
                return new Value(value);
            }
        }

        public T Get<T>(ActorField<T> field) => field.Read(this[field.Name]);
    }

    /// <summary>It stands in for the server's actor from start to end.</summary>
    public readonly unsafe struct Prediction
    {
        internal Prediction(in tp_prediction raw) =>
            (Id, Pool, Placement, Age, Actor) = (raw.id, Text(raw.pool), raw.transform, raw.age, (ActorId)raw.actor);

        public ulong Id { get; }
        public string Pool { get; }
        public Placement Placement { get; }
        public double Age { get; }
        /// <summary>The server's, once the mirror has it.</summary>
        public ActorId Actor { get; }
    }
}
