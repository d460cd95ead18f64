using System;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Events;

namespace Packhouse.Samples
{
    /// <summary>A splash screen that fetches new content. Add it to an object in the first scene, and assign the config.</summary>
    /// <remarks>It asks before a large download on mobile data, and lets the player skip. Replace OnGUI with the game's own UI.</remarks>
    public sealed class SplashScreen : MonoBehaviour
    {
        private const long BytesPerMegabyte = 1_000_000;

        [Tooltip("The file that `studio phone config` wrote.")]
        public TextAsset Config;

        [Tooltip("The api of this app's engine profile.")]
        public int Api = 2;

        [Tooltip("On mobile data, ask before downloading more megabytes than this.")]
        public int AskAboveMegabytes = 20;

        [Tooltip("Runs when the game can go on to its menu.")]
        public UnityEvent Finished = new UnityEvent();

        private string _text = "Checking for new content\u2026";
        private float _fraction;
        private TaskCompletionSource<bool> _consent;
        private Action _skip;

        /// <summary>The game's source of packs. It outlives this scene.</summary>
        public static IPackSource Packs { get; private set; }

        private async void Start()
        {
            CancellationToken destroyed = destroyCancellationToken;
            using var skipped = CancellationTokenSource.CreateLinkedTokenSource(destroyed);
            try
            {
                Packs = await UnityPhone.OpenAsync(Config, Api);
                _skip = skipped.Cancel;
                await FetchAsync(skipped.Token);
            }
            catch (OperationCanceledException)
            {
                // The game plays what the phone has. What has arrived is kept for the next launch.
                _text = "new content waiting";
            }

            _skip = null;
            _consent = null;
            if (!destroyed.IsCancellationRequested)
            {
                Finished.Invoke();
            }
        }

        private async Task FetchAsync(CancellationToken cancellation)
        {
            if (Application.internetReachability == NetworkReachability.ReachableViaCarrierDataNetwork)
            {
                await AskIfLargeAsync(cancellation);
            }

            CheckResult result = await Packs.SplashAsync(progress: new Progress<DownloadProgress>(Show), cancellation: cancellation);
            _text = result.Note ?? $"{result.Items.Count} items are ready";
            foreach (string problem in result.Problems)
            {
                Debug.LogWarning($"Packhouse: {problem}");
            }
        }

        private async Task AskIfLargeAsync(CancellationToken cancellation)
        {
            long bytes = await Packs.GetSplashSizeAsync(cancellation: cancellation);
            if (bytes <= AskAboveMegabytes * BytesPerMegabyte)
            {
                return;
            }

            _text = $"Download {Math.Ceiling((double)bytes / BytesPerMegabyte)} MB of new content on mobile data?";
            var consent = new TaskCompletionSource<bool>();
            _consent = consent;
            using (cancellation.Register(() => consent.TrySetCanceled()))
            {
                await consent.Task;
            }

            _consent = null;
        }

        private void Show(DownloadProgress progress)
        {
            // A report can arrive a frame after the splash has ended.
            if (_skip != null)
            {
                _text = progress.Text;
                _fraction = progress.Fraction;
            }
        }

        private void OnGUI()
        {
            float left = Screen.width * 0.1f;
            float width = Screen.width * 0.8f;
            float row = Screen.height / 12f;
            GUI.skin.label.fontSize = GUI.skin.button.fontSize = Math.Min(Screen.width, Screen.height) / 24;
            GUI.Label(new Rect(left, row * 7, width, row), _text);
            GUI.Box(new Rect(left, row * 8, width * _fraction, row / 4), "");
            if (_consent != null && GUI.Button(new Rect(left, row * 9, width / 3, row), "Download"))
            {
                _consent.TrySetResult(true);
            }

            if (_skip != null && GUI.Button(new Rect(left + (width * 2 / 3), row * 9, width / 3, row), "Not now"))
            {
                _skip();
            }
        }
    }
}
