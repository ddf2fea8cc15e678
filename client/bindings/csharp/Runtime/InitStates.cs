// Init states: each named feature of an actor advances along a chain of states as its gate allows.
#nullable enable
using System;
using System.Collections.Generic;
using static Tidepool.Native;

namespace Tidepool
{
    public readonly unsafe struct InitStep
    {
        internal InitStep(tp_init_step* raw) =>
            (Actor, Feature, From, To, Reason) = ((ActorId)raw->actor, Text(raw->feature), Text(raw->from), Text(raw->to), Text(raw->reason));

        public ActorId Actor { get; }
        public string Feature { get; }
        /// <summary>Empty for the first step.</summary>
        public string From { get; }
        public string To { get; }
        /// <summary>Of a wait: what its gate says.</summary>
        public string Reason { get; }
    }

    public sealed class Feature
    {
        public Feature(string name) => Name = name;

        public string Name { get; }
        /// <summary>It continues the chain of every feature of its actor whenever one moves or data arrives.</summary>
        public bool Coordinates { get; set; }
        /// <summary>Some of the chain's states, for a feature that skips the others. Empty is all of them.</summary>
        public IReadOnlyList<string> Chain { get; set; } = Array.Empty<string>();
        /// <summary>Returns null to let the step be taken, or else what it waits for.</summary>
        public Func<InitStep, string?>? Gate { get; set; }
        public Action<InitStep>? Handler { get; set; }
    }

    /// <summary>Each member is as in the C++ InitStates.</summary>
    public sealed unsafe class InitStates
    {
        public const string Spawned = "Spawned", DataAvailable = "DataAvailable", DataInitialized = "DataInitialized", GameplayReady = "GameplayReady";

        private static readonly IntPtr GatePointer = PointerTo<tp_feature_gate>(AskGate), StepPointer = PointerTo<tp_init_function>(TellStep);

        private readonly ulong client;
        private readonly NativeScope kept;
        private readonly Dictionary<Feature, uint> defined = new();
        private readonly byte[] reason = new byte[1024];
        private readonly byte* pinnedReason;
        private Action<InitStep>? stepped;
        private bool listens;

        internal InitStates(Client client, NativeScope kept)
        {
            (this.client, this.kept) = (client.Handle, kept);
            pinnedReason = (byte*)kept.Pin(reason);
        }

        /// <summary>After each step of each feature.</summary>
        public event Action<InitStep> Stepped
        {
            add
            {
                if (!listens) Check(tp_init_listen(client, StepPointer, kept.Keep((Action<InitStep>)(step => stepped?.Invoke(step)))));
                listens = true;
                stepped += value;
            }
            remove => stepped -= value;
        }

        /// <summary>Replaces the default chain, before anything else is done.</summary>
        public void SetChain(params string[] states)
        {
            using var call = new NativeScope();
            Check(tp_init_set_chain(client, call.PinAll(states), (nuint)states.Length));
        }

        public void Add(ActorId actor, Feature feature) => Check(tp_init_add(client, (ulong)actor, Define(feature)));
        /// <summary>For every actor of the pool, now and from now on.</summary>
        public void Add(string pool, Feature feature) => Check(tp_init_add_to_pool(client, pool, Define(feature)));
        public bool Remove(ActorId actor, string feature) => CheckUnless(TP_STALE_ID, tp_init_remove(client, (ulong)actor, feature));
        public void ContinueChain(ActorId actor, string feature) => Check(tp_init_continue(client, (ulong)actor, feature));
        /// <summary>Says that something of the game's own has arrived, for one actor or for all.</summary>
        public void Retry(ActorId actor = ActorId.None) => Check(tp_init_retry(client, (ulong)actor));

        public bool TryStep(ActorId actor, string feature)
        {
            int taken;
            Check(tp_init_try_step(client, (ulong)actor, feature, &taken));
            return taken != 0;
        }

        /// <summary>Empty if it has reached none.</summary>
        public string State(ActorId actor, string feature)
        {
            byte* state;
            Check(tp_init_state(client, (ulong)actor, feature, &state));
            return Text(state);
        }

        public bool Reached(ActorId actor, string feature, string state)
        {
            int reached;
            Check(tp_init_reached(client, (ulong)actor, feature, state, &reached));
            return reached != 0;
        }

        public bool AllReached(ActorId actor, string state, string? except = null)
        {
            int reached;
            Check(tp_init_all_reached(client, (ulong)actor, state, except, &reached));
            return reached != 0;
        }

        public bool Ready(ActorId actor)
        {
            int ready;
            Check(tp_init_ready(client, (ulong)actor, &ready));
            return ready != 0;
        }

        /// <summary>Which features wait for what, of one actor or of all.</summary>
        public IReadOnlyList<InitStep> Waits(ActorId actor = ActorId.None)
        {
            var waits = new List<InitStep>();
            using var call = new NativeScope();
            Check(tp_init_waits(client, (ulong)actor, StepPointer, call.Keep((Action<InitStep>)waits.Add)));
            return waits;
        }

        [MonoPInvokeCallback(typeof(tp_feature_gate))]
        private static byte* AskGate(void* user, tp_init_step* step)
        {
            IntPtr answer = default;
            Guard(user, (new InitStep(step), (IntPtr)(&answer)), (Tuple<InitStates, Feature> owner, (InitStep step, IntPtr answer) a) =>
            {
                // A gate that throws stays shut.
                *(IntPtr*)a.answer = owner.Item1.Hold("its gate, which threw");
                *(IntPtr*)a.answer = owner.Item2.Gate?.Invoke(a.step) is { } what ? owner.Item1.Hold(what) : default;
            });
            return (byte*)answer;
        }

        [MonoPInvokeCallback(typeof(tp_init_function))]
        private static void TellStep(void* user, tp_init_step* step) =>
            Guard(user, new InitStep(step), (object owner, InitStep given) =>
                (owner as Action<InitStep> ?? ((Tuple<InitStates, Feature>)owner).Item2.Handler)?.Invoke(given));

        private IntPtr Hold(string text)
        {
            reason[System.Text.Encoding.UTF8.GetBytes(text, 0, Math.Min(text.Length, 256), reason, 0)] = 0;
            return (IntPtr)pinnedReason;
        }

        private uint Define(Feature feature)
        {
            if (defined.TryGetValue(feature, out var id)) return id;
            using var call = new NativeScope();
            var raw = new tp_feature
            {
                size = (nuint)sizeof(tp_feature),
                name = call.Pin(feature.Name),
                chain = call.PinAll(feature.Chain),
                chain_length = (nuint)feature.Chain.Count,
                user = kept.Keep(Tuple.Create(this, feature)),
                gate = GatePointer,
                handler = StepPointer,
                coordinates = feature.Coordinates ? 1 : 0,
            };
            Check(tp_init_define(client, &raw, &id));
            return defined[feature] = id;
        }
    }
}
