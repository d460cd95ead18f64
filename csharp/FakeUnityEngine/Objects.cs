using System;
using System.Collections.Generic;
using System.Threading;
using FakeUnity;

namespace UnityEngine
{
    public class Object
    {
        private bool _isDestroyed;

        public Object() => Player.Main.Objects.Add(this);

        // As in Unity, a destroyed object equals null.
        public static bool operator ==(Object x, Object y) => ReferenceEquals(Living(x), Living(y));

        public static bool operator !=(Object x, Object y) => !(x == y);

        public static void Destroy(Object obj)
        {
            if (obj != null)
            {
                obj.OnDestroying();
                Player.Main.Objects.Remove(obj);
                obj._isDestroyed = true;
            }
        }

        public static void DontDestroyOnLoad(Object target)
        {
        }

        public override bool Equals(object other) => ReferenceEquals(this, other);

        public override int GetHashCode() => base.GetHashCode();

        internal virtual void OnDestroying()
        {
        }

        private static Object Living(Object obj) => obj is { _isDestroyed: false } ? obj : null;
    }

    public sealed class GameObject : Object
    {
        private readonly List<MonoBehaviour> _scripts = new();

        public GameObject(string name)
        {
        }

        public T AddComponent<T>()
            where T : MonoBehaviour
        {
            var script = (T)Activator.CreateInstance(typeof(T));
            script.gameObject = this;
            _scripts.Add(script);
            Player.Send(script, "OnApplicationPause", false);
            Player.Main.Post(() => Player.Send(script, "Start"));
            return script;
        }

        internal override void OnDestroying() => _scripts.ForEach(Destroy);
    }

    public class MonoBehaviour : Object
    {
        private readonly CancellationTokenSource _destroyed = new();

        public GameObject gameObject { get; internal set; }

        public CancellationToken destroyCancellationToken => _destroyed.Token;

        internal override void OnDestroying()
        {
            Player.Send(this, "OnDisable");
            _destroyed.Cancel();
            Player.Send(this, "OnDestroy");
        }
    }

    public class AsyncOperation
    {
        internal AsyncOperation()
        {
        }

        public event Action<AsyncOperation> completed;

        /// <summary>Completes in a later frame.</summary>
        internal void CompleteSoon() => Player.Main.Post(() => completed?.Invoke(this));
    }
}
