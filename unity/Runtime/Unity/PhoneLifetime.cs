using System;
using System.Collections.Generic;
using UnityEngine;

namespace Packhouse
{
    /// <summary>Ties a phone to the app: it checks again after a pause, and closes with the app, Play mode or the scripts' domain.</summary>
    [AddComponentMenu("")]
    internal sealed class PhoneLifetime : MonoBehaviour
    {
        private readonly Stack<IDisposable> _owned = new();
        private Phone? _phone;
        private bool _isPaused;
        private bool _hasEnded;

        /// <summary>Makes an object that outlives every scene.</summary>
        public static PhoneLifetime Begin()
        {
            var holder = new GameObject("Packhouse");
            DontDestroyOnLoad(holder);
            return holder.AddComponent<PhoneLifetime>();
        }

        /// <summary>Returns <paramref name="part"/>, and disposes of it at the end, before anything that was owned earlier.</summary>
        public T Own<T>(T part)
            where T : IDisposable
        {
            _owned.Push(part);
            return part;
        }

        /// <summary>Takes charge of a phone that has just opened.</summary>
        /// <exception cref="OperationCanceledException">The end came while it was opening, so it is closed again.</exception>
        public void Watch(Phone phone)
        {
            if (_hasEnded)
            {
                phone.Dispose();
                throw new OperationCanceledException("The app ended while Packhouse was opening.");
            }

            _phone = Own(phone);
        }

        /// <summary>Destroys the object, which disposes of all that it owns.</summary>
        public void End()
        {
            if (!_hasEnded)
            {
                Destroy(gameObject);
            }
        }

        // Unity also calls this with false when the object starts, which is no return from a pause.
        private async void OnApplicationPause(bool isPaused)
        {
            bool hasReturned = _isPaused && !isPaused;
            _isPaused = isPaused;
            if (!hasReturned || _phone is null)
            {
                return;
            }

            try
            {
                await _phone.ResumeAsync();
            }
            catch (Exception error) when (error is ObjectDisposedException or OperationCanceledException)
            {
                // The game has closed the phone itself.
                End();
            }
        }

        // Unlike OnDestroy, this also runs before scripts are reloaded in Play mode.
        private void OnDisable()
        {
            _hasEnded = true;
            while (_owned.Count > 0)
            {
                _owned.Pop().Dispose();
            }
        }
    }
}
