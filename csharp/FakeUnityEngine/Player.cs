using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Networking;
using Object = UnityEngine.Object;

namespace FakeUnity
{
    /// <summary>One run of a fake app: its main thread, its settings, and what it has made. Only one runs at a time.</summary>
    public sealed class Player : SynchronizationContext
    {
        private const BindingFlags AnyMember = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private readonly BlockingCollection<Action> _work = new();
        private readonly Thread _mainThread = Thread.CurrentThread;

        /// <summary>Makes the calling thread the main thread of an app whose files are in a folder.</summary>
        public Player(string folder)
        {
            Folder = folder;
            StreamingAssetsPath = $"{folder}/StreamingAssets";
        }

        public string Folder { get; }

        public string StreamingAssetsPath { get; set; }

        public RuntimePlatform Platform { get; set; } = RuntimePlatform.IPhonePlayer;

        public NetworkReachability Reachability { get; set; } = NetworkReachability.ReachableViaLocalAreaNetwork;

        public bool AllowsHttp { get; set; } = true;

        public List<string> Log { get; } = new();

        public List<string> PathsWithNoBackup { get; } = new();

        /// <summary>The objects that are not destroyed.</summary>
        public List<Object> Objects { get; } = new();

        /// <summary>The requests that are not disposed of.</summary>
        public List<UnityWebRequest> Requests { get; } = new();

        internal List<string> Drawn { get; } = new();

        internal string PressedButton { get; private set; }

        /// <summary>The running app. Like most of Unity, it throws on any thread but the main one.</summary>
        public static Player Main => Current is Player player && player._mainThread == Thread.CurrentThread
            ? player
            : throw new InvalidOperationException("This can only be called from the main thread.");

        /// <summary>Calls a private method by name, as Unity calls a script's messages. A script need not have it.</summary>
        public static void Send(object script, string message, params object[] arguments) =>
            script.GetType().GetMethod(message, AnyMember)?.Invoke(script, arguments);

        /// <summary>Calls the static methods of an assembly that have an attribute.</summary>
        public static void CallAll<T>(Assembly assembly, Func<T, bool> isWanted)
            where T : Attribute
        {
            foreach (MethodInfo method in assembly.GetTypes().SelectMany(type => type.GetMethods(AnyMember)))
            {
                if (method.GetCustomAttributes<T>().Any(isWanted))
                {
                    method.Invoke(null, null);
                }
            }
        }

        /// <summary>Runs posted work until the script ends, and then quits. An error in any work is thrown.</summary>
        public void Run(Func<Task> script)
        {
            SetSynchronizationContext(this);
            try
            {
                Task running = script();
                running.ContinueWith(_ => Post(() => { }), TaskScheduler.Default);
                while (!running.IsCompleted)
                {
                    _work.Take()();
                }

                running.GetAwaiter().GetResult();
            }
            finally
            {
                Quit();
                SetSynchronizationContext(null);
            }
        }

        /// <summary>Destroys every game object, as quitting or leaving Play mode does.</summary>
        public void Quit() => Objects.OfType<GameObject>().ToList().ForEach(Object.Destroy);

        /// <summary>Sends a message to every script.</summary>
        public void Broadcast(string message, params object[] arguments) =>
            Objects.OfType<MonoBehaviour>().ToList().ForEach(script => Send(script, message, arguments));

        /// <summary>Runs OnGUI, with a button pressed if one is named. Returns the texts that it drew.</summary>
        public List<string> Draw(string pressedButton = null)
        {
            Drawn.Clear();
            PressedButton = pressedButton;
            Broadcast("OnGUI");
            return Drawn.ToList();
        }

        public override void Post(SendOrPostCallback d, object state) => Post(() => d(state));

        public override SynchronizationContext CreateCopy() => this;

        internal void Post(Action work) => _work.Add(work);
    }
}
